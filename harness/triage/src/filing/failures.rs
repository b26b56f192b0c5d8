//! Files a failure: its cases under the failing phase, and a new, joined or reopened bug.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use quiver_replay::bugs::{Link, RecordedFailure};
use quiver_replay::corpus::Case;
use quiver_replay::failure::UNKNOWN_PHASE;
use quiver_replay::judge::Criteria;
use quiver_replay::observation::is_within;
use quiver_replay::words::clip;
use quiver_replay::{Engine, Error, Failure, Play, Project, Remedy, Verdict};
use quiver_search::shrink::{Budget, Ending, Failing, Shrunk, shrink};
use quiver_system::private::without_homes;
use quiver_tracker::{Bug, Change, Details, Kind, Ledger};

use super::case_writer::{CaseWriter, FailingCase};
use super::{FILED_AS, Filed, Filing, Tie, commit};
use crate::inspection::{Claim, Inspection};
use crate::known::{Known, is_fixed};
use crate::transaction::{Draft, Transaction};

/// Files what quiver found by itself. That is no news if a bug that is not fixed has its signature.
pub fn file_finding(project: &Project, engine: &Arc<Engine>, shrunk: &Shrunk) -> Result<Filed> {
    let Failing { play, failure } = &shrunk.whole;
    if shrunk.ending == Ending::Unrepeatable || !stands_alone(failure) {
        let problem = "a play that does not fail again by itself cannot be filed";
        return Err(Error::Usage(problem.into()).remedy(Remedy::Repro).into());
    }
    let ledger = Ledger::read(&project.root)?;
    let earlier = bug_with_signature(&ledger, &engine.name, &failure.signature.id());
    if let Some(bug) = earlier.filter(|bug| !is_fixed(bug)) {
        return Ok(Filed::new(bug, Tie::Joined, Vec::new()));
    }
    let filing = Filing { project, details: Details::default(), bug: None };
    let cases = CaseWriter::new(&filing, &ledger, engine, play, failure).draft(shrunk)?;
    filing.tie(None, engine, cases, &[], false)
}

/// The bug that has ever recorded this signature on an engine: an open one, or else the last closed.
pub fn bug_with_signature<'a>(
    ledger: &'a Ledger,
    engine: &str,
    signature: &str,
) -> Option<&'a Bug> {
    let has_recorded = |bug: &&Bug| {
        bug.events.iter().any(|event| match &event.change {
            Change::Linked { case, failure: Some(recorded), .. } => {
                recorded.signature == signature
                    && is_within(case, engine)
                    && bug.link(case).is_some()
            }
            _ => false,
        })
    };
    let bugs = ledger.bugs().filter(has_recorded).map(|bug| ledger.original_of(bug));
    bugs.min_by_key(|bug| (!bug.is_open(), Reverse(bug.closed_on()), bug.reported))
}

impl Filing<'_> {
    /// Shrinks and files a play that fails in this way every time.
    pub(crate) fn file_play(
        &self,
        engine: &Arc<Engine>,
        play: &Play,
        failure: &Failure,
        budget: Budget,
    ) -> Result<Filed> {
        let ledger = Ledger::read(&self.project.root)?;
        let case_writer = CaseWriter::new(self, &ledger, engine, play, failure);
        let cases = match case_writer.earlier()? {
            Some(cases) => cases,
            None => case_writer.draft(&shrink(engine, play, failure, budget)?)?,
        };
        self.tie(None, engine, cases, &case_writer.kin(), false)
    }

    /// Files a case of the corpus where it lies, and adds shorter ones.
    pub(crate) fn file_case(
        &self,
        case: &Case,
        mut inspection: Inspection,
        failure: &Failure,
        budget: Budget,
    ) -> Result<Filed> {
        let Case { engine, play, .. } = case;
        let draft = inspection.take_draft().unwrap_or_else(|| Draft::stored(case.clone()));
        let mut cases = vec![(draft, failure.clone())];
        // A divergence cannot be shrunk, but a crash that it leads to can.
        let leads_on = failure.later.as_ref().is_some_and(|later| later.obstacle.is_some());
        let alone = leads_on.then(|| Criteria::of_play(play)?.judge_afresh(engine)).transpose()?;
        let failure = alone.as_ref().and_then(|alone| alone.failure.as_ref()).unwrap_or(failure);
        let may_shrink = stands_alone(failure) && play.note(FILED_AS).is_none();
        if may_shrink {
            let ledger = Ledger::read(&self.project.root)?;
            let case_writer = CaseWriter::new(self, &ledger, engine, play, failure);
            cases.extend(match case_writer.earlier()? {
                Some(cases) => cases,
                None => match shrink(engine, play, failure, budget)? {
                    shrunk if shrunk.ending == Ending::Cut => Vec::new(),
                    shrunk if shrunk.whole.play.steps.len() == play.steps.len() => Vec::new(),
                    shrunk => case_writer.draft(&shrunk)?,
                },
            });
        }
        let mut filed = self.tie(None, engine, cases, &[], true)?;
        inspection.changes = filed.changes.take();
        filed.inspections.push(inspection);
        Ok(filed)
    }

    /// Files one case as it is, as part of a transaction that has begun.
    pub(crate) fn file_in(
        &self,
        transaction: Transaction,
        engine: &Engine,
        draft: Draft,
        failure: &Failure,
    ) -> Result<Filed> {
        self.tie(Some(transaction), engine, vec![(draft, failure.clone())], &[], true)
    }

    /// Has a bug record the cases' failures. `kin` are other cases that came of the same play.
    /// `is_named` says that the user named the first case.
    fn tie(
        &self,
        begun: Option<Transaction>,
        engine: &Engine,
        cases: Vec<FailingCase>,
        kin: &[String],
        is_named: bool,
    ) -> Result<Filed> {
        // A closed bug's cases may pass by now, and replaying them should not hold the lock.
        let ledger = Ledger::read(&self.project.root)?;
        let known = Known::of(self.project, &ledger);
        let closed =
            self.bug_for(&ledger, &known, engine, &cases[0], kin).filter(|bug| !bug.is_open());
        let others =
            closed.map(|bug| Inspection::of_bug(self.project, &known, bug.id, Claim::None));
        let mut inspections = others.transpose()?.unwrap_or_default();
        inspections.retain(|it| cases.iter().all(|(draft, _)| draft.name() != Some(it.name())));

        let mut transaction = begun.map_or_else(|| self.begin(), Ok)?;
        let Transaction { writer, known, .. } = &mut transaction;
        let existing = self.bug_for(writer.ledger(), known, engine, &cases[0], kin);
        let (reopens, existing) =
            (existing.is_some_and(|bug| !bug.is_open()), existing.map(|bug| bug.id));
        let (id, tie) = self.open_or_join(writer, existing, self.details_of(&cases[0].1))?;
        let (mut names, mut changes) = (Vec::<String>::new(), None);
        for (at, (draft, failure)) in cases.into_iter().enumerate() {
            if names.iter().any(|name| draft.name() == Some(name)) {
                continue;
            }
            let old = draft.name().and_then(|name| transaction.known.listing(id, name)?.link());
            // Another tester's file is no reason to excuse a case that now fails differently.
            let stays =
                |old: &&Link| old.open_failure().is_some() && !reopens && !(is_named && at == 0);
            let link = old.filter(stays).cloned().unwrap_or_else(|| {
                let holder = old.map_or(id.as_str(), |old| &old.bug);
                Link::new(holder, Some(RecordedFailure::of(draft.play(), &failure)))
            });
            let (name, changed) = transaction.stage(draft, Some(link))?;
            changes = changes.or(changed);
            names.push(name);
        }
        if reopens {
            transaction.writer.reopen(
                id,
                Some(format!("{} fails in the same way", names[0])),
                None,
            )?;
        }
        inspections.retain(|_| closed.is_some_and(|bug| bug.id == id));
        inspections.iter_mut().try_for_each(|inspection| inspection.record(&transaction, id))?;
        let filed = commit(transaction, (id, if reopens { Tie::Reopened } else { tie }), names)?;
        Ok(Filed { inspections, changes, ..filed })
    }

    fn bug_for<'a>(
        &self,
        ledger: &'a Ledger,
        known: &Known,
        engine: &Engine,
        (case, failure): &FailingCase,
        kin: &[String],
    ) -> Option<&'a Bug> {
        let has = |bug: &Bug, name: &str| known.listing(bug.id, name).is_some();
        let open = || ledger.bugs().filter(|bug| bug.is_open());
        let awaits_this = |bug: &&Bug| {
            !bug.is_reproduced() && self.may_be_about(bug) && kin.iter().any(|name| has(bug, name))
        };
        let named = self.bug.and_then(|id| ledger.get(id));
        named
            .or_else(|| open().find(|bug| case.name().is_some_and(|name| has(bug, name))))
            .or_else(|| bug_with_signature(ledger, &engine.name, &failure.signature.id()))
            .or_else(|| open().find(awaits_this))
    }

    /// What was said, with the gaps filled from the failure.
    pub(super) fn details_of(&self, failure: &Failure) -> Details {
        const LONGEST_TITLE: usize = 100;
        let message = without_homes(failure.message.lines().next().unwrap_or_default());
        let message = clip(&message, LONGEST_TITLE);
        let kind = match failure.verdict() {
            Verdict::Crashed | Verdict::TimedOut => Some(Kind::Crash),
            Verdict::Flaky => None,
            _ => Some(Kind::WrongRule),
        };
        let said = self.details.clone();
        Details {
            title: said.title.or_else(|| Some(format!("{}: {message}", failure.verdict()))),
            phase: Some(failure.phase.clone()).filter(|phase| phase != UNKNOWN_PHASE),
            kind: said.kind.or(kind),
            ..said
        }
    }
}

/// Whether a play alone can show this failure, without expectations or luck.
fn stands_alone(failure: &Failure) -> bool {
    !matches!(failure.verdict(), Verdict::Diverged | Verdict::Flaky | Verdict::Invalid)
}

//! Files a failure: its cases under the failing phase, and a new, joined or reopened bug.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::failure::UNKNOWN_PHASE;
use quiver_replay::judge::Criteria;
use quiver_replay::observation::is_within;
use quiver_replay::words::clip;
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use quiver_search::shrink::{Budget, Ending, Failing, Shrunk, shrink};
use quiver_tracker::{Bug, Change, Details, Kind, Ledger};

use super::case_writer::{CaseWriter, FailingCase};
use super::{FILED_AS, Filed, Filing, Tie, commit};
use crate::finder::CaseFinder;
use crate::inspection::{Claim, Inspection};
use crate::known::is_fixed;
use crate::ledger_writer;
use crate::pins::{link, pin};

/// Files what quiver found by itself. That is no news if a bug that is not fixed has its signature.
pub fn file_finding(project: &Project, engine: &Arc<Engine>, shrunk: &Shrunk) -> Result<Filed> {
    let Failing { play, failure } = &shrunk.whole;
    ensure!(
        shrunk.ending != Ending::Unrepeatable && stands_alone(failure),
        "a play that does not fail again by itself cannot be filed. Try `quiver repro` on it"
    );
    let ledger = Ledger::read(&project.root)?;
    let earlier = bug_with_signature(&ledger, &engine.name, &failure.signature.id());
    if let Some(bug) = earlier.filter(|bug| !is_fixed(bug)) {
        return Ok(Filed::new(bug, Tie::Joined, Vec::new()));
    }
    let filing = Filing { project, details: Details::default(), bug: None };
    let cases = CaseWriter::new(&filing, &ledger, engine, play, failure).store(shrunk)?;
    filing.tie(engine, &cases, &[], None)
}

/// The bug that has ever pinned this signature on an engine: an open one, or else the last closed.
pub fn bug_with_signature<'a>(
    ledger: &'a Ledger,
    engine: &str,
    signature: &str,
) -> Option<&'a Bug> {
    let has_pinned = |bug: &&Bug| {
        bug.events.iter().any(|event| match &event.change {
            Change::Linked { case, failure: Some(pinned), .. } => {
                pinned.signature == signature && is_within(case, engine) && bug.link(case).is_some()
            }
            _ => false,
        })
    };
    let bugs = ledger.bugs().filter(has_pinned).map(|bug| ledger.original_of(bug));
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
            None => case_writer.store(&shrink(engine, play, failure, budget)?)?,
        };
        self.tie(engine, &cases, &case_writer.kin(), None)
    }

    /// Files a case of the corpus where it lies. Given a budget, it adds shorter ones.
    pub(crate) fn file_case(
        &self,
        case: &Case,
        mut inspection: Inspection,
        failure: &Failure,
        budget: Option<Budget>,
    ) -> Result<Filed> {
        let Case { file, engine, play, .. } = case;
        let mut cases = vec![(file.name.clone(), failure.clone())];
        // A divergence cannot be shrunk, but a crash that it leads to can.
        let leads_on = failure.sequel.as_ref().is_some_and(|sequel| sequel.obstacle.is_some());
        let alone = leads_on.then(|| Criteria::of_play(play)?.judge_afresh(engine)).transpose()?;
        let failure = alone.as_ref().and_then(|alone| alone.failure.as_ref()).unwrap_or(failure);
        let may_shrink = stands_alone(failure) && play.note(FILED_AS).is_none();
        if let Some(budget) = budget.filter(|_| may_shrink) {
            let ledger = Ledger::read(&self.project.root)?;
            let case_writer = CaseWriter::new(self, &ledger, engine, play, failure);
            cases.extend(match case_writer.earlier()? {
                Some(cases) => cases,
                None => match shrink(engine, play, failure, budget)? {
                    shrunk if shrunk.ending == Ending::Cut => Vec::new(),
                    shrunk if shrunk.whole.play.steps.len() == play.steps.len() => Vec::new(),
                    shrunk => case_writer.store(&shrunk)?,
                },
            });
        }
        inspection.store(self.project)?;
        self.tie(engine, &cases, &[], Some(inspection))
    }

    /// Has a bug record the cases' failures. `kin` are other cases that came of the same play, and
    /// `named` is the case that the user named, if there is one.
    fn tie(
        &self,
        engine: &Engine,
        cases: &[FailingCase],
        kin: &[String],
        named: Option<Inspection>,
    ) -> Result<Filed> {
        // A closed bug's cases may pass by now, and replaying them must not hold the lock.
        let ledger = Ledger::read(&self.project.root)?;
        let closed = self.bug_for(&ledger, engine, cases, kin).filter(|bug| !bug.is_open());
        let others = closed.map(|bug| Inspection::of_bug(self.project, &ledger, bug, Claim::None));
        let mut inspections = others.transpose()?.unwrap_or_default();
        inspections.iter_mut().try_for_each(|inspection| inspection.store(self.project))?;

        let mut writer = ledger_writer(self.project)?;
        let existing = self.bug_for(writer.ledger(), engine, cases, kin);
        let reopens = existing.is_some_and(|bug| !bug.is_open());
        let existing = existing.map(|bug| bug.id);
        let (id, tie) = self.open_or_join(&mut writer, existing, self.details_of(&cases[0].1))?;
        if reopens {
            writer.reopen(id, Some(format!("{} fails in the same way", cases[0].0)), None)?;
        }
        if closed.is_some_and(|bug| bug.id == id) {
            inspections.iter().try_for_each(|inspection| inspection.pin(&mut writer, id))?;
        }
        for (name, failure) in cases {
            let play = CaseFile::new(self.project, name.clone()).read_play()?;
            let (ledger, bug) = (writer.ledger(), writer.ledger().find(id.as_str())?);
            let old = CaseFinder::new(self.project, ledger).link(bug, name).cloned();
            // Another tester's file is no reason to excuse a case that now fails differently.
            let is_named = named.as_ref().is_some_and(|named| named.name() == name);
            let kept = old.as_ref().and_then(|old| old.failure.clone()).filter(|_| !is_named);
            let linked = old.as_ref().map_or(name, |old| &old.case);
            if kept.is_none() || linked != name {
                let pinned = kept.unwrap_or_else(|| pin(&play, failure));
                link(&mut writer, id, linked, (name, &play), Some(pinned))?;
            }
        }
        inspections.retain(|it| named.as_ref().is_none_or(|named| named.name() != it.name()));
        inspections.extend(named);
        let names = cases.iter().map(|(name, _)| name.clone()).collect();
        let filed = commit(writer, (id, if reopens { Tie::Reopened } else { tie }), names)?;
        Ok(Filed { inspections, ..filed })
    }

    fn bug_for<'a>(
        &self,
        ledger: &'a Ledger,
        engine: &Engine,
        cases: &[FailingCase],
        kin: &[String],
    ) -> Option<&'a Bug> {
        let (case, failure) = &cases[0];
        let finder = CaseFinder::new(self.project, ledger);
        let has = |bug: &Bug, name: &str| finder.link(bug, name).is_some();
        let open = || ledger.bugs().filter(|bug| bug.is_open());
        let awaits_this = |bug: &&Bug| {
            !bug.is_reproduced() && self.may_be_about(bug) && kin.iter().any(|name| has(bug, name))
        };
        let named = self.bug.and_then(|id| ledger.get(id));
        named
            .or_else(|| open().find(|bug| has(bug, case)))
            .or_else(|| bug_with_signature(ledger, &engine.name, &failure.signature.id()))
            .or_else(|| open().find(awaits_this))
    }

    /// What was said, with the gaps filled from the failure.
    pub(super) fn details_of(&self, failure: &Failure) -> Details {
        const LONGEST_TITLE: usize = 100;
        let message = clip(failure.message.lines().next().unwrap_or_default(), LONGEST_TITLE);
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

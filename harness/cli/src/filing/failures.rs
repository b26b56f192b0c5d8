//! Files a failure: its cases under the failing phase, and a new, joined or reopened bug.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};
use quiver_replay::corpus::Case;
use quiver_replay::failure::UNKNOWN_PHASE;
use quiver_replay::observation::is_within;
use quiver_replay::shrink::{Budget, Ending, Failing, Shrunk, shrink};
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use quiver_tracker::{Bug, BugId, Change, Details, Kind, Ledger};

use super::shelf::{FailingCase, Shelf};
use super::{
    FILED_AS, Filed, Filing, Occasion, OpenedCase, Survey, Tie, Whereabouts, commit, open_or_join,
};
use crate::known::{is_fixed, pin};
use crate::terminal::clip;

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
        let (title, cases) = (bug.title.clone(), Vec::new());
        return Ok(Filed { bug: bug.id, title, tie: Tie::Joined, cases });
    }
    let filing = Filing { project, details: Details::default(), bug: None };
    let cases = Shelf::new(&filing, &ledger, engine, play, failure).store(shrunk)?;
    filing.tie(engine, &cases, &[])
}

/// The bug that has ever pinned this signature on an engine: an open one, or else the last closed.
pub fn bug_with_signature<'a>(
    ledger: &'a Ledger,
    engine: &str,
    signature: &str,
) -> Option<&'a Bug> {
    let has_pinned = |bug: &&Bug| {
        bug.events.iter().any(|event| match &event.change {
            Change::Linked { case, failure: Some(pinned) } => {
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
    pub fn file_play(
        &self,
        engine: &Arc<Engine>,
        play: &Play,
        failure: &Failure,
        budget: Budget,
    ) -> Result<Filed> {
        let ledger = Ledger::read(&self.project.root)?;
        let shelf = Shelf::new(self, &ledger, engine, play, failure);
        let cases = match shelf.earlier()? {
            Some(cases) => cases,
            None => shelf.store(&shrink(engine, play, failure, budget)?)?,
        };
        self.tie(engine, &cases, &shelf.kin())
    }

    /// Files a case of the corpus where it lies. Given a budget, it adds shorter ones.
    pub fn file_case(
        &self,
        opened: &OpenedCase,
        failure: &Failure,
        budget: Option<Budget>,
    ) -> Result<Filed> {
        let Case { file, engine, play, .. } = &opened.case;
        let mut cases = vec![(file.name.clone(), failure.clone())];
        let may_shrink = stands_alone(failure) && play.note(FILED_AS).is_none();
        if let Some(budget) = budget.filter(|_| may_shrink) {
            let ledger = Ledger::read(&self.project.root)?;
            let shelf = Shelf::new(self, &ledger, engine, play, failure);
            cases.extend(match shelf.earlier()? {
                Some(cases) => cases,
                None => match shrink(engine, play, failure, budget)? {
                    shrunk if shrunk.ending == Ending::Cut => Vec::new(),
                    shrunk if shrunk.whole.play.steps.len() == play.steps.len() => Vec::new(),
                    shrunk => shelf.store(&shrunk)?,
                },
            });
        }
        opened.mend(self.project)?;
        self.tie(engine, &cases, &[])
    }

    /// Pins the cases on their bug. `kin` are other cases that came of the same play.
    fn tie(&self, engine: &Engine, cases: &[FailingCase], kin: &[String]) -> Result<Filed> {
        // A closed bug's cases may pass by now, and replaying them must not hold the lock.
        let ledger = Ledger::read(&self.project.root)?;
        let closed = self.bug_for(&ledger, engine, cases, kin).filter(|bug| !bug.is_open());
        let surveys =
            closed.map(|bug| Survey::of_bug(self.project, &ledger, bug, Occasion::Checking));
        let surveys = surveys.transpose()?.unwrap_or_default();
        surveys.iter().try_for_each(|survey| survey.store(self.project))?;

        let mut writer = self.writer()?;
        let existing = self.bug_for(writer.ledger(), engine, cases, kin);
        let reopens = existing.is_some_and(|bug| !bug.is_open());
        let existing = existing.map(|bug| bug.id);
        let (id, tie) = open_or_join(&mut writer, existing, self.details_of(&cases[0].1))?;
        if reopens {
            writer.reopen(id, Some(format!("{} fails in the same way", cases[0].0)), None)?;
        }
        if closed.is_some_and(|bug| bug.id == id) {
            surveys.iter().try_for_each(|survey| survey.pin(&mut writer, id))?;
        }
        for (name, failure) in cases {
            if let Some(old_name) = self.old_name(writer.ledger(), id, name) {
                writer.unlink(id, &old_name)?;
            }
            writer.link(id, name, Some(pin(failure)))?;
        }
        let names = cases.iter().map(|(name, _)| name.clone()).collect();
        commit(writer, (id, if reopens { Tie::Reopened } else { tie }), names)
    }

    fn bug_for<'a>(
        &self,
        ledger: &'a Ledger,
        engine: &Engine,
        cases: &[FailingCase],
        kin: &[String],
    ) -> Option<&'a Bug> {
        let (case, failure) = &cases[0];
        let whereabouts = Whereabouts::new(self.project, ledger);
        let has = |bug: &Bug, name: &str| whereabouts.link(bug, name).is_some();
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

    /// The name under which a bug knows a case, if that has moved.
    fn old_name(&self, ledger: &Ledger, id: BugId, name: &str) -> Option<String> {
        let link = Whereabouts::new(self.project, ledger).link(ledger.get(id)?, name)?;
        Some(link.case.clone()).filter(|linked| linked != name)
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

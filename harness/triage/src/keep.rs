//! Stores what `try` has made, so that `run` gives it the right verdict.

use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::bugs::{Link, RecordedFailure};
use quiver_replay::corpus::{Case, Changes};
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::judge::Criteria;
use quiver_replay::recording::{Recording, of_failing_play};
use quiver_replay::rewrite::{Basis, Mode, NewCase, StepMap};
use quiver_replay::{Engine, Error, Failure, Play, Project, Remedy, Verdict};
use quiver_tracker::{BugId, Details, Ledger};
use serde::Serialize;

use crate::filing::{FILED_AS, Filed, Filing};
use crate::known::Known;
use crate::links::{check_claim, give_phase};
use crate::transaction::{Draft, Transaction};

#[derive(Debug, Clone, Serialize)]
pub struct Kept {
    pub case: String,
    /// Absent if it passes.
    pub verdict: Option<Verdict>,
    /// The bug that records its failure.
    pub bug: Option<BugId>,
    #[serde(skip)]
    pub failure: Option<Failure>,
    /// What it changed in the case whose place it took.
    #[serde(skip)]
    pub changes: Option<Changes>,
    /// The bug that was filed for it, since it cannot reach its end.
    #[serde(skip)]
    pub filed: Option<Filed>,
}

pub struct Keeper<'a> {
    pub project: &'a Project,
    pub engine: &'a Arc<Engine>,
    /// The case that the play came from.
    pub origin: Option<&'a Case>,
    /// The origin's step that a step of the play stands for, unless it is new.
    pub stored_step: &'a dyn Fn(usize) -> Option<usize>,
    /// The bug that `--bug` names.
    pub bug: Option<BugId>,
}

impl Keeper<'_> {
    /// Stores the play as a new case with this name, or with none in the place of its origin.
    pub fn keep(&self, play: &Play, name: Option<&str>) -> Result<Kept> {
        let in_place = self.origin.filter(|_| name.is_none());
        let mut play = play.clone();
        if in_place.is_none() {
            play.notes.edit([(FILED_AS, None)]);
        }
        let failure = self.failure_of(&play)?;
        let ledger = Ledger::read(&self.project.root)?;
        let known = Known::of(self.project, &ledger);
        let bug = self.bug.or_else(|| self.origins_bug(&known));
        let (draft, is_pending) = match in_place {
            // Only its assertions or notes are new.
            Some(case) if !case.expected.is_pending() && case.expected.belongs_to(&play) => {
                let new = NewCase::new(play, case.expected.clone(), Basis::Stored);
                (Draft::Stored(case.clone().into(), Some(new.into())), false)
            }
            _ => {
                let (play, seen) = self.record(play, failure.as_ref(), bug.is_some())?;
                let is_pending = seen.is_pending();
                match in_place {
                    Some(case) => (self.replacing(case, play, seen, &known)?, is_pending),
                    None => (self.new_case(play, seen, name, failure.as_ref()), is_pending),
                }
            }
        };
        let mut kept = Kept {
            case: String::new(),
            verdict: failure.as_ref().map(Failure::verdict),
            bug: bug.filter(|_| failure.is_some()),
            failure,
            changes: None,
            filed: None,
        };
        let mut transaction =
            Transaction::begin(self.project, "keeping a case".into(), Mode::Restorable)?;
        let listing = bug.zip(draft.name()).and_then(|(bug, name)| known.listing(bug, name));
        let holder = listing.and_then(|it| it.link()).map(|link| link.bug.clone());
        let (bug, link) = match (bug, &kept.failure) {
            // A failing case with no bug fails the run. One that lacks expectations must have a bug.
            (None, Some(failure)) if is_pending => {
                let filing =
                    Filing { project: self.project, details: Details::default(), bug: None };
                let filed = filing.file_in(transaction, self.engine, draft, failure)?;
                (kept.case, kept.bug) = (filed.cases[0].clone(), Some(filed.bug));
                return Ok(Kept { changes: filed.changes.clone(), filed: Some(filed), ..kept });
            }
            (Some(bug), Some(failure)) => {
                check_claim(&ledger, &known, Some(bug), draft.name().unwrap_or("it"), failure)?;
                give_phase(&mut transaction, bug, failure)?;
                (Some(bug), Some(RecordedFailure::of(draft.play(), failure)))
            }
            // One that a fix has made pass keeps its failure until the bug is closed.
            _ => (self.bug.filter(|_| holder.is_none()), None),
        };
        let link = bug.map(|bug| Link::new(holder.unwrap_or(bug.to_string()), link));
        (kept.case, kept.changes) = transaction.stage(draft, link)?;
        transaction.commit().map(|_| kept)
    }

    fn failure_of(&self, play: &Play) -> Result<Option<Failure>> {
        let judgement = Criteria::of_play(play)?.judge_afresh(self.engine)?;
        match judgement.failure {
            Some(failure) if judgement.verdict == Verdict::Flaky => {
                bail!("it does not do the same every time: {}", failure.message)
            }
            failure => Ok(failure),
        }
    }

    /// The origin's bug that is not fixed.
    fn origins_bug(&self, known: &Known) -> Option<BugId> {
        let mut listings = known.listings_of_case(&self.origin?.file.name);
        Some(listings.find(|it| it.link().is_some_and(|link| !link.fixed))?.bug)
    }

    /// The steps that it shares with the case keep their expectations, so nothing is accepted unseen.
    fn replacing(&self, case: &Case, play: Play, seen: Expected, known: &Known) -> Result<Draft> {
        let mut new = if !case.play.start.is_same_game(&play.start) {
            NewCase::new(play, seen, Basis::Played)
        } else {
            let shared = case.play.steps.iter().zip(&play.steps).take_while(|(old, new)| {
                old.action == new.action && (old.rolls == new.rolls || old.rolls.is_empty())
            });
            let shared = case.play.up_to(shared.count()).without_assertions();
            let mut links = known.bugs.of(&case.file.name).iter().filter(|link| !link.fixed);
            let failure = links.next().map(|link| link.failure.as_ref());
            if failure.is_none_or(|failure| failure.is_some_and(|it| it.is(Verdict::Diverged))) {
                self.check_nothing_awaits_review(case, &shared)?;
            }
            let expected =
                seen.keeping(&case.expected, shared.steps.len() + 1, &self.engine.rules, &play)?;
            NewCase::new(play.clone(), expected, Basis::Observed(play.into(), seen))
        };
        new.steps = StepMap::new((0..=new.play.steps.len()).map(self.stored_step).collect());
        Ok(Draft::Stored(case.clone().into(), Some(new.into())))
    }

    /// New steps recorded after a difference would be recorded with it.
    fn check_nothing_awaits_review(&self, case: &Case, shared: &Play) -> Result<()> {
        let expected = case.expected.carried_over_to(shared)?;
        let judgement = Criteria::of_play(shared)?.against(&expected).judge_afresh(self.engine)?;
        match judgement.failure.filter(|failure| failure.verdict() == Verdict::Diverged) {
            Some(Failure { step, message, .. }) => {
                let name = case.file.name.clone();
                let problem = format!(
                    "{name} differs from its expectations at step {step}: {message}. Keep this under a new name, or review that first"
                );
                Err(Error::Usage(problem).remedy(Remedy::Run { case: Some(name) }).into())
            }
            None => Ok(()),
        }
    }

    fn record(
        &self,
        play: Play,
        failure: Option<&Failure>,
        has_a_bug: bool,
    ) -> Result<(Play, Expected)> {
        // With no bug to hold it, a case whose assertions fail needs expectations to be valid.
        let recording = match failure.filter(|_| has_a_bug) {
            None => Recording::of(&mut Session::new(self.engine), &play.without_assertions())?,
            Some(failure) => Err(failure.clone().into()),
        };
        match (recording, failure) {
            (Ok(Recording { play: mut recorded, expected, .. }), _) => {
                for step in 0..=play.steps.len() {
                    *recorded.assertions_at_mut(step) = play.assertions_at(step).to_vec();
                }
                Ok((recorded, expected))
            }
            (Err(flaky), None) => bail!("it cannot be recorded: {}", flaky.message),
            (Err(_), Some(failure)) => {
                let expected = of_failing_play(self.engine, &play, failure)?;
                Ok((play, expected))
            }
        }
    }

    fn new_case(
        &self,
        play: Play,
        expected: Expected,
        name: Option<&str>,
        failure: Option<&Failure>,
    ) -> Draft {
        let stem = name.map_or_else(|| format!("try-{}", &play.digest()[..8]), str::to_owned);
        let failing_phase = failure.filter(|_| expected.is_pending()).map(|failure| &failure.phase);
        let phase = failing_phase.or(expected.phases().first()).cloned().unwrap_or_default();
        Draft::New { engine: self.engine.clone(), phase, stem, case: (play, expected).into() }
    }
}

//! Stores what `try` has made, so that `run` gives it the right verdict.

use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::corpus::{self, Case, CaseFile, Changes};
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::judge::Criteria;
use quiver_replay::recording::{Recording, before_failure};
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use quiver_tracker::{Bug, BugId, Details, Ledger, PinnedFailure};
use serde::Serialize;

use crate::filing::{FILED_AS, Filed, Filing};
use crate::finder::CaseFinder;
use crate::inspection::Inspection;
use crate::known::{Known, is_fixed};
use crate::ledger_writer;
use crate::links::Links;

#[derive(Debug, Clone, Serialize)]
pub struct Kept {
    pub case: String,
    /// Absent if it passes.
    pub verdict: Option<Verdict>,
    /// The bug on which its failure is pinned.
    pub bug: Option<BugId>,
    #[serde(skip)]
    pub failure: Option<Failure>,
    /// What it changed in the case whose place it took.
    #[serde(skip)]
    pub changes: Option<Changes>,
    /// How it stands with a bug that it was linked to.
    #[serde(skip)]
    pub inspections: Vec<Inspection>,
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
        let bug = self.bug_in(&ledger);
        let (play, expected) = self.expectations(in_place, play, failure.as_ref(), bug)?;
        let (file, changes) = match in_place {
            Some(Case { file, play: was, .. }) => {
                let moved = self.stored_step;
                let changes =
                    corpus::replace_moved(self.project, file, was, &play, &expected, moved)?;
                (file.clone(), Some(changes))
            }
            None => (self.create(&play, &expected, name, failure.as_ref())?, None),
        };
        let (verdict, inspections) = (failure.as_ref().map(Failure::verdict), Vec::new());
        let case = file.name.clone();
        let mut kept =
            Kept { case, verdict, bug: None, failure, changes, inspections, filed: None };
        match (bug, &kept.failure) {
            (Some(bug), failure) => {
                kept.inspections = self.link(bug, &file, in_place, failure.as_ref())?;
                kept.bug = failure.as_ref().map(|_| bug.id);
            }
            // A failing case with no bug fails the run. One that lacks expectations must have a bug.
            (None, Some(failure)) if expected.is_pending() => {
                let filing =
                    Filing { project: self.project, details: Details::default(), bug: None };
                let inspection = Inspection::for_linking(self.project, &ledger, None, &file)?;
                let filed = filing.file_case(&file.load()?, inspection, failure, None)?;
                (kept.bug, kept.filed) = (Some(filed.bug), Some(filed));
            }
            (None, _) => {}
        }
        Known::read(self.project)?.renew_links(self.project, [file.name.as_str()])?;
        Ok(kept)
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

    /// The bug that was named, or else the origin's that is not fixed.
    fn bug_in<'a>(&self, ledger: &'a Ledger) -> Option<&'a Bug> {
        let finder = CaseFinder::new(self.project, ledger);
        let of_origin = |case: &Case| {
            let bugs = ledger.bugs().filter(|bug| !is_fixed(bug) && !bug.is_duplicate());
            let bugs = bugs.filter(|bug| finder.link(bug, &case.file.name).is_some());
            bugs.min_by_key(|bug| !bug.is_open())
        };
        self.bug.and_then(|id| ledger.get(id)).or_else(|| of_origin(self.origin?))
    }

    /// The play, with its rolls if it was recorded, and its expected file. The steps that it shares
    /// with the case whose place it takes keep their expectations, so nothing is accepted unseen.
    fn expectations(
        &self,
        in_place: Option<&Case>,
        play: Play,
        failure: Option<&Failure>,
        bug: Option<&Bug>,
    ) -> Result<(Play, Expected)> {
        let stored = in_place.map(|case| &case.expected).filter(|stored| !stored.is_pending());
        if let Some(stored) = stored.filter(|stored| stored.belongs_to(&play)) {
            return Ok((play, stored.clone()));
        }
        let (play, new) = self.record(play, failure, bug)?;
        let Some(case) = in_place.filter(|case| case.play.start.is_same_game(&play.start)) else {
            return Ok((play, new));
        };
        let pairs = case.play.steps.iter().zip(&play.steps);
        let shared = pairs.take_while(|(old, new)| {
            old.action == new.action && (old.rolls == new.rolls || old.rolls.is_empty())
        });
        let shared = case.play.up_to(shared.count()).without_assertions();
        let link = bug.and_then(|bug| bug.link(&case.file.name));
        let is_a_divergence = |it: &PinnedFailure| it.verdict == Verdict::Diverged.name();
        if link.is_none_or(|link| link.failure.as_ref().is_some_and(is_a_divergence)) {
            self.check_nothing_awaits_review(case, &shared)?;
        }
        let expected =
            new.keeping(&case.expected, shared.steps.len() + 1, &self.engine.rules, &play)?;
        Ok((play, expected))
    }

    /// New steps recorded after a difference would be recorded with it.
    fn check_nothing_awaits_review(&self, case: &Case, shared: &Play) -> Result<()> {
        let expected = case.expected.carried_over_to(shared)?;
        let judgement = Criteria::of_play(shared)?.against(&expected).judge_afresh(self.engine)?;
        match judgement.failure.filter(|failure| failure.verdict() == Verdict::Diverged) {
            Some(failure) => bail!(
                "{} differs from its expectations at step {}: {}. Review that with `quiver run` first, or keep this under a new name",
                case.file.name,
                failure.step,
                failure.message
            ),
            None => Ok(()),
        }
    }

    fn record(
        &self,
        play: Play,
        failure: Option<&Failure>,
        bug: Option<&Bug>,
    ) -> Result<(Play, Expected)> {
        // With no bug to hold it, a case whose assertions fail needs expectations to be valid.
        let recording = match failure.zip(bug) {
            None => Recording::of(&mut Session::new(self.engine), &play.without_assertions())?,
            Some((failure, _)) => Err(failure.clone().into()),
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
                let expected = before_failure(self.engine, &play, failure)?;
                Ok((play, expected))
            }
        }
    }

    fn create(
        &self,
        play: &Play,
        expected: &Expected,
        name: Option<&str>,
        failure: Option<&Failure>,
    ) -> Result<CaseFile> {
        let stem = name.map_or_else(|| format!("try-{}", &play.digest()[..8]), str::to_owned);
        let failing_phase = failure.filter(|_| expected.is_pending()).map(|failure| &failure.phase);
        let phase = failing_phase.or(expected.phases().first()).map_or("", String::as_str);
        let stored = corpus::create(self.project, self.engine, phase, &stem, play, expected)?;
        Ok(CaseFile::new(self.project, stored.name))
    }

    /// Pins the case on its bug. One that a fix has made pass keeps its pin until the bug is closed.
    fn link(
        &self,
        bug: &Bug,
        file: &CaseFile,
        in_place: Option<&Case>,
        failure: Option<&Failure>,
    ) -> Result<Vec<Inspection>> {
        let passed_before = match in_place {
            Some(case) => self.failure_of(&case.play)?.is_none(),
            None => true,
        };
        if failure.is_none() && passed_before && self.bug.is_none() {
            return Ok(Vec::new());
        }
        let links = Links::prepare(self.project, Some(bug.id), std::slice::from_ref(file))?;
        let mut writer = ledger_writer(self.project)?;
        let inspections = links.pin(&mut writer, bug.id)?;
        writer.commit()?;
        Ok(inspections)
    }
}

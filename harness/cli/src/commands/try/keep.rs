//! Stores what `try` has made, so that `run` gives it the right verdict.

use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::audit::{Auditor, Check};
use quiver_replay::corpus::{self, Case, CaseFile};
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::recording::Recording;
use quiver_replay::replay::Replay;
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use quiver_tracker::{Bug, BugId, Details, Ledger, PinnedFailure};
use serde::Serialize;

use crate::commands::bug::writer;
use crate::filing::{
    FILED_AS, Filing, Links, OpenedCase, Standing, Whereabouts, confirmed, pending,
};
use crate::known::is_fixed;
use crate::terminal::{Screen, Tone, shell_word, show_failure};

#[derive(Debug, Clone, Serialize)]
pub struct Kept {
    pub case: String,
    /// Absent if it passes.
    pub verdict: Option<Verdict>,
    /// The bug on which its failure is pinned.
    pub bug: Option<BugId>,
}

pub struct Keeper<'a> {
    pub project: &'a Project,
    pub engine: &'a Arc<Engine>,
    /// The case that the play came from.
    pub origin: Option<&'a Case>,
    /// The bug that `--bug` names.
    pub bug: Option<BugId>,
}

impl Keeper<'_> {
    /// Stores the play as a new case with this name, or with none in the place of its origin.
    pub fn keep(&self, screen: &mut Screen, play: &Play, name: Option<&str>) -> Result<Kept> {
        let in_place = self.origin.filter(|_| name.is_none());
        let mut play = play.clone();
        if in_place.is_none() {
            play.notes.edit([(FILED_AS, None)]);
        }
        let failure = self.failure_of(&play)?;
        let ledger = Ledger::read(&self.project.root)?;
        let bug = self.bug_in(&ledger);
        if let Some(case) = in_place.filter(|case| !self.shows_a_wrong_rule(&ledger, case)) {
            self.check_nothing_is_accepted(case, &play)?;
        }
        let (play, expected) = self.expectations(in_place, play, failure.as_ref(), bug)?;
        let file = match in_place {
            Some(case) => {
                corpus::replace(self.project, &case.file, &case.play, &play, &expected)?;
                case.file.clone()
            }
            None => self.create(&play, &expected, name, failure.as_ref())?,
        };
        screen.toned(Tone::Strong, format_args!("Kept {}", file.name));
        let bug = match (bug, &failure) {
            (Some(bug), _) => self.link(bug, &file, in_place, failure.as_ref())?,
            (None, Some(failure)) => self.report(screen, &file, failure)?,
            (None, None) => None,
        };
        Ok(Kept { case: file.name, verdict: failure.map(|failure| failure.verdict()), bug })
    }

    fn failure_of(&self, play: &Play) -> Result<Option<Failure>> {
        let check = Check::noted_in(play)?;
        match confirmed(|| Ok(Auditor::new(self.engine).failure(check, play)?))? {
            Standing::Fails(failure) => Ok(Some(*failure)),
            Standing::Flaky(failure) => {
                bail!("it does not do the same every time: {}", failure.message)
            }
            _ => Ok(None),
        }
    }

    /// The bug that was named, or else the origin's that is not fixed.
    fn bug_in<'a>(&self, ledger: &'a Ledger) -> Option<&'a Bug> {
        let whereabouts = Whereabouts::new(self.project, ledger);
        let of_origin = |case: &Case| {
            let bugs = ledger.bugs().filter(|bug| !is_fixed(bug) && !bug.is_duplicate());
            let bugs = bugs.filter(|bug| whereabouts.link(bug, &case.file.name).is_some());
            bugs.min_by_key(|bug| !bug.is_open())
        };
        self.bug.and_then(|id| ledger.get(id)).or_else(|| of_origin(self.origin?))
    }

    /// Whether a case's expectations may be those of a wrong rule, and so are not worth guarding.
    fn shows_a_wrong_rule(&self, ledger: &Ledger, case: &Case) -> bool {
        let whereabouts = Whereabouts::new(self.project, ledger);
        let link = self.bug_in(ledger).and_then(|bug| whereabouts.link(bug, &case.file.name));
        let is_a_violation = |pinned: &PinnedFailure| pinned.verdict == Verdict::Violated.name();
        link.is_some_and(|link| link.failure.as_ref().is_none_or(is_a_violation))
    }

    /// Recording a changed play again must not swallow a change in the steps that it keeps.
    fn check_nothing_is_accepted(&self, case: &Case, play: &Play) -> Result<()> {
        if case.expected.is_pending() || case.expected.belongs_to(play) {
            return Ok(());
        }
        let pairs = case.play.steps.iter().zip(&play.steps);
        let shared =
            pairs.take_while(|(old, new)| old.action == new.action && old.rolls == new.rolls);
        let shared = case.play.up_to(shared.count()).without_assertions();
        let expected = case.expected.carried_over_to(&shared)?;
        let replayed =
            Replay::of(&shared).against(&expected).run(&mut Session::new(self.engine))?;
        match replayed.failure.filter(|failure| failure.verdict() == Verdict::Diverged) {
            Some(failure) => bail!(
                "{} differs from its expectations at step {}: {}. Review that with `quiver run` first, or keep this under a new name",
                case.file.name,
                failure.step,
                failure.message
            ),
            None => Ok(()),
        }
    }

    /// The play, with its rolls if it was recorded, and its expected file.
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
        // With no bug to hold it, a case whose assertions fail needs expectations in order to be valid.
        if failure.is_none() || bug.is_none() {
            let bare = play.without_assertions();
            match Recording::of(&mut Session::new(self.engine), &bare)? {
                Ok(Recording { play: mut recorded, expected, .. }) => {
                    for step in 0..=play.steps.len() {
                        *recorded.assertions_at_mut(step) = play.assertions_at(step).to_vec();
                    }
                    return Ok((recorded, expected));
                }
                Err(flaky) if failure.is_none() => {
                    bail!("it cannot be recorded: {}", flaky.message)
                }
                Err(_) => {}
            }
        }
        let expected = pending(self.engine, &play)?;
        Ok((play, expected))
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
    ) -> Result<Option<BugId>> {
        let passed_before = match in_place {
            Some(case) => self.failure_of(&case.play)?.is_none(),
            None => true,
        };
        if failure.is_none() && passed_before && self.bug.is_none() {
            return Ok(None);
        }
        let links = Links::prepare(self.project, Some(bug.id), std::slice::from_ref(file))?;
        let mut writer = writer(self.project)?;
        links.pin(&mut writer, bug.id)?;
        writer.commit()?;
        Ok(failure.map(|_| bug.id))
    }

    /// A failing case with no bug fails the run. One with no expectations must have a bug.
    fn report(
        &self,
        screen: &mut Screen,
        file: &CaseFile,
        failure: &Failure,
    ) -> Result<Option<BugId>> {
        show_failure(screen, &file.name, failure);
        let opened = OpenedCase::open(file)?;
        if !opened.case.expected.is_pending() {
            let case = shell_word(&file.name);
            screen.line(format_args!(
                "It fails the run until it is fixed. To file it as a bug: quiver repro {case}"
            ));
            return Ok(None);
        }
        let filing = Filing { project: self.project, details: Details::default(), bug: None };
        let filed = filing.file_case(&opened, failure, None)?;
        filed.show(screen);
        Ok(Some(filed.bug))
    }
}

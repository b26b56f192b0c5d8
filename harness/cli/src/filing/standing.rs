//! Replays a bug's cases, and brings their expectations and pinned failures up to date.

use anyhow::Result;
use quiver_replay::audit::{Auditor, Check};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::recording::Recording;
use quiver_replay::replay::Replay;
use quiver_replay::run::replay_case;
use quiver_replay::{Failure, Project, Verdict};
use quiver_tracker::{Bug, BugId, CaseLink, Ledger, PinnedFailure, Writer};

use super::{OpenedCase, Whereabouts};
use crate::known::{is_fixed, known_failure, pin};
use crate::terminal::{Screen, shell_word, show_failure, warn};

/// Why a case is replayed, which decides what its stored expectations count for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The bug is said to be fixed, so what its cases now do is right.
    Fixing,
    /// The case is said to show the bug, which may be that it differs from its expectations.
    Linking,
    /// The bug is reopened, or closed in another way.
    Checking,
}

#[derive(Debug, Clone)]
pub enum Standing {
    Passes,
    /// In the same way in two fresh processes.
    Fails(Box<Failure>),
    Flaky(Box<Failure>),
    /// Its files are missing or unreadable, for this reason.
    Unusable(String),
}

/// How one of a bug's cases stands. Nothing is written until [`store`](Self::store).
pub struct Survey {
    /// The name under which the ledger knows it, or is to.
    pub linked: String,
    pub standing: Standing,
    opened: Option<OpenedCase>,
    recording: Option<Recording>,
}

/// Runs `attempt`, which must use fresh processes, and if it fails runs it again.
pub fn confirmed(attempt: impl Fn() -> Result<Option<Failure>>) -> Result<Standing> {
    let Some(first) = attempt()? else { return Ok(Standing::Passes) };
    Ok(match attempt()? {
        _ if first.verdict() == Verdict::Flaky => Standing::Flaky(first.into()),
        Some(second) if first.is_repeated_by(&second) => Standing::Fails(first.into()),
        second => Standing::Flaky(first.into_flaky(second.as_ref()).into()),
    })
}

impl Survey {
    /// Every case of a bug.
    pub fn of_bug(
        project: &Project,
        ledger: &Ledger,
        bug: &Bug,
        occasion: Occasion,
    ) -> Result<Vec<Self>> {
        let whereabouts = Whereabouts::new(project, ledger);
        let survey = |link: &CaseLink| match whereabouts.find(&link.case) {
            Some(file) => Self::of(&file, link, occasion),
            None => {
                let problem = format!(
                    "its files are missing. Restore them from git, or let it go with `quiver bug edit {} --unlink {}`",
                    bug.id,
                    shell_word(&link.case)
                );
                Ok(Self::unusable(link, problem))
            }
        };
        bug.cases.iter().map(survey).collect()
    }

    /// A case that is to be linked to a bug, or is already.
    pub fn for_linking(
        project: &Project,
        ledger: &Ledger,
        bug: Option<&Bug>,
        file: &CaseFile,
    ) -> Result<Self> {
        let whereabouts = Whereabouts::new(project, ledger);
        let linked = bug.and_then(|bug| whereabouts.link(bug, &file.name));
        // Once a bug is fixed, its pins are history and its cases have true expectations.
        let is_live = !bug.is_some_and(is_fixed);
        let link = CaseLink {
            case: linked.map_or(&file.name, |link| &link.case).clone(),
            failure: linked.and_then(|link| link.failure.clone()).filter(|_| is_live),
        };
        Self::of(file, &link, Occasion::Linking)
    }

    fn of(file: &CaseFile, link: &CaseLink, occasion: Occasion) -> Result<Self> {
        let pinned = link.failure.as_ref();
        let opened = match OpenedCase::open(file) {
            Ok(opened) => opened,
            Err(error) => return Ok(Self::unusable(link, error)),
        };
        let case = &opened.case;
        let mut standing = confirmed(|| present_failure(case, pinned, occasion))?;
        let mut recording = None;
        match (&standing, &opened.flaw) {
            // Without its expectations, nothing shows that a divergence has gone.
            (Standing::Passes, Some(flaw))
                if occasion != Occasion::Fixing || is_pinned_as(pinned, Verdict::Diverged) =>
            {
                return Ok(Self::unusable(link, flaw));
            }
            (Standing::Passes, _) if needs_recording(case, pinned, occasion) => {
                match Recording::of(&mut Session::new(&case.engine), &case.play)? {
                    Ok(made) => recording = Some(made),
                    Err(failure) => standing = Standing::Flaky(failure),
                }
            }
            _ => {}
        }
        Ok(Self { linked: link.case.clone(), standing, opened: Some(opened), recording })
    }

    fn unusable(link: &CaseLink, problem: impl ToString) -> Self {
        let standing = Standing::Unusable(problem.to_string());
        Self { linked: link.case.clone(), standing, opened: None, recording: None }
    }

    /// Its name now.
    pub fn name(&self) -> &str {
        self.case().map_or(&self.linked, |case| &case.file.name)
    }

    /// As it was read.
    pub fn case(&self) -> Option<&Case> {
        self.opened.as_ref().map(|opened| &opened.case)
    }

    pub fn passes(&self) -> bool {
        matches!(self.standing, Standing::Passes)
    }

    /// Says what became of the case, on standard error.
    pub fn tell(&self) {
        let (mut screen, name) = (Screen::stderr(), self.name());
        if name != self.linked {
            screen.line(format_args!("{} has moved to {name}.", self.linked));
        }
        match &self.standing {
            Standing::Passes if self.is_recorded() => {
                screen.line(format_args!("{name} passes, and its expectations are recorded."));
            }
            Standing::Passes => screen.line(format_args!("{name} passes.")),
            Standing::Fails(failure) => {
                show_failure(&mut screen, name, failure);
                screen.line("  `quiver run` counts this failure as known.");
            }
            Standing::Flaky(failure) => show_failure(&mut screen, name, failure),
            Standing::Unusable(problem) => warn(format_args!("{name}: {problem}")),
        }
    }

    pub fn is_recorded(&self) -> bool {
        self.recording.is_some()
    }

    /// Writes the case's files. The ledger must not be locked yet.
    pub fn store(&self, project: &Project) -> Result<()> {
        let Some(opened) = &self.opened else { return Ok(()) };
        match (&self.recording, &self.standing) {
            (Some(made), _) => Ok(made.replace(project, &opened.case.file, &opened.case.play)?),
            (None, Standing::Fails(_)) => opened.mend(project),
            (None, _) => Ok(()),
        }
    }

    /// Pins the case's present failure, or none if it passes.
    pub fn pin(&self, writer: &mut Writer, bug: BugId) -> Result<()> {
        self.follow_move(writer, bug)?;
        match &self.standing {
            Standing::Passes => writer.link(bug, self.name(), None)?,
            Standing::Fails(failure) => writer.link(bug, self.name(), Some(pin(failure)))?,
            Standing::Flaky(_) | Standing::Unusable(_) => {}
        }
        Ok(())
    }

    /// Tells the ledger the case's new name, if it has one.
    pub fn follow_move(&self, writer: &mut Writer, bug: BugId) -> Result<()> {
        let link = writer.ledger().get(bug).and_then(|bug| bug.link(&self.linked)).cloned();
        if let Some(link) = link.filter(|_| self.linked != self.name()) {
            writer.unlink(bug, &self.linked)?;
            writer.link(bug, self.name(), link.failure)?;
        }
        Ok(())
    }
}

/// How a case fails, in such a way that `run` finds the same once that failure is pinned.
fn present_failure(
    case: &Case,
    pinned: Option<&PinnedFailure>,
    occasion: Occasion,
) -> Result<Option<Failure>> {
    let session = &mut Session::new(&case.engine);
    if let Some(pinned) = pinned.filter(|pinned| pinned.check.is_some()) {
        let known = known_failure(String::new(), pinned);
        return Ok(replay_case(session, case, Some(&known), Pace::InTurn)?.failure);
    }
    let failure = Auditor::new(&case.engine).failure(Check::noted_in(&case.play)?, &case.play)?;
    let compares = is_pinned_as(pinned, Verdict::Diverged)
        || (pinned.is_none() && occasion == Occasion::Linking);
    if failure.is_some() || !compares || case.expected.is_pending() {
        return Ok(failure);
    }
    Ok(Replay::of(&case.play).against(&case.expected).run(session)?.failure)
}

/// Expectations from before a crash are still the best word on what is right, and are kept. Those
/// recorded under a wrong rule are not.
fn needs_recording(case: &Case, pinned: Option<&PinnedFailure>, occasion: Occasion) -> bool {
    let broke_a_rule = is_pinned_as(pinned, Verdict::Violated);
    case.expected.is_pending()
        || match occasion {
            Occasion::Fixing => broke_a_rule || pinned.is_none(),
            Occasion::Linking => broke_a_rule,
            Occasion::Checking => false,
        }
}

fn is_pinned_as(pinned: Option<&PinnedFailure>, verdict: Verdict) -> bool {
    pinned.is_some_and(|pinned| pinned.verdict == verdict.name())
}

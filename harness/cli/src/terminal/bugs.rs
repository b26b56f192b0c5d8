//! What was done to a bug and its cases.

use std::fmt;

use quiver_tracker::BugId;
use quiver_triage::{CaseState, Filed, Inspection, Kept, Known, Tie};

use super::{Length, Screen, Tone, shell_word, show_changes, show_failure, show_rewritten, warn};

pub fn show_filed(screen: &mut Screen, filed: &Filed) {
    let verb = match filed.tie {
        Tie::Opened => "Opened",
        Tie::Joined => "Already filed as",
        Tie::Reopened => "Reopened",
    };
    screen.toned(Tone::Strong, format_args!("{verb} {}: {}", filed.bug, filed.title));
    filed.cases.iter().for_each(|case| screen.line(format_args!("  {case}")));
}

pub fn show_kept(screen: &mut Screen, kept: &Kept) {
    screen.toned(Tone::Strong, format_args!("Kept {}", kept.case));
    kept.changes.iter().for_each(|changes| show_rewritten(screen, changes));
    let Some(failure) = &kept.failure else { return };
    show_failure(screen, &kept.case, failure);
    match (&kept.filed, kept.bug) {
        (Some(filed), _) => show_filed(screen, filed),
        (_, Some(bug)) => screen.line(format_args!("Bug {bug} records this failure.")),
        _ => screen.line(format_args!(
            "It fails the run until it is fixed. To file it as a bug: quiver repro {}",
            shell_word(&kept.case)
        )),
    }
}

/// Says on standard error what filing did besides, since `--json` must not hide that.
pub fn tell_filed(filed: &Filed) {
    filed.warnings.iter().for_each(warn);
    filed.inspections.iter().for_each(|case| tell_expectations(&mut Screen::stderr(), case));
}

/// Says on standard error what became of a bug's case.
pub fn tell_inspection(case: &Inspection) {
    let (mut screen, name) = (Screen::stderr(), case.name());
    if name != case.listed {
        screen.line(format_args!("{} has moved to {name}.", case.listed));
    }
    match &case.state {
        CaseState::Passes => screen.line(format_args!("{name} passes.")),
        CaseState::Fails(failure) | CaseState::Flaky(failure) => {
            show_failure(&mut screen, name, failure);
        }
        CaseState::Unusable(problem) => {
            warn(format_args!("{name}: {}", crate::remedies::explain(problem)))
        }
    }
    tell_expectations(&mut screen, case);
}

fn tell_expectations(screen: &mut Screen, case: &Inspection) {
    if let Some(changes) = &case.changes {
        screen.line(format_args!("New expectations of {}:", case.name()));
        show_rewritten(screen, changes);
    }
    if let Some(difference) = &case.difference {
        screen.line(format_args!(
            "{} differs from its expectations at step {}, for `quiver run` to show and you to accept:",
            case.name(),
            difference.step
        ));
        show_changes(screen, &difference.changes, difference.more_changes, Length::Brief);
    }
}

/// A bug whose case has new expectations, which the user must hear of.
#[derive(serde::Serialize)]
pub struct BugsCase {
    bug: BugId,
    case: String,
}

impl BugsCase {
    pub fn all(known: &Known, case: &str) -> impl Iterator<Item = Self> {
        known.bugs_of(case).map(move |bug| Self { bug, case: case.to_owned() })
    }
}

impl fmt::Display for BugsCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, a case of the bug {}, has new expectations", self.case, self.bug)
    }
}

//! `quiver bug close`

use anyhow::Result;
use quiver_tracker::{Bug, BugId, Closing, Date, Resolution};
use quiver_triage::{CaseState, Inspection, bugs, is_late};
use serde::Serialize;

use super::Changed;
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, shell_word, show_failure};

/// Close a bug, once its cases pass
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug close k3f9 --in 8.00.03

Replays the bug's cases, and records their expectations from the step that failed. While one fails,
the bug cannot be closed as fixed, and the exit code is 1. Closed in another way, its failing cases
stay known.")]
pub struct Args {
    /// The bug
    id: String,
    /// The version that fixes it [default: the next release]
    #[arg(long = "in", value_name = "VERSION")]
    version: Option<String>,
    /// fixed, wont-fix, not-a-bug or cannot-reproduce
    #[arg(long = "as", value_name = "RESOLUTION", default_value = "fixed")]
    resolution: Resolution,
    /// The day it was closed, such as 2011-03-07 [default: today]
    #[arg(long)]
    date: Option<Date>,
    /// A remark for the bug's history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        anyhow::ensure!(
            self.resolution != Resolution::Duplicate,
            "a duplicate needs its original. Use `quiver bug duplicate ID ORIGINAL`"
        );
        let version = self.version.as_deref().map(str::trim).filter(|version| !version.is_empty());
        let (version, note) = (version.map(str::to_owned), self.note);
        let closing = Closing { version, note, ..Closing::new(self.resolution) };
        match bugs::close(&context.project()?, &self.id, closing, self.date)? {
            Ok(update) => {
                let is_a_fix = self.resolution == Resolution::Fixed && update.changed;
                let verified = is_a_fix.then(|| update.cases.iter().any(Inspection::reproduced_it));
                context.finish(&Changed { verified, ..Changed::new(&update, "Closed")? })
            }
            Err(open) => context.finish(&NotFixed::new(&open.bug, &open.cases)),
        }
    }
}

#[derive(Serialize)]
struct NotFixed<'a> {
    bug: BugId,
    changed: bool,
    status: &'static str,
    failing: Vec<&'a str>,
    #[serde(skip)]
    inspections: &'a [Inspection],
}

impl<'a> NotFixed<'a> {
    fn new(bug: &Bug, inspections: &'a [Inspection]) -> Self {
        let failing = inspections
            .iter()
            .filter(|inspection| !inspection.passes())
            .map(Inspection::name)
            .collect();
        Self { bug: bug.id, changed: false, status: bug.status(), failing, inspections }
    }

    fn only_late_saves_fail(&self) -> bool {
        let starts_late =
            |inspection: &Inspection| inspection.case().is_some_and(|case| is_late(&case.play));
        self.inspections.iter().any(Inspection::passes)
            && self
                .inspections
                .iter()
                .all(|inspection| inspection.passes() || starts_late(inspection))
    }
}

impl Report for NotFixed<'_> {
    fn show(&self, screen: &mut Screen) {
        for inspection in self.inspections {
            match &inspection.state {
                CaseState::Passes => {}
                CaseState::Fails(failure) | CaseState::Flaky(failure) => {
                    show_failure(screen, inspection.name(), failure);
                }
                CaseState::Unusable(problem) => {
                    let problem = crate::remedies::explain(problem);
                    screen.toned(Tone::Bad, format_args!("✗ {}: {problem}", inspection.name()));
                }
            }
        }
        screen
            .toned(Tone::Bad, format_args!("Bug {} is not fixed until its cases pass.", self.bug));
        if self.only_late_saves_fail() {
            screen.line("The whole play passes. A save made just before the failure may already hold the damage:");
            for case in self.failing.iter().map(|case| shell_word(case)) {
                screen.line(format_args!(
                    "  if so, delete its files and run `quiver bug edit {} --unlink {case}`",
                    self.bug
                ));
            }
        }
    }

    fn exit(&self) -> Exit {
        Exit::Failed
    }
}

//! `quiver bug close`: replays the bug's cases, records what they now do, and closes it last.

use anyhow::{Result, bail, ensure};
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::replay::Replay;
use quiver_tracker::{Bug, BugId, Closing, Date, Resolution, Writer};
use serde::Serialize;

use super::{commit, writer};
use crate::context::Context;
use crate::filing::{Occasion, Standing, Survey, is_late};
use crate::known::is_fixed;
use crate::output::{Exit, Report};
use crate::terminal::{Length, Screen, Tone, shell_word, show_changes, show_failure};

/// Close a bug, once its cases pass
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug close k3f9 --in 8.00.03

Replays the bug's cases and records their expectations. While one fails, the bug cannot be closed
as fixed, and the exit code is 1. Closed in another way, its failing cases stay known.")]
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
        if self.resolution == Resolution::Duplicate {
            bail!("a duplicate needs its original. Use `quiver bug duplicate ID ORIGINAL`");
        }
        let project = context.project()?;
        // A rehearsal, so that a bad date or a closed bug stops the command before it writes a case.
        let mut rehearsal = Writer::under_lock(&project.root)?;
        let bug = rehearsal.ledger().find(&self.id)?.clone();
        self.close(&mut rehearsal, &bug)?;

        let is_a_fix = self.resolution == Resolution::Fixed;
        let occasion =
            if is_a_fix && !is_fixed(&bug) { Occasion::Fixing } else { Occasion::Checking };
        let surveys = Survey::of_bug(&project, rehearsal.ledger(), &bug, occasion)?;
        if is_a_fix && !surveys.iter().all(Survey::passes) {
            return context.finish(&NotFixed::new(&bug, &surveys));
        }
        for survey in &surveys {
            survey.store(&project)?;
            survey.tell();
            if let Some(case) = survey.case().filter(|_| is_a_fix) {
                tell_change(case, survey)?;
            }
        }

        let mut writer = writer(&project)?;
        ensure!(
            writer.ledger().find(bug.id.as_str())?.cases == bug.cases,
            "the cases of bug {} changed while they were replayed. Repeat the command",
            bug.id
        );
        for survey in &surveys {
            // A fixed bug keeps its pins, to say how it failed.
            let update = if is_a_fix { Survey::follow_move } else { Survey::pin };
            update(survey, &mut writer, bug.id)?;
        }
        self.close(&mut writer, &bug)?;
        commit(context, writer, bug.id, "Closed")
    }

    fn close(&self, writer: &mut Writer, bug: &Bug) -> Result<()> {
        // `run` asks for this when the case of a bug that was given up on passes after all.
        let was_given_up = !is_fixed(bug) && !bug.is_duplicate() && bug.is_reproduced();
        if was_given_up && self.resolution == Resolution::Fixed {
            writer.reopen(bug.id, None, self.date)?;
        }
        let version = self.version.as_deref().map(str::trim).filter(|version| !version.is_empty());
        let (version, note) = (version.map(str::to_owned), self.note.clone());
        let closing = Closing { version, note, ..Closing::new(self.resolution) };
        Ok(writer.close(bug.id, closing, self.date)?)
    }
}

/// Shows what the fix changed in a case that had expectations, so that nothing is accepted unseen.
fn tell_change(case: &Case, survey: &Survey) -> Result<()> {
    if case.expected.is_pending() {
        return Ok(());
    }
    let replay = Replay::of(&case.play).against(&case.expected);
    if let Some(change) = replay.run(&mut Session::new(&case.engine))?.failure {
        let (mut screen, step) = (Screen::stderr(), change.step);
        screen.line(match survey.is_recorded() {
            true => format!("  They differ from the old ones, first at step {step}:"),
            false => format!("  It differs from its expectations at step {step}, for `quiver run` to show and you to accept:"),
        });
        show_changes(&mut screen, &change.changes, change.more_changes, Length::Brief);
    }
    Ok(())
}

#[derive(Serialize)]
struct NotFixed<'a> {
    bug: BugId,
    changed: bool,
    status: &'static str,
    failing: Vec<&'a str>,
    #[serde(skip)]
    surveys: &'a [Survey],
}

impl<'a> NotFixed<'a> {
    fn new(bug: &Bug, surveys: &'a [Survey]) -> Self {
        let failing = surveys.iter().filter(|survey| !survey.passes()).map(Survey::name).collect();
        Self { bug: bug.id, changed: false, status: bug.status(), failing, surveys }
    }

    fn only_late_saves_fail(&self) -> bool {
        let starts_late = |survey: &Survey| survey.case().is_some_and(|case| is_late(&case.play));
        self.surveys.iter().any(Survey::passes)
            && self.surveys.iter().all(|survey| survey.passes() || starts_late(survey))
    }
}

impl Report for NotFixed<'_> {
    fn show(&self, screen: &mut Screen) {
        for survey in self.surveys {
            match &survey.standing {
                Standing::Passes => {}
                Standing::Fails(failure) | Standing::Flaky(failure) => {
                    show_failure(screen, survey.name(), failure);
                }
                Standing::Unusable(problem) => {
                    screen.toned(Tone::Bad, format_args!("✗ {}: {problem}", survey.name()));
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

//! `quiver split`

use std::num::NonZeroUsize;

use anyhow::Result;
use quiver_upkeep::split::{Split, split, write};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Declined, Progress, Screen, plural, thousands};

/// Turn long cases into chains of short ones, each from a save
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver split whole-games --steps 100")]
pub struct Args {
    /// Part of a case's name, or a glob
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<String>,
    /// End each part at the first change of phase after this many decisions
    #[arg(long, value_name = "N", default_value = "50")]
    steps: NonZeroUsize,
    /// Say where they would be split, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let files = context.select(&project, &self.filters)?;
        let known = read_known(&project)?;
        let progress = Progress::new("splitting", files.len());
        let outcomes = self.jobs.jobs().map(&files, |sessions, file| {
            progress.advance();
            let case = match (file.load(), known.bugs_of(&file.name).next()) {
                (Err(error), _) => return Ok(Err(error.to_string())),
                (Ok(case), _) if case.play.steps.len() <= self.steps.get() => {
                    return Ok(Ok(Vec::new()));
                }
                (_, Some(bug)) => {
                    return Ok(Err(format!(
                        "it is a case of the bug {bug}, and must stay whole to show it"
                    )));
                }
                (Ok(case), None) => case,
            };
            let parts = match split(sessions.get(&case.engine), &case, self.steps.get())? {
                Split::Parts(parts) => parts,
                Split::Needless => return Ok(Ok(Vec::new())),
                Split::Declined(reason) => return Ok(Err(reason)),
            };
            let mut names =
                if self.dry_run { Vec::new() } else { write(&project, &case, &parts)? }.into_iter();
            let parts = parts.iter().map(|part| Part {
                case: names.next(),
                from_step: part.first,
                decisions: part.play.steps.len(),
            });
            Ok(Ok(parts.collect()))
        })?;
        drop(progress);

        let mut summary = Summary { dry_run: self.dry_run, ..Summary::default() };
        for (file, outcome) in files.into_iter().zip(outcomes) {
            match outcome {
                Ok(parts) if parts.is_empty() => summary.unchanged += 1,
                Ok(parts) => summary.split.push(Chain { case: file.name, parts }),
                Err(reason) => summary.declined.push(Declined { case: file.name, reason }),
            }
        }
        context.finish(&summary)
    }
}

#[derive(Serialize, Default)]
struct Summary {
    dry_run: bool,
    split: Vec<Chain>,
    unchanged: usize,
    declined: Vec<Declined>,
}

#[derive(Serialize)]
struct Chain {
    case: String,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    /// Absent in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<String>,
    from_step: usize,
    decisions: usize,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        for Chain { case, parts } in &self.split {
            let lengths = parts.iter().map(|part| part.decisions);
            let (all, longest) =
                (plural(lengths.clone().sum(), "decision"), lengths.max().unwrap_or_default());
            screen.line(format_args!(
                "  {case}: {all} in {} parts, the longest of {longest}",
                parts.len()
            ));
        }
        let (verb, cases) =
            (if self.dry_run { "Would split" } else { "Split" }, plural(self.split.len(), "case"));
        let parts = thousands(self.split.iter().map(|chain| chain.parts.len()).sum());
        screen
            .line(format_args!("{verb} {cases} into {parts}; {} needed nothing.", self.unchanged));
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    fn exit(&self) -> Exit {
        match self.declined.len() {
            0 if self.split.is_empty() && self.unchanged == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}

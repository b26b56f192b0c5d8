//! `quiver resave`

use anyhow::Result;
use quiver_upkeep::resave::{Resave, resave};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Declined, Progress, Screen, plural};

/// Rewrite saves in the engine's current format, if every observation stays the same
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver resave '*'")]
pub struct Args {
    /// Part of a case's name, or a glob
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<String>,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let files = context.select(&project, &self.filters)?;
        let known = read_known(&project)?;
        let progress = Progress::new("replaying", files.len());
        let outcomes = self.jobs.jobs().map(&files, |sessions, file| {
            progress.advance();
            match file.load() {
                // An open bug's case is evidence, and stays as the tester sent it.
                Ok(case)
                    if known.failures.contains_key(&file.name) || case.expected.is_pending() =>
                {
                    Ok(Resave::Needless)
                }
                Ok(case) => resave(&project, sessions.get(&case.engine), &case),
                Err(error) => Ok(Resave::Declined(error.to_string())),
            }
        })?;
        drop(progress);
        let mut report = Summary { changed: Vec::new(), unchanged: 0, declined: Vec::new() };
        for (file, outcome) in files.into_iter().zip(outcomes) {
            match outcome {
                Resave::Changed(change) => report.changed.push(Changed { case: file.name, change }),
                Resave::Needless => report.unchanged += 1,
                Resave::Declined(reason) => {
                    report.declined.push(Declined { case: file.name, reason })
                }
            }
        }
        known.renew_links(&project, report.changed.iter().map(|one| one.case.as_str()))?;
        context.finish(&report)
    }
}

#[derive(Serialize)]
struct Summary {
    changed: Vec<Changed>,
    unchanged: usize,
    declined: Vec<Declined>,
}

#[derive(Serialize)]
struct Changed {
    case: String,
    change: String,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        self.changed
            .iter()
            .for_each(|one| screen.line(format_args!("  {}: {}", one.case, one.change)));
        screen.line(format_args!(
            "Resaved {}; {} needed nothing.",
            plural(self.changed.len(), "case"),
            self.unchanged
        ));
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    fn exit(&self) -> Exit {
        match self.declined.len() {
            0 if self.changed.is_empty() && self.unchanged == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}

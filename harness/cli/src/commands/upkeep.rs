//! `quiver cut` and `quiver resave`

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::upkeep::{Upkeep, cut, resave};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Declined, Progress, Screen, plural};

/// End plays before the decision that the rules now refuse
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver cut naval-movement")]
pub struct CutArgs {
    #[command(flatten)]
    cases: Cases,
}

/// Rewrite saves in the engine's current format, if every observation stays the same
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver resave '*'")]
pub struct ResaveArgs {
    #[command(flatten)]
    cases: Cases,
}

#[derive(clap::Args)]
struct Cases {
    /// Part of a case's name, or a glob
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<String>,
    #[command(flatten)]
    jobs: JobsArg,
}

impl CutArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.cases.tend(context, "Cut", cut)
    }
}

impl ResaveArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.cases.tend(context, "Resaved", resave)
    }
}

type Task = fn(&Project, &mut Session, &Case) -> quiver_replay::Result<Upkeep>;

impl Cases {
    fn tend(&self, context: &Context, verb: &'static str, task: Task) -> Result<Exit> {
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
                    Ok(Upkeep::Needless)
                }
                Ok(case) => task(&project, sessions.get(&case.engine), &case),
                Err(error) => Ok(Upkeep::Declined(error.to_string())),
            }
        })?;
        drop(progress);
        let mut report = Tended { verb, changed: Vec::new(), unchanged: 0, declined: Vec::new() };
        for (file, outcome) in files.into_iter().zip(outcomes) {
            match outcome {
                Upkeep::Changed(change) => report.changed.push(Changed { case: file.name, change }),
                Upkeep::Needless => report.unchanged += 1,
                Upkeep::Declined(reason) => {
                    report.declined.push(Declined { case: file.name, reason })
                }
            }
        }
        known.renew_links(&project, report.changed.iter().map(|one| one.case.as_str()))?;
        context.finish(&report)
    }
}

#[derive(Serialize)]
struct Tended {
    #[serde(skip)]
    verb: &'static str,
    changed: Vec<Changed>,
    unchanged: usize,
    declined: Vec<Declined>,
}

#[derive(Serialize)]
struct Changed {
    case: String,
    change: String,
}

impl Report for Tended {
    fn show(&self, screen: &mut Screen) {
        self.changed
            .iter()
            .for_each(|one| screen.line(format_args!("  {}: {}", one.case, one.change)));
        screen.line(format_args!(
            "{} {}; {} needed nothing.",
            self.verb,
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

//! `quiver run`

use std::time::Instant;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::{CaseFile, Shard};
use quiver_replay::pool::Jobs;
use quiver_replay::run::{Outcome, Runner};

use crate::context::{Context, JobsArg};
use crate::known::Known;
use crate::output::Exit;
use crate::results::Results;
use crate::terminal::{Progress, warn};

/// Replay the corpus, and show the first thing that changed in each case
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver run\n  quiver run 'naval-*' --phase naval-combat/search"
)]
pub struct Args {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only the cases that visit this phase or its subphases
    #[arg(long)]
    phase: Option<String>,
    #[command(flatten)]
    jobs: JobsArg,
    /// Only part I of N equal parts, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        // If this run is cut short, `accept` must not act on an older one.
        let _ = std::fs::remove_file(Results::last_run_path(&project));
        let mut cases = context.select_in_phase(&project, &self.filters, self.phase.as_deref())?;
        let selected = cases.len();
        if let Some(shard) = self.shard {
            cases = shard.deal(cases);
        }
        let results =
            Results { selected, shard: self.shard, ..replay(&project, &cases, self.jobs.jobs())? };
        if let Err(error) = results.save_as_last_run(&project) {
            warn(format_args!("the results are not kept for `review` and `accept`: {error}"));
        }
        context.finish(&results)
    }
}

/// Replays cases with a progress bar, judging them by what the ledger knows.
pub fn replay(project: &Project, cases: &[CaseFile], jobs: Jobs) -> Result<Results> {
    let began = Instant::now();
    let known = Known::read(project)?;
    let progress = Progress::new("replaying", cases.len());
    let on_outcome = |outcome: &Outcome| progress.count(outcome);
    let mut results = Results::new(
        Runner { jobs, known: &known.failures(), on_outcome: &on_outcome }.run(cases)?,
    );
    known.name_fixed_bugs(&mut results);
    Ok(Results { seconds: began.elapsed().as_secs_f64(), ..results })
}

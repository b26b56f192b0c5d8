//! `quiver run`

use std::time::Instant;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::{CaseFile, Shard};
use quiver_replay::pool::Jobs;
use quiver_replay::run::{Outcome, Runner};
use sha2::{Digest, Sha256};

use crate::ci::{OutputArgs, ResultsArg, Run};
use crate::context::{Context, JobsArg};
use crate::known::Known;
use crate::output::{Exit, Report};
use crate::results::Results;
use crate::terminal::Progress;

/// Replay the corpus, and show the first thing that changed in each case
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver run\n  quiver run 'naval-*' --phase naval-combat/search\n  quiver run --junit junit.xml --html run.html"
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
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    results_file: ResultsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.outputs.remove_stale();
        self.results_file.remove_stale();
        let project = context.project()?;
        // If this run is cut short, `accept` must not act on an older one.
        let _ = std::fs::remove_file(Results::last_run_path(&project));
        let mut cases = context.select_in_phase(&project, &self.filters, self.phase.as_deref())?;
        let (selected, selection) = (cases.len(), Some(digest_of_names(&cases)));
        if let Some(shard) = self.shard {
            cases = shard.deal(cases);
        }
        let replayed = replay(&project, &cases, self.jobs.jobs())?;
        let results = Results { selected, selection, shard: self.shard, ..replayed };
        self.results_file.keep(Some(&project), &results)?;
        let run = Run::new("run", Some(&project), &results, results.exit());
        self.outputs.finish(context, &run, &results)
    }
}

fn digest_of_names(cases: &[CaseFile]) -> String {
    let names: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
    format!("{:.16x}", Sha256::digest(names.join("\0")))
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

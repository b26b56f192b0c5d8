//! `quiver run`

use std::collections::HashSet;

use anyhow::Result;
use quiver_replay::corpus::{CaseFile, Shard};
use sha2::{Digest, Sha256};

use crate::ci::{OutputArgs, ResultsArg};
use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::{read_known, replay, replay_until_failure};
use crate::results::{Checks, Provenance, Results, Run};
use crate::terminal::warn;

/// Replay the corpus, and show every change by cause
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver run\n  quiver run 'naval-*' --phase naval-combat/search\n  quiver run --fail-fast\n  quiver run --junit junit.xml --html run.html"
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
    /// Deal the shards by the length of their cases, and not by name
    #[arg(long, requires = "shard")]
    balance: bool,
    /// Only the cases that failed in the last run
    #[arg(long)]
    failed: bool,
    /// Stop at the first failure, trying the last run's failures first and then the most varied cases
    #[arg(long)]
    fail_fast: bool,
    /// Also show a table of the cases by phase
    #[arg(long)]
    phases: bool,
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
        let last_failures = || Results::open(&project, None).map(|last| last.failing_names());
        let failed_before = match (self.failed, self.fail_fast) {
            (true, _) => last_failures()?,
            (_, true) => last_failures().unwrap_or_default(),
            _ => HashSet::new(),
        };
        if self.failed && failed_before.is_empty() {
            warn("nothing failed in the last run, so --failed selects no case");
        }
        // If this run is cut short, `accept` must not act on an older one.
        let _ = std::fs::remove_file(Results::last_run_path(&project));
        let known = read_known(&project)?;
        let mut chosen = context.select_in_phase(&project, &self.filters, self.phase.as_deref())?;
        chosen.retain(|case| !self.failed || failed_before.contains(&case.name));
        let is_whole = self.filters.is_empty() && self.phase.is_none() && !self.failed;
        let mut without_cases = Vec::new();
        if is_whole && context.engine.is_none() {
            let has_none = |engine: &&String| chosen.iter().all(|it| it.engine_name() != *engine);
            without_cases.extend(project.engines.keys().filter(has_none).cloned());
        }
        let cases = match self.shard {
            Some(shard) if self.balance => shard.deal_by_cost(&chosen),
            Some(shard) => shard.deal(&chosen),
            None => chosen.clone(),
        };
        let replayed = match self.fail_fast {
            true => replay_until_failure(&known, &cases, self.jobs.jobs(), &failed_before)?,
            false => replay(&known, &cases, self.jobs.jobs())?,
        };
        let provenance = self.shard.map(|_| Provenance::of(&project, &known, &chosen, &cases));
        let mut results = Results {
            selected: chosen.len(),
            selection: Some(digest_of_names(&chosen)),
            shard: self.shard,
            provenance: provenance.transpose()?,
            without_cases,
            checks: Checks::noticed(),
            balanced: self.balance,
            shows_phases: self.phases,
            ..replayed
        };
        if is_whole && (!chosen.is_empty() || context.engine.is_none()) {
            results.check_whole(&project, context.engine.as_deref());
        }
        results.attribute(Some(&project));
        self.results_file.keep(Some(&project), &results)?;
        let run = Run::new("run", Some(&project), &results, results.exit());
        self.outputs.finish(context, &run, &results)
    }
}

fn digest_of_names(cases: &[CaseFile]) -> String {
    let names: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
    format!("{:.16x}", Sha256::digest(names.join("\0")))
}

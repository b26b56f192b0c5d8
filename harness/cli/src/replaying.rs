//! Replaying cases for a person who waits: with a progress bar.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::Outcome;
use quiver_replay::pool::Jobs;
use quiver_replay::run::Runner;
use quiver_triage::Known;

use crate::results::Results;
use crate::terminal::Progress;

/// What the ledger knows of the corpus.
pub fn read_known(project: &Project) -> Result<Known> {
    Known::read(project)
}

pub fn replay(known: &Known, cases: &[CaseFile], jobs: Jobs) -> Result<Results> {
    replay_with(known, cases, jobs, |runner| runner.run(cases))
}

/// Stops at the first failure, having begun with the cases named in `first`.
pub fn replay_until_failure(
    known: &Known,
    cases: &[CaseFile],
    jobs: Jobs,
    first: &HashSet<String>,
) -> Result<Results> {
    let results = replay_with(known, cases, jobs, |runner| runner.run_until_failure(cases, first))?;
    let replayed: HashSet<_> = results.outcomes.iter().map(|outcome| &outcome.name).collect();
    let left: Vec<_> =
        cases.iter().map(|case| &case.name).filter(|name| !replayed.contains(name)).collect();
    let failed_before =
        left.iter().copied().filter(|name| first.contains(*name)).cloned().collect();
    Ok(Results { left: left.len(), failed_before, ..results })
}

fn replay_with(
    known: &Known,
    cases: &[CaseFile],
    jobs: Jobs,
    run: impl FnOnce(Runner) -> quiver_replay::Result<Vec<Outcome>>,
) -> Result<Results> {
    let began = Instant::now();
    let progress = Progress::new("replaying", cases.len());
    let on_outcome = |outcome: &Outcome| progress.count(outcome);
    let outcomes = run(Runner { jobs, known: &known.bugs, on_outcome: &on_outcome })?;
    drop(progress);
    Ok(Results { seconds: began.elapsed().as_secs_f64(), ..Results::knowing(outcomes, known) })
}

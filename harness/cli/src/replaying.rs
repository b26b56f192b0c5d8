//! Replaying cases for a person who waits: with a progress bar, and the ledger's warnings.

use std::time::Instant;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::Outcome;
use quiver_replay::pool::Jobs;
use quiver_replay::run::Runner;
use quiver_triage::Known;

use crate::results::Results;
use crate::terminal::{Progress, plural, warn};

/// What the ledger knows of the corpus. It warns of bugs' cases that are gone.
pub fn read_known(project: &Project) -> Result<Known> {
    const MOST_NAMED: usize = 20;
    let known = Known::read(project)?;
    known.missing.iter().take(MOST_NAMED).for_each(warn);
    if let Some(more @ 1..) = known.missing.len().checked_sub(MOST_NAMED) {
        warn(format_args!("and {}, which `run --json` lists", plural(more, "more missing case")));
    }
    Ok(known)
}

pub fn replay(known: &Known, cases: &[CaseFile], jobs: Jobs) -> Result<Results> {
    let began = Instant::now();
    let progress = Progress::new("replaying", cases.len());
    let on_outcome = |outcome: &Outcome| progress.count(outcome);
    let outcomes = Runner { jobs, known: &known.failures, on_outcome: &on_outcome }.run(cases)?;
    Ok(Results { seconds: began.elapsed().as_secs_f64(), ..Results::knowing(outcomes, known) })
}

//! The table of cases, as `run.js` reads it.

use anyhow::Result;
use quiver_replay::Verdict;
use quiver_replay::run::Outcome;
use serde::Serialize;

use crate::ci::Run;
use crate::pages::failure::tone;
use crate::pages::label;
use crate::pages::packed::pack;

#[derive(Serialize)]
struct Row {
    name: String,
    verdict: Verdict,
    tone: &'static str,
    engine: String,
    phase: String,
    decisions: usize,
    step: Option<usize>,
    group: Option<String>,
    bug: Option<String>,
    message: Option<String>,
}

pub struct Table {
    pub packed: String,
    pub left_out: usize,
}

impl Table {
    /// The failures come first, so they are the last to be left out for want of room.
    pub fn of(run: &Run, bytes: usize) -> Result<Self> {
        let outcomes = &run.results.outcomes;
        let mut rows: Vec<_> = outcomes.iter().map(|outcome| Row::of(run, outcome)).collect();
        rows.sort_by_key(|row| (!row.verdict.fails_the_run(), row.verdict == Verdict::Passed));
        loop {
            let packed = pack(&rows)?;
            if packed.len() <= bytes || rows.is_empty() {
                return Ok(Self { packed, left_out: outcomes.len() - rows.len() });
            }
            rows.truncate(rows.len() / 2);
        }
    }
}

impl Row {
    fn of(run: &Run, outcome: &Outcome) -> Self {
        let failure = outcome.failure.as_ref();
        Self {
            name: label(&outcome.name),
            verdict: outcome.verdict,
            tone: tone(outcome.verdict),
            engine: label(run.engine(outcome)),
            phase: label(outcome.phase()),
            decisions: outcome.decisions,
            step: failure.map(|failure| failure.step),
            group: outcome.new_failure().map(|failure| failure.signature.id()),
            bug: outcome.bug.as_deref().map(label),
            message: failure.and_then(|failure| failure.message.lines().next()).map(label),
        }
    }
}

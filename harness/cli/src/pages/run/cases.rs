//! The table of cases, as `cases.js` reads it.

use std::collections::HashMap;

use anyhow::Result;
use quiver_replay::Verdict;
use quiver_replay::outcome::Outcome;
use quiver_upkeep::causes::Cause;
use serde::Serialize;

use crate::pages::failure::tone;
use crate::pages::label;
use crate::pages::packed::pack;
use crate::results::Run;
use crate::terminal::{inert, shell_word};

#[derive(Serialize)]
struct Row {
    name: String,
    verdict: Verdict,
    tone: &'static str,
    engine: String,
    phase: String,
    decisions: usize,
    step: Option<usize>,
    cause: Option<String>,
    group: Option<String>,
    bug: Option<String>,
    message: Option<String>,
    /// Whether its group's replay, if there is one, is of this very case.
    is_example: bool,
    /// What makes its replay.
    command: Option<String>,
}

pub struct Table {
    pub packed: String,
    pub left_out: usize,
}

impl Table {
    /// The failures come first, so they are the last to be left out for want of room.
    pub fn of(run: &Run, causes: &[Cause], bytes: usize) -> Result<Self> {
        let causes: HashMap<_, _> = causes.iter().map(|it| (it.id.as_str(), it)).collect();
        let row = |outcome: &Outcome| {
            Row::of(run, outcome, outcome.causes().first().and_then(|id| causes.get(id)).copied())
        };
        let outcomes = &run.results.outcomes;
        let mut rows: Vec<_> = outcomes.iter().map(row).collect();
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
    fn of(run: &Run, outcome: &Outcome, cause: Option<&Cause>) -> Self {
        let is_case =
            outcome.verdict != Verdict::Invalid && !run.findings.contains_key(&outcome.name);
        let command = || format!("quiver show {} --html replay.html", shell_word(&outcome.name));
        let failure = outcome.failure.as_ref();
        Self {
            name: label(&outcome.name),
            verdict: outcome.verdict,
            tone: tone(outcome.verdict),
            engine: label(run.engine(outcome)),
            phase: label(outcome.phase()),
            decisions: outcome.decisions,
            step: failure.map(|failure| failure.step),
            cause: cause.map(|cause| label(&cause.id)),
            group: cause.map(|cause| cause.id.clone()),
            is_example: cause.is_some_and(|cause| std::ptr::eq(cause.example().0, outcome)),
            command: is_case.then(|| inert(&command())),
            bug: outcome.bug.as_deref().map(label),
            message: failure.and_then(|failure| failure.message.lines().next()).map(label),
        }
    }
}

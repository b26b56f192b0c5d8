//! The table of cases, as `cases.js` reads it.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use quiver_replay::Verdict;
use quiver_replay::outcome::Outcome;
use quiver_upkeep::causes::Cause;
use serde::Serialize;

use crate::pages::failure::tone;
use crate::pages::label;
use crate::pages::packed::pack;
use crate::pages::replay::replay_command;
use crate::results::Run;
use crate::terminal::inert;

#[derive(Serialize)]
struct Row {
    name: String,
    verdict: Verdict,
    tone: &'static str,
    engine: String,
    phase: String,
    decisions: usize,
    step: Option<usize>,
    causes: Vec<String>,
    /// The causes whose replays, if they have them, are of this very case.
    example_of: Vec<String>,
    /// Its open bug, or the fixed one whose case fails again.
    bug: Option<String>,
    message: Option<String>,
    /// What else a card prints of it, for the search to find: paths, titles and the ids of kinds.
    terms: BTreeSet<String>,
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
            let own = outcome.causes().into_iter().filter_map(|id| causes.get(id).copied());
            Row::of(run, outcome, &own.collect::<Vec<_>>())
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
    fn of(run: &Run, outcome: &Outcome, causes: &[&Cause]) -> Self {
        let is_case =
            outcome.verdict != Verdict::Invalid && !run.findings.contains_key(&outcome.name);
        let failure = outcome.failure.as_ref();
        let fixed = run.results.fixed.get(&outcome.name);
        let exemplified = causes.iter().filter(|cause| std::ptr::eq(cause.example().0, outcome));
        let kinds = outcome.kinds.iter().filter(|tally| !tally.kind.is_a_stop());
        let examples = kinds.clone().filter_map(|tally| tally.example.as_ref());
        let changes = examples.chain(failure.iter().flat_map(|failure| &failure.changes));
        let terms = (changes.map(|change| change.path.clone()))
            .chain(kinds.flat_map(|tally| [tally.kind.to_string(), tally.kind.id()]))
            .chain(causes.iter().map(|cause| cause.shared.clone()))
            .chain(fixed.map(|fixed| fixed.title.clone()));
        Self {
            name: label(&outcome.name),
            verdict: outcome.verdict,
            tone: tone(outcome.verdict),
            engine: label(run.engine(outcome)),
            phase: label(outcome.phase()),
            decisions: outcome.decisions,
            step: failure.map(|failure| failure.step),
            causes: causes.iter().map(|cause| label(&cause.id)).collect(),
            example_of: exemplified.map(|cause| label(&cause.id)).collect(),
            command: is_case.then(|| inert(&replay_command(&outcome.name, failure))),
            bug: fixed.map(|fixed| fixed.bug.to_string()).or(outcome.bug.as_deref().map(label)),
            terms: terms.map(|term| label(&term)).collect(),
            message: failure.and_then(|failure| failure.message.lines().next()).map(label),
        }
    }
}

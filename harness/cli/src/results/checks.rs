//! The failures of a run as a whole: checks that were not made, or that read nothing.

use quiver_replay::engine::checks::{self, Readings, Unchecked};
use quiver_replay::{Project, Verdict};
use serde::{Deserialize, Serialize};

use super::Results;
use crate::terminal::{Screen, Tone, plural};

const MOST_SHOWN: usize = 20;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Checks {
    /// Each fails the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Unchecked>,
    /// For a shard of a whole run. `merge` judges them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    readings: Option<Readings>,
}

impl Checks {
    /// What the engines' sessions have met so far.
    pub fn noticed() -> Self {
        Self { unchecked: checks::noticed(), readings: None }
    }

    pub fn join(&mut self, other: Self) {
        self.unchecked.extend(other.unchecked);
        if let Some(readings) = other.readings {
            self.readings.get_or_insert_default().join(readings);
        }
    }

    /// For a verdict, if any check failed.
    pub fn headline(&self) -> Option<String> {
        let count = self.unchecked.len();
        (count > 0).then(|| format!("{} not made", plural(count, "check")))
    }

    pub fn show(&self, screen: &mut Screen) {
        for unchecked in self.unchecked.iter().take(MOST_SHOWN) {
            let text = unchecked.to_string();
            let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
            screen.spans(&[(Tone::Bad, &"✗ unchecked: "), (Tone::Plain, &first)]);
            screen.block("  ", rest);
            screen.blank();
        }
        if let Some(more @ 1..) = self.unchecked.len().checked_sub(MOST_SHOWN) {
            screen.line(format_args!("And {more} more, which --json lists."));
        }
    }
}

impl Results {
    /// Adds what only a run of every case of these engines can show, or a shard of one.
    pub fn check_whole(&mut self, project: &Project, only: Option<&str>) {
        let engines = project.engines.values().filter(|it| only.is_none_or(|only| only == it.name));
        let (mut readings, unchecked) = (Readings::default(), &mut self.checks.unchecked);
        for engine in engines {
            let (name, folder) = (&engine.name, format!("{}/", engine.name));
            for missing in self.missing.iter().filter(|it| it.case.starts_with(&folder)) {
                unchecked.extend(Unchecked::unless_allowed(
                    engine,
                    &missing.bug,
                    crate::remedies::explain(&missing.problem()),
                ));
            }
            if !self.without_cases.contains(name) {
                readings.join(Readings::of(engine));
            } else if self.selected > 0 {
                let message = format!(
                    "the engine {name} has no cases. Restore saved-games/{name}, or make some with `quiver record --engine {name}`"
                );
                unchecked.extend(Unchecked::unless_allowed(engine, "no-cases", message));
            }
        }
        for missing in self.missing.iter().filter(|_| only.is_none()) {
            let engine = missing.case.split('/').next().unwrap_or_default().to_owned();
            if !project.engines.contains_key(&engine) {
                let (name, message) =
                    (missing.bug.clone(), crate::remedies::explain(&missing.problem()));
                unchecked.push(Unchecked { engine, name, message });
            }
        }
        self.checks.readings = Some(readings);
        if self.shard.is_none() {
            self.judge_readings();
        }
    }

    /// Fails the checks that read nothing, now that the results are those of the whole run.
    pub fn judge_readings(&mut self) {
        // A play that was cut short may have been about to show the path.
        let is_cut_short = |engine: &str| {
            let mut outcomes = self.outcomes.iter().filter(|it| it.engine() == engine);
            let ends =
                [Verdict::Passed, Verdict::Known, Verdict::UnexpectedPass, Verdict::Diverged];
            self.left > 0
                || outcomes
                    .any(|it| !ends.contains(&it.new_failure().map_or(it.verdict, |it| it.end().1)))
        };
        let readings = self.checks.readings.take().unwrap_or_default();
        let unchecked = &mut self.checks.unchecked;
        unchecked.extend(readings.unchecked().filter(|it| !is_cut_short(&it.engine)).cloned());
        unchecked.sort();
        unchecked.dedup();
    }
}

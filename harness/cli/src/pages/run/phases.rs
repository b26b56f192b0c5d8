//! The phase tree, with what became of the cases under each phase.

use std::collections::BTreeMap;

use quiver_replay::Verdict;

use crate::pages::label;
use crate::results::Run;

const DEEPEST: usize = 6;
const MOST_ROWS: usize = 400;

#[derive(Default)]
pub struct Row {
    /// The engine, then the phase.
    pub path: String,
    pub name: String,
    pub depth: usize,
    pub passed: usize,
    pub known: usize,
    pub failed: usize,
}

impl Row {
    pub fn tone(&self) -> &'static str {
        match self {
            Self { failed: 1.., .. } => "bad",
            Self { known: 1.., .. } => "warning",
            _ => "good",
        }
    }

    /// The start and length of each part of a bar, of which `longest` cases would fill 100.
    pub fn bar(&self, longest: &usize) -> Vec<(&'static str, f64, f64)> {
        let mut end = 0.0;
        let parts = ["bad", "warning", "good"].into_iter().zip(self.counts());
        let parts = parts.filter(|&(_, count)| count > 0).map(|(tone, count)| {
            let length = 100.0 * count as f64 / *longest as f64;
            end += length;
            (tone, end - length, length)
        });
        parts.collect()
    }

    pub fn counts(&self) -> [usize; 3] {
        [self.failed, self.known, self.passed]
    }

    pub fn cases(&self) -> usize {
        self.counts().iter().sum()
    }
}

/// Each phase follows its parent, and those with failures come before the others. Subphases are rolled up until the tree is short enough.
pub fn tree(run: &Run) -> Vec<Row> {
    let mut rows: BTreeMap<Vec<&str>, Row> = BTreeMap::new();
    for outcome in &run.results.outcomes {
        let path: Vec<_> =
            [run.engine(outcome)].into_iter().chain(outcome.phase().split('/')).collect();
        for length in 1..=path.len().min(DEEPEST) {
            let row = rows.entry(path[..length].to_vec()).or_default();
            match outcome.verdict {
                Verdict::Passed => row.passed += 1,
                Verdict::Known => row.known += 1,
                _ => row.failed += 1,
            }
        }
    }
    for length in (1..DEEPEST).rev() {
        if rows.len() > MOST_ROWS {
            rows.retain(|path, _| path.len() <= length);
        }
    }
    let is_quiet = |path: &[&str]| (rows[path].failed == 0, rows[path].known == 0);
    let mut in_order: Vec<_> = rows.iter().collect();
    in_order.sort_by_cached_key(|(path, _)| {
        (0..path.len()).map(|at| (is_quiet(&path[..=at]), path[at])).collect::<Vec<_>>()
    });
    let named = in_order.into_iter().take(MOST_ROWS).map(|(path, row)| Row {
        path: label(&path.join("/")),
        name: label(path[path.len() - 1]),
        depth: path.len() - 1,
        ..*row
    });
    named.collect()
}

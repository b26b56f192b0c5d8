//! A path that a condition reads: whether a step has it, and which real path is nearest.

use std::collections::BTreeSet;
use std::fmt;

use super::pattern::select;
use crate::Json;
use crate::compare::Rules;
use crate::paths::pointer;

/// Paths considered for one suggestion.
const CANDIDATES: usize = 100_000;

/// Its segments, with `*` for any one and `**` for any number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Path(pub Vec<String>);

impl Path {
    /// Whether a moment has it. An empty list or object answers a question about its items.
    pub fn is_in(&self, moment: &Json, rules: &Rules) -> bool {
        // What one step has, the next has under `before`.
        let is_earlier = self.0.len() > 1 && self.0[0] == "before";
        match &self.0[usize::from(is_earlier)..] {
            // Any game may have a result, though no play here has come to it.
            [only] if only == "result" => true,
            [parent @ .., last] if last == "*" => (select(moment, parent, rules).iter())
                .any(|value| matches!(value, Json::Array(_) | Json::Object(_))),
            path => !select(moment, path, rules).is_empty(),
        }
    }

    /// A sentence to add to one that says that it was not found, or nothing.
    pub fn advice(&self, samples: &[&Json], rules: &Rules) -> String {
        let nearest = self.nearest(samples, rules);
        nearest.map(|(_, real)| format!(". The nearest real path is {real}")).unwrap_or_default()
    }

    /// The path in the samples that is most like it, and how unlike it is.
    pub(super) fn nearest(&self, samples: &[&Json], rules: &Rules) -> Option<(f64, Self)> {
        /// A real path may have this many segments that the given one left out.
        const LEFT_OUT: usize = 2;
        let mut real = BTreeSet::new();
        for sample in samples {
            rules.visit_paths(sample, self.0.len() + LEFT_OUT, &mut |path| {
                if real.len() < CANDIDATES && !real.contains(path) {
                    real.insert(path.to_vec());
                }
            });
        }
        let aligned = real.iter().map(|real| align(&self.0, real));
        aligned.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(cost, path)| (cost, Self(path)))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&pointer(&self.0))
    }
}

/// The cost of editing `given` into `real`, and `real` with the wildcards that `given` had.
fn align(given: &[String], real: &[String]) -> (f64, Vec<String>) {
    const INSERT: f64 = 0.4;
    const DROP: f64 = 0.9;
    type Edit = (f64, Vec<String>);
    let then = |(cost, path): &Edit, more: f64, segment: Option<&String>| {
        (cost + more, path.iter().chain(segment).cloned().collect::<Vec<_>>())
    };
    let mut row: Vec<Edit> = vec![(0.0, Vec::new())];
    for segment in real {
        row.push(then(&row[row.len() - 1], INSERT, Some(segment)));
    }
    for own in given {
        let mut next = vec![then(&row[0], DROP, None)];
        for (at, segment) in real.iter().enumerate() {
            let replaced = match own.as_str() {
                "*" | "**" => then(&row[at], 0.0, Some(own)),
                _ => then(&row[at], unlikeness(own, segment), Some(segment)),
            };
            let edits =
                [replaced, then(&row[at + 1], DROP, None), then(&next[at], INSERT, Some(segment))];
            next.extend(edits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        row = next;
    }
    row.swap_remove(real.len())
}

fn unlikeness(given: &str, real: &str) -> f64 {
    const CASE_ALONE: f64 = 0.01;
    let likeness =
        strsim::normalized_damerau_levenshtein(&given.to_lowercase(), &real.to_lowercase());
    if given == real { 0.0 } else { CASE_ALONE + 1.0 - likeness }
}

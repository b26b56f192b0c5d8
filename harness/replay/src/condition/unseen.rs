//! Notices that a condition names a path that no observation has, and finds the nearest real one.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::select;
use super::{Condition, Moment, listed};
use crate::Json;
use crate::compare::Rules;
use crate::json::escape_segment;

/// Moments kept to draw suggestions from.
const SAMPLES: usize = 32;
/// Paths considered for one suggestion.
const CANDIDATES: usize = 100_000;

#[derive(Debug, Clone)]
pub struct PathCheck {
    condition: Condition,
    unseen: Vec<Vec<String>>,
    /// By the phase that each is in, since phases differ most in what their states hold.
    samples: BTreeMap<String, Json>,
}

impl PathCheck {
    pub fn new(condition: &Condition) -> Self {
        let mut unseen = condition.paths();
        // Any game may have a result, though no play here has come to it.
        unseen.retain(|path| path != &["result"]);
        Self { condition: condition.clone(), unseen, samples: BTreeMap::new() }
    }

    pub fn see(&mut self, moment: &Moment, rules: &Rules) {
        let json = moment.json();
        self.unseen.retain(|path| select(json, path, rules).is_empty());
        let phase = json.get("phase").and_then(Json::as_str).unwrap_or_default();
        if let Some(sample) = self.samples.get_mut(phase) {
            sample.clone_from(json);
        } else if self.samples.len() < SAMPLES {
            self.samples.insert(phase.to_owned(), json.clone());
        }
    }

    /// Takes in what another check of the same condition has seen.
    pub fn merge(&mut self, other: Self) {
        self.unseen.retain(|path| other.unseen.contains(path));
        let room = SAMPLES.saturating_sub(self.samples.len());
        self.samples.extend(other.samples.into_iter().take(room));
    }

    /// A sentence for each path that was never seen.
    pub fn warnings(&self, rules: &Rules) -> Vec<String> {
        let warning = |path: &Vec<String>| {
            let nearest = self.nearest_path(path, rules).map(|(_, real)| real);
            let advice =
                nearest.map(|real| format!(". The nearest real path is {}", pointer(&real)));
            format!(
                "{} matches nothing in any observation{}",
                pointer(path),
                advice.unwrap_or_default()
            )
        };
        self.unseen.iter().filter(|_| !self.samples.is_empty()).map(warning).collect()
    }

    /// How far the paths that were never seen are from real ones, in all.
    pub fn unlikeness(&self, rules: &Rules) -> f64 {
        let cost = |path: &Vec<String>| self.nearest_path(path, rules).map_or(f64::MAX, |it| it.0);
        self.unseen.iter().map(cost).sum()
    }

    /// For a path and a value that never matched: the values there that are most like it.
    pub fn nearest_values(&self, rules: &Rules) -> Option<String> {
        const SHOWN: usize = 3;
        let Condition::Pattern(pattern) = &self.condition else { return None };
        let wanted = pattern.wanted()?.label().to_lowercase();
        let seen = self.samples.values().flat_map(|sample| select(sample, &pattern.path, rules));
        let mut values: Vec<_> = seen.collect::<BTreeSet<_>>().into_iter().collect();
        values.sort_by_cached_key(|value| {
            strsim::levenshtein(&value.label().to_lowercase(), &wanted)
        });
        values.truncate(SHOWN);
        (!values.is_empty())
            .then(|| format!("{} has such values as {}", pointer(&pattern.path), listed(values)))
    }

    fn nearest_path(&self, path: &[String], rules: &Rules) -> Option<(f64, Vec<String>)> {
        /// A real path may have this many segments that the given one left out.
        const LEFT_OUT: usize = 2;
        let mut real = BTreeSet::new();
        for sample in self.samples.values() {
            rules.visit_paths(sample, path.len() + LEFT_OUT, &mut |path| {
                if real.len() < CANDIDATES && !real.contains(path) {
                    real.insert(path.to_vec());
                }
            });
        }
        let aligned = real.iter().map(|real| align(path, real));
        aligned.min_by(|a, b| a.0.total_cmp(&b.0))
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

fn pointer(path: &[String]) -> String {
    path.iter().map(|segment| format!("/{}", escape_segment(segment))).collect()
}

//! Notices that a condition names a path that no observation has, and finds the nearest real one.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::select;
use super::{Condition, Moment, Path, listed};
use crate::Json;
use crate::compare::Rules;

/// Moments kept to draw suggestions from.
const SAMPLES: usize = 32;

#[derive(Debug, Clone)]
pub struct PathCheck {
    condition: Condition,
    unseen: Vec<Path>,
    /// By the phase that each is in, since phases differ most in what their states hold.
    samples: BTreeMap<String, Json>,
}

impl PathCheck {
    pub fn new(condition: &Condition) -> Self {
        Self { condition: condition.clone(), unseen: condition.paths(), samples: BTreeMap::new() }
    }

    pub fn see(&mut self, moment: &Moment, rules: &Rules) {
        let json = moment.json();
        self.unseen.retain(|path| !path.is_in(json, rules));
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
        // The least are kept, so that the order of merging does not show.
        for (phase, sample) in other.samples {
            let kept = self.samples.remove(&phase).into_iter().fold(sample, Json::min);
            self.samples.insert(phase, kept);
            if self.samples.len() > SAMPLES {
                self.samples.pop_last();
            }
        }
    }

    /// A sentence for each path that was never seen.
    pub fn warnings(&self, rules: &Rules) -> Vec<String> {
        let warning = |path: &Path| {
            let advice = path.advice(&self.samples(), rules);
            format!("{path} matches nothing in any observation{advice}")
        };
        self.unseen.iter().filter(|_| !self.samples.is_empty()).map(warning).collect()
    }

    /// How far the paths that were never seen are from real ones, in all.
    pub fn unlikeness(&self, rules: &Rules) -> f64 {
        let cost = |path: &Path| path.nearest(&self.samples(), rules).map_or(f64::MAX, |it| it.0);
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
        (!values.is_empty()).then(|| {
            format!("{} has such values as {}", Path(pattern.path.clone()), listed(values))
        })
    }

    fn samples(&self) -> Vec<&Json> {
        self.samples.values().collect()
    }
}

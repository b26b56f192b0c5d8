//! A digest of a series of observations, less all that the compare rules let vary.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::matching::essence;
use super::{Choice, Found, Rules};
use crate::Json;

/// Lets `accept` tell that the engine still plays a case as it did in the last run, at every step.
pub struct Trail<'r> {
    rules: &'r Rules,
    previous: Json,
    steps: usize,
    digest: u128,
}

impl<'r> Trail<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self { rules, previous: Json::object([]), steps: 0, digest: 0 }
    }

    /// Digests only what changed since the last observation, which is seldom much.
    pub fn push(&mut self, observation: &Json) {
        self.steps += 1;
        self.rules.merge(&self.previous, observation, |found| {
            let side =
                |value: Option<&Json>| value.map(|value| essence(found.scope, value).canonical());
            // An item of a set is named by its value, which may hold ignored members.
            let (path, value) = match found.pointer_to_set() {
                Some(set) => (set, (side(found.expected), side(found.actual))),
                None => (found.pointer(), (None, side(found.actual))),
            };
            let change = format!("{} {path} {value:?}", self.steps);
            // A sum, because the items of a set come in any order.
            self.digest = self.digest.wrapping_add(xxh3_128(change.as_bytes()));
            Choice::Keep
        });
        self.previous = observation.clone();
    }

    pub fn finish(&self) -> String {
        format!("{}-{:032x}", self.steps, self.digest)
    }
}

/// The numbers under a tolerance that differ from their expectations. A digest cannot allow for a
/// tolerance, so they are kept: for each path, the steps at which it took a new value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbers(BTreeMap<String, Vec<(usize, Json)>>);

impl Numbers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, rules: &Rules, step: usize, expected: &Json, actual: &Json) {
        rules.merge(expected, actual, |found| {
            if let Some((path, value)) = loose(found) {
                let values = self.0.entry(path).or_default();
                if !values.iter().rev().take(1).any(|(_, last)| last == value) {
                    values.push((step, value.clone()));
                }
            }
            Choice::Keep
        });
    }

    /// Whether a change at this step is, within its tolerance, one that was noted.
    pub fn allow(&self, step: usize, found: &Found) -> bool {
        let Some((path, _)) = loose(found) else { return true };
        let values = self.0.get(&path).map_or(&[][..], Vec::as_slice);
        let until = values.partition_point(|(from, _)| *from <= step);
        // The items of a set share one path.
        let noted = if found.pointer_to_set().is_some() { 0 } else { until.saturating_sub(1) };
        values[noted..until].iter().any(|(_, value)| found.actual_agrees_with(value))
    }
}

/// A change's path and actual value, if the rules let some of that vary.
fn loose<'a>(found: &Found<'a>) -> Option<(String, &'a Json)> {
    let value = found.actual?;
    let is_number = matches!(value, Json::Int(_) | Json::Number(_));
    let varies =
        essence(found.scope, value) != *value || is_number && found.scope.tolerance.is_some();
    varies.then(|| (found.pointer_to_set().unwrap_or_else(|| found.pointer()), value))
}

impl Rules {
    pub fn has_tolerances(&self) -> bool {
        !self.table().tolerance.is_empty()
    }
}

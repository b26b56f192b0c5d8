//! A digest of a series of observations, less all that the compare rules let vary.

use xxhash_rust::xxh3::xxh3_128;

use super::matching::essence;
use super::{Choice, Rules};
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

//! How far a position is from an old observation, leaving aside what has differed all along.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::original::{Original, state_of};
use quiver_replay::compare::{Change, Choice, Kind};
use quiver_replay::{Json, Observation};

/// Below this distance, a position is the old one. One new difference in the state counts about 1.
pub(super) const SAME: f64 = 0.5;

/// The differences at the last position that stood for an old one. Another change in the same
/// commit leaves them behind, and they say nothing of where play has got to.
#[derive(Default)]
pub(super) struct Drift {
    changes: HashMap<String, Change>,
    patterns: HashSet<String>,
    in_legal: bool,
}

impl Original<'_> {
    pub fn drift(&self, step: usize, now: &Observation) -> Drift {
        let mut drift = Drift { in_legal: self.legal_differs(step, now), ..Drift::default() };
        self.rules.merge(&state_of(&self.seen[step]), &state_of(now), |found| {
            drift.changes.insert(found.pointer(), found.change());
            drift.patterns.insert(found.symptom().pattern);
            Choice::Keep
        });
        drift
    }

    /// Of the state and the legal decisions. `drift` is called only if something differs.
    pub fn distance<'d>(
        &self,
        step: usize,
        now: &Observation,
        drift: impl Fn() -> &'d Drift,
    ) -> f64 {
        const SLIGHT: f64 = 0.1;
        let mut by_pattern: BTreeMap<String, f64> = BTreeMap::new();
        self.rules.merge(&state_of(&self.seen[step]), &state_of(now), |found| {
            let (symptom, change) = (found.symptom(), found.change());
            let weight = match drift().changes.get(&change.path) {
                Some(known) if *known == change || has_same_offset(known, &change) => 0.0,
                Some(_) => SLIGHT,
                None if self.is_restless(found) => SLIGHT,
                None if symptom.kind != Kind::Changed
                    && drift().patterns.contains(&symptom.pattern) =>
                {
                    SLIGHT
                }
                None => 0.75 + 0.25 * unlikeness(&change),
            };
            let sum = by_pattern.entry(symptom.pattern).or_default();
            // However many slight differences a list has, they are one.
            *sum = if weight <= SLIGHT { sum.max(weight) } else { *sum + weight };
            Choice::Keep
        });
        let legal = match self.legal_differs(step, now) {
            false => 0.0,
            true if drift().in_legal => SLIGHT,
            true => SAME,
        };
        // A hundred changes of one kind are mostly one event.
        legal
            + by_pattern
                .values()
                .map(|&sum| if sum > 1.0 { 1.0 + sum.ln() } else { sum })
                .sum::<f64>()
    }

    fn legal_differs(&self, step: usize, now: &Observation) -> bool {
        let [Some(old), Some(new)] = [&self.seen[step], now].map(|seen| seen.compared.get("legal"))
        else {
            return false;
        };
        let [old, new] = [old, new].map(|legal| Json::object([("legal", legal.clone())]));
        let mut differs = false;
        self.rules.merge(&old, &new, |_| {
            differs = true;
            Choice::Keep
        });
        differs
    }
}

fn numbers(change: &Change) -> Option<(f64, f64)> {
    Some((change.expected.as_ref()?.as_f64()?, change.actual.as_ref()?.as_f64()?))
}

fn has_same_offset(a: &Change, b: &Change) -> bool {
    numbers(a).zip(numbers(b)).is_some_and(|(a, b)| a.1 - a.0 == b.1 - b.0)
}

/// From 0 to 1, so that of two wrong numbers the closer wins.
fn unlikeness(change: &Change) -> f64 {
    numbers(change).map_or(1.0, |(old, new)| ((old - new).abs() / (old.abs() + new.abs())).min(1.0))
}

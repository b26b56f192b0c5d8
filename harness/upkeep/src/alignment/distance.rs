//! How far a position is from an old observation, leaving aside what has differed all along.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::guide::{Guide, state_of};
use quiver_replay::compare::{Alteration, Change, Choice};
use quiver_replay::{Json, Observation};

/// Below this distance, a position is the old one. One new difference in the state counts about 1.
pub(crate) const SAME: f64 = 0.5;
/// Below this, not even a number that was already wrong has moved otherwise than it did.
pub(crate) const EXACT: f64 = 0.3;
/// For standing in another phase than the old game did, or at another player's turn.
pub(crate) const OUT_OF_STEP: f64 = 2.0;
/// For what differs at many positions, right or wrong.
pub(crate) const SLIGHT: f64 = 0.04;

/// The differences at an earlier position from the old step that it stood for. Another change in
/// the same commit leaves them behind, and they say nothing of where play has got to.
#[derive(Default)]
pub(crate) struct Drift {
    at: Option<(usize, Observation)>,
    known: OnceCell<(HashMap<String, Change>, HashSet<String>)>,
}

impl Drift {
    pub fn at(pair: Option<(usize, &Observation)>) -> Self {
        Self { at: pair.map(|(old, now)| (old, now.clone())), known: OnceCell::new() }
    }

    /// By path, and their patterns. Most positions differ in nothing, and never ask.
    fn known(&self, guide: &Guide) -> &(HashMap<String, Change>, HashSet<String>) {
        self.known.get_or_init(|| {
            let (mut changes, mut patterns) = (HashMap::new(), HashSet::new());
            if let Some((old, now)) = &self.at {
                guide.rules.merge(&state_of(&guide.seen[*old]), &state_of(now), |found| {
                    changes.insert(found.pointer(), found.change());
                    patterns.insert(found.symptom().pattern);
                    Choice::Keep
                });
            }
            (changes, patterns)
        })
    }
}

impl Guide<'_> {
    /// Of the state. The legal decisions only break ties.
    pub fn distance(&self, step: usize, now: &Observation, drift: &Drift) -> f64 {
        let (mut by_pattern, mut slight) = (BTreeMap::<String, f64>::new(), 0.0);
        self.rules.merge(&state_of(&self.seen[step]), &state_of(now), |found| {
            let (symptom, change) = (found.symptom(), found.change());
            let (drifted, patterns) = drift.known(self);
            let known = drifted.get(&change.path);
            let mut add =
                |weight| *by_pattern.entry(symptom.pattern.clone()).or_default() += weight;
            match known.and_then(offset).zip(offset(&change)) {
                _ if known == Some(&change) => {}
                Some((was, is)) if was == is => {}
                _ if self.is_restless(found) => slight = SLIGHT,
                Some((was, is)) => add(EXACT + 0.2 * unlikeness(Some(is - was))),
                None if known.is_some() => slight = SLIGHT,
                // A member that one unit has gained, the next will have too. Another unit is news.
                None if symptom.kind != Alteration::Changed
                    && patterns.contains(&symptom.pattern)
                    && symptom.pattern.rsplit('/').next() == change.path.rsplit('/').next() =>
                {
                    slight = SLIGHT;
                }
                None => add(0.5 + 0.75 * unlikeness(offset(&change))),
            }
            Choice::Keep
        });
        // A hundred changes of one kind are mostly one event.
        let state = by_pattern.values().map(|&sum| if sum > 1.0 { 1.0 + sum.ln() } else { sum });
        state.sum::<f64>() + slight + if self.legal_differs(step, now) { SLIGHT } else { 0.0 }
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

/// How far a number is from its old value.
fn offset(change: &Change) -> Option<f64> {
    numbers(change).map(|(old, new)| new - old)
}

/// From 0 to 1, so that of two wrong numbers the closer wins.
fn unlikeness(offset: Option<f64>) -> f64 {
    offset.map_or(1.0, |offset| offset.abs() / (offset.abs() + 2.0))
}

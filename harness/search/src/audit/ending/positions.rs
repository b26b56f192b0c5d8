//! Tells positions apart, leaving out the numbers that only count up.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::compare::Rules;
use quiver_replay::{Json, Observation};

/// A position, as the values in which it differs from the one where a walk began.
pub type Departures = BTreeMap<String, Option<Json>>;

pub fn position(rules: &Rules, origin: &Observation, seen: &Observation) -> Departures {
    let changes = rules.compare(&origin.without_rolls(), &seen.without_rolls()).changes;
    changes.into_iter().map(|change| (change.path, change.actual)).collect()
}

/// The paths of numbers that never fall and keep rising, such as that of the round.
pub fn counters(positions: &[Departures]) -> BTreeSet<String> {
    let Some(last) = positions.last() else { return BTreeSet::new() };
    let counts_up = |path: &&String| {
        let number = |position: &Departures| position.get(*path)?.as_ref()?.as_integer();
        let values: Vec<_> = positions.iter().map(number).collect();
        values.is_sorted() && values[values.len() / 2] < values[values.len() - 1]
    };
    last.keys().filter(counts_up).cloned().collect()
}

pub fn without(counters: &BTreeSet<String>, position: &Departures) -> Departures {
    let mut rest = position.clone();
    rest.retain(|path, _| !counters.contains(path));
    rest
}

pub fn distinct(counters: &BTreeSet<String>, positions: &[Departures]) -> usize {
    positions.iter().map(|it| without(counters, it)).collect::<BTreeSet<_>>().len()
}

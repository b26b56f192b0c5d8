//! Pairing the items of sets and unordered lists, and numbers within a tolerance.

use std::collections::BTreeMap;

use super::rules::{ANY_SEGMENT, ListRule, Scope};
use super::walk::agree;
use crate::Json;

/// Beyond this, a float cannot tell neighbouring integers apart.
const LARGEST_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

pub(super) fn within_tolerance(tolerance: Option<f64>, a: &Json, b: &Json) -> bool {
    let Some(tolerance) = tolerance else { return false };
    if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
        return a.abs_diff(b) <= tolerance as u128;
    }
    let (Some(a), Some(b)) = (a.as_f64(), b.as_f64()) else { return false };
    // Large values were rounded on the way here, so the rounding counts against them.
    let size = a.abs().max(b.abs());
    let rounding = if size < LARGEST_EXACT_FLOAT { 0.0 } else { size * f64::EPSILON };
    (a - b).abs() + rounding <= tolerance
}

/// The positions, in rising order, of the items of each list that have no partner in the other.
pub(super) fn unmatched(
    scope: &Scope,
    expected: &[Json],
    actual: &[Json],
) -> (Vec<usize>, Vec<usize>) {
    let item_scope = scope.enter(ANY_SEGMENT);
    if item_scope.is_plain() && sorted(expected) == sorted(actual) {
        return (Vec::new(), Vec::new());
    }
    let mut alike: BTreeMap<Json, [Vec<usize>; 2]> = BTreeMap::new();
    for (side, items) in [expected, actual].into_iter().enumerate() {
        for (at, item) in items.iter().enumerate() {
            alike.entry(essence(&item_scope, item)).or_default()[side].push(at);
        }
    }
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for [mut old, mut new] in alike.into_values() {
        // Likeness only proposes a pair: the comparison itself must agree.
        let same = |old: usize, new: usize| agree(&item_scope, &expected[old], &actual[new]);
        if scope.list == Some(&ListRule::Set) {
            removed.extend(old.iter().filter(|&&a| !new.iter().any(|&b| same(a, b))));
            added.extend(new.iter().filter(|&&b| !old.iter().any(|&a| same(a, b))));
            continue;
        }
        // In order of value, numbers within a tolerance meet their nearest partners first.
        old.sort_by_key(|&at| &expected[at]);
        new.sort_by_key(|&at| std::cmp::Reverse(&actual[at]));
        for a in old {
            match new.iter().rposition(|&b| same(a, b)) {
                Some(partner) => drop(new.remove(partner)),
                None => removed.push(a),
            }
        }
        added.extend(new);
    }
    removed.sort_unstable();
    added.sort_unstable();
    (removed, added)
}

fn sorted(items: &[Json]) -> Vec<&Json> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort();
    items
}

/// A value less all that the rules let vary. Values that agree have the same essence.
pub(super) fn essence(scope: &Scope, value: &Json) -> Json {
    match value {
        _ if scope.is_plain() => value.clone(),
        _ if scope.ignored => Json::Null,
        Json::Int(_) | Json::Number(_) if scope.tolerance.is_some() => Json::Int(0),
        Json::Object(object) => Json::object(object.iter().filter_map(|(name, member)| {
            let scope = scope.enter(name);
            (!scope.ignored).then(|| (name, essence(&scope, member)))
        })),
        Json::Array(items) => {
            let essences = items.iter().enumerate().filter_map(|(at, item)| {
                let scope = scope.enter(&super::keys::segment(scope, at, item));
                (!scope.ignored).then(|| essence(&scope, item))
            });
            let mut essences: Vec<_> = essences.collect();
            if scope.list.is_some() {
                essences.sort();
            }
            if scope.list == Some(&ListRule::Set) {
                essences.dedup();
            }
            Json::array(essences)
        }
        _ => value.clone(),
    }
}

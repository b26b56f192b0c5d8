//! Pairing the items of sets and unordered lists.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Tolerance;
use super::rules::{ANY_SEGMENT, ListRule, Scope};
use super::walk::agree;
use crate::Json;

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
    for [old, new] in alike.into_values() {
        // Likeness only proposes a pair: the comparison itself must agree.
        let same = |old: usize, new: usize| agree(&item_scope, &expected[old], &actual[new]);
        let [old, new] = Sorted::both(&item_scope, [(expected, old), (actual, new)]);
        if scope.list == Some(&ListRule::Set) {
            removed.extend(old.lacking(&new, same));
            added.extend(new.lacking(&old, |b, a| same(a, b)));
            continue;
        }
        // In order of value, numbers within a tolerance meet their nearest partners first.
        let mut free: BTreeSet<_> = (0..new.items.len()).collect();
        for &(value, a) in &old.items {
            let mut near = free.range(new.near(value)).copied();
            match near.find(|&rank| same(a, new.items[rank].1)) {
                Some(rank) => drop(free.remove(&rank)),
                None => removed.push(a),
            }
        }
        added.extend(free.into_iter().map(|rank| new.items[rank].1));
    }
    removed.sort_unstable();
    added.sort_unstable();
    (removed, added)
}

/// Items that differ only in numbers under a tolerance, in order of one of those numbers. A partner
/// need then be sought only among the few that lie near.
struct Sorted {
    /// Each with its position in its list.
    items: Vec<(f64, usize)>,
    tolerance: Option<Tolerance>,
}

impl Sorted {
    /// Both go by the number that takes the most values.
    fn both(scope: &Scope, sides: [(&[Json], Vec<usize>); 2]) -> [Self; 2] {
        let sides = sides.map(|(list, mut positions)| {
            positions.sort_by_key(|&at| &list[at]);
            let with_numbers = |at: usize| {
                let mut numbers = Vec::new();
                gather_numbers(scope, &list[at], &mut numbers);
                (numbers, at)
            };
            positions.into_iter().map(with_numbers).collect::<Vec<_>>()
        });
        let all = || sides.iter().flatten().map(|(numbers, _)| numbers);
        let variety = |&axis: &usize| {
            let values = sides[0].iter().map(|(numbers, _)| numbers[axis].0.to_bits());
            values.collect::<BTreeSet<_>>().len()
        };
        let axis = (0..all().map(Vec::len).min().unwrap_or_default()).rev().max_by_key(variety);
        let tolerance = axis.zip(all().next()).map(|(axis, numbers)| numbers[axis].1);
        sides.map(|side| {
            let value = |numbers: &[(f64, Tolerance)]| axis.map_or(0.0, |axis| numbers[axis].0);
            let mut items: Vec<_> =
                side.iter().map(|(numbers, at)| (value(numbers), *at)).collect();
            items.sort_by(|a, b| a.0.total_cmp(&b.0));
            Self { items, tolerance }
        })
    }

    fn near(&self, value: f64) -> Range<usize> {
        let reach = self.tolerance.map_or(0.0, |tolerance| tolerance.reach(value));
        self.items.partition_point(|item| item.0 < value - reach)
            ..self.items.partition_point(|item| item.0 <= value + reach)
    }

    /// The positions of the items that agree with none of `other`'s.
    fn lacking(&self, other: &Self, same: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let has_partner =
            |value, at| other.items[other.near(value)].iter().any(|&(_, theirs)| same(at, theirs));
        self.items.iter().filter(|&&(value, at)| !has_partner(value, at)).map(|it| it.1).collect()
    }
}

/// The numbers under a tolerance that have a fixed place in a value.
fn gather_numbers(scope: &Scope, value: &Json, numbers: &mut Vec<(f64, Tolerance)>) {
    match value {
        _ if scope.ignored || scope.is_plain() => {}
        Json::Object(object) => object
            .sorted()
            .for_each(|(name, member)| gather_numbers(&scope.enter(name), member, numbers)),
        Json::Array(items) if scope.list.is_none() => {
            for (at, item) in items.iter().enumerate() {
                gather_numbers(&scope.enter(&at.to_string()), item, numbers);
            }
        }
        _ => numbers
            .extend(value.as_f64().map(|it| it.clamp(f64::MIN, f64::MAX)).zip(scope.tolerance)),
    }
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
        Json::String(text) if !scope.masks.is_empty() => (*scope.masked(text)).into(),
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

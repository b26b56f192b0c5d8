//! Threads: the births that move one path in the same way, found by union-find.

use std::collections::{BTreeMap, HashMap};

use quiver_replay::changes::{Kind, Manner};

use super::births::Births;

/// Two births that share one of these are of one thread.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness<'a> {
    Kind(&'a Kind),
    /// A path, and how far its number moved.
    By(&'a str, u64),
    /// A path, and the value that it took.
    To(&'a str, String),
    /// A hash or the like, which differs anew at each step once it differs at all.
    Scrambled(&'a str),
    Member(&'a str, &'a Manner),
}

pub(super) fn ways<'a>(births: &Births<'a>, at: usize) -> Vec<Likeness<'a>> {
    const FEWEST_SCRAMBLED: usize = 3;
    let (birth, tally) = (&births[at], births[at].tally);
    let path = tally.kind.path.as_str();
    let is_scrambled = || {
        tally.amounts.iter().all(|amount| amount.changes == 1)
            && tally.changes >= FEWEST_SCRAMBLED
            && births.is_busy(&tally.kind)
    };
    let result = tally.example.as_ref().and_then(|change| change.actual.as_ref());
    let way = match (tally.amounts.first(), result) {
        _ if birth.is_new_shape => Some(Likeness::Member(path, &tally.kind.manner)),
        _ if !birth.is_carried => None,
        _ if is_scrambled() => Some(Likeness::Scrambled(path)),
        (Some(amount), _) => Some(Likeness::By(path, amount.by.to_bits())),
        (None, result) => {
            Some(Likeness::To(path, result.map(ToString::to_string).unwrap_or_default()))
        }
    };
    [Likeness::Kind(&tally.kind)].into_iter().chain(way).collect()
}

/// The threads that these births form, each in the order given.
pub(super) fn threads(births: &Births, chosen: &[usize]) -> Vec<Vec<usize>> {
    let mut parents: Vec<_> = (0..chosen.len()).collect();
    let mut first_with = HashMap::new();
    for (number, &at) in chosen.iter().enumerate() {
        for way in ways(births, at) {
            let other = *first_with.entry(way).or_insert(number);
            let (one, other) = (root(&mut parents, number), root(&mut parents, other));
            parents[one.max(other)] = one.min(other);
        }
    }
    let mut threads: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (number, &at) in chosen.iter().enumerate() {
        threads.entry(root(&mut parents, number)).or_default().push(at);
    }
    threads.into_values().collect()
}

fn root(parents: &mut [usize], mut at: usize) -> usize {
    while parents[at] != at {
        parents[at] = parents[parents[at]];
        at = parents[at];
    }
    at
}

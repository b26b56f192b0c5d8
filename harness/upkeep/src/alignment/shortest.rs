//! The cheapest way to pair the items of two lists in order: A* over their edit graph.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use super::REACH;

/// What it costs to leave one item without a partner.
pub(super) const GAP: u64 = 1 << 24;

/// The places of the paired items. `cost` gives none for two that cannot be paired.
pub(super) fn cheapest_pairs(
    (olds, news): (usize, usize),
    cost: impl Fn(usize, usize) -> Option<u64>,
) -> Vec<(usize, usize)> {
    let surplus = |(old, new): (usize, usize)| GAP * (olds - old).abs_diff(news - new) as u64;
    let (mut came_from, mut furthest) = (HashMap::new(), 0);
    let mut open = BinaryHeap::from([(Reverse(surplus((0, 0))), 0, (0, 0), (0, 0))]);
    while let Some((Reverse(estimate), progress, at, from)) = open.pop() {
        // Giving up on ways that lag far behind keeps the work linear, however little can be paired.
        let lags = progress + 2 * REACH + olds.abs_diff(news) < furthest;
        let (Entry::Vacant(entry), false) = (came_from.entry(at), lags) else { continue };
        entry.insert(from);
        if at == (olds, news) {
            break;
        }
        furthest = furthest.max(progress);
        let (old, new) = at;
        let next = [
            (old < olds).then_some(((old + 1, new), GAP)),
            (new < news).then_some(((old, new + 1), GAP)),
            (old < olds && new < news)
                .then(|| Some(((old + 1, new + 1), cost(old, new)?)))
                .flatten(),
        ];
        open.extend(next.into_iter().flatten().map(|(to, cost)| {
            (Reverse(estimate - surplus(at) + cost + surplus(to)), to.0 + to.1, to, at)
        }));
    }
    let way =
        std::iter::successors(Some((olds, news)), |&at| (at != (0, 0)).then(|| came_from[&at]));
    let way: Vec<_> = way.collect();
    let paired = way.windows(2).rev().filter(|hop| hop[0] == (hop[1].0 + 1, hop[1].1 + 1));
    paired.map(|hop| hop[1]).collect()
}

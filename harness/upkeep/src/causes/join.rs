//! Joins groups on their clues: first around the most telling clues, then by likeness.

use std::collections::BTreeMap;

use super::clues::{Clue, Evidence, Sort};
use super::sample::Sample;

/// How much of a set's evidence a larger set must share to take it in.
const LIKE_ENOUGH: f64 = 0.25;
/// A set that is far smaller needs less: stragglers are likelier than a second change.
const PULL_OF_SIZE: f64 = 0.15;
/// Likeness is tried for every pair, so only for this many of the largest sets.
const MOST_SETS: usize = 60;

/// The groups of each cause, by their positions.
pub(super) fn join(groups: &[Evidence], sample: &Sample) -> Vec<Vec<usize>> {
    let clues = groups.iter().flat_map(|group| &group.clues);
    let weights: BTreeMap<_, _> = clues.map(|clue| (clue, clue.weight(sample))).collect();
    let mut sets: Vec<_> =
        seeds(groups, &weights).into_iter().map(|members| Set::new(members, groups)).collect();
    sets.sort_by(|a, b| b.size.total_cmp(&a.size));
    let rest = sets.split_off(sets.len().min(MOST_SETS));
    loop {
        let pairs = (0..sets.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let likeness = pairs.map(|(a, b)| (sets[a].likeness(&sets[b], &weights), a, b));
        let best = likeness.max_by(|x, y| x.0.total_cmp(&y.0));
        let Some((_, a, b)) = best.filter(|best| best.0 >= LIKE_ENOUGH) else { break };
        let members = [sets.remove(b).members, sets[a].members.clone()].concat();
        sets[a] = Set::new(members, groups);
    }
    sets.into_iter().chain(rest).map(|set| set.members).collect()
}

/// Many cases of one group are less news than as many groups.
fn size(group: &Evidence) -> f64 {
    (group.cases as f64).sqrt()
}

/// Gathers the groups that have the most telling clue, then does the same with the others.
fn seeds(groups: &[Evidence], weights: &BTreeMap<&Clue, f64>) -> Vec<Vec<usize>> {
    let mut holders: BTreeMap<&Clue, Vec<usize>> = BTreeMap::new();
    for (at, group) in groups.iter().enumerate() {
        group.clues.iter().for_each(|clue| holders.entry(clue).or_default().push(at));
    }
    // Two values that go wrong at the same sort of step, and upset nothing else, are two changes.
    for (clue, holders) in &mut holders {
        let names_a_path = matches!(clue.sort, Sort::Path | Sort::Start);
        if !names_a_path && holders.iter().all(|&at| groups[at].is_plain) {
            holders.clear();
        }
    }
    let mut is_taken = vec![false; groups.len()];
    let mut seeds = Vec::new();
    loop {
        holders.values_mut().for_each(|holders| holders.retain(|&at| !is_taken[at]));
        holders.retain(|_, holders| holders.len() > 1);
        let score = |(clue, holders): &(&&Clue, &Vec<usize>)| {
            weights[**clue] * holders.iter().map(|&at| size(&groups[at])).sum::<f64>()
        };
        let Some((_, best)) = holders.iter().max_by(|a, b| score(a).total_cmp(&score(b))) else {
            break;
        };
        best.iter().for_each(|&at| is_taken[at] = true);
        seeds.push(best.clone());
    }
    seeds.extend((0..groups.len()).filter(|&at| !is_taken[at]).map(|at| vec![at]));
    seeds
}

struct Set<'a> {
    members: Vec<usize>,
    size: f64,
    /// How much of it has each clue.
    shares: BTreeMap<&'a Clue, f64>,
    is_plain: bool,
}

impl<'a> Set<'a> {
    fn new(members: Vec<usize>, groups: &'a [Evidence]) -> Self {
        let own = || members.iter().map(|&at| &groups[at]);
        let total: f64 = own().map(size).sum();
        let mut shares = BTreeMap::new();
        for group in own() {
            group
                .clues
                .iter()
                .for_each(|clue| *shares.entry(clue).or_default() += size(group) / total);
        }
        Self { size: total, shares, is_plain: own().all(|group| group.is_plain), members }
    }

    fn likeness(&self, other: &Self, weights: &BTreeMap<&Clue, f64>) -> f64 {
        if self.is_plain && other.is_plain {
            return 0.0;
        }
        let (large, small) = if self.size >= other.size { (self, other) } else { (other, self) };
        let (mut shared, mut all) = (0.0, f64::MIN_POSITIVE);
        for (clue, share) in &small.shares {
            let theirs = large.shares.get(clue).copied().unwrap_or_default();
            all += weights[clue] * share;
            shared += weights[clue] * (share * theirs.min(*share)).sqrt();
        }
        shared / all * (large.size / small.size).powf(PULL_OF_SIZE)
    }
}

//! The order in which a run that stops at its first failure takes its cases.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::corpus::{Case, CaseFile};
use crate::pool::Jobs;
use crate::{Json, Result, shapes};

/// What a case costs beside its steps, in steps: reading it, and starting its game.
const COST_OF_A_START: usize = 2;

/// What a case does, as far as its own files show.
struct Profile {
    /// Digests of each kind of decision and change of state, with the phase that it came in.
    features: Vec<u64>,
    cost: usize,
}

/// The cases named in `first`, then those that cannot be read, then at each turn the one that adds
/// most that is new for its cost.
pub fn likeliest_first<'a>(
    cases: &'a [CaseFile],
    first: &HashSet<String>,
    jobs: Jobs,
) -> Result<Vec<&'a CaseFile>> {
    let profiles =
        jobs.map(cases, |_, file| Ok(file.load().ok().map(|case| Profile::of(&case))))?;
    let cost = |at: usize| profiles[at].as_ref().map_or(0, |profile| profile.cost);
    let is_urgent = |&at: &usize| first.contains(&cases[at].name) || profiles[at].is_none();
    let (mut order, rest): (Vec<_>, Vec<_>) = (0..cases.len()).partition(is_urgent);
    order.sort_by_key(|&at| (profiles[at].is_none(), cost(at)));

    // A thing seen before is worth less each time, but still something: its values will be others.
    let mut seen: HashMap<u64, u32> = HashMap::new();
    let features = |at: usize| profiles[at].iter().flat_map(|profile| &profile.features);
    let worth = |at: usize, seen: &HashMap<u64, u32>| {
        let each = |feature| (1_u64 << 32).checked_shr(2 * seen.get(feature).unwrap_or(&0));
        features(at).filter_map(each).sum::<u64>() / cost(at) as u64
    };
    // Worth only falls, so a case whose worth is still its old one is the best.
    let mut waiting: BinaryHeap<_> =
        rest.iter().map(|&at| (worth(at, &seen), Reverse(at))).collect();
    while let Some((old, Reverse(at))) = waiting.pop() {
        match worth(at, &seen) {
            now if now < old => waiting.push((now, Reverse(at))),
            _ => {
                features(at).for_each(|&feature| *seen.entry(feature).or_default() += 1);
                order.push(at);
            }
        }
    }
    Ok(order.into_iter().map(|at| &cases[at]).collect())
}

impl Profile {
    fn of(case: &Case) -> Self {
        let engine = digest(&case.engine.name, 0);
        let mut phase = digest(case.expected.start_phase(), engine);
        let mut features = HashSet::from([phase]);
        for (step, delta) in case.play.steps.iter().zip(case.expected.deltas()) {
            features.insert(digest(&shapes::form(&step.action.to_json()), phase));
            add_paths(&delta, phase, &mut features);
            if let Some([Json::String(next)]) = delta.get("phase").and_then(Json::as_array) {
                features.insert(digest(next, phase));
                phase = digest(next, engine);
            }
        }
        let cost = case.play.steps.len() + COST_OF_A_START;
        Self { features: features.into_iter().collect(), cost }
    }
}

/// Adds the path to each thing that a delta changes, with ids and indexes left out.
fn add_paths(delta: &Json, path: u64, features: &mut HashSet<u64>) {
    match delta.as_object() {
        Some(members) => members.iter().for_each(|(name, delta)| {
            let name = if shapes::is_id(name) { "*" } else { name };
            add_paths(delta, digest(name, path), features);
        }),
        // The length tells a new value, a removal and a splice apart.
        None => drop(features.insert(path ^ delta.as_array().map_or(0, <[Json]>::len) as u64)),
    }
}

fn digest(text: &str, within: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), within)
}

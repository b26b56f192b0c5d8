//! The positions met on the way to a destination, filed by their distance from it and by their depth.
//!
//! A way often leads through positions that look worse, and the nearest so far may be a dead end.
//! So draws go by turns to the nearest of all, and to the nearest among those of one depth.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};
use std::sync::Arc;

use super::choice::Lottery;
use super::route::{Cell, Route, mix};
use quiver_replay::bot::Random;

const MOST_WAYPOINTS: usize = 200_000;
const MOST_BYTES: usize = 192 << 20;

/// Distances are held as whole numbers, with this many to each value that differs.
const UNIT: i64 = 10_000;

/// A position that a rollout passed.
pub(super) struct Waypoint {
    pub route: Route,
    pub distance: f64,
    pub fingerprint: u64,
    /// A key for the phase and the decision that led here.
    pub approach: u64,
    /// Decisions that the search chose on the way.
    pub depth: usize,
    /// How many rollouts it takes to try all that can be done here.
    pub worth: u32,
}

#[derive(Default)]
pub(super) struct Frontier {
    /// Each with the rollouts that began from it.
    waypoints: Vec<(Waypoint, u32)>,
    by_distance: Queues,
    by_depth: Queues,
    fingerprints: HashSet<u64>,
    approaches: HashSet<u64>,
    saved_bytes: usize,
}

impl Frontier {
    pub fn has(&self, fingerprint: u64) -> bool {
        self.fingerprints.contains(&fingerprint)
    }

    pub fn has_room_for_saves(&self) -> bool {
        self.saved_bytes < MOST_BYTES
    }

    /// The nearest, and of those the one with the shortest way.
    pub fn nearest(&self) -> Option<&Waypoint> {
        let waypoints = self.waypoints.iter().map(|(waypoint, _)| waypoint);
        waypoints.min_by_key(|waypoint| (level_of(waypoint), waypoint.route.play.length))
    }

    pub fn add(&mut self, waypoint: Waypoint) {
        /// Most positions at one distance differ only in what does not matter. Those reached by a
        /// decision that is new at this distance go first: it counts for so many steps of depth.
        const STALE: i64 = 12;
        let (level, depth, at) = (level_of(&waypoint), waypoint.depth as i64, self.waypoints.len());
        let is_nearest = self.by_distance.0.keys().next().is_none_or(|&nearest| level < nearest);
        if !(at < MOST_WAYPOINTS || is_nearest) || !self.fingerprints.insert(waypoint.fingerprint) {
            return;
        }
        let is_stale = !self.approaches.insert(mix(waypoint.approach, level.to_le_bytes()));
        self.by_distance.push(level, depth + i64::from(is_stale) * STALE, at);
        self.by_depth.push(depth, level.saturating_add(i64::from(is_stale) * UNIT), at);
        self.waypoints.push((waypoint, 0));
    }

    /// A waypoint to begin from: its number, itself, and how many rollouts began there before.
    pub fn draw(&mut self, random: &mut Random) -> Option<(usize, &Waypoint, u32)> {
        /// What a rollout costs a waypoint once all has been tried there. Other dice may yet help.
        const TRIED_OUT: i64 = 16;
        /// The nearest at a depth keeps its place for this many rollouts, however small its lead.
        const FREE_TRIES: u32 = 8;
        /// How slowly the share of the deeper queues falls off.
        const HORIZON: f64 = 8.0;
        let by_depth = (random.below(2) == 0).then(|| self.by_depth.pop(HORIZON, random)).flatten();
        let (key, cost, at) = by_depth.or_else(|| self.by_distance.pop(1.0, random))?;
        let (waypoint, tries) = &mut self.waypoints[at];
        *tries += 1;
        match (by_depth, *tries < waypoint.worth) {
            (Some(_), true) if *tries < FREE_TRIES => self.by_depth.push(key, cost, at),
            (Some(_), true) => self.by_depth.push(key, cost.saturating_add(UNIT / 4), at),
            (Some(_), false) => {}
            (None, true) => self.by_distance.push(key, cost + 1, at),
            (None, false) => self.by_distance.push(key, cost + TRIED_OUT, at),
        }
        Some((at, waypoint, *tries - 1))
    }

    /// Keeps a save that was made at a waypoint, so that the next return is quick.
    pub fn keep_save(&mut self, at: usize, cell: Arc<Cell>) {
        self.saved_bytes += cell.save_bytes();
        self.waypoints[at].0.route.base = cell;
    }
}

fn level_of(waypoint: &Waypoint) -> i64 {
    (waypoint.distance * UNIT as f64).round() as i64
}

/// Numbers of waypoints, in a queue for each key.
#[derive(Default)]
struct Queues(BTreeMap<i64, Queue>);

#[derive(Default)]
struct Queue {
    cheapest_first: BinaryHeap<Reverse<(i64, usize)>>,
    draws: usize,
}

impl Queues {
    fn push(&mut self, key: i64, cost: i64, waypoint: usize) {
        self.0.entry(key).or_default().cheapest_first.push(Reverse((cost, waypoint)));
    }

    /// The key, cost and number of the cheapest in one queue. Queues with low keys are drawn most,
    /// the first `horizon` of them about equally, and so are those that are new.
    fn pop(&mut self, horizon: f64, random: &mut Random) -> Option<(i64, i64, usize)> {
        const CONSIDERED: usize = 64;
        let filled = self.0.iter_mut().filter(|(_, queue)| !queue.cheapest_first.is_empty());
        let mut queues: Vec<_> = filled.take(CONSIDERED).collect();
        let weights = queues.iter().enumerate().map(|(rank, (_, queue))| {
            1.0 / ((horizon + rank as f64).powi(2) * (4 + queue.draws) as f64)
        });
        let (&key, queue) = queues.swap_remove(Lottery::new(weights).draw(random)?);
        queue.draws += 1;
        queue.cheapest_first.pop().map(|Reverse((cost, waypoint))| (key, cost, waypoint))
    }
}

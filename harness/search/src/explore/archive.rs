//! Every feature seen so far, how rare it is, and a position that showed it.

use std::collections::HashMap;
use std::sync::Arc;

use super::feature::{Class, Feature};
use super::route::Cell;
use super::words::Words;

/// Features in one family, unless they are buckets, of which there are only so many anyway.
pub(super) const FAMILY_ROOM: usize = 48;
const MOST_VALUES: usize = 40_000;
const MOST_FEATURES: usize = 60_000;
const MOST_BYTES: usize = 192 << 20;
/// After this many rollouts from one position, another with the same feature may take its place.
const WORN_AFTER: u32 = 4;

#[derive(Default)]
pub(super) struct Archive {
    /// In order of discovery.
    pub entries: Vec<Entry>,
    by_key: HashMap<u64, usize>,
    families: Vec<Family>,
    by_family: HashMap<u64, usize>,
    /// Held by cells, at most: it is made exact when it passes the limit.
    bytes: usize,
}

pub(super) struct Entry {
    pub feature: Feature,
    pub words: Words,
    /// Absent if it was seen only as the game ended, or if memory ran short.
    pub cell: Option<Arc<Cell>>,
    family: usize,
    /// Rollouts that showed it.
    hits: u32,
    /// Rollouts that began from it.
    pub rollouts: u32,
    /// Those of them since one last found something.
    barren: u32,
    /// Those of them from its present cell.
    wear: u32,
}

#[derive(Default)]
struct Family {
    size: usize,
    /// The lowest and highest bucket.
    ranks: Option<(i32, i32)>,
    newest: u64,
}

/// A feature that a rollout showed.
pub(super) struct Sighting {
    pub feature: Feature,
    /// Present if the archive wanted a position for it.
    pub offer: Option<(Words, Option<Arc<Cell>>)>,
}

impl Archive {
    pub fn get(&self, feature: &Feature) -> Option<&Entry> {
        self.by_key.get(&feature.key).map(|&at| &self.entries[at])
    }

    pub fn count(&self, class: Class) -> usize {
        self.entries.iter().filter(|entry| entry.feature.class == class).count()
    }

    /// Whether a new feature would be kept, if `pending` others of its family were first.
    pub fn has_room_for(&self, feature: &Feature, pending: usize) -> bool {
        let size = self.by_family.get(&feature.family).map_or(0, |&at| self.families[at].size);
        let most = if feature.class == Class::Value { MOST_VALUES } else { MOST_FEATURES };
        self.entries.len() < most && (feature.rank.is_some() || size + pending < FAMILY_ROOM)
    }

    /// Takes in what a rollout saw, and says how many features were new.
    pub fn absorb(&mut self, sightings: Vec<Sighting>) -> usize {
        let known = self.entries.len();
        for Sighting { feature, offer } in sightings {
            let at = match (self.by_key.get(&feature.key), &offer) {
                (Some(&at), _) => at,
                (None, Some(_)) if self.has_room_for(&feature, 0) => self.insert(feature),
                (None, _) => continue,
            };
            let entry = &mut self.entries[at];
            entry.hits += 1;
            if let Some((words, Some(cell))) = offer
                && entry.wants_a_cell_at(cell.play.length)
            {
                self.bytes += cell.bytes();
                entry.settle_in(cell, words);
            }
        }
        if self.bytes > MOST_BYTES {
            self.trim(MOST_BYTES / 4 * 3);
        }
        self.entries.len() - known
    }

    /// How much a rollout from an entry promises.
    pub fn promise(&self, entry: &Entry) -> f64 {
        /// The highest number at a path, or its newest value, is often the edge of some progress.
        const EDGE: f64 = 8.0;
        /// The decisions that can be replayed for what a load costs.
        const CHEAP_REPLAY: f64 = 8.0;
        let Some(cell) = &entry.cell else { return 0.0 };
        let Family { size, ranks, newest } = self.families[entry.family];
        let crowd = match entry.feature.rank.zip(ranks) {
            Some((rank, (low, high))) if rank == high || (rank == low && low < 0) => 1.0 / EDGE,
            // So many values are probably names or noise.
            None if size >= FAMILY_ROOM => size as f64,
            None if size > 1 && entry.feature.key == newest => 1.0 / EDGE,
            _ => (size as f64).sqrt(),
        };
        let replayed = if cell.has_save() { 0 } else { cell.play.length };
        let cost = 1.0 + replayed as f64 / CHEAP_REPLAY;
        1.0 / (f64::from(1 + entry.hits) * f64::from(1 + entry.barren) * crowd * cost)
    }

    pub fn note_rollout(&mut self, at: usize) {
        let entry = &mut self.entries[at];
        entry.rollouts += 1;
        entry.barren += 1;
        entry.wear += 1;
    }

    pub fn reward(&mut self, at: usize) {
        self.entries[at].barren /= 2;
    }

    fn insert(&mut self, feature: Feature) -> usize {
        let family = *self.by_family.entry(feature.family).or_insert(self.families.len());
        self.families.resize_with(self.by_family.len(), Family::default);
        let Family { size, ranks, newest } = &mut self.families[family];
        (*size, *newest) = (*size + 1, feature.key);
        if let Some(rank) = feature.rank {
            let (low, high) = ranks.unwrap_or((rank, rank));
            *ranks = Some((low.min(rank), high.max(rank)));
        }
        let at = self.entries.len();
        self.by_key.insert(feature.key, at);
        let (words, cell) = (Words::default(), None);
        let entry =
            Entry { feature, words, cell, family, hits: 0, rollouts: 0, barren: 0, wear: 0 };
        self.entries.push(entry);
        at
    }

    /// Keeps the cells that fit in `limit` bytes: phases and marks first, and the most promising.
    fn trim(&mut self, limit: usize) {
        let rank = |entry: &Entry| (entry.feature.class, -self.promise(entry));
        let mut order: Vec<_> = self.entries.iter().map(rank).zip(0..).collect();
        order.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut kept = std::collections::HashSet::new();
        self.bytes = 0;
        for (_, at) in order {
            let entry: &mut Entry = &mut self.entries[at];
            match &entry.cell {
                Some(cell) if kept.contains(&Arc::as_ptr(cell)) => {}
                Some(cell) if self.bytes + cell.bytes() <= limit => {
                    self.bytes += cell.bytes();
                    kept.insert(Arc::as_ptr(cell));
                }
                _ => entry.cell = None,
            }
        }
    }
}

impl Entry {
    pub fn hits(&self) -> u32 {
        self.hits
    }

    fn settle_in(&mut self, cell: Arc<Cell>, words: Words) {
        // What lies beyond is worth finding again by a way that is much cheaper to replay.
        let is_shortcut = |old: &Arc<Cell>| 2 * cell.play.length < old.play.length;
        if !cell.has_save() && self.cell.as_ref().is_some_and(is_shortcut) {
            (self.hits, self.rollouts, self.barren) = (1, 0, 0);
        }
        (self.words, self.cell, self.wear) = (words, Some(cell), 0);
    }

    /// Whether a position this far into a play should take the place of the one it has.
    pub fn wants_a_cell_at(&self, length: usize) -> bool {
        /// A feature this common is not worth a save once it has lost its own.
        const COMMON: u32 = 16;
        match &self.cell {
            None => self.hits < COMMON,
            Some(cell) if cell.has_save() => {
                self.wear >= WORN_AFTER || 2 * length < cell.play.length
            }
            // Each return costs a replay, so only a shorter way is better.
            Some(cell) => length < cell.play.length + usize::from(self.wear >= WORN_AFTER),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::route::{Root, SharedPlay};
    use quiver_replay::Json;
    use quiver_replay::play::Start;

    fn sighting(class: Class, family: u64, key: u64) -> Sighting {
        let start = Start::setup(Json::Null, 1);
        let play = SharedPlay::new(Root { start, name: String::new(), setup: None });
        let cell = Some(Arc::new(Cell::new(play, None)));
        let feature = Feature { class, family, key, rank: None };
        Sighting { feature, offer: Some((Words::default(), cell)) }
    }

    #[test]
    fn one_path_cannot_fill_the_archive() {
        let noise = (0..1000).map(|key| sighting(Class::Value, 1, key)).collect();
        assert_eq!(Archive::default().absorb(noise), FAMILY_ROOM);
    }

    #[test]
    fn memory_stays_bounded_and_a_late_mark_keeps_its_position() {
        let mut archive = Archive::default();
        archive.absorb((0..50_000).map(|key| sighting(Class::Value, key, key)).collect());
        archive.absorb(vec![sighting(Class::Mark, u64::MAX, u64::MAX)]);
        archive.trim(MOST_BYTES / 2);
        let cells = archive.entries.iter().filter_map(|entry| entry.cell.as_ref());
        assert_eq!(cells.map(|cell| cell.bytes()).sum::<usize>(), MOST_BYTES / 2);
        assert_eq!(archive.entries.len(), MOST_VALUES + 1);
        assert!(archive.entries[MOST_VALUES].cell.is_some());
    }
}

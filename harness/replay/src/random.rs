//! Seeded random numbers.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::Json;

/// A generator whose numbers depend on nothing but its seed, in every release.
#[derive(Debug, Clone)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// One of many independent streams of a seed, so that no game depends on which worker plays it.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg64Mcg::new(xxh3_128_with_seed(&stream.to_le_bytes(), seed)))
    }

    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A seed for an engine: 1 ≤ N < 2³¹.
    pub fn engine_seed(&mut self) -> i128 {
        1 + self.below(i32::MAX as usize) as i128
    }

    /// One of the decisions, whatever order the engine lists them in.
    pub fn pick(&mut self, decisions: &[Json]) -> Option<Json> {
        let mut decisions: Vec<&Json> = decisions.iter().collect();
        let rank = self.below(decisions.len());
        (!decisions.is_empty()).then(|| (*decisions.select_nth_unstable(rank).1).clone())
    }
}

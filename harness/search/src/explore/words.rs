//! How alike two names are. It is all that tells which positions may lie near an unseen goal.

use std::ops::BitOr;

use xxhash_rust::xxh3::xxh3_64;

/// The stems of the words in a name, one bit each. Two stems may share a bit, which costs only a
/// little aim.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Words([u128; 4]);

impl Words {
    pub fn of(text: &str) -> Self {
        /// Enough for `conquest` to meet `conquered`.
        const STEM: usize = 5;
        const SHORTEST: usize = 3;
        let mut words = Self::default();
        for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= SHORTEST) {
            let hash = xxh3_64(&word.as_bytes()[..word.len().min(STEM)]) as usize;
            words.0[(hash >> 7) % words.0.len()] |= 1 << (hash % 128);
        }
        words
    }

    /// How many times likelier than any other a thing with these words should be to be picked.
    pub fn pull_towards(self, goal: Self) -> f64 {
        const PULLS: [f64; 4] = [1.0, 16.0, 128.0, 512.0];
        let shared: u32 = self.0.iter().zip(goal.0).map(|(a, b)| (a & b).count_ones()).sum();
        PULLS[(shared as usize).min(PULLS.len() - 1)]
    }
}

impl BitOr for Words {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_stems_pull() {
        let pull = |name| Words::of(name).pull_towards(Words::of("conquest/major-power"));
        assert!(pull("conquest/minor-power") > pull("/state/conquered"));
        assert!(pull("/state/conquered") > pull("naval-combat/search"));
    }
}

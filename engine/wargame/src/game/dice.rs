//! The game's one source of chance. It is saved with the game.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

/// The stream of the generator's own demonstration program, whose output is published.
const STREAM: u64 = 54;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, STREAM))
    }

    /// A face from 1 to `sides`. Derived here, so that no library update can change a game.
    pub fn draw(&mut self, sides: u32) -> u32 {
        let scaled = u64::from(self.0.next_u32()) * u64::from(sides);
        (scaled >> u32::BITS) as u32 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dice_follow_the_published_output_of_pcg32() {
        // Seed 42 gives 0xa15c02b7, 0x7b47f409 and 0xba1d3330: 0.63, 0.48 and 0.73 of the range.
        let mut dice = Dice::new(42);
        assert_eq!([10, 10, 10].map(|sides| dice.draw(sides)), [7, 5, 8]);
    }
}

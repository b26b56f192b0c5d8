//! Carrying a corpus over a change of the game.

pub mod accept;
pub mod causes;
pub mod dice;
pub mod diff;
pub mod migrate;
pub mod mixed_commits;
pub mod repair;
pub mod repair_keeps;
pub mod split;

//! Carrying a corpus over a change of the game.

pub mod accept;
pub mod causes;
pub mod diff;
pub mod migrate;
pub mod mixed_commits;
mod repair;
pub mod split;

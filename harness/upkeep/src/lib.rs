//! Internal to Quiver, with no promise of stability: keeping a corpus up with its game.

pub mod accept;
pub mod alignment;
pub mod causes;
pub mod cut;
pub mod diff;
pub mod migrate;
pub mod repair;
pub mod resave;
pub mod split;

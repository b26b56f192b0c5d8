//! Nothing stored is lost, whatever the release, the system or the moment of a kill.

pub mod compatibility;
pub mod model;
pub mod released;
pub mod rewrite;
pub mod sabotage;
pub mod systems;

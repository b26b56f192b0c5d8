//! Ships: movement (NM), transport (TR) and combat (NC).

pub mod chart;
pub mod combat;
pub mod movement;
pub mod return_to_base;
pub mod salvo;
pub mod situation;
#[cfg(test)]
mod tests;
pub mod transport;
pub mod unload;
pub mod voyage;

pub use combat::{CombatType, Surprise};

//! Internal to Quiver, with no promise of stability: looking for faults that no case holds yet.

pub mod audit;
pub mod doctor;
pub mod explore;
pub mod find;
pub mod shrink;
pub mod step_kinds;

//! Internal to Quiver, with no promise of stability: what any program needs of its system.
//!
//! Each job is done here once, for all the other crates. Nothing here knows of games or bugs.

pub mod file;
pub mod git;
pub mod interrupt;
pub mod lock;
pub mod private;
pub mod process;
pub mod text;

//! The help and the manual say what the commands do.

pub mod commands;
pub mod help;
mod layers;
pub mod tour;

//! The help and the manual say what the commands do.

pub mod commands;
mod examples;
pub mod help;
mod layers;
pub mod tour;

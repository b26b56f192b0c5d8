//! Internal to Quiver, with no promise of stability: plays, cases, comparison and engine processes.
//!
//! Data flows one way: play → engine → observations → changes → verdict, and back to disk through
//! the one rewrite. No two modules here depend on each other.
//! This crate knows no game, no ledger and no terminal.

mod action;
pub mod audit;
pub mod bot;
pub mod bugs;
pub mod changes;
pub mod compare;
pub mod condition;
pub mod corpus;
pub mod coverage;
pub mod cursor;
pub mod engine;
mod error;
pub mod expected;
pub mod expression;
pub mod failure;
pub mod files;
pub mod interrupt;
pub mod json;
pub mod judge;
pub mod limits;
pub mod observation;
pub mod outcome;
pub mod past_failure;
pub mod paths;
mod place;
pub mod play;
pub mod pool;
pub mod private;
pub mod project;
mod random;
pub mod recording;
mod refusals;
mod remedy;
pub mod replay;
pub mod rewrite;
mod rolls;
pub mod run;
pub mod shapes;
pub mod spelling;
mod stop;
pub mod walkthrough;
pub mod words;

pub use engine::Engine;
pub use error::{Error, Result};
pub use failure::{Failure, Verdict};
pub use json::Json;
pub use observation::Observation;
pub use play::Play;
pub use project::Project;
pub use remedy::{Problem, Remedy};

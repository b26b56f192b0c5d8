//! Connects a Rust game to Quiver, the regression harness for turn-based games.
//!
//! Implement [`Engine`] for your game and call [`serve`] from a `main`:
//!
//! ```no_run
//! use quiver_protocol::{Engine, Hello, Observation, Rejection, Result, Step};
//!
//! struct Nim {
//!     stones: u32,
//! }
//!
//! impl Engine for Nim {
//!     type Setup = serde::de::IgnoredAny;
//!     type Decision = u32;
//!
//!     fn hello() -> Hello {
//!         Hello::new("nim", "1.0")
//!     }
//!
//!     fn start(_: Self::Setup, _seed: u64, _: &mut Step) -> Result<Self> {
//!         Ok(Nim { stones: 21 })
//!     }
//!
//!     fn apply(&mut self, take: u32, _: &mut Step) -> Result<()> {
//!         if !(1..=self.stones.min(3)).contains(&take) {
//!             return Err(Rejection::refused("take one to three stones"));
//!         }
//!         self.stones -= take;
//!         Ok(())
//!     }
//!
//!     fn observe(&self) -> Observation<impl serde::Serialize, u32> {
//!         Observation::new(self.stones)
//!             .legal(1..=self.stones.min(3))
//!             .result((self.stones == 0).then_some("over"))
//!     }
//! }
//!
//! fn main() -> std::io::Result<()> {
//!     quiver_protocol::serve::<Nim>()
//! }
//! ```
//!
//! A game with a loop of its own overrides [`Engine::run`] instead of `apply`.
//! A beta build can also keep a [`Journal`], which `quiver repro` turns into a bug with a case.

#![warn(missing_docs)]

mod debugging;
mod engine;
mod hello;
mod journal;
mod observation;
mod panics;
mod player;
mod queries;
#[cfg(test)]
mod schemas;
mod serve;
#[doc(hidden)]
pub mod source;
mod step;
mod wire;
mod writer;

pub use engine::{Engine, Mirror, Picture, Rejection, Result};
pub use hello::{Capability, Hello};
pub use journal::Journal;
pub use observation::Observation;
pub use player::Player;
pub use serve::{serve, serve_on};
pub use step::{Roll, Step};

/// The version of the protocol that this crate speaks.
pub const PROTOCOL: u32 = 1;

/// What stands before each reply on standard output.
pub const MARKER: &str = "@quiver ";

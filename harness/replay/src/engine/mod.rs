//! Engines as child processes that speak the protocol, or that are run once for each decision.
//!
//! A [`Session`] knows requests and replies, a `Process` knows lines and deadlines, and `Pipes`
//! move bytes.

mod batch;
mod build;
pub mod checks;
mod debug;
mod exit_check;
mod export;
mod feed;
mod hello;
mod log;
mod near_miss;
mod once;
#[cfg(unix)]
mod polled_pipes;
mod process;
mod session;
mod settings;
mod state;
mod template;
#[cfg(any(test, not(unix)))]
mod threaded_pipes;

pub use batch::Batch;
pub use build::Build;
pub use debug::{DebugRun, Debugged};
pub use export::Requests;
pub use feed::{Feed, Pace};
pub use hello::Hello;
#[cfg(unix)]
use polled_pipes::Pipes;
pub use quiver_protocol::{Capability, Mirror};
pub use session::{Picture, Session};
pub use settings::{Audit, Engine};
pub(crate) use state::from_toml;
pub use state::{Format, Pointer, SaveReader};
#[cfg(not(unix))]
use threaded_pipes::Pipes;

pub use crate::stop::{Answer, Stop};

/// What came of waiting on an engine's pipes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flow {
    Moved,
    Idle,
    /// Standard output has ended.
    Closed,
}

//! Engines as child processes that speak the protocol, or that are run once for each decision.
//!
//! A [`Session`] knows requests and replies, a `Process` knows lines and deadlines, and `Pipes`
//! move bytes.

mod batch;
mod build;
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
pub(crate) use near_miss::misspelt_violations;
#[cfg(unix)]
use polled_pipes::Pipes;
pub use quiver_protocol::{Capability, Mirror};
pub use session::{Picture, Session};
pub(crate) use state::from_toml;
pub use state::{Format, Pointer, SaveReader};
#[cfg(not(unix))]
use threaded_pipes::Pipes;

use crate::Error;

/// The result of a request.
pub type Answer<T> = Result<T, Stop>;

/// Why a request got no answer. After any of these, the game in progress is unknown.
#[derive(Debug)]
pub enum Stop {
    Refused(String),
    /// The engine failed, died or broke the protocol.
    Crashed(String),
    TimedOut(String),
    /// Quiver itself cannot go on: the engine will not launch, or the user interrupted.
    Abort(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Abort(error)
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(why) => write!(f, "refused: {why}"),
            Self::Crashed(what) | Self::TimedOut(what) => f.write_str(what),
            Self::Abort(error) => error.fmt(f),
        }
    }
}

/// What came of waiting on an engine's pipes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flow {
    Moved,
    Idle,
    /// Standard output has ended.
    Closed,
}

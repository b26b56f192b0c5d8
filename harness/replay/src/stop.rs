//! How a request to an engine can end without an answer.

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

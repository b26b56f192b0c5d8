//! Sees that an engine outlives a game's last observation.
//!
//! An error or a death just after it, as in scoring a finished game, answers no request. So each
//! game is followed by a `hello`, whose reply has to come next.

use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::session::hello_request;
use super::{Answer, Session, Stop};

/// The commands of engines that answer only their first `hello`, which the protocol allows.
fn greeted_once() -> MutexGuard<'static, HashSet<Vec<OsString>>> {
    static COMMANDS: LazyLock<Mutex<HashSet<Vec<OsString>>>> = LazyLock::new(Mutex::default);
    COMMANDS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub(super) fn answers_hello_again(&self) -> bool {
        self.engine().batch.is_none() && !greeted_once().contains(&self.engine().command)
    }

    /// Receives the reply to the `hello` that followed a game.
    pub(super) fn hear_exit_check(&mut self) -> Answer<()> {
        let stop = match self.hear_hello_again() {
            Err(stop @ (Stop::Refused(_) | Stop::Crashed(_) | Stop::TimedOut(_))) => stop,
            heard => return heard,
        };
        let mut fresh = Session::new(self.engine());
        fresh.hello()?;
        match fresh.send(&hello_request(), 1).and_then(|()| fresh.hear_hello_again()) {
            Ok(()) => Err(stop),
            Err(Stop::Abort(error)) => Err(error.into()),
            Err(_) => {
                greeted_once().insert(self.engine().command.clone());
                Ok(())
            }
        }
    }
}

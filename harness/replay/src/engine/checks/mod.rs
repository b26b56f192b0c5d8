//! No check passes without checking: each reports what it read, and one that read nothing fails.
//!
//! | Judged on | What | Fails |
//! | --- | --- | --- |
//! | One play, in a [`Reading`] | Its `assert` lines, and the invariant of its bug | The case |
//! | A whole run, in its [`Readings`] | Invariants, marks and `private` paths | The run |
//! | Any command, as [`noticed`] | Unknown members of replies, and runaway conditions | The command |

mod log;
mod reading;
mod readings;
mod watcher;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use log::LogPatterns;
pub use reading::Reading;
pub use readings::{Notebook, Readings};
use serde::{Deserialize, Serialize};
pub(crate) use watcher::Watcher;

use crate::{Engine, Json};

/// A check that was not made, or that read nothing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unchecked {
    pub engine: String,
    /// What the engine's `allow` calls it.
    pub name: String,
    pub message: String,
}

impl Unchecked {
    /// `None` if the engine allows it.
    pub fn unless_allowed(engine: &Engine, name: &str, message: impl Into<String>) -> Option<Self> {
        (!engine.allow.contains(name)).then(|| Self {
            engine: engine.name.clone(),
            name: name.to_owned(),
            message: message.into(),
        })
    }

    /// Keeps it for [`noticed`]. Of those with one name the least is kept, so that the order in
    /// which workers come to them does not show.
    pub fn notice(self) {
        let mut all = locked(&NOTICED);
        let kept = all.entry((self.engine.clone(), self.name.clone())).or_insert(self.clone());
        *kept = self.min(kept.clone());
    }
}

/// The message, and how to allow it.
impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, name, message } = self;
        let name = Json::from(name.as_str());
        write!(f, "{message}\nIf that is meant, put allow = [{name}] under [engines.{engine}]")
    }
}

/// The names of an engine's `allow`.
pub type Allow = BTreeSet<String>;

static NOTICED: Mutex<BTreeMap<(String, String), Unchecked>> = Mutex::new(BTreeMap::new());

/// Takes what the sessions of this process have met. Whoever takes it must report it.
pub fn noticed() -> Vec<Unchecked> {
    std::mem::take(&mut *locked(&NOTICED)).into_values().collect()
}

/// Whether something of this engine has been noticed, and not yet taken.
pub(crate) fn has_noticed(engine: &Engine) -> bool {
    locked(&NOTICED).keys().any(|(name, _)| *name == engine.name)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! One engine of a project, as `quiver.toml` describes it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::checks::{Allow, LogPatterns, Notebook, Unchecked};
use super::{Batch, Build, Pointer, SaveReader};
use crate::audit::{Audited, Check};
use crate::compare::Rules;
use crate::condition::Declared;
use crate::private::Private;
use crate::{Json, Play, Result};

/// How to run one engine and compare what it says.
#[derive(Debug, Clone)]
pub struct Engine {
    pub name: String,
    /// The program that speaks the protocol, or that `batch` runs.
    pub command: Vec<OsString>,
    pub batch: Option<Batch>,
    pub build: Build,
    /// Set if the state is read from the save.
    pub state: Option<SaveReader>,
    pub pointers: Vec<Pointer>,
    /// Every phase, for a game that lists none itself.
    pub phases: Vec<String>,
    /// Candidates, for a game that neither lists nor suggests decisions.
    pub decisions: Vec<Json>,
    /// For a save that has no ending of its own.
    pub save_ending: Option<Arc<str>>,
    /// The bundled engine that `command` runs, if it is one.
    pub builtin: Option<String>,
    /// Where it runs: the project's folder.
    pub folder: PathBuf,
    pub setups: Vec<Json>,
    pub start_timeout: Duration,
    pub step_timeout: Duration,
    pub fresh_process: bool,
    pub send_ahead: bool,
    pub rules: Rules,
    pub private: Private,
    /// The audits that the game breaks by design.
    pub skip_audits: Vec<Check>,
    pub audit: Audit,
    pub declared: Declared,
    pub fail_on_log: LogPatterns,
    /// The checks that may read nothing.
    pub allow: Allow,
    pub notebook: Notebook,
}

/// Puts a play through an audit, in fresh processes.
pub type Audit = fn(&Arc<Engine>, Check, &Play) -> Result<Audited>;

impl Engine {
    /// Whether nothing of the game runs in this play: a batch game is launched only for a decision.
    pub(crate) fn is_idle_in(&self, play: &Play) -> bool {
        let has_dump = self.state.as_ref().is_some_and(|state| !state.dump.is_empty());
        self.batch.is_some() && play.steps.is_empty() && !has_dump
    }

    /// Fails on the first misspelt member of a play that the engine does not allow.
    pub fn check_spelling(&self, play: &Play) -> Result<(), String> {
        let mut doubts = play.misspelt_members().into_iter();
        let first = doubts.find_map(|(name, doubt)| Unchecked::unless_allowed(self, &name, doubt));
        first.map_or(Ok(()), |unchecked| Err(unchecked.to_string()))
    }
}

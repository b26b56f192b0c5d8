//! Builds an engine before its first launch, so that no command tests an old binary.

use std::ffi::OsString;
use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use quiver_system::process::{ProcessTree, command_in};

use super::Stop;
use super::log::Log;
use super::once::finish;
use crate::files::scratch_folder;
use crate::{Engine, Error, Result};

/// An engine's `build`. Its clones share one run of it.
#[derive(Debug, Clone, Default)]
pub struct Build {
    /// Empty if there is nothing to build.
    pub command: Vec<OsString>,
    outcome: Arc<Mutex<Option<Result<(), Broken>>>>,
}

#[derive(Debug, Clone)]
struct Broken {
    reason: String,
    log: String,
}

impl Build {
    /// One that has not been run.
    pub fn new(command: Vec<OsString>) -> Self {
        Self { command, outcome: Arc::default() }
    }
}

impl Engine {
    /// Runs the build, unless it has been run. One that failed gives its error again.
    pub fn ensure_built(&self) -> Result<()> {
        let Some((program, arguments)) = self.build.command.split_first() else { return Ok(()) };
        let mut outcome = self.build.outcome.lock().unwrap_or_else(PoisonError::into_inner);
        let built = match &*outcome {
            Some(built) => built,
            None => outcome.insert(self.run_build(program, arguments)?),
        };
        built.clone().map_err(|Broken { reason, log }| Error::Launch {
            engine: self.name.clone(),
            reason,
            log,
        })
    }

    fn run_build(&self, program: &OsString, arguments: &[OsString]) -> Result<Result<(), Broken>> {
        // Two engines, or two tests under nextest, may well build the same files.
        let path = scratch_folder(&self.folder, "")?.join("build.lock");
        let lock = File::create(&path).map_err(Error::io("write", &path))?;
        // Some network drives have no locks.
        let _ = lock.lock();
        let spawn = |mut command: Command| {
            command.args(arguments).stdin(Stdio::null());
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            ProcessTree::spawn_attended(command)
        };
        let mut log = Log::default();
        let ended = command_in(&self.folder, program).and_then(spawn).map(|child| {
            finish(child, Duration::MAX, |_, bytes| {
                log.push(bytes);
                Ok(())
            })
        });
        let reason = match ended {
            Ok(Ok(status)) if status.success() => return Ok(Ok(())),
            Ok(Ok(status)) => format!("its build failed ({status})"),
            Ok(Err(Stop::Abort(error))) => return Err(error),
            Ok(Err(stop)) => format!("its build {stop}"),
            Err(error) => format!("its build cannot run {program:?}: {error}"),
        };
        Ok(Err(Broken { reason, log: log.text() }))
    }
}

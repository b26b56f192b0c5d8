//! Runs git.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::interrupt;

/// Set within git's hooks, where they would point every command at the hook's own index.
const PLACES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// One call of git, on the repository around a folder.
pub struct Git(Command);

impl Git {
    pub fn at(folder: &Path) -> Self {
        let mut command = Command::new("git");
        forget_repository(&mut command).current_dir(folder).stdin(Stdio::null());
        Self(command)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn input(mut self, input: impl Into<Stdio>) -> Self {
        self.0.stdin(input);
        self
    }

    /// What it prints, without the last line end. If it fails, the error holds git's own words.
    pub fn run(mut self, arguments: &[&str]) -> io::Result<String> {
        let output = self.0.args(arguments).output();
        if interrupt::is_requested() {
            return Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted"));
        }
        let output = output.map_err(|error| {
            let problem = format!("cannot run git ({error}). Install it, or put it on the PATH");
            io::Error::new(error.kind(), problem)
        })?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!("git {}: {}", arguments[0], complaint.trim())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\n', '\r']).to_owned())
    }
}

/// Keeps a command from reaching a repository through the environment.
pub fn forget_repository(command: &mut Command) -> &mut Command {
    for name in PLACES {
        command.env_remove(name);
    }
    command
}

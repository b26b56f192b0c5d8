//! What keeps quiver from doing its job. A case that fails is a [`Failure`](crate::Failure) instead.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Problem, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met. The text gives the cause and the remedy.
    #[error("{0}")]
    Usage(String),
    #[error("{}{}: {problem}", .path.display(), .line.map_or_else(String::new, |line| format!(":{line}")))]
    BadFile { path: PathBuf, line: Option<usize>, problem: String },
    /// Such a file is never rewritten.
    #[error("{}: is in format {version}, from a newer quiver. Upgrade quiver to read it", .path.display())]
    Newer { path: PathBuf, version: i128 },
    #[error("the expected observation at step {step} is unreadable")]
    Unreadable { step: usize },
    #[error("cannot {action} {}: {cause}. {}", .path.display(), remedy(.cause))]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("the engine {engine} will not launch: {reason}. Check its command in quiver.toml{}", log_section(.log))]
    Launch { engine: String, reason: String, log: String },
    #[error("interrupted")]
    Interrupted,
    #[error("{error}")]
    WithRemedy { error: Box<Error>, remedy: Remedy },
}

impl Error {
    pub fn bad_file(path: &Path, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self::BadFile { path: path.to_owned(), line, problem: problem.into() }
    }

    /// For `map_err`: what was being done, and to which file.
    pub fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    /// Adds what a person can do about it.
    pub fn remedy(self, remedy: Remedy) -> Self {
        Self::WithRemedy { error: self.into(), remedy }
    }

    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::WithRemedy { error, remedy } => [error.remedies(), vec![remedy.clone()]].concat(),
            Self::Launch { .. } => vec![Remedy::Doctor],
            _ => Vec::new(),
        }
    }

    /// Names the file from `root`, so that the message is the same on every machine.
    pub fn relative_to(mut self, root: &Path) -> Self {
        if let Self::WithRemedy { error, remedy } = self {
            return error.relative_to(root).remedy(remedy);
        }
        if let Self::BadFile { path, .. } | Self::Newer { path, .. } | Self::Io { path, .. } =
            &mut self
            && let Ok(relative) = path.strip_prefix(root)
        {
            *path = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into();
        }
        self
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        Self { what: error.to_string(), remedies: error.remedies() }
    }
}

impl From<Problem> for Error {
    fn from(Problem { what, remedies }: Problem) -> Self {
        remedies.into_iter().fold(Self::Usage(what), Self::remedy)
    }
}

fn remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::NotFound => "Check the name, or restore the file from git",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "Free some space and repeat the command"
        }
        _ => "Check the path and its permissions, and repeat the command",
    }
}

fn log_section(log: &str) -> String {
    if log.is_empty() { String::new() } else { format!(". It printed:\n{log}") }
}

//! What can go wrong with the ledger, each with its remedy.

use std::io;
use std::path::PathBuf;

use crate::{BugId, Date, Remedy};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error(
        "cannot write {}: {cause}. The ledger is unchanged; check the folder's permissions and \
         the free space, then repeat the command",
        path.display()
    )]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{}, line {line}: {problem}. Mend that line, or restore the file from version control",
        path.display()
    )]
    Damaged { path: PathBuf, line: usize, problem: String },
    #[error(
        "{} was written by a newer quiver (format {version}); upgrade quiver to read it",
        path.display()
    )]
    Newer { path: PathBuf, version: u64 },
    #[error("interrupted")]
    Interrupted,
    #[error("no bug has the id {0:?}")]
    NoSuchBug(String),
    #[error("{asked:?} could be any of these bugs; give more of its id:\n{candidates}")]
    Ambiguous { asked: String, candidates: String },
    #[error("a bug needs a title; say in a few words what goes wrong")]
    NoTitle,
    #[error("bug {0} is already closed")]
    AlreadyClosed(BugId),
    #[error("bug {0} is open, so it has no closing to correct")]
    NotClosed(BugId),
    #[error("{date} is before bug {bug} was {what}, on {earliest}; give that day or a later one")]
    TooEarly { bug: BugId, date: Date, what: &'static str, earliest: Date },
    #[error("bug {0} would be a duplicate of itself; name a different bug as the original")]
    DuplicateOfItself(BugId),
    #[error("bug {bug} has no case named {case:?}")]
    NoSuchCase { bug: BugId, case: String },
    #[error("a release needs a version, such as 8.00.02")]
    NoVersion,
    #[error("{version} was already released on {date}")]
    AlreadyReleased { version: String, date: Date },
}

impl Error {
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Error::NoSuchBug(_) => Some(Remedy::ListBugs),
            Error::AlreadyClosed(bug) => Some(Remedy::Reopen(*bug)),
            Error::NotClosed(bug) => Some(Remedy::Close(*bug)),
            Error::NoSuchCase { bug, .. } => Some(Remedy::Show(*bug)),
            Error::AlreadyReleased { .. } => Some(Remedy::ReplaceRelease),
            _ => None,
        }
    }
}

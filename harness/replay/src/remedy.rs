//! What a person can do about a problem. Libraries give it as a value, and the command line words it.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// Make a project.
    Init,
    /// Take the helper of this release.
    RenewHelper,
    /// Check how the engine is connected, and what varies in it.
    Doctor,
    /// Audit one case or all, with one check or all.
    Audit {
        case: Option<String>,
        check: Option<String>,
    },
    /// Have bots play new cases.
    Record,
    /// Make cases of plays or saves.
    Add,
    /// Record this play's expectations anew.
    Replace {
        play: String,
    },
    /// Replay one case or all, and read what changed.
    Run {
        case: Option<String>,
    },
    Repair {
        case: String,
    },
    /// Give repair the decision that it could not find.
    Insert,
    /// Let repair search for longer.
    MoreTime,
    /// Have a bot finish a play that repair cannot bring to its end.
    PlayOn,
    Cut {
        case: String,
    },
    /// Give a member its new name in every case.
    Rename {
        old: String,
        new: String,
    },
    /// Give decisions their new spelling in every case.
    Respell,
    /// Bisect one cause of a run, and not all that a case does.
    BisectACause,
    /// File a play as a tester's report.
    Repro,
    /// Write a case's requests to a file, as input for a debugger.
    ExportRequests,
    /// Have the bug record how the case fails now.
    Link {
        bug: String,
        case: String,
    },
    /// Have the bug forget the failure of a case that now passes.
    Forget {
        bug: String,
        case: String,
    },
    Unlink {
        bug: String,
        case: String,
    },
    Reopen {
        bug: String,
    },
    Close {
        bug: String,
    },
}

/// Why something was not done, or is wrong. It displays without its remedies.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub what: String,
    pub remedies: Vec<Remedy>,
}

impl Problem {
    pub fn new(what: impl Into<String>) -> Self {
        Self { what: what.into(), remedies: Vec::new() }
    }

    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)
    }
}

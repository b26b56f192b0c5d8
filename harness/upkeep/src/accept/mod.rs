//! Turning intended changes into expectations.

mod draft;
mod preview;
mod renames;

use std::collections::BTreeSet;

use draft::Draft;
pub use preview::{StepChanges, survey};

use quiver_replay::compare::Symptom;
use quiver_replay::corpus::{CaseFile, Changes};
use quiver_replay::failure::Failure;
use quiver_replay::judge::KnownFailure;
use quiver_replay::pool::Jobs;
use quiver_replay::rewrite::{Basis, NewCase, Rewrite};
use quiver_replay::{Problem, Result};

/// Which changes to take.
#[derive(Debug, Clone, Copy)]
pub enum Extent<'a> {
    /// Those of one group, wherever they occur from its first wrong step on.
    Symptoms(&'a BTreeSet<Symptom>),
    Everything,
}

impl Extent<'_> {
    fn covers(self, symptom: &Symptom) -> bool {
        match self {
            Self::Symptoms(symptoms) => symptoms.contains(symptom),
            Self::Everything => true,
        }
    }
}

/// A case to accept.
pub struct Request<'a> {
    pub file: CaseFile,
    /// How it failed in the last run.
    pub last: &'a Failure,
    pub extent: Extent<'a>,
    /// The failure that an open bug records for it, which stays a failure.
    pub known: Option<&'a KnownFailure>,
}

#[derive(Debug)]
pub enum Acceptance {
    Accepted(Changes),
    /// The expectations already say what the engine does, as after an interrupted command.
    Needless,
    /// Nothing was written, for this reason.
    Declined(String),
    Refused(Problem),
}

/// Stages the divergences that the last run found, in each case that still does just that.
/// `on_case` hears of each case as it is begun.
pub fn accept(
    rewrite: &Rewrite,
    jobs: Jobs,
    requests: &[Request],
    on_case: &(dyn Fn() + Sync),
) -> Result<Vec<Acceptance>> {
    jobs.map(requests, |sessions, request| {
        on_case();
        let draft = match request.file.load() {
            Ok(case) => Draft::of(sessions.get(&case.engine), case, request)?,
            Err(error) => Err(Acceptance::Declined(error.to_string())),
        };
        let Draft { case, play, expected, witnessed } = match draft {
            Ok(draft) => draft,
            Err(ending) => return Ok(ending),
        };
        let new = NewCase::new(play, expected, Basis::Observed(witnessed.0, witnessed.1));
        Ok(match rewrite.replace(&case, new)? {
            Ok(changed) => Acceptance::Accepted(changed.changes),
            Err(problem) => Acceptance::Refused(problem),
        })
    })
}

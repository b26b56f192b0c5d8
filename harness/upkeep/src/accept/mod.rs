//! Turning intended changes into expectations.

mod draft;
mod preview;
mod renames;

use std::collections::BTreeSet;

use draft::Draft;
pub use preview::{StepChanges, survey};

use quiver_replay::compare::Symptom;
use quiver_replay::corpus::{self, CaseFile, Changes};
use quiver_replay::engine::Session;
use quiver_replay::failure::Failure;
use quiver_replay::judge::{KnownFailure, WITNESSES};
use quiver_replay::pool::Jobs;
use quiver_replay::{Project, Result};

/// How many cases are held in memory at once. Each batch launches its witnesses anew.
const BATCH: usize = 256;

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
    /// The failure of a fixed bug, which must not come back as an expectation.
    pub fixed: Option<&'a KnownFailure>,
}

#[derive(Debug)]
pub enum Acceptance {
    Accepted(Changes),
    /// The expectations already say what the engine does, as after an interrupted command.
    Needless,
    /// Nothing was written, for this reason.
    Declined(String),
}

/// Accepts the divergences that the last run found, in each case where [`WITNESSES`] processes all
/// still do just that. `on_case` hears of each case as it is begun.
pub fn accept(
    project: &Project,
    jobs: Jobs,
    requests: &[Request],
    on_case: &(dyn Fn() + Sync),
) -> Result<Vec<Acceptance>> {
    let mut acceptances = Vec::new();
    for batch in requests.chunks(BATCH) {
        let mut drafts = jobs.map(batch, |sessions, request| {
            on_case();
            let draft = match request.file.load() {
                Ok(case) => Draft::of(sessions.get(&case.engine), case, request)?,
                Err(error) => return Ok(Err(Acceptance::Declined(error.to_string()))),
            };
            // One witness has played no other game, which may have left something behind.
            match draft {
                Ok(mut draft) => {
                    let doubt = draft.settle(&mut Session::new(&draft.case.engine))?;
                    Ok(doubt.map_or(Ok(draft), Err))
                }
                ended => Ok(ended),
            }
        })?;
        for _ in 2..WITNESSES {
            let doubts = jobs.map(&drafts, |sessions, draft| match draft {
                Ok(draft) => draft.doubt(sessions.get(&draft.case.engine)),
                Err(_) => Ok(None),
            })?;
            for (draft, doubt) in drafts.iter_mut().zip(doubts) {
                doubt.into_iter().for_each(|doubt| *draft = Err(doubt));
            }
        }
        let stored = jobs.map(&drafts, |_, draft| {
            let Ok(Draft { case, play, expected, .. }) = draft else { return Ok(None) };
            corpus::replace(project, &case.file, &case.play, play, expected).map(Some)
        })?;
        acceptances.extend(drafts.into_iter().zip(stored).map(|(draft, changes)| {
            draft.err().unwrap_or_else(|| Acceptance::Accepted(changes.unwrap_or_default()))
        }));
    }
    Ok(acceptances)
}

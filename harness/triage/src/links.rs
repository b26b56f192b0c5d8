//! Ties cases that are in the corpus to a bug, recording how each now fails.

use anyhow::Result;
use quiver_replay::bugs::Link;
use quiver_replay::corpus::CaseFile;
use quiver_replay::failure::UNKNOWN_PHASE;
use quiver_replay::{Error, Failure, Project, Remedy};
use quiver_tracker::{BugId, Details, Ledger};

use crate::inspection::{CaseState, Inspection};
use crate::known::{Known, is_fixed};
use crate::transaction::Transaction;

/// Cases that have been replayed, and wait to be stored.
pub(crate) struct Links(Vec<Inspection>);

impl Links {
    /// `bug` is absent for one that is about to be opened.
    pub fn prepare(
        project: &Project,
        ledger: &Ledger,
        bug: Option<BugId>,
        files: &[CaseFile],
    ) -> Result<Self> {
        let (known, mut inspections) = (Known::of(project, ledger), Vec::<Inspection>::new());
        for file in files {
            if inspections.iter().any(|earlier| earlier.name() == file.name) {
                continue;
            }
            let (inspection, case) = (Inspection::for_linking(&known, bug, file)?, &file.name);
            match &inspection.state {
                CaseState::Passes => {}
                CaseState::Fails(failure) => check_claim(ledger, &known, bug, case, failure)?,
                CaseState::Flaky(failure) => Err(Error::Usage(format!(
                    "{case} does not do the same every time, so no failure can be recorded\n{}",
                    failure.message
                ))
                .remedy(Remedy::Audit { case: Some(case.clone()), check: None }))?,
                CaseState::Unusable(problem) => Err(Error::from(problem.clone()))?,
            }
            inspections.push(inspection);
        }
        Ok(Self(inspections))
    }

    pub fn stage(mut self, transaction: &mut Transaction, bug: BugId) -> Result<Vec<Inspection>> {
        for inspection in &mut self.0 {
            if let CaseState::Fails(failure) = &inspection.state {
                give_phase(transaction, bug, failure)?;
            }
            inspection.record(transaction, bug)?;
        }
        Ok(self.0)
    }
}

/// A bug that has no phase takes that of its failure.
pub(crate) fn give_phase(
    transaction: &mut Transaction,
    bug: BugId,
    failure: &Failure,
) -> Result<()> {
    let has_none = transaction.writer.ledger().find(bug.as_str())?.phase.is_none();
    let phase = Some(failure.phase.clone()).filter(|phase| has_none && phase != UNKNOWN_PHASE);
    Ok(transaction.writer.edit(bug, Details { phase, ..Details::default() })?)
}

/// Refuses a failure that `run` would not excuse.
pub(crate) fn check_claim(
    ledger: &Ledger,
    known: &Known,
    bug: Option<BugId>,
    case: &str,
    failure: &Failure,
) -> Result<(), Error> {
    let bug = bug.and_then(|id| ledger.get(id)).map(|bug| ledger.original_of(bug));
    if let Some(id) = bug.filter(|bug| is_fixed(bug)).map(|bug| bug.id) {
        let problem = format!("{case} fails, but bug {id} is closed as fixed");
        return Err(Error::Usage(problem).remedy(Remedy::Reopen { bug: id.to_string() }));
    }
    let mut others = known.bugs.of(case).iter().filter_map(Link::open_failure);
    let is_its_own = |other: &str| bug.is_some_and(|bug| bug.id.as_str() == other);
    match others.find(|other| !is_its_own(&other.bug) && !other.describes(failure)) {
        Some(other) => Err(Error::Usage(format!(
            "bug {} records another failure of {case}, and a case can be known to fail in only one way",
            other.bug
        ))
        .remedy(Remedy::Unlink { bug: other.bug.clone(), case: case.to_owned() })),
        None => Ok(()),
    }
}

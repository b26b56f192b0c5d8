//! Ties cases that are in the corpus to a bug, pinning how each now fails.

use anyhow::{Result, bail};
use quiver_replay::corpus::CaseFile;
use quiver_replay::failure::UNKNOWN_PHASE;
use quiver_replay::words::shell_word;
use quiver_replay::{Failure, Project};
use quiver_tracker::{Bug, BugId, Details, Ledger, Writer};

use crate::finder::CaseFinder;
use crate::inspection::{CaseState, Inspection};
use crate::known::is_fixed;
use crate::pins::known_failure;

/// Cases that have been replayed and stored, and wait for the ledger.
pub struct Links {
    inspections: Vec<Inspection>,
}

impl Links {
    /// `bug` is absent for one that is about to be opened. The ledger must not be locked yet.
    pub fn prepare(project: &Project, bug: Option<BugId>, files: &[CaseFile]) -> Result<Self> {
        let ledger = Ledger::read(&project.root)?;
        let bug = bug.and_then(|id| ledger.get(id));
        let mut inspections = Vec::new();
        for file in files {
            let inspection = Inspection::for_linking(project, &ledger, bug, file)?;
            let case = shell_word(&file.name);
            match &inspection.state {
                CaseState::Passes => {}
                CaseState::Fails(failure) => check_claim(project, &ledger, bug, file, failure)?,
                CaseState::Flaky(failure) => bail!(
                    "{case} does not do the same every time, so no failure can be pinned. Find what varies with `quiver audit {case}`\n{}",
                    failure.message
                ),
                CaseState::Unusable(problem) => bail!("{problem}"),
            }
            inspections.push(inspection);
        }
        inspections.iter_mut().try_for_each(|inspection| inspection.store(project))?;
        Ok(Self { inspections })
    }

    /// A bug that has no phase takes that of the failure.
    pub fn pin(self, writer: &mut Writer, id: BugId) -> Result<Vec<Inspection>> {
        for inspection in &self.inspections {
            let bug = writer.ledger().find(id.as_str())?;
            let phase = match &inspection.state {
                CaseState::Fails(failure) if bug.phase.is_none() => Some(failure.phase.clone()),
                _ => None,
            };
            let phase = phase.filter(|phase| phase != UNKNOWN_PHASE);
            writer.edit(id, Details { phase, ..Details::default() })?;
            inspection.pin(writer, id)?;
        }
        Ok(self.inspections)
    }
}

/// Refuses a pin that `run` would not honour.
pub(crate) fn check_claim(
    project: &Project,
    ledger: &Ledger,
    bug: Option<&Bug>,
    file: &CaseFile,
    failure: &Failure,
) -> Result<()> {
    let case = shell_word(&file.name);
    if let Some(fixed) = bug.map(|bug| ledger.original_of(bug)).filter(|bug| is_fixed(bug)) {
        let id = fixed.id;
        bail!("{case} fails, but bug {id} is closed as fixed. Run `quiver bug reopen {id}` first");
    }
    let finder = CaseFinder::new(project, ledger);
    let is_same_bug = |other: &Bug| bug.is_some_and(|bug| ledger.original_of(bug).id == other.id);
    let pins_another = |other: &&Bug| {
        let pinned = finder.link(other, &file.name).and_then(|link| link.failure.as_ref());
        pinned.is_some_and(|pinned| !known_failure(other.id, pinned).describes(failure))
    };
    let mut rivals =
        ledger.bugs().filter(|it| !is_fixed(it) && !it.is_duplicate() && !is_same_bug(it));
    if let Some(Bug { id, .. }) = rivals.find(pins_another) {
        bail!(
            "bug {id} records another failure of {case}, and a case can be known to fail in only one way. Run `quiver bug edit {id} --unlink {case}` first"
        );
    }
    Ok(())
}

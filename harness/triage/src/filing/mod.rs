//! Files a report: its cases, and a bug that is opened, joined or reopened.
//!
//! Each case's header says what it was filed from, so filing the same thing again adds nothing.

mod case_writer;
mod failures;
mod naming;
mod unreproduced;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::Changes;
use quiver_replay::rewrite::Mode;
use quiver_tracker::{Bug, BugId, Change, Details, Writer};
use serde::Serialize;

pub use failures::{bug_with_signature, file_finding};
pub use naming::is_late;
pub(crate) use naming::{FILED_AS, is_for_people, reworded};
pub(crate) use unreproduced::{ATTACHMENTS, Unreproduced};

use crate::inspection::Inspection;
use crate::transaction::Transaction;

/// What a person says of a bug, and where it is to be filed.
pub struct Filing<'a> {
    pub project: &'a Project,
    pub details: Details,
    /// The bug that it belongs to, whatever its signature.
    pub bug: Option<BugId>,
}

/// The bug that a report now belongs to.
#[derive(Debug, Clone, Serialize)]
pub struct Filed {
    pub bug: BugId,
    pub title: String,
    #[serde(rename = "filed")]
    pub tie: Tie,
    /// The report's own cases.
    pub cases: Vec<String>,
    /// Cases that were in the corpus before, and were looked at again.
    #[serde(skip)]
    pub inspections: Vec<Inspection>,
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// What filing changed in the expectations of its first case, if that was in the corpus.
    #[serde(skip)]
    pub(crate) changes: Option<Changes>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    Opened,
    Joined,
    Reopened,
}

impl Filed {
    fn new(bug: &Bug, tie: Tie, cases: Vec<String>) -> Self {
        let (inspections, warnings) = (Vec::new(), Vec::new());
        Self {
            bug: bug.id,
            title: bug.title.clone(),
            tie,
            cases,
            inspections,
            warnings,
            changes: None,
        }
    }
}

impl Filing<'_> {
    fn begin(&self) -> Result<Transaction<'_>> {
        Transaction::begin(self.project, "filing a bug".into(), Mode::Final)
    }

    /// Whether a bug could be this report's. One save can show two wrong rules, under two titles.
    fn may_be_about(&self, bug: &Bug) -> bool {
        if let Some(id) = self.bug {
            return bug.id == id;
        }
        let Some(title) = &self.details.title else { return true };
        bug.events.iter().any(|event| match &event.change {
            Change::Opened(said) | Change::Edited(said) => said.title.as_ref() == Some(title),
            _ => false,
        })
    }

    /// Opens a bug with `details`, or tells `existing` what it does not know yet.
    fn open_or_join(
        &self,
        writer: &mut Writer,
        existing: Option<BugId>,
        details: Details,
    ) -> Result<(BugId, Tie)> {
        let Some(bug) = existing.and_then(|id| writer.ledger().get(id)) else {
            return Ok((writer.open(details)?, Tie::Opened));
        };
        let news = Details {
            description: details.description.filter(|_| bug.description.is_none()),
            phase: details.phase.filter(|_| bug.phase.is_none()),
            kind: details.kind.filter(|_| bug.kind.is_none()),
            severity: details.severity.filter(|_| bug.severity.is_none()),
            reporter: details.reporter.filter(|_| bug.reporter.is_none()),
            found_in: details.found_in.filter(|_| bug.found_in.is_none()),
            reported: details
                .reported
                .filter(|&date| bug.reported.is_none_or(|first| date < first)),
            ..Details::default()
        };
        let id = bug.id;
        writer.edit(id, news)?;
        writer.report_again(id, self.details.clone())?;
        Ok((id, Tie::Joined))
    }
}

fn commit(transaction: Transaction, (bug, tie): (BugId, Tie), cases: Vec<String>) -> Result<Filed> {
    Ok(Filed::new(transaction.commit()?.0.find(bug.as_str())?, tie, cases))
}

//! Keeps bugs and their cases tied together.
//!
//! Cases are always written first and the ledger last, and each case's header says what it was
//! filed from. So a command that is killed in between is finished by repeating it.

mod cases;
mod failures;
mod links;
mod shelf;
mod standing;
mod unreproduced;
mod whereabouts;

use anyhow::Result;
use quiver_replay::Project;
use quiver_tracker::{Bug, BugId, Change, Details, Writer};
use serde::Serialize;

pub use cases::{FILED_AS, OpenedCase, case_at, is_late, pending};
pub use failures::{bug_with_signature, file_finding};
pub use links::Links;
pub use standing::{Occasion, Standing, Survey, confirmed};
pub use unreproduced::Unreproduced;
pub use whereabouts::Whereabouts;

use crate::terminal::{Screen, Tone};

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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    Opened,
    Joined,
    Reopened,
}

impl Filed {
    pub fn show(&self, screen: &mut Screen) {
        let verb = match self.tie {
            Tie::Opened => "Opened",
            Tie::Joined => "Already filed as",
            Tie::Reopened => "Reopened",
        };
        screen.toned(Tone::Strong, format_args!("{verb} {}: {}", self.bug, self.title));
        self.cases.iter().for_each(|case| screen.line(format_args!("  {case}")));
    }
}

impl Filing<'_> {
    /// Takes the project's lock. No case can be written until the writer is dropped.
    fn writer(&self) -> Result<Writer> {
        self.project.scratch_folder("")?;
        Ok(Writer::lock(&self.project.root)?)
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
}

/// Opens a bug, or tells `existing` only what it does not know yet.
fn open_or_join(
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
        reported: details.reported.filter(|&date| bug.reported.is_none_or(|first| date < first)),
        ..Details::default()
    };
    let id = bug.id;
    writer.edit(id, news)?;
    Ok((id, Tie::Joined))
}

fn commit(writer: Writer, (bug, tie): (BugId, Tie), cases: Vec<String>) -> Result<Filed> {
    let title = writer.commit()?.find(bug.as_str())?.title.clone();
    Ok(Filed { bug, title, tie, cases })
}

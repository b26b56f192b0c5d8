//! What the ledger stores: dated events, one a line, each about one bug.

use serde::{Deserialize, Serialize};

use crate::{BugId, Date, Kind, Resolution, Severity};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub bug: BugId,
    /// One more than the highest number that the writer saw for this bug. It orders the events of
    /// one day. Two branches may use the same number.
    pub number: u32,
    /// Absent where an imported file did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    #[serde(default, skip_serializing_if = "Origin::is_local")]
    pub origin: Origin,
    #[serde(flatten)]
    pub change: Change,
}

/// Importing again compares a file with what imports said before, so that local changes survive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Local,
    Import,
}

impl Origin {
    fn is_local(&self) -> bool {
        *self == Origin::Local
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Change {
    Opened(Details),
    Edited(Details),
    /// What a later reporter said. It changes none of the bug's facts.
    Reported(Details),
    Closed(Closing),
    /// Restates the latest closing, date included.
    Corrected(Closing),
    Reopened {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    /// Links a case, or replaces the failure recorded for it.
    Linked {
        case: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        play: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failure: Option<LedgerFailure>,
    },
    Unlinked {
        case: String,
    },
}

impl Change {
    pub fn name(&self) -> &'static str {
        match self {
            Change::Opened(_) => "opened",
            Change::Edited(_) => "edited",
            Change::Reported(_) => "reported",
            Change::Closed(_) => "closed",
            Change::Corrected(_) => "corrected",
            Change::Reopened { .. } => "reopened",
            Change::Linked { .. } => "linked",
            Change::Unlinked { .. } => "unlinked",
        }
    }
}

/// The facts that an event sets. An absent one stays as it was; an empty text clears it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reporter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_in: Option<String>,
    /// Corrects the date first reported, which is otherwise that of the opening.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Details {
    pub fn titled(title: impl Into<String>) -> Details {
        Details { title: Some(title.into()), ..Details::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Details::default()
    }
}

/// Where an imported bug came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The tracker or list: `jira`.
    pub name: String,
    /// Its id there: `WAR-7`. Empty for a list that has no ids.
    pub id: String,
}

impl Source {
    /// An id without the `#` and the zeros that come and go as a list passes through spreadsheets.
    pub(crate) fn plain_id(id: &str) -> &str {
        let id = id.trim().trim_start_matches('#').trim_start();
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return id;
        }
        let zeros = id.len() - id.trim_start_matches('0').len();
        &id[zeros.min(id.len() - 1)..]
    }
}

/// How a bug was closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closing {
    #[serde(rename = "as")]
    pub resolution: Resolution,
    /// Absent for a fix that belongs to the next release.
    #[serde(rename = "in", default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// A release that had already gone out on the day of the closing, and so lacks the fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The bug that this one duplicates, where that is known.
    #[serde(rename = "of", default, skip_serializing_if = "Option::is_none")]
    pub original: Option<BugId>,
    /// The date is a tracker's last edit, not the closing itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Closing {
    pub fn new(resolution: Resolution) -> Closing {
        Closing {
            resolution,
            version: None,
            after: None,
            original: None,
            estimated: false,
            note: None,
        }
    }
}

/// A recorded failure, in the words in which the ledger keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LedgerFailure {
    pub step: usize,
    pub verdict: String,
    pub phase: String,
    /// The id of the failure's signature.
    pub signature: String,
    /// The values or the message.
    pub detail: String,
    /// The audit that fails, for a case that passes a plain run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// A digest of any values that `detail` leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    /// What the failing check was made of, and must still be for a pass to show a fix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
}

//! The bugs that cases carry. Whether a bug is open is the ledger's to say; how its case fails is
//! the case's own.

mod recorded;
mod spoilt;

use std::collections::HashMap;

pub use recorded::{Needs, RecordedFailure};
use serde::{Deserialize, Serialize};
pub use spoilt::Spoilt;

/// Ties a case to one bug. The case's expected file holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub bug: String,
    /// The failure is history: the case must pass, whatever becomes of the bug.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
    /// Absent while the case does not reproduce the bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<RecordedFailure>,
}

impl Link {
    pub fn new(bug: impl ToString, failure: Option<RecordedFailure>) -> Self {
        Self { bug: bug.to_string(), fixed: false, failure }
    }

    /// The failure that the case is excused.
    pub fn open_failure(&self) -> Option<&RecordedFailure> {
        self.failure.as_ref().filter(|_| !self.fixed)
    }
}

/// The links that the ledger bears out, by the present names of their cases.
#[derive(Debug, Clone, Default)]
pub struct Bugs(HashMap<String, Vec<Link>>);

impl Bugs {
    pub fn add(&mut self, case: &str, link: Link) {
        self.0.entry(case.to_owned()).or_default().push(link);
    }

    pub fn of(&self, case: &str) -> &[Link] {
        self.0.get(case).map_or(&[], Vec::as_slice)
    }

    /// How a bug that is not fixed expects this case to fail.
    pub fn open_failure(&self, case: &str) -> Option<&RecordedFailure> {
        self.of(case).iter().find_map(Link::open_failure)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Link])> {
        self.0.iter().map(|(case, links)| (case.as_str(), links.as_slice()))
    }
}

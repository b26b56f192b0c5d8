//! The changes of many cases, by kind.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Kind, Tally};
use crate::compare::Change;

/// It serialises as a list, the rarest kind first.
#[derive(Debug, Clone, Default)]
pub struct Totals(BTreeMap<Kind, Total>);

#[derive(Debug, Clone, Serialize)]
pub struct Total {
    pub id: String,
    #[serde(flatten)]
    pub kind: Kind,
    pub cases: usize,
    pub changes: usize,
    /// The one that is born soonest.
    pub example: Example,
    #[serde(skip)]
    last_case: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Example {
    pub case: String,
    pub step: usize,
    #[serde(flatten)]
    pub change: Option<Change>,
}

impl Totals {
    /// Adds all that one case has.
    pub fn add<'a>(&mut self, case: &str, tallies: impl IntoIterator<Item = &'a Tally>) {
        for tally in tallies {
            let example = || Example {
                case: case.to_owned(),
                step: tally.step(),
                change: tally.example.clone(),
            };
            let total = self.0.entry(tally.kind.clone()).or_insert_with(|| Total {
                id: tally.kind.id(),
                kind: tally.kind.clone(),
                cases: 0,
                changes: 0,
                example: example(),
                last_case: String::new(),
            });
            if total.cases == 0 || total.last_case != case {
                (total.cases, total.last_case) = (total.cases + 1, case.to_owned());
            }
            total.changes += tally.changes;
            if (tally.step(), case) < (total.example.step, &total.example.case) {
                total.example = example();
            }
        }
    }

    /// Adds those of other cases.
    pub fn join(&mut self, other: Self) {
        for (kind, more) in other.0 {
            let total = self.0.entry(kind).or_insert_with(|| Total {
                cases: 0,
                changes: 0,
                ..more.clone()
            });
            (total.cases, total.changes) = (total.cases + more.cases, total.changes + more.changes);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An accident is likelier among the rare ones, so a list that is cut short keeps those.
    pub fn rarest_first(&self) -> Vec<&Total> {
        let mut totals: Vec<_> = self.0.values().collect();
        totals.sort_by_key(|total| (total.cases, total.changes));
        totals
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rarest_first())
    }
}

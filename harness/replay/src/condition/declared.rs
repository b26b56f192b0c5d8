//! The invariants and marks of `quiver.toml`. A session adds them to each observation that it reads,
//! so no command can tell them from the engine's own.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Breach, Condition, Moment, Requirement};
use crate::{Observation, Result};

#[derive(Debug, Clone, Default)]
pub struct Declared {
    pub invariants: BTreeMap<String, Requirement>,
    pub marks: BTreeMap<String, Condition>,
    tripwire: Option<Tripwire>,
}

type Trips = dyn Fn(&Moment, &Observation) -> Result<bool> + Send + Sync;

/// See [`Declared::with_tripwire`].
#[derive(Clone)]
struct Tripwire(Arc<Trips>);

impl fmt::Debug for Tripwire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tripwire")
    }
}

impl Declared {
    /// The violation that a tripwire reports.
    pub const TRIPPED: &str = "the search has arrived";

    /// The error starts with the key at fault.
    pub fn new(
        invariants: BTreeMap<String, String>,
        marks: BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let (invariants, marks) = (parse("invariants", invariants)?, parse("marks", marks)?);
        Ok(Self { invariants, marks, tripwire: None })
    }

    /// Makes a violation of each step at which `trips`, so that the play to it can be shrunk as any
    /// failing play is.
    pub fn with_tripwire(&self, trips: Arc<Trips>) -> Self {
        Self { tripwire: Some(Tripwire(trips)), ..self.clone() }
    }

    pub(super) fn trips(&self, moment: &Moment, observation: &Observation) -> Result<bool> {
        self.tripwire.as_ref().map_or(Ok(false), |Tripwire(trips)| trips(moment, observation))
    }

    /// If not, every reply must be parsed: its hash says nothing of conditions written since.
    pub fn is_empty(&self) -> bool {
        self.invariants.is_empty() && self.marks.is_empty() && self.tripwire.is_none()
    }
}

fn parse<T: std::str::FromStr<Err: fmt::Display>>(
    table: &str,
    texts: BTreeMap<String, String>,
) -> Result<BTreeMap<String, T>, String> {
    let parse = |(name, text): (String, String)| match text.parse() {
        Ok(parsed) => Ok((name, parsed)),
        Err(error) => Err(format!("{table}.{name}: {error}")),
    };
    texts.into_iter().map(parse).collect()
}

/// An invariant of `quiver.toml` that does not hold. It displays as `NAME=CONDITION`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BrokenInvariant {
    pub name: String,
    /// On one line.
    pub condition: String,
}

impl BrokenInvariant {
    pub(super) fn new(name: &str, invariant: &Requirement) -> Self {
        Self { name: name.to_owned(), condition: on_one_line(invariant) }
    }

    /// Whether one that was displayed as `text` is this invariant, under any name.
    pub(crate) fn is(text: &str, invariant: &Requirement) -> bool {
        text.ends_with(&format!("={}", on_one_line(invariant)))
    }

    /// Signatures are made of this text and bugs record it, so its wording must not change. It
    /// holds no value: one invariant is one bug.
    pub(super) fn violation(&self, found: &Breach) -> String {
        let line = format!("the invariant {} does not hold: {}", self.name, self.condition);
        match found {
            Breach::False(_) => line,
            Breach::Unanswered(why) => format!("{line}\nit cannot be checked: {why}"),
        }
    }
}

impl fmt::Display for BrokenInvariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.condition)
    }
}

fn on_one_line(invariant: &Requirement) -> String {
    invariant.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

//! The invariants and marks of `quiver.toml`. A session adds them to each observation that it reads,
//! so no command can tell them from the engine's own.

use std::collections::BTreeMap;
use std::fmt;

use super::{Breach, Condition, Requirement};
use crate::observation::BrokenInvariant;

#[derive(Debug, Clone, Default)]
pub struct Declared {
    pub invariants: BTreeMap<String, Requirement>,
    pub marks: BTreeMap<String, Condition>,
}

impl Declared {
    /// The error starts with the key at fault.
    pub fn new(
        invariants: BTreeMap<String, String>,
        marks: BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let (invariants, marks) = (parse("invariants", invariants)?, parse("marks", marks)?);
        Ok(Self { invariants, marks })
    }

    /// If not, every reply must be parsed: its hash says nothing of conditions written since.
    pub fn is_empty(&self) -> bool {
        self.invariants.is_empty() && self.marks.is_empty()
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

impl BrokenInvariant {
    pub(crate) fn new(name: &str, invariant: &Requirement) -> Self {
        Self { name: name.to_owned(), condition: on_one_line(invariant) }
    }

    /// Whether one that was displayed as `text` is this invariant, under any name.
    pub(crate) fn is(text: &str, invariant: &Requirement) -> bool {
        text.ends_with(&format!("={}", on_one_line(invariant)))
    }

    /// Signatures are made of this text and bugs record it, so its wording must not change. It
    /// holds no value: one invariant is one bug.
    pub(crate) fn violation(&self, found: &Breach) -> String {
        let line = format!("the invariant {} does not hold: {}", self.name, self.condition);
        match found {
            Breach::False(_) => line,
            Breach::Unanswered(why) => format!("{line}\nit cannot be checked: {why}"),
        }
    }
}

fn on_one_line(invariant: &Requirement) -> String {
    invariant.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

//! What a comparison finds.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use super::Aligned;
use crate::words::{around_the_difference, clip};
use crate::{Json, limits};

/// One value that differs. `expected` is absent for something added, `actual` for something removed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub expected: Option<Json>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub actual: Option<Json>,
}

/// For `deserialize_with`: a member that is present is `Some`, even if it is null.
pub fn even_null<'de, D: Deserializer<'de>>(member: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(member).map(Some)
}

impl Change {
    /// Orders changes from causes to their consequences: a die before the number that it changed,
    /// that before the phase and the legal decisions, and the lines of a game's log after those.
    pub fn telling_rank(&self) -> usize {
        const SHORT: usize = 24;
        let is_short = |value: &Json| match value {
            Json::String(text) => text.len() <= SHORT && !text.contains('\n'),
            other => other.as_array().is_none() && other.as_object().is_none(),
        };
        let has_both = self.expected.is_some() && self.actual.is_some();
        let is_an_item = self.path.rsplit('/').next().is_some_and(|it| it.parse::<usize>().is_ok());
        match self.path.split('/').nth(1).unwrap_or_default() {
            "rolls" if self.path.ends_with("/value") => 0,
            "state" if has_both && self.expected.iter().chain(&self.actual).all(is_short) => 1,
            "phase" => 2,
            "state" if is_an_item && !has_both => 8,
            "state" => 3,
            "result" => 4,
            "to_act" => 5,
            "legal" => 6,
            _ => 7,
        }
    }

    /// As the example of a kind keeps it.
    pub fn shortened(&self) -> Self {
        let mut example = self.clone();
        example.shorten(limits::EXAMPLE_CHARACTERS);
        example
    }

    /// Whether this is how the example of a kind would tell of `change`.
    pub fn is_example_of(&self, change: &Self) -> bool {
        self == change
            || *self == change.shortened()
            || self.path == "/to_act" && change.path.starts_with("/to_act")
    }

    /// Turns values of more than `longest` characters into shorter text, which keeps the place
    /// where the two part.
    pub fn shorten(&mut self, longest: usize) {
        let texts = [&self.expected, &self.actual].map(|side| side.as_ref().map(Json::label));
        let [old, new] = texts.each_ref().map(|text| text.as_deref().unwrap_or_default());
        let parts = around_the_difference(old, new, longest);
        let sides = [&mut self.expected, &mut self.actual].into_iter().zip([old, new]);
        for ((side, whole), part) in sides.zip(parts) {
            if side.is_some() && part != whole {
                *side = Some(part.as_str().into());
            }
        }
        self.path = clip(&self.path, 2 * longest);
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |value: &Option<Json>| value.as_ref().map_or("(absent)".into(), Json::canonical);
        write!(f, "{}: {} → {}", self.path, side(&self.expected), side(&self.actual))
    }
}

/// A change with its ids and numbers generalised: `/state/units/*/hp` changed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symptom {
    pub pattern: String,
    pub kind: Alteration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alteration {
    Changed,
    /// An item of a list, or a member named by an id.
    Added,
    Removed,
    /// A member with a fixed name: the state has a new shape, in whatever phase.
    FieldAdded,
    FieldRemoved,
}

impl Alteration {
    pub fn is_field(self) -> bool {
        matches!(self, Self::FieldAdded | Self::FieldRemoved)
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            Alteration::Changed => "changed",
            Alteration::Added | Alteration::FieldAdded => "added",
            Alteration::Removed | Alteration::FieldRemoved => "removed",
        };
        write!(f, "{} {verb}", self.pattern)
    }
}

/// The order of a difference's changes. Bugs record the first of them, so it must not change.
pub(super) fn telling_order(path: &str) -> usize {
    const MEMBERS: [&str; 6] = ["/rolls", "/state", "/result", "/phase", "/to_act", "/legal"];
    MEMBERS.iter().position(|member| path.starts_with(member)).unwrap_or_default()
}

/// Everything that differs between two observations.
#[derive(Debug, Clone, Default)]
pub struct Difference {
    pub changes: Vec<Change>,
    pub symptoms: BTreeSet<Symptom>,
    /// Present where items have shifted along a list.
    pub aligned: Option<Aligned>,
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

//! `expect`, `assert` and `refuse` lines: what people say the rules demand.

use super::Action;
use crate::compare::{Change, Rules, Tolerance};
use crate::condition::Requirement;
use crate::json::{Json, Object};
use crate::observation::{COMPARED, Observation, SETS, sorted_set};

#[derive(Debug, Clone, PartialEq)]
pub struct Assertion {
    pub demand: Demand,
    /// The line's other members, such as `note`.
    pub notes: Object,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    /// These values, by JSON Pointer.
    Expect(Object),
    Assert(Requirement),
    /// This decision is refused, with `because` somewhere in the reason.
    Refuse {
        decision: Json,
        because: Option<String>,
    },
    /// An undo is refused, in the same way.
    RefuseUndo {
        because: Option<String>,
    },
}

impl Assertion {
    pub fn new(demand: Demand) -> Self {
        Self { demand, notes: Object::default() }
    }

    pub fn is_refuse(&self) -> bool {
        matches!(self.demand, Demand::Refuse { .. } | Demand::RefuseUndo { .. })
    }

    /// What must be refused, and what the reason must contain.
    pub fn refusal(&self) -> Option<(Action, &str)> {
        let (action, because) = match &self.demand {
            Demand::Refuse { decision, because } => (Action::Decision(decision.clone()), because),
            Demand::RefuseUndo { because } => (Action::Undo, because),
            _ => return None,
        };
        Some((action, because.as_deref().unwrap_or_default()))
    }

    pub fn requirement(&self) -> Option<&Requirement> {
        if let Demand::Assert(requirement) = &self.demand { Some(requirement) } else { None }
    }

    /// How far the numbers of an `expect` line may be off. Text under that name is only a note.
    pub fn tolerance(&self) -> Result<Option<Tolerance>, String> {
        let is_meant = |it: &&Json| it.as_f64().is_some() || it.as_object().is_some();
        let written = self.notes.get("tolerance").filter(is_meant);
        written.filter(|_| matches!(self.demand, Demand::Expect(_))).map(Tolerance::of).transpose()
    }

    /// Where an observation falls short of an `expect` line. The rules only serve to find items of
    /// keyed lists: they never excuse a value.
    pub fn unmet(&self, observation: &Observation, rules: &Rules) -> Vec<Change> {
        let Demand::Expect(values) = &self.demand else { return Vec::new() };
        let marks = Json::array(observation.marks.iter().map(|mark| mark.as_str().into()));
        let tolerance = self.tolerance().ok().flatten();
        let unmet = values.iter().filter_map(|(pointer, expected)| {
            let member = pointer.strip_prefix('/').unwrap_or(pointer);
            let actual = match member {
                "marks" => Some(&marks),
                _ => rules.resolve(&observation.compared, pointer),
            };
            let holds = match actual {
                Some(actual) if SETS.contains(&member) || member == "marks" => {
                    sorted_set(actual) == sorted_set(expected)
                }
                Some(actual) => {
                    actual == expected || tolerance.is_some_and(|it| it.covers(expected, actual))
                }
                // Only here does null mean absent. Within the state, a misspelt path must fail.
                None if matches!(member, "to_act" | "rolls")
                    && expected.as_array() == Some(&[]) =>
                {
                    true
                }
                None => COMPARED.contains(&member) && *expected == Json::Null,
            };
            let change = || Change {
                path: pointer.into(),
                expected: Some(expected.clone()),
                actual: actual.cloned(),
            };
            (!holds).then(change)
        });
        unmet.collect()
    }
}

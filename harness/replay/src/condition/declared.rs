//! The invariants and marks of `quiver.toml`. A session adds them to each observation that it reads,
//! so no command can tell them from the engine's own.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Breach, Condition, Moment, Requirement};
use crate::compare::Rules;
use crate::expression::RunError;
use crate::play::Action;
use crate::{Error, Observation, Result};

// Bugs record these messages, so their wording must not change.
const INVARIANT: &str = "the invariant ";
const DOES_NOT_HOLD: &str = " does not hold: ";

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

    /// The invariants that a failure's message tells of, each as `NAME=CONDITION`.
    pub(crate) fn invariants_in(message: &str) -> impl Iterator<Item = String> {
        let told =
            message.lines().filter_map(|it| it.strip_prefix(INVARIANT)?.split_once(DOES_NOT_HOLD));
        told.map(|(name, condition)| format!("{name}={condition}"))
    }

    /// Whether one of those is still demanded, under any name.
    pub(crate) fn demands(&self, invariant: &str) -> bool {
        self.invariants.values().any(|it| invariant.ends_with(&format!("={}", on_one_line(it))))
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

/// Follows the game that one session is playing.
#[derive(Default)]
pub(crate) struct Watcher {
    last: Option<Moment>,
}

impl Watcher {
    /// Adds the declared marks and violations to what `action` led to, or for `None` to a start.
    pub fn watch(
        &mut self,
        declared: &Declared,
        rules: &Rules,
        action: Option<&Action>,
        observation: &mut Observation,
    ) -> Result<()> {
        if declared.is_empty() {
            return Ok(());
        }
        let mut moment = match self.last.take().zip(action) {
            Some((last, action)) => last.followed_by(action, observation),
            None => Moment::at(0, observation),
        };
        for (name, mark) in &declared.marks {
            match mark.matches(&moment, rules) {
                Ok(true) if !observation.marks.contains(name) => {
                    observation.marks.push(name.clone());
                    moment = moment.with_marks_of(observation);
                }
                Err(RunError::Interrupted) => return Err(Error::Interrupted),
                _ => {}
            }
        }
        for (name, invariant) in &declared.invariants {
            if let Some(found) = invariant.breach(&moment, rules)? {
                observation.violations.push(violation(name, invariant, &found));
            }
        }
        if let Some(Tripwire(trips)) = &declared.tripwire
            && trips(&moment, observation)?
        {
            // Alone, or shrinking would keep the decisions that break an invariant at the same step.
            observation.violations = vec![Declared::TRIPPED.into()];
        }
        self.last = Some(moment);
        Ok(())
    }
}

/// Signatures are made of this text, so it holds no value: one invariant is one bug.
fn violation(name: &str, invariant: &Requirement, found: &Breach) -> String {
    let line = format!("{INVARIANT}{name}{DOES_NOT_HOLD}{}", on_one_line(invariant));
    match found {
        Breach::False(_) => line,
        Breach::Unanswered(why) => format!("{line}\nit cannot be checked: {why}"),
    }
}

fn on_one_line(invariant: &Requirement) -> String {
    invariant.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

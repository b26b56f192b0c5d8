//! Plays: a start and the decisions made from it, with what people assert along the way.

mod assertion;
mod dropping;
mod misspelt;
mod read;
mod save;
#[cfg(test)]
mod tests;
mod write;

use xxhash_rust::xxh3::Xxh3;

pub use crate::action::Action;
pub use crate::rolls::Rolls;
pub use assertion::{Assertion, Demand};
pub use read::{Origin, Read, SaveSource};
pub use save::{Save, ending_of};

use crate::json::{Json, Object};

/// The newest version of the play file that this quiver reads.
const FORMAT: i64 = 2;

#[derive(Debug, Clone, PartialEq)]
pub struct Play {
    pub start: Start,
    /// The header's other members, such as `engine`, `version` and `note`.
    pub notes: Object,
    /// What must hold at step 0.
    pub assertions: Vec<Assertion>,
    /// `steps[n - 1]` leads to step n.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Start {
    Setup { setup: Json, seed: i128, rolls: Rolls },
    Save(Save),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub action: Action,
    /// The faces to substitute, for an engine that lists `rolls`.
    pub rolls: Rolls,
    /// The line's other members, such as `note`.
    pub notes: Object,
    /// What must hold after it.
    pub assertions: Vec<Assertion>,
}

impl Start {
    /// A new game, with the engine's own dice.
    pub fn setup(setup: Json, seed: i128) -> Self {
        Self::Setup { setup, seed, rolls: Rolls::default() }
    }

    /// The stored faces. Loading a save rolls no dice.
    pub fn rolls(&self) -> &[Json] {
        if let Self::Setup { rolls, .. } = self { rolls } else { &[] }
    }

    pub fn without_rolls(&self) -> Self {
        match self {
            Self::Setup { setup, seed, .. } => Self::setup(setup.clone(), *seed),
            Self::Save(_) => self.clone(),
        }
    }

    /// Whether the two begin one game, though only one of them may have stored its dice.
    pub fn is_same_game(&self, other: &Self) -> bool {
        self == other || self.without_rolls() == *other || *self == other.without_rolls()
    }
}

impl Step {
    pub fn new(action: Action) -> Self {
        Self { action, rolls: Rolls::default(), notes: Object::default(), assertions: Vec::new() }
    }

    pub fn decision(decision: Json) -> Self {
        Self::new(Action::Decision(decision))
    }
}

impl Play {
    pub fn new(start: Start) -> Self {
        Self { start, notes: Object::default(), assertions: Vec::new(), steps: Vec::new() }
    }

    /// The oldest version of the play file that holds all of it.
    pub fn format(&self) -> i64 {
        let seeds_a_save = matches!(self.start, Start::Save(Save { seed: Some(_), .. }));
        let mut lines = (0..=self.steps.len()).flat_map(|step| self.assertions_at(step));
        let refuses_anew = self.refused().is_some()
            || lines.any(|line| matches!(line.demand, Demand::RefuseUndo { .. }));
        if seeds_a_save || refuses_anew || !self.start.rolls().is_empty() { 2 } else { 1 }
    }

    /// A text member of the header.
    pub fn note(&self, name: &str) -> Option<&str> {
        self.notes.get(name)?.as_str()
    }

    /// What the engine's reason must contain, if the header says that the start must be refused.
    pub fn refused(&self) -> Option<&str> {
        self.note("refused").filter(|_| self.steps.is_empty() && self.assertions.is_empty())
    }

    /// The action that leads to a step; none leads to step 0.
    pub fn action_at(&self, step: usize) -> Option<&Action> {
        Some(&self.steps.get(step.checked_sub(1)?)?.action)
    }

    /// Stores the dice that were rolled on the way to a step. Those of the start are step 0's.
    pub fn set_rolls(&mut self, step: usize, new: Rolls) {
        match (step.checked_sub(1), &mut self.start) {
            (Some(at), _) => self.steps[at].rolls = new,
            (None, Start::Setup { rolls, .. }) => *rolls = new,
            (None, Start::Save(_)) => {}
        }
    }

    pub fn assertions_at(&self, step: usize) -> &[Assertion] {
        step.checked_sub(1).map_or(&self.assertions, |at| &self.steps[at].assertions)
    }

    pub fn assertions_at_mut(&mut self, step: usize) -> &mut Vec<Assertion> {
        step.checked_sub(1).map_or(&mut self.assertions, |at| &mut self.steps[at].assertions)
    }

    /// The same play, ending at `step`.
    pub fn up_to(&self, step: usize) -> Self {
        Self {
            start: self.start.clone(),
            notes: self.notes.clone(),
            assertions: self.assertions.clone(),
            steps: self.steps.iter().take(step).cloned().collect(),
        }
    }

    pub fn without_assertions(&self) -> Self {
        let mut bare = self.clone();
        (0..=self.steps.len()).for_each(|step| bare.assertions_at_mut(step).clear());
        bare
    }

    /// Ties an expected file to the start, decisions and rolls, but not to notes, assertions or
    /// layout. Stored files hold it, so what goes into it must never change.
    pub fn digest(&self) -> String {
        let mut digest = Xxh3::new();
        let mut add = |kind: &str, bytes: &[u8]| {
            digest.update(format!("{kind} {}\n", bytes.len()).as_bytes());
            digest.update(bytes);
        };
        match &self.start {
            Start::Setup { setup, seed, rolls } => {
                add("setup", setup.canonical().as_bytes());
                add("seed", seed.to_string().as_bytes());
                rolls.iter().for_each(|roll| add("roll", roll.canonical().as_bytes()));
            }
            Start::Save(save) => {
                add("save", save);
                save.seed.iter().for_each(|seed| add("seed", seed.to_string().as_bytes()));
            }
        }
        for step in &self.steps {
            match &step.action {
                Action::Decision(decision) => add("decision", decision.canonical().as_bytes()),
                Action::Undo => add("undo", b""),
            }
            step.rolls.iter().for_each(|roll| add("roll", roll.canonical().as_bytes()));
        }
        format!("{:032x}", digest.digest128())
    }
}

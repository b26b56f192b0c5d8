//! What the game is waiting for. One list gives both the legal decisions and the refusals.

use super::{Choice, Decision};
use crate::atlas::CountryId;

/// Whether the rules allow something and, if not, why.
pub type Ruling = Result<(), &'static str>;

pub fn require(condition: bool, otherwise: &'static str) -> Ruling {
    if condition { Ok(()) } else { Err(otherwise) }
}

#[derive(Debug, Clone)]
pub struct Question {
    pub phase: String,
    pub decider: CountryId,
    rulings: Vec<(Choice, Ruling)>,
    sole_choice: SoleChoice,
}

/// What happens when only one choice is legal, and it is not `Done`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SoleChoice {
    Asked,
    Taken,
}

impl Question {
    pub fn new(phase: impl Into<String>, decider: CountryId) -> Self {
        Self { phase: phase.into(), decider, rulings: Vec::new(), sole_choice: SoleChoice::Asked }
    }

    /// A question that may be answered with `Done`. It is skipped if nothing else is legal.
    pub fn optional(phase: impl Into<String>, decider: CountryId) -> Self {
        Self::new(phase, decider).with([Choice::Done])
    }

    /// Has the game answer by itself if only one choice is legal.
    pub fn unless_forced(self) -> Self {
        Self { sole_choice: SoleChoice::Taken, ..self }
    }

    pub fn with(mut self, choices: impl IntoIterator<Item = Choice>) -> Self {
        self.rulings.extend(choices.into_iter().map(|choice| (choice, Ok(()))));
        self
    }

    pub fn offer(&mut self, choice: Choice) {
        self.rule(choice, Ok(()));
    }

    /// Lists a choice that a player might try: as legal, or with the reason to refuse it.
    pub fn rule(&mut self, choice: Choice, ruling: Ruling) {
        self.rulings.push((choice, ruling));
    }

    /// Forbids those legal choices that a further rule does.
    pub fn restrict(&mut self, rule: impl Fn(Choice) -> Ruling) {
        for (choice, ruling) in &mut self.rulings {
            *ruling = ruling.and_then(|()| rule(*choice));
        }
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.rulings.iter().filter(|(_, ruling)| ruling.is_ok()).map(|&(choice, _)| choice)
    }

    pub fn legal(&self) -> impl Iterator<Item = Decision> {
        self.choices().map(|choice| Decision { by: self.decider, choice })
    }

    /// The choices that a named rule forbids, each with its reason.
    pub fn forbidden(&self) -> impl Iterator<Item = (Decision, &'static str)> {
        let decision = |choice| Decision { by: self.decider, choice };
        self.rulings
            .iter()
            .filter_map(move |&(choice, ruling)| Some((decision(choice), ruling.err()?)))
    }

    pub fn check(&self, decision: Decision) -> Result<(), String> {
        let Self { phase, decider, .. } = self;
        if decision.by != *decider {
            return Err(format!("SQ3: {decider} decides in {phase}, not {}", decision.by));
        }
        if self.choices().any(|choice| choice == decision.choice) {
            return Ok(());
        }
        Err(match self.forbidden().find(|&(forbidden, _)| forbidden == decision) {
            Some((_, reason)) => reason.to_owned(),
            None => format!("that is not among the choices of {decider} in {phase}"),
        })
    }

    /// The answer, if there is nothing to decide. Being able to call a move off is no reason to ask.
    pub fn foregone(&self) -> Option<Choice> {
        let mut choices = self.choices().filter(|&choice| choice != Choice::CallOff);
        let sole = choices.next().filter(|_| choices.next().is_none())?;
        (sole == Choice::Done || self.sole_choice == SoleChoice::Taken).then_some(sole)
    }
}

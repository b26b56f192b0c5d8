//! What replacing a case's expectations changed, for the command to say.

use std::collections::BTreeMap;

use crate::compare::{Change, Choice, Rules, Symptom};
use crate::expected::Expected;
use crate::{Json, Play, Result};

/// Of one case, or with [`add`](Self::add) of many.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// Steps that had an expectation and now have another.
    pub steps: usize,
    pub symptoms: BTreeMap<Symptom, Tally>,
    /// Steps that had no expectation before.
    pub recorded: usize,
    /// Steps whose expectations are gone.
    pub dropped: usize,
    /// Decisions that another player now makes.
    pub changed_hands: usize,
    pub rewrote_rolls: bool,
}

/// The changes that have one symptom.
#[derive(Debug, Clone)]
pub struct Tally {
    pub cases: usize,
    pub values: usize,
    pub example: Change,
}

impl Changes {
    /// `origin` gives the old step that a new one stands for.
    pub fn between(
        rules: &Rules,
        (was, old): (&Play, Option<&Expected>),
        (play, new): (&Play, &Expected),
        origin: &dyn Fn(usize) -> Option<usize>,
    ) -> Result<Self> {
        let old = old.map(observations).unwrap_or_default();
        let (mut changes, mut cursor) = (Self::default(), new.cursor());
        for step in 0..new.steps() {
            let Some(old) = origin(step).and_then(|origin| old.get(origin)) else {
                changes.recorded += 1;
                continue;
            };
            let (mut differs, mut changes_hands) = (false, false);
            rules.merge(old, cursor.seek(step)?, |found| {
                let symptom = found.symptom();
                differs = true;
                changes_hands |= symptom.pattern.starts_with("/to_act") && found.expected.is_some();
                let first = || Tally { cases: 1, values: 0, example: found.change() };
                changes.symptoms.entry(symptom).or_insert_with(first).values += 1;
                Choice::Keep
            });
            changes.steps += usize::from(differs);
            changes.changed_hands += usize::from(changes_hands && step < play.steps.len());
        }
        changes.dropped = old.len().saturating_sub(new.steps() - changes.recorded);
        changes.rewrote_rolls = (1..).zip(&play.steps).any(|(number, step)| {
            let old = origin(number).and_then(|origin| was.steps.get(origin.checked_sub(1)?));
            old.is_some_and(|old| old.rolls != step.rolls)
        });
        Ok(changes)
    }

    pub fn add(&mut self, other: Self) {
        self.steps += other.steps;
        self.recorded += other.recorded;
        self.dropped += other.dropped;
        self.changed_hands += other.changed_hands;
        self.rewrote_rolls |= other.rewrote_rolls;
        for (symptom, tally) in other.symptoms {
            let (cases, values) = (tally.cases, tally.values);
            let total =
                self.symptoms.entry(symptom).or_insert(Tally { cases: 0, values: 0, ..tally });
            (total.cases, total.values) = (total.cases + cases, total.values + values);
        }
    }
}

/// As many as can be read: replacing a damaged file is how it is mended.
fn observations(expected: &Expected) -> Vec<Json> {
    let mut cursor = expected.cursor();
    (0..expected.steps()).map_while(|step| cursor.seek(step).ok().cloned()).collect()
}

//! The changes of one case, counted by kind. Their size does not grow with the play or the state.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::Json;
use crate::compare::{Change, even_null};
use crate::place::Place;

/// How many steps, spans and amounts a tally names.
const MOST_NAMED: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Changes {
    /// How many steps differ, if only by what they carry forward.
    pub steps: usize,
    /// In order of birth.
    pub kinds: Vec<Tally>,
}

/// The changes of one kind in one case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub kind: Kind,
    /// The kind's id as this case alone spells it. A whole corpus may show more ids in its path.
    pub key: String,
    /// The id of its cause, once that is known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    pub changes: usize,
    /// The first steps at which one is born. There is at least one.
    pub steps: Vec<usize>,
    /// The first and last step of each stretch through which their differences stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<(usize, usize)>,
    /// How far numbers moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amounts: Vec<Amount>,
    /// The rest is of the first step: its phase, its decision, and how many values differ at it.
    pub phase: String,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub decision: Option<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decider: Vec<String>,
    pub values: usize,
    /// Absent for a refusal or another failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    pub by: f64,
    pub changes: usize,
    /// The first.
    pub step: usize,
}

/// Keeps the first `most` kinds of a case, and one that stands for the others.
pub(crate) fn truncate(kinds: &mut Vec<Tally>, most: usize) {
    let mut rest = kinds.split_off(most.min(kinds.len()));
    let changes = rest.iter().map(|tally| tally.changes).sum();
    let last = rest.iter().flat_map(|tally| &tally.spans).map(|span| span.1).max();
    rest.truncate(1);
    kinds.extend(rest.into_iter().map(|first| Tally {
        key: Kind::unlisted().id(),
        kind: Kind::unlisted(),
        changes,
        spans: vec![(first.step(), last.unwrap_or(first.step()))],
        amounts: Vec::new(),
        ..first
    }));
    kinds.shrink_to_fit();
}

impl Tally {
    /// One with no change yet.
    pub fn new(kind: Kind, place: &Place, example: Option<Change>) -> Self {
        Self {
            key: kind.id(),
            kind,
            cause: String::new(),
            changes: 0,
            steps: vec![place.step],
            spans: Vec::new(),
            amounts: Vec::new(),
            phase: place.phase.clone(),
            decision: place.decision.clone(),
            decider: place.decider.clone(),
            values: 0,
            example,
        }
    }

    /// Where the first is born.
    pub fn step(&self) -> usize {
        self.steps.first().copied().unwrap_or_default()
    }

    pub fn place(&self) -> Place {
        let Self { phase, decision, decider, .. } = self.clone();
        Place { step: self.step(), phase, decision, decider }
    }

    /// The lower it is, the more its example tells of what was edited.
    pub fn telling_rank(&self) -> usize {
        self.example.as_ref().map_or(usize::MAX, Change::telling_rank)
    }

    /// Whether one of their differences stands at this step.
    pub fn stands_at(&self, step: usize) -> bool {
        self.spans.iter().any(|&(first, last)| (first..=last).contains(&step))
    }

    pub(super) fn count(&mut self, step: usize, by: Option<f64>) {
        self.changes += 1;
        if self.steps.last() != Some(&step) && self.steps.len() < MOST_NAMED {
            self.steps.push(step);
        }
        let Some(by) = by else { return };
        let new = Amount { by, changes: 1, step };
        if let Some(amount) = self.amounts.iter_mut().find(|amount| amount.by == by) {
            amount.changes += 1;
        } else if self.amounts.len() < MOST_NAMED {
            self.amounts.push(new);
        } else if self.amounts.iter().all(|amount| amount.by.abs() < by.abs()) {
            // The largest is the likeliest accident, so it always has a place.
            self.amounts[MOST_NAMED - 1] = new;
        }
    }

    pub(super) fn stand(&mut self, step: usize) {
        let is_full = self.spans.len() == MOST_NAMED;
        match self.spans.last_mut() {
            Some((_, last)) if *last + 1 >= step || is_full => *last = step,
            _ => self.spans.push((step, step)),
        }
    }
}

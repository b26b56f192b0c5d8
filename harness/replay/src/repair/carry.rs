//! Carries the old expectations over to a new play.
//!
//! A step that stands for an old one expects the old observation. Only what an edit itself brings
//! is taken from the engine: new steps, and what a moved decision changes while it is out of place.

use std::collections::{HashMap, HashSet};

use super::layout::Layout;
use super::original::Original;
use crate::compare::{Choice, Rules};
use crate::{Json, Observation};

pub(super) struct Carrier<'a> {
    pub original: &'a Original<'a>,
    pub layout: &'a Layout,
    /// What the engine shows at each new step.
    pub seen: &'a [Observation],
}

impl Carrier<'_> {
    /// The compared members to expect at each new step.
    pub fn expectations(&self) -> Vec<Json> {
        let effects: Vec<_> =
            self.layout.moved.iter().map(|&(new, old)| self.effects(new, old)).collect();
        let values = self.seen.iter().enumerate().zip(self.rolls()).map(|((step, seen), rolls)| {
            let mut expected = match self.layout.stands_for[step] {
                Some(old) if self.is_firm(step) => self.original.seen[old].compared.clone(),
                Some(old) => {
                    let displaced: Vec<_> = self.displaced(step).map(|at| &effects[at]).collect();
                    let carried = self.original.rules.merge(
                        &self.original.seen[old].compared,
                        &seen.compared,
                        |found| {
                            let pattern = found.symptom().pattern;
                            take_if(
                                pattern.starts_with("/legal")
                                    || displaced.iter().any(|effects| effects.contains(&pattern)),
                            )
                        },
                    );
                    self.without_lasting_differences(step, carried)
                }
                None => self.without_lasting_differences(step, seen.compared.clone()),
            };
            if let Json::Object(members) = &mut expected {
                members.edit([("rolls", (!rolls.is_empty()).then(|| Json::array(rolls)))]);
            }
            expected
        });
        values.collect()
    }

    /// The moves, by their place in the layout's list, that are made at a step in only one of the plays.
    fn displaced(&self, step: usize) -> impl Iterator<Item = usize> {
        let held = self.layout.stands_for[step];
        let moved = self.layout.moved.iter().enumerate();
        moved
            .filter(move |&(_, &(new, old))| {
                held.is_some_and(|held| (new <= step) != (old <= held))
            })
            .map(|(at, _)| at)
    }

    /// Whether a step is held to an old observation whole.
    fn is_firm(&self, step: usize) -> bool {
        self.layout.stands_for[step].is_some() && self.displaced(step).next().is_none()
    }

    /// The patterns of the paths that a moved decision changes, in either play.
    fn effects(&self, new: usize, old: usize) -> HashSet<String> {
        let steps = [&self.seen[new - 1..=new], &self.original.seen[old - 1..=old]];
        let symptoms = steps
            .map(|pair| self.original.rules.compare(&pair[0].compared, &pair[1].compared).symptoms);
        symptoms.into_iter().flatten().map(|symptom| symptom.pattern).collect()
    }

    /// A value that is just as wrong at the nearest firm steps is no work of the edit. It goes back
    /// to the old one, so that this step fails with them, and passes when they are mended.
    fn without_lasting_differences(&self, step: usize, mut expected: Json) -> Json {
        let is_firm = |&step: &usize| self.is_firm(step);
        let neighbours = [(0..step).rev().find(is_firm), (step + 1..self.seen.len()).find(is_firm)];
        for (neighbour, old) in neighbours
            .into_iter()
            .flatten()
            .filter_map(|new| Some((new, self.layout.stands_for[new]?)))
        {
            let (rules, old) = (self.original.rules, &self.original.seen[old].compared);
            let wrong = wrong_values(rules, &self.seen[neighbour].compared, old);
            expected = rules.merge(&expected, old, |found| {
                take_if(
                    wrong
                        .get(&found.pointer())
                        .is_some_and(|value| value.as_ref() == found.expected),
                )
            });
        }
        expected
    }

    /// The rolls to expect at each new step. Old rolls must still come, at their step or at the
    /// inserted ones after it. Those of dropped steps may come, and a new step may roll its own.
    fn rolls(&self) -> Vec<Vec<Json>> {
        let Layout { sources, stands_for, moved, .. } = self.layout;
        let old_rolls = |step: usize| self.original.seen[step].rolls().iter().cloned();
        let (mut owed, mut first_new, mut first_old) = (Vec::new(), 0, 0);
        let each = self.seen.iter().enumerate().map(|(step, seen)| {
            owed.extend(sources[step].into_iter().flat_map(old_rolls));
            let rolled = seen.rolls().to_vec();
            let Some(held) = stands_for[step] else {
                owed = without(&owed, &rolled);
                return rolled;
            };
            let (new_steps, old_steps) = (first_new..=step, first_old..=held);
            (first_new, first_old) = (step + 1, held + 1);
            let owed = std::mem::take(&mut owed);
            let follows_a_move =
                moved.iter().any(|(new, old)| new_steps.contains(new) || old_steps.contains(old));
            let passed_over: Vec<_> =
                old_steps.filter(|&old| Some(old) != sources[step]).flat_map(old_rolls).collect();
            let extra = without(&without(&rolled, &owed), &passed_over);
            let is_explained =
                without(&owed, &rolled).is_empty() && (extra.is_empty() || new_steps.count() > 1);
            if follows_a_move || is_explained && rolled.len() > owed.len() { rolled } else { owed }
        });
        each.collect()
    }
}

fn take_if(takes: bool) -> Choice {
    if takes { Choice::Take } else { Choice::Keep }
}

/// The state's values, and the phase, where they are not the old ones.
fn wrong_values(rules: &Rules, actual: &Json, old: &Json) -> HashMap<String, Option<Json>> {
    let changes = rules.compare(actual, old).changes.into_iter();
    let lasting =
        changes.filter(|change| change.path.starts_with("/state") || change.path == "/phase");
    lasting.map(|change| (change.path, change.expected)).collect()
}

/// `rolls`, less one of each of `others`.
fn without(rolls: &[Json], others: &[Json]) -> Vec<Json> {
    let mut left = rolls.to_vec();
    for other in others {
        if let Some(at) = left.iter().position(|roll| roll == other) {
            left.remove(at);
        }
    }
    left
}

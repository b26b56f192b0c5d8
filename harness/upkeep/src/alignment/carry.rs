//! Carries the old expectations over to a new play.
//!
//! A step that stands for an old one expects the old observation. Only what an edit itself brings
//! is taken from the engine: new steps, and what a moved decision changes while it is out of place.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::{Alignment, Guide};
use quiver_replay::compare::{Choice, Rules};
use quiver_replay::{Json, Observation};

struct Carrier<'a> {
    guide: &'a Guide<'a>,
    /// What the engine shows at each new step.
    seen: &'a [Observation],
    stands_for: &'a [Option<usize>],
    firm: Vec<Option<usize>>,
    sources: Vec<Option<usize>>,
    moved: Vec<(usize, usize)>,
}

impl Alignment {
    /// The compared members to expect at each new step.
    pub fn expectations(&self, guide: &Guide, seen: &[Observation]) -> Vec<Json> {
        let sources = self.sources.iter().map(|source| source.old_step()).collect();
        let (stands_for, firm, moved) = (&self.stands_for, self.firm(), self.moved().collect());
        Carrier { guide, seen, stands_for, firm, sources, moved }.expectations()
    }
}

/// The steps from one firm step, which is not among them, to the next, in the new play and the old.
struct Stretch {
    new: RangeInclusive<usize>,
    old: RangeInclusive<usize>,
}

impl Carrier<'_> {
    fn expectations(&self) -> Vec<Json> {
        let effects: Vec<_> =
            self.moved.iter().map(|&(new, old)| self.effects([new], [old])).collect();
        let (mut values, mut rolls) = (Vec::new(), self.rolls());
        for stretch in self.stretches() {
            let has_move = self.moved.iter().any(|(new, _)| stretch.new.contains(new));
            let mut all_effects = HashSet::new();
            if has_move {
                all_effects = self.effects(stretch.new.clone(), stretch.old.clone());
                rolls.splice(stretch.new.clone(), self.reordered_rolls(&stretch));
            }
            values.extend(stretch.new.map(|step| {
                let before_move = self.moved.iter().find(|&&(new, _)| new == step + 1);
                let loose = match (self.stands_for[step], before_move) {
                    (Some(old), _) if self.is_firm(step) => {
                        return self.guide.seen[old].compared.clone();
                    }
                    (Some(old), _) => self.carried(old, step, |pattern| {
                        self.displaced(step).any(|at| effects[at].contains(pattern))
                    }),
                    (None, Some(&(_, old))) => {
                        self.carried(old - 1, step, |pattern| all_effects.contains(pattern))
                    }
                    (None, None) => self.seen[step].compared.clone(),
                };
                self.without_lasting_differences(step, loose)
            }));
        }
        for (expected, rolls) in values.iter_mut().zip(rolls) {
            if let Json::Object(members) = expected {
                members.edit([("rolls", (!rolls.is_empty()).then(|| Json::array(rolls)))]);
            }
        }
        values
    }

    /// An old observation, with the new values at the paths that a move explains. No move explains
    /// `legal`: a wrong choice that nobody took leaves no trace at any later step.
    fn carried(&self, old: usize, new: usize, is_explained: impl Fn(&str) -> bool) -> Json {
        let (old, new) = (&self.guide.seen[old].compared, &self.seen[new].compared);
        self.guide.rules.merge(old, new, |found| {
            let pattern = found.symptom().pattern;
            take_if(!pattern.starts_with("/legal") && is_explained(&pattern))
        })
    }

    fn stretches(&self) -> Vec<Stretch> {
        let last = self.seen.len() - 1;
        let (mut first_new, mut first_old) = (0, 0);
        let ends = (0..=last).filter(|&step| self.is_firm(step) || step == last);
        let each = ends.map(|end| {
            let held = self.stands_for[end].unwrap_or(self.guide.last_step());
            let stretch = Stretch { new: first_new..=end, old: first_old..=held };
            (first_new, first_old) = (end + 1, held + 1);
            stretch
        });
        each.collect()
    }

    /// The moves, by their place in their list, that are made at a step in only one of the plays.
    fn displaced(&self, step: usize) -> impl Iterator<Item = usize> {
        let held = self.stands_for[step];
        let moved = self.moved.iter().enumerate();
        moved
            .filter(move |&(_, &(new, old))| {
                held.is_some_and(|held| (new <= step) != (old <= held))
            })
            .map(|(at, _)| at)
    }

    /// Whether a step is held to an old observation whole.
    fn is_firm(&self, step: usize) -> bool {
        self.firm[step].is_some()
    }

    /// The patterns of the paths that these steps change, in either play.
    fn effects(
        &self,
        new: impl IntoIterator<Item = usize>,
        old: impl IntoIterator<Item = usize>,
    ) -> HashSet<String> {
        let changed = |seen: &[Observation], step: usize| {
            let (before, after) = (&seen[step.saturating_sub(1)], &seen[step]);
            self.guide.rules.compare(&before.compared, &after.compared).symptoms
        };
        let new = new.into_iter().flat_map(|step| changed(self.seen, step));
        let old = old.into_iter().flat_map(|step| changed(&self.guide.seen, step));
        new.chain(old).map(|symptom| symptom.pattern).collect()
    }

    /// A value that is just as wrong at the nearest firm steps is no work of the edit. It goes back
    /// to the old one, so that this step fails with them, and passes when they are mended.
    fn without_lasting_differences(&self, step: usize, mut expected: Json) -> Json {
        let is_firm = |&step: &usize| self.is_firm(step);
        let neighbours = [(0..step).rev().find(is_firm), (step + 1..self.seen.len()).find(is_firm)];
        for (neighbour, old) in
            neighbours.into_iter().flatten().filter_map(|new| Some((new, self.stands_for[new]?)))
        {
            let (rules, old) = (self.guide.rules, &self.guide.seen[old].compared);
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
        let Self { sources, stands_for, .. } = self;
        let old_rolls = |step: usize| self.guide.seen[step].rolls().iter().cloned();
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
            let passed_over: Vec<_> =
                old_steps.filter(|&old| Some(old) != sources[step]).flat_map(old_rolls).collect();
            let extra = without(&without(&rolled, &owed), &passed_over);
            let is_explained =
                without(&owed, &rolled).is_empty() && (extra.is_empty() || new_steps.count() > 1);
            if is_explained && rolled.len() > owed.len() { rolled } else { owed }
        });
        each.collect()
    }

    /// The same where decisions have moved. The old rolls may come at any step of the stretch. One
    /// that never comes is expected in place of a roll that nothing explains, or else at the last step.
    fn reordered_rolls(&self, stretch: &Stretch) -> Vec<Vec<Json>> {
        let sources = &self.sources[stretch.new.clone()];
        let (mut owed, mut spare) = (Vec::new(), Vec::new());
        for old in stretch.old.clone() {
            let pool = if sources.contains(&Some(old)) { &mut owed } else { &mut spare };
            pool.extend_from_slice(self.guide.seen[old].rolls());
        }
        let rolled = self.seen[stretch.new.clone()].iter().flat_map(Observation::rolls);
        let mut missing = without(&owed, &rolled.cloned().collect::<Vec<_>>()).into_iter();
        let mut explained = [owed, spare].concat();
        let each = stretch.new.clone().map(|step| {
            let is_inserted = self.sources[step].is_none();
            let rolled = self.seen[step].rolls().iter();
            let mut expected: Vec<_> = rolled
                .filter_map(|roll| match explained.iter().position(|old| old == roll) {
                    Some(at) => Some(explained.remove(at)),
                    None if is_inserted => Some(roll.clone()),
                    None => missing.next(),
                })
                .collect();
            if step == *stretch.new.end() {
                expected.extend(&mut missing);
            }
            expected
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

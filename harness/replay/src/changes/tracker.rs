//! Follows each difference from step to step, to tell where it is born.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::gap::Gap;
use super::{Changes, Kind, Manner, Tally};
use crate::compare::{Change, Choice, Found, Rules};
use crate::place::Place;
use crate::shapes::Ids;
use crate::{Json, limits};

/// Give it each step in order, from the first that differs.
pub struct Tracker<'r> {
    rules: &'r Rules,
    ids: Ids,
    /// The differences of the last step, by a digest of where they are.
    standing: HashMap<u64, Standing>,
    changes: Changes,
    /// Each kind's position in `changes`.
    positions: HashMap<Kind, usize>,
}

/// A difference that may be carried forward.
struct Standing {
    expected: Option<Json>,
    actual: Option<Json>,
    /// Below an item of a list, which may shift: a digest of its path without the positions.
    list: Option<u64>,
    /// The kinds that made it what it is.
    origins: Vec<usize>,
    taken: Taken,
}

/// How much of a difference goes into the new expectation.
#[derive(Clone, Copy, PartialEq)]
enum Taken {
    Nothing,
    All,
    /// A number moves by this much, and still differs.
    Part(Gap),
}

/// The differences of one step, as they are met.
struct StepDifferences<'a> {
    place: &'a Place,
    observations: [&'a Json; 2],
    standing: HashMap<u64, Standing>,
    /// Those of the step before that lie in lists, by what they are, apart from their positions.
    in_lists: HashMap<u64, Vec<u64>>,
}

impl<'r> Tracker<'r> {
    pub fn new(rules: &'r Rules, ids: Ids) -> Self {
        let (standing, changes, positions) = Default::default();
        Self { rules, ids, standing, changes, positions }
    }

    pub fn step(&mut self, place: &Place, expected: &Json, actual: &Json) {
        self.merge(place, expected, actual, |_, _| false);
    }

    /// `expected`, with the changes that `takes` chooses at their birth and all that they carry
    /// forward.
    pub fn merge(
        &mut self,
        place: &Place,
        expected: &Json,
        actual: &Json,
        mut takes: impl FnMut(&Kind, &Found) -> bool,
    ) -> Json {
        let mut in_lists: HashMap<_, Vec<_>> = HashMap::new();
        for (&at, old) in &self.standing {
            if let Some(list) = old.list {
                let values = [old.expected.as_ref(), old.actual.as_ref()];
                in_lists.entry(digest_in_list(list, values)).or_default().push(at);
            }
        }
        // A map's order is another in each process.
        in_lists.values_mut().for_each(|places| places.sort_unstable());
        let observations = [expected, actual];
        let mut step = StepDifferences { place, observations, standing: HashMap::new(), in_lists };
        let merged = self.rules.merge_lined_up(expected, actual, |found| {
            match self.meet(&mut step, found, &mut takes) {
                Taken::Nothing => Choice::Keep,
                Taken::All => Choice::Take,
                Taken::Part(gap) => gap.above(found.expected).map_or(Choice::Keep, Choice::Put),
            }
        });
        for &origin in step.standing.values().flat_map(|difference| &difference.origins) {
            self.changes.kinds[origin].stand(place.step);
        }
        self.changes.steps += usize::from(!step.standing.is_empty());
        self.standing = step.standing;
        merged
    }

    pub fn finish(self) -> Changes {
        self.changes
    }

    fn meet(
        &mut self,
        step: &mut StepDifferences,
        found: &Found,
        takes: &mut impl FnMut(&Kind, &Found) -> bool,
    ) -> Taken {
        // Decisions come and go in `legal` by the dozen, so it is their kind that stands.
        let of_legal = found.item_of("legal").is_some().then(|| self.kind(step.place, found));
        let (at, list) = of_legal.as_ref().map_or_else(|| found.digests(), |it| (digest(it), None));
        if let Some(met) = step.standing.get(&at).filter(|_| of_legal.is_some()) {
            let tally = &mut self.changes.kinds[met.origins[0]];
            tally.values += usize::from(tally.step() == step.place.step);
            return met.taken;
        }
        // The dice of one step have nothing to do with those of the last.
        let mut before = self.standing.remove(&at).filter(|_| !found.is_under("rolls"));
        let mut is_carried = before.as_ref().is_some_and(|it| it.is_carried_to(found));
        if !is_carried && let Some(shifted) = self.shifted(step, list, found) {
            self.standing.extend(before.replace(shifted).map(|other| (at, other)));
            is_carried = true;
        }
        let mut now = match before {
            Some(before) if is_carried => before,
            before => {
                let kind = of_legal.unwrap_or_else(|| self.kind(step.place, found));
                let is_taken = takes(&kind, found);
                self.give_birth(step, kind, found, before, is_taken)
            }
        };
        (now.expected, now.actual) = (found.expected.cloned(), found.actual.cloned());
        now.list = list;
        let taken = now.taken;
        // In a list that was lined up, an item that went and one that came may share a position.
        let free = (at..).find(|at| !step.standing.contains_key(at)).unwrap_or(at);
        step.standing.insert(free, now);
        taken
    }

    /// The same difference at the step before, when its item had another position.
    fn shifted(
        &mut self,
        step: &mut StepDifferences,
        list: Option<u64>,
        found: &Found,
    ) -> Option<Standing> {
        let list = list.filter(|_| !step.in_lists.is_empty() && !found.is_under("rolls"))?;
        let places =
            step.in_lists.get_mut(&digest_in_list(list, [found.expected, found.actual]))?;
        std::iter::from_fn(|| places.pop()).find_map(|at| self.standing.remove(&at))
    }

    fn give_birth(
        &mut self,
        step: &StepDifferences,
        kind: Kind,
        found: &Found,
        before: Option<Standing>,
        is_taken: bool,
    ) -> Standing {
        let old_gap = before.as_ref().and_then(Standing::gap);
        let gap = Gap::between(found.expected, found.actual);
        let by = gap.map(|gap| old_gap.map_or(gap, |old| gap.plus(old.negated())));
        let taken = match (before.as_ref().map(|it| it.taken), old_gap.zip(by), is_taken) {
            (Some(Taken::All), Some((old, _)), false) => Taken::Part(old),
            (Some(Taken::Nothing), Some((_, by)), true) => Taken::Part(by),
            (Some(Taken::Part(part)), Some((_, by)), true) => Taken::Part(part.plus(by)),
            (Some(part @ Taken::Part(_)), Some(_), false) => part,
            (.., true) => Taken::All,
            (.., false) => Taken::Nothing,
        };
        let position = self.position(kind, step, found);
        let tally = &mut self.changes.kinds[position];
        tally.count(step.place.step, by.map(Gap::rounded).filter(|by| by.is_finite()));
        tally.values += usize::from(tally.step() == step.place.step);
        let mut origins = before.map(|before| before.origins).unwrap_or_default();
        if !origins.contains(&position) {
            origins.push(position);
        }
        Standing { expected: None, actual: None, list: None, origins, taken }
    }

    fn position(&mut self, kind: Kind, step: &StepDifferences, found: &Found) -> usize {
        let has_room = self.positions.len() < limits::KINDS || self.positions.contains_key(&kind);
        let kind = if has_room { kind } else { Kind::unlisted() };
        *self.positions.entry(kind).or_insert_with_key(|kind| {
            let mut example = found.change();
            if found.is_under("to_act") {
                let [expected, actual] = step.observations.map(|it| it.get("to_act").cloned());
                example = Change { path: "/to_act".into(), expected, actual };
            }
            self.changes.kinds.push(Tally::new(
                kind.clone(),
                step.place,
                Some(example.shortened()),
            ));
            self.changes.kinds.len() - 1
        })
    }

    fn kind(&mut self, place: &Place, found: &Found) -> Kind {
        if let Some(decision) = found.item_of("legal") {
            let manner =
                if found.actual.is_some() { Manner::NowLegal } else { Manner::NoLongerLegal };
            return Kind { path: "/legal".into(), decision: Some(self.ids.kind(decision)), manner };
        }
        let path = match found.is_under("to_act") {
            true => "/to_act".to_owned(),
            false => found.pattern(self.rules, &mut self.ids),
        };
        let is_a_member = path.starts_with("/state/") && !path.ends_with("/*") || path == "/legal";
        let manner = match (found.expected, found.actual) {
            (None, _) if is_a_member => Manner::Added,
            (_, None) if is_a_member => Manner::Removed,
            _ => Manner::Changed,
        };
        Kind { path, decision: place.decision.as_ref().map(|it| self.ids.kind(it)), manner }
    }
}

impl Standing {
    fn gap(&self) -> Option<Gap> {
        Gap::between(self.expected.as_ref(), self.actual.as_ref())
    }

    fn is_carried_to(&self, found: &Found) -> bool {
        let (expected, actual) = (self.expected.as_ref(), self.actual.as_ref());
        if let Some((old, new)) = self.gap().zip(Gap::between(found.expected, found.actual)) {
            let size = [found.expected, found.actual].map(|it| it.and_then(Json::as_f64));
            return old.is_near(new, size.into_iter().flatten().map(f64::abs).sum())
                || old.above(found.expected).is_some_and(|it| found.actual_agrees_with(&it));
        }
        // What only one side has cannot be compared, however it goes on.
        match (expected, actual) {
            (None, _) => found.expected.is_none(),
            (_, None) => found.actual.is_none(),
            (_, Some(actual)) => expected == found.expected && found.actual_agrees_with(actual),
        }
    }
}

fn digest(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

fn digest_in_list(list: u64, values: [Option<&Json>; 2]) -> u64 {
    match Gap::between(values[0], values[1]) {
        Some(gap) => digest((list, gap.rounded().to_bits())),
        None => digest((list, values.map(|value| value.map(Json::canonical)))),
    }
}

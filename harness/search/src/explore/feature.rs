//! What a step can show for the first time.

use super::route::mix;
use quiver_replay::compare::Found;
use quiver_replay::shapes::form_key;
use quiver_replay::{Json, Observation};

/// Each class gets its own share of the search, so that no number of values can drown out a mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Phase,
    Mark,
    /// A transition, or a phase under one setup.
    Passage,
    /// A kind of decision, offered or made.
    Decision,
    Value,
}

impl Class {
    pub const ALL: [Self; 5] =
        [Self::Phase, Self::Mark, Self::Passage, Self::Decision, Self::Value];
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Feature {
    pub class: Class,
    /// Such as all the values at one path. A family has room for only so many.
    pub family: u64,
    pub key: u64,
    /// For a bucket of numbers, its place among the others.
    pub rank: Option<i32>,
}

impl Feature {
    fn new(class: Class, family: u64, member: impl AsRef<[u8]>) -> Self {
        Self { class, family, key: mix(family, member), rank: None }
    }

    fn alone(class: Class, name: &str) -> Self {
        Self::new(class, mix(class as u64, name), "")
    }

    /// That a decision of this kind was made in a phase.
    pub fn made(phase: &str, kind: u64) -> Self {
        Self::new(Class::Decision, mix(mix(0, "made"), phase), kind.to_le_bytes())
    }

    fn bucket(family: u64, number: f64) -> Self {
        let rank = bucket(number);
        Self { rank: Some(rank), ..Self::new(Class::Value, family, rank.to_le_bytes()) }
    }
}

/// Takes each feature, with a text whose words describe it.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Feature, &dyn Fn() -> String);

/// The features of a position, however it was reached.
pub(super) fn of_position(position: &Observation, setup: Option<usize>, sink: Sink) {
    let phase = position.phase();
    sink(Feature::alone(Class::Phase, phase), &String::new);
    let under_setup = mix(mix(0, "setup"), phase);
    let setup = setup.map_or(0, |setup| setup + 1);
    sink(Feature::new(Class::Passage, under_setup, setup.to_le_bytes()), &String::new);
    for mark in &position.marks {
        sink(Feature::alone(Class::Mark, mark), &|| mark.clone());
        sink(Feature::new(Class::Passage, mix(1, mark), setup.to_le_bytes()), &|| mark.clone());
    }
    let (offered, mut last) = (mix(mix(0, "offered"), phase), None);
    for decision in position.legal().unwrap_or_default() {
        let kind = form_key(decision);
        if last.replace(kind) != Some(kind) {
            sink(Feature::new(Class::Decision, offered, kind.to_le_bytes()), &|| decision.label());
        }
    }
}

/// The features of a decision, apart from what it changed.
pub(super) fn of_decision(before: &Observation, decision: &Json, after: &Observation, sink: Sink) {
    let phase = before.phase();
    sink(Feature::new(Class::Passage, mix(mix(0, "from"), phase), after.phase()), &String::new);
    sink(Feature::made(phase, form_key(decision)), &|| decision.label());
}

/// The features of one change that a decision made in `phase`.
pub(super) fn of_change(found: &Found, phase: &str, sink: Sink) {
    let pattern = found.symptom().pattern;
    let family = |aspect: &str| mix(mix(0, aspect), &pattern);
    let describe = || format!("{pattern} {}", found.actual.and_then(Json::as_str).unwrap_or(""));
    let mut add = |feature| sink(feature, &describe);
    add(Feature::new(Class::Value, family("changed in"), phase));
    // Which item it was: a row of flags or a growing list shows progress in no other way.
    if pattern.contains('*') {
        let change = found.actual.map_or(u64::MAX, |value| match value {
            Json::Int(number) => u64::from(*number != 0),
            Json::Array(_) | Json::Object(_) => 0,
            other => form_key(other),
        });
        add(Feature::new(
            Class::Value,
            mix(family("place"), change.to_le_bytes()),
            found.pointer(),
        ));
    }
    let Some(value) = found.actual else {
        return add(Feature::new(Class::Value, family("value"), "removed"));
    };
    let size = match value {
        Json::Array(items) => return add(Feature::bucket(family("size"), items.len() as f64)),
        Json::Object(members) => return add(Feature::bucket(family("size"), members.len() as f64)),
        Json::String(text) => Some(text.len() as f64),
        other => other.as_f64(),
    };
    if let Some(size) = size {
        add(Feature::bucket(family("size"), size));
    }
    if !matches!(value, Json::Int(number) if number.unsigned_abs() <= EXACT_UP_TO) {
        add(Feature::new(Class::Value, family("value"), value.label()));
    }
}

const EXACT_UP_TO: u64 = 16;

/// Small whole numbers stand alone, and larger ones share four buckets to each doubling.
fn bucket(number: f64) -> i32 {
    let size = number.abs().round() as u64;
    let rank = if size <= EXACT_UP_TO {
        size
    } else {
        let quarter = (size >> (size.ilog2() - 2)) & 3;
        EXACT_UP_TO + 1 + u64::from(size.ilog2() - EXACT_UP_TO.ilog2()) * 4 + quarter
    };
    rank as i32 * if number < 0.0 { -1 } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_rise_with_the_number_and_grow_coarse() {
        let ranks = [-40.0, -1.0, 0.0, 9.0, 16.0, 17.0, 20.0, 32.0, 1e300].map(bucket);
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
        assert_eq!(bucket(1000.0), bucket(1001.0));
    }
}

//! Where a search is to arrive, and how far from there a position is.

use super::clues::Clues;
use super::route::mix;
use quiver_replay::compare::{Change, Choice, Rules};
use quiver_replay::condition::{Condition, Guide, Moment};
use quiver_replay::engine::{Session, Stop};
use quiver_replay::expression::{Expression, RunError, gap};
use quiver_replay::play::Start;
use quiver_replay::{Error, Json, Observation, Result};

#[derive(Debug, Clone)]
pub struct Destination {
    place: Goal,
    /// A number that the user expects to fall on the way.
    toward: Option<Expression>,
}

#[derive(Debug, Clone)]
enum Goal {
    Matching {
        condition: Box<Condition>,
        guide: Box<Guide>,
        clues: Clues,
    },
    /// The [`position`] of a later save.
    Position(Json),
}

/// How a position stands to a destination.
pub(super) struct Bearing {
    pub has_arrived: bool,
    pub distance: f64,
    /// Whether `toward` gave a number.
    pub is_steered: bool,
    pub clues: Clues,
}

impl Destination {
    /// Any step that matches.
    pub fn matching(condition: &Condition) -> Self {
        let (guide, clues) = (condition.guide().into(), Clues::in_text(&condition.to_string()));
        Self {
            place: Goal::Matching { condition: condition.clone().into(), guide, clues },
            toward: None,
        }
    }

    /// The position at the end of a play, which may be a bare save. `name` is for messages.
    pub fn end_of(session: &mut Session, play: &quiver_replay::Play, name: &str) -> Result<Self> {
        match session.restore(&play.start, &play.steps) {
            Ok(end) => Ok(Self { place: Goal::Position(position(&end)), toward: None }),
            Err(stop) => Err(unplayable(name, &play.start, stop)),
        }
    }

    pub fn toward(self, toward: Option<Expression>) -> Self {
        Self { toward, ..self }
    }

    pub fn condition(&self) -> Option<&Condition> {
        if let Goal::Matching { condition, .. } = &self.place { Some(condition) } else { None }
    }

    pub(super) fn steering(&self) -> Option<&Expression> {
        self.toward.as_ref()
    }

    /// From this position to the one sought, if a position is sought.
    pub(super) fn differences(&self, observation: &Observation, rules: &Rules) -> Vec<Change> {
        let Goal::Position(sought) = &self.place else { return Vec::new() };
        rules.compare(&position(observation), sought).changes
    }

    /// A condition that fails on a step, as on a part of the state that is absent, does not match it.
    pub(super) fn bearing(
        &self,
        moment: &Moment,
        observation: &Observation,
        rules: &Rules,
    ) -> Result<Bearing> {
        /// Beyond any number that a state is likely to give.
        const UNSTEERED: f64 = 1e12;
        let mut bearing = match &self.place {
            Goal::Matching { condition, guide, clues } => Bearing {
                has_arrived: answer(condition.matches(moment, rules))? == Some(true),
                distance: answer(guide.distance(moment, rules))?.unwrap_or(1.0),
                is_steered: false,
                clues: clues.clone(),
            },
            Goal::Position(sought) => bearing_to(sought, observation, rules),
        };
        if let Some(toward) = &self.toward {
            let number = answer(toward.number(moment.input()))?.flatten();
            bearing.is_steered = number.is_some();
            bearing.distance += number.unwrap_or(UNSTEERED);
        }
        Ok(bearing)
    }
}

/// Each value that differs counts for up to 1, and its path and value are clues to what mends it.
fn bearing_to(sought: &Json, observation: &Observation, rules: &Rules) -> Bearing {
    let (mut distance, mut clues) = (0.0, Clues::default());
    rules.merge(&position(observation), sought, |found| {
        distance += match found.expected.zip(found.actual) {
            Some((now @ Json::Int(_), then)) => gap(now, then),
            _ => 1.0,
        };
        clues.add_text(&found.pointer());
        found.actual.inspect(|value| clues.add_value(value));
        Choice::Keep
    });
    Bearing { has_arrived: distance == 0.0, distance, is_steered: false, clues }
}

/// What a save holds of an observation. The rolls are past, and `legal` follows from the rest.
fn position(observation: &Observation) -> Json {
    let kept = ["phase", "to_act", "result", "state"].into_iter();
    Json::object(kept.filter_map(|name| Some((name, observation.compared.get(name)?.clone()))))
}

/// The same for positions that the compare rules cannot tell apart, since it is made of their
/// differences from `base`.
pub(super) fn fingerprint(base: &Observation, observation: &Observation, rules: &Rules) -> u64 {
    let mut sum = 0_u64;
    rules.merge(&position(base), &position(observation), |found| {
        let value = found.actual.map(Json::canonical).unwrap_or_default();
        sum = sum.wrapping_add(mix(mix(0, found.pointer()), value));
        Choice::Keep
    });
    sum
}

pub(super) fn unplayable(name: &str, start: &Start, stop: Stop) -> Error {
    let verb = if matches!(start, Start::Save(_)) { "load" } else { "play" };
    match stop {
        Stop::Abort(error) => error,
        stop => Error::Usage(format!(
            "the engine does not {verb} {name} ({stop}). Check that it is the right file"
        )),
    }
}

fn answer<T>(answer: Result<T, RunError>) -> Result<Option<T>> {
    match answer {
        Err(RunError::Interrupted) => Err(Error::Interrupted),
        answer => Ok(answer.ok()),
    }
}

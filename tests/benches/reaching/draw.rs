//! Draws the problems from games of half the bot's decisions and half random ones.

use std::ops::RangeInclusive;

use quiver_replay::bot::{Random, play_on};
use quiver_replay::engine::Session;
use quiver_replay::play::{Save, Start, Step};
use quiver_replay::{Json, Observation, Play};
use serde_json::{Value, json};

use crate::planted::Fault;

pub const BEFORE_A_FAULT: RangeInclusive<usize> = 5..=20;
pub const BETWEEN_SAVES: RangeInclusive<usize> = 5..=15;
const LONGEST_GAME: usize = 400;

/// Some decisions in a row from one game.
pub struct Stretch {
    pub setup: Json,
    pub first_save: Save,
    pub last_save: Save,
    /// Each decision, with the position that it was made in.
    pub steps: Vec<(Observation, Value)>,
    pub end: Observation,
}

pub fn stretch(
    session: &mut Session,
    lengths: RangeInclusive<usize>,
    random: &mut Random,
) -> Stretch {
    let setups = session.engine().setups.clone();
    let length = *lengths.start() + random.below(lengths.count());
    loop {
        let setup = setups[random.below(setups.len())].clone();
        let mut play = Play::new(Start::setup(setup.clone(), random.engine_seed()));
        let failure = play_on(session, &mut play, length + random.below(LONGEST_GAME), random);
        let Some(first) = play.steps.len().checked_sub(length) else { continue };
        if failure.unwrap().is_some() {
            continue;
        }
        let first_save = session.save_at(&play, first).unwrap();
        let mut end = session.start(&Start::Save(first_save.clone())).unwrap();
        let make = |step: &Step| {
            (std::mem::replace(&mut end, session.step(step).unwrap()), json!(step.action.to_json()))
        };
        let steps = play.steps[first..].iter().map(make).collect();
        return Stretch { setup, first_save, last_save: session.save().unwrap(), steps, end };
    }
}

/// A fault that the last decision of a stretch sets off and no earlier one does, in a phase that
/// none of the `others` has. Its victim is the unit that the decision names, or else any.
pub fn fault(session: &mut Session, others: &[Fault], random: &mut Random) -> (Stretch, Fault) {
    loop {
        let stretch = stretch(session, BEFORE_A_FAULT, random);
        let ((position, decision), earlier) = stretch.steps.split_last().unwrap();
        let units = position.state().get("units").and_then(Json::as_object).unwrap();
        let any = units.sorted().nth(random.below(units.len())).map(|(name, _)| name);
        let Some(victim) = decision["unit"].as_str().or(any) else { continue };
        let fault = Fault {
            phase: position.phase().into(),
            action: decision["do"].clone(),
            unit: decision["unit"].clone(),
            victim: victim.into(),
        };
        let strikes = |(at, made): &(Observation, Value)| {
            at.phase() == fault.phase && fault.is_set_off_by(made)
        };
        let is_always_there = stretch
            .steps
            .iter()
            .map(|step| &step.0)
            .chain([&stretch.end])
            .all(|position| has_unit(position, &fault.victim));
        if others.iter().all(|other| other.phase != fault.phase)
            && !earlier.iter().any(strikes)
            && is_always_there
        {
            return (stretch, fault);
        }
    }
}

pub fn has_unit(position: &Observation, unit: &str) -> bool {
    position.state().get("units").and_then(|units| units.get(unit)).is_some()
}

//! Reads a scene from a game.

use serde::Serialize;
use serde_json::Value;

use super::{Counter, Scene, Spot};
use crate::game::{Game, Place, Question, Status, Unit};

impl Scene<'static> {
    pub fn of(game: &Game, question: Option<&Question>) -> Self {
        let map = &game.atlas.map;
        let holder =
            |hex| game.controller(hex).map(|country| (hex, (country, game.side_of(country))));
        Self {
            atlas: game.atlas,
            caption: caption(game, question),
            focus: question.and_then(|question| focus(game, question)),
            control: map.hexes().filter_map(holder).collect(),
            factories: game.state.economy.factories.clone(),
            counters: game.units().filter_map(|unit| counter(game, unit)).collect(),
        }
    }
}

fn caption(game: &Game, question: Option<&Question>) -> String {
    let state = &game.state;
    let winner = state.outcome.as_ref().and_then(|outcome| outcome.winner);
    let news = match (question, winner) {
        (Some(Question { phase, decider, .. }), _) => {
            format!("{phase}: {} to decide", game.atlas.map.countries[*decider].name)
        }
        (None, Some(side)) => format!("the {side} has won"),
        (None, None) => "a draw".to_owned(),
    };
    format!("{}, {} · {news}", game.atlas.scenario.title, state.date)
}

fn counter(game: &Game, unit: Unit) -> Option<Counter<'static>> {
    Some(Counter {
        unit: unit.def,
        side: game.side_of(unit.country()),
        spot: spot(unit.place)?,
        disorganised: unit.is(Status::Disorganised),
        cargo: game.cargo(unit.id()).count(),
    })
}

fn spot(place: Place) -> Option<Spot> {
    match place {
        Place::Hex(hex) => Some(Spot::Hex(hex)),
        Place::Sea(sea, section) => Some(Spot::Sea(sea, section)),
        _ => None,
    }
}

/// The place that the innermost routine names, or else the first choice, or else the decider's capital.
fn focus(game: &Game, question: &Question) -> Option<Spot> {
    let in_frames = game.state.stack.iter().rev().find_map(|frame| named_in(game, frame));
    let in_choices = || question.choices().find_map(|choice| named_in(game, &choice));
    let capital = Spot::Hex(game.atlas.map.countries[question.decider].capital);
    in_frames.or_else(in_choices).or(Some(capital))
}

/// Reads the subject's JSON, so that a new routine or choice needs no code here.
fn named_in(game: &Game, subject: &impl Serialize) -> Option<Spot> {
    let json = serde_json::to_value(subject).ok()?;
    let words = words(&json);
    let place = |word: &&str| {
        let hex = word.parse().ok().filter(|&hex| game.atlas.map.cell(hex).is_some());
        let sea = word.parse().ok().filter(|&sea| game.atlas.map.seas.contains(sea));
        hex.map(Spot::Hex).or(sea.map(|sea| Spot::Sea(sea, 0)))
    };
    let unit = |word: &&str| {
        let unit = word.parse().ok().filter(|&unit| game.atlas.units.contains(unit))?;
        spot(game.whereabouts(game.unit(unit)))
    };
    words.iter().find_map(place).or_else(|| words.iter().find_map(unit))
}

/// Every string in a value, outermost first.
fn words(json: &Value) -> Vec<&str> {
    let mut values = std::collections::VecDeque::from([json]);
    let mut words = Vec::new();
    while let Some(value) = values.pop_front() {
        match value {
            Value::String(word) => words.push(word.as_str()),
            Value::Array(items) => values.extend(items),
            Value::Object(members) => values.extend(members.values()),
            _ => {}
        }
    }
    words
}

//! Swapping the sides of a symmetric scenario, in anything that the protocol carries.
//!
//! Every id is a word that names nothing else, so one pass over the JSON's words does the swap and
//! no routine needs to know about it.

use quiver_protocol::{Mirror, Rejection, Result};
use serde_json::Value;

use crate::atlas::{Atlas, Side};
use crate::engine::Setup;
use crate::game::{Game, State};
use crate::save;

pub fn mirror(current: Option<&Game>, what: Mirror, value: Value) -> Result<Value> {
    let playing = || current.ok_or_else(|| Rejection::error("no game is in progress to mirror"));
    match what {
        Mirror::Setup => mirror_setup(serde_json::from_value(value)?),
        Mirror::Save => mirror_save(value.as_str().unwrap_or_default()),
        Mirror::Decision => Ok(swap(symmetric(playing()?.atlas)?, value)),
        Mirror::Observation => {
            let mut observation = swap(symmetric(playing()?.atlas)?, value);
            if let Some(state) = observation.get_mut("state") {
                *state = serde_json::to_value(reorder(state.take())?)?;
            }
            Ok(observation)
        }
    }
}

fn symmetric(atlas: &'static Atlas) -> Result<&'static Atlas> {
    match atlas.scenario.mirror {
        Some(_) => Ok(atlas),
        None => Err(Rejection::refused(format!("{} is not symmetric", atlas.scenario.name))),
    }
}

/// The initiative is all that tells the two sides of a symmetric scenario apart.
fn mirror_setup(setup: Setup) -> Result<Value> {
    let holder = setup.initiative.unwrap_or(symmetric(setup.atlas()?)?.scenario.initiative);
    Ok(serde_json::to_value(Setup { initiative: Some(holder.enemy()), ..setup })?)
}

fn mirror_save(text: &str) -> Result<Value> {
    let game = save::read(text.as_bytes()).map_err(Rejection::refused)?;
    let state = reorder(swap(symmetric(game.atlas)?, serde_json::to_value(&game.state)?))?;
    Ok(save::write(&Game { state, ..game })?.into())
}

/// Reading a state puts its sets back in order.
fn reorder(state: Value) -> Result<State> {
    let mut state: State = serde_json::from_value(state)?;
    state.wars = state.wars.iter().map(|&(one, other)| (one.min(other), one.max(other))).collect();
    Ok(state)
}

fn swap(atlas: &Atlas, value: Value) -> Value {
    match value {
        Value::String(text) => swap_words(atlas, &text).into(),
        Value::Array(items) => items.into_iter().map(|item| swap(atlas, item)).collect(),
        Value::Object(members) => members
            .into_iter()
            .map(|(name, member)| (swap_words(atlas, &name), swap(atlas, member)))
            .collect(),
        other => other,
    }
}

fn swap_words(atlas: &Atlas, text: &str) -> String {
    let twin = |word: &str| twin(atlas, word).unwrap_or_else(|| word.to_owned());
    text.split(' ').map(twin).collect::<Vec<_>>().join(" ")
}

fn twin(atlas: &Atlas, word: &str) -> Option<String> {
    let map = &atlas.map;
    let side = Side::BOTH.into_iter().find(|side| side.name() == word);
    let hex = word.parse().ok();
    let unit = word.parse().ok().filter(|&id| atlas.units.contains(id));
    let country = word.parse().ok().filter(|&id| map.countries.contains(id));
    let sea = word.parse().ok().filter(|&id| map.seas.contains(id));
    side.map(|side| side.enemy().to_string())
        .or(hex.map(|hex| atlas.mirror_hex(hex).to_string()))
        .or(unit.map(|unit| atlas.mirror_unit(unit).to_string()))
        .or(country.map(|country| atlas.mirror_country(country).to_string()))
        .or(sea.map(|sea| atlas.mirror_sea(sea).to_string()))
}

//! Swaps the sides: the board turns half round and the colours change places.
//!
//! This works on the words of the JSON and never consults the rules, so a fault that favours one
//! side cannot cancel itself out.

use quiver_protocol::{Mirror, Rejection, Result};
use serde_json::{Value, json};

use super::{Table, save, setup};
use crate::grid::{Grid, Pair, Square};
use crate::piece::Side;
use crate::rules::Rules;

pub fn of<R: Rules>(current: Option<&Table<R>>, what: Mirror, value: Value) -> Result<Value> {
    match what {
        Mirror::Setup => {
            let position: R = setup::position(serde_json::from_value(value)?)?;
            Ok(reflect(json!(position), position.grid()))
        }
        Mirror::Save => {
            let text: String = serde_json::from_value(value)?;
            let table: Table<R> = save::read(text.as_bytes())?;
            let members = serde_json::from_str(&save::write(&table)?)?;
            Ok(reflect(members, table.now.position.grid()).to_string().into())
        }
        Mirror::Decision | Mirror::Observation => {
            let table = current.ok_or_else(|| Rejection::error("start or load a game first"))?;
            Ok(reflect(value, table.now.position.grid()))
        }
    }
}

fn reflect(value: Value, grid: Grid) -> Value {
    match value {
        Value::String(text) => reflect_text(&text, grid).into(),
        Value::Array(items) => items.into_iter().map(|item| reflect(item, grid)).collect(),
        Value::Object(members) => members
            .into_iter()
            .map(|(name, member)| (reflect_text(&name, grid), reflect(member, grid)))
            .collect(),
        other => other,
    }
}

fn reflect_text(text: &str, grid: Grid) -> String {
    const SEPARATORS: [char; 3] = [' ', '-', '/'];
    let mut reflected = String::new();
    for part in text.split_inclusive(SEPARATORS) {
        let word = part.trim_end_matches(SEPARATORS);
        reflected += &reflect_word(word, grid);
        reflected += &part[word.len()..];
    }
    // A pair is always written with its lower square first.
    reflected.parse::<Pair>().map_or(reflected, |pair| pair.to_string())
}

fn reflect_word(word: &str, grid: Grid) -> String {
    if let Some(side) = Side::BOTH.into_iter().find(|side| side.name() == word) {
        return side.opponent().name().into();
    }
    match word.parse::<Square>() {
        Ok(square) if grid.contains(square) => grid.turned(square).to_string(),
        _ => word.into(),
    }
}

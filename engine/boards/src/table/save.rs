//! The save format that the games share: one line of JSON.

use quiver_protocol::{Rejection, Result};
use serde::{Deserialize, Serialize};

use super::repetition::Fingerprint;
use super::{Table, setup};
use crate::rules::Rules;
use crate::view::Event;

const VERSION: u64 = 1;

/// The members that every version has.
#[derive(Deserialize)]
struct Label {
    game: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Save<R> {
    game: String,
    version: u64,
    position: R,
    events: Vec<Event>,
    seen: Vec<Fingerprint>,
}

pub fn write<R: Rules>(table: &Table<R>) -> Result<String> {
    Ok(serde_json::to_string(&Save {
        game: R::NAME.into(),
        version: VERSION,
        position: &table.now.position,
        events: table.now.events.clone(),
        seen: table.seen.clone(),
    })?)
}

pub fn read<R: Rules>(bytes: &[u8]) -> Result<Table<R>> {
    parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
        .map_err(|why| Rejection::refused(format!("cannot load this as a {} save: {why}", R::NAME)))
}

fn parse<R: Rules>(bytes: &[u8]) -> std::result::Result<Table<R>, String> {
    let Label { game, version } = serde_json::from_slice(bytes).map_err(|why| why.to_string())?;
    if game != R::NAME {
        return Err(format!("it is a save of {game:?}"));
    }
    if version != VERSION {
        return Err(format!("it has version {version}, and this release reads only {VERSION}"));
    }
    let save: Save<R> = serde_json::from_slice(bytes).map_err(|why| why.to_string())?;
    if save.seen.is_empty() {
        return Err("its list of positions seen is empty".into());
    }
    Ok(Table::resume(setup::sound(save.position)?, save.events, save.seen))
}

//! The save format: JSON with a version, the setup, the state, the generator and a checksum (SQ7).

mod migrate;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::atlas::{Atlas, Options, UnitId};
use crate::game::{Dice, Game, State};
use crate::invariants::misplacement;
use migrate::MIGRATIONS;

const FORMAT: usize = MIGRATIONS.len() + 1;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Serialize, Deserialize)]
struct Save {
    format: usize,
    scenario: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<String>,
    options: Options,
    dice: Dice,
    state: State,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSave {
    #[error("this is not a wargame save: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("this is not a wargame save: it has no format version")]
    NoFormat,
    #[error(
        "SQ7: this save has format {0}, and this wargame reads up to {FORMAT}: use a newer one"
    )]
    Newer(usize),
    #[error("this save was damaged or edited: its checksum is wrong")]
    Checksum,
    #[error("this save does not hold what format {0} should")]
    Malformed(usize),
    #[error("this save's scenario cannot be read: {0}")]
    Scenario(String),
    #[error("this save does not fit its scenario, at the unit {0}")]
    Unit(UnitId),
}

pub fn write(game: &Game) -> serde_json::Result<String> {
    let mut save = serde_json::to_value(Save {
        format: FORMAT,
        scenario: game.atlas.scenario.name.clone(),
        data: game.atlas.scenario.folder.clone(),
        options: game.options,
        dice: game.dice.clone(),
        state: game.state.clone(),
    })?;
    save["checksum"] = checksum(&mut save).into();
    Ok(save.to_string())
}

pub fn read(bytes: &[u8]) -> Result<Game, BadSave> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let mut save: Value = serde_json::from_slice(bytes)?;
    let format = save["format"].as_u64().and_then(|format| usize::try_from(format).ok());
    let format = format.filter(|&format| format > 0).ok_or(BadSave::NoFormat)?;
    if format > FORMAT {
        return Err(BadSave::Newer(format));
    }
    let stated = save.as_object_mut().and_then(|members| members.remove("checksum"));
    if stated != Some(checksum(&mut save).into()) {
        return Err(BadSave::Checksum);
    }
    let scenario = save["scenario"].as_str().ok_or(BadSave::Malformed(format))?;
    let atlas = Atlas::for_play(save["data"].as_str(), scenario).map_err(BadSave::Scenario)?;
    let migrations = &MIGRATIONS[format - 1..];
    for migration in migrations {
        let start = State::new(atlas, Options::deserialize(&save["options"])?);
        (migration.reshape)(&mut save["state"], &start).ok_or(BadSave::Malformed(format))?;
    }
    let Save { options, dice, mut state, .. } = serde_json::from_value(save)?;
    state.units.complete(atlas).map_err(BadSave::Unit)?;
    let mut game = Game { atlas, options, state, dice };
    migrations.iter().for_each(|migration| (migration.mend)(&mut game));
    let misplaced = game.units().find(|&unit| misplacement(&game, unit).is_some());
    match misplaced.map(|unit| unit.id()) {
        Some(unit) => Err(BadSave::Unit(unit)),
        None => Ok(game),
    }
}

/// The routines trust their frames, so a save that play did not produce must never reach them.
/// Layout and the order of members do not count.
fn checksum(save: &mut Value) -> String {
    save.sort_all_objects();
    format!("{:016x}", xxh3_64(save.to_string().as_bytes()))
}

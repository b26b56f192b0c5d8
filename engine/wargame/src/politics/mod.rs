//! The peace phase: conquest, collaboration, liberation and surrender (PO1 to PO4).

mod collaboration;
mod conquest;
mod liberation;
pub mod peace;
pub mod relocation;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::atlas::{Atlas, CountryId, Date, Hex};
use crate::economy;
use crate::game::{Game, Play};

/// The political part of the state.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Politics {
    pub conquered: BTreeMap<CountryId, Conquest>,
    /// The further home country that a major power has withdrawn to.
    pub homes: BTreeMap<CountryId, CountryId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conquest {
    pub by: CountryId,
    /// `None` if it came before the scenario.
    pub date: Option<Date>,
}

impl Politics {
    pub fn new(atlas: &Atlas) -> Self {
        let conquests = atlas.scenario.conquered.iter();
        Self {
            conquered: conquests.map(|(&id, &by)| (id, Conquest { by, date: None })).collect(),
            homes: BTreeMap::new(),
        }
    }
}

impl Game {
    /// The territory whose loss would conquer a country: its own, until it withdraws to another.
    pub fn home_of(&self, country: CountryId) -> CountryId {
        self.state.politics.homes.get(&country).copied().unwrap_or(country)
    }

    /// Whether a country is still in the game.
    pub fn is_standing(&self, country: CountryId) -> bool {
        !self.state.politics.conquered.contains_key(&self.home_of(country))
    }
}

fn capital(game: &Game, country: CountryId) -> Hex {
    game.atlas.map.countries[game.home_of(country)].capital
}

/// The hexes that a country controls, wherever they lie.
fn holdings(game: &Game, country: CountryId) -> Vec<Hex> {
    game.atlas.map.hexes().filter(|&hex| game.controller(hex) == Some(country)).collect()
}

/// Gives hexes to a country by treaty. Whoever may no longer stand in them is relocated afterwards.
fn cede(play: &mut Play, hexes: impl IntoIterator<Item = Hex>, to: CountryId) {
    for hex in hexes {
        let changes_side = !play.is_friendly(hex, to);
        play.set_controller(hex, to);
        if changes_side {
            economy::change_hands(play, hex);
        }
    }
}

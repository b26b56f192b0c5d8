//! The facts that no game changes: the map, the counters and the scenario, read from `data/`.

mod capacity;
mod forces_file;
mod hex;
mod ids;
mod layers;
mod map;
mod map_file;
mod mirror;
mod options;
mod rates;
#[cfg(test)]
pub(crate) mod sample;
mod scenario;
mod scenario_file;
mod source;
mod units;

use std::path::{Component, Path};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use hex::{Direction, Hex};
pub use ids::{CountryId, SeaId, Table, UnitId, ZoneId};
pub use map::{
    Cell, Colour, Country, FACTORIES_IN_A_HEX, HIGHEST_BOX, Land, Map, Port, Rank, Sea, Side,
    Terrain, Zones,
};
pub use options::{OptionalRule, Options};
pub use rates::{Rates, Weather};
pub use scenario::{Date, FactoryInTransit, Scenario, Start, Symmetry, TURNS_IN_A_YEAR};
pub use source::{DataError, SCENARIOS, Source};
pub use units::{Branch, Factors, Kind, Load, Mobility, UnitDef};

/// One scenario, with its map and its units.
#[derive(Debug, Clone)]
pub struct Atlas {
    pub scenario: Scenario,
    pub map: Map,
    pub units: Table<UnitId, UnitDef>,
    pub rates: Rates,
}

impl Atlas {
    /// A scenario built into the program. Each is read once, when first asked for.
    pub fn bundled(name: &str) -> Result<&'static Self, DataError> {
        static READ: [OnceLock<Result<Atlas, DataError>>; SCENARIOS.len()] =
            [const { OnceLock::new() }; SCENARIOS.len()];
        let position = SCENARIOS.iter().position(|&known| known == name);
        let slot = &READ[position.ok_or_else(|| source::unknown_scenario(name))?];
        slot.get_or_init(|| Self::read(&Source::Bundled, name)).as_ref().map_err(Clone::clone)
    }

    /// The scenario that a setup or a save names: a bundled one, or one in a data folder.
    pub(crate) fn for_play(folder: Option<&str>, name: &str) -> Result<&'static Self, String> {
        static READ: Mutex<Vec<&Atlas>> = Mutex::new(Vec::new());
        let Some(folder) = folder else { return Self::bundled(name).map_err(|it| it.to_string()) };
        // Saves come from testers too, and must not make the engine read files outside the project.
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(folder).components().all(stays_inside) {
            return Err(format!(
                "the data folder {folder:?} must be inside the project: write its path from there"
            ));
        }
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |it: &Scenario| it.folder.as_deref() == Some(folder) && it.name == name;
        if let Some(atlas) = read.iter().find(|atlas| is_wanted(&atlas.scenario)) {
            return Ok(atlas);
        }
        let source = Source::Folder(folder.into());
        source.require(name)?;
        let mut atlas = Self::read(&source, name).map_err(|it| it.to_string())?;
        let is_led = |side| atlas.powers().any(|power| power.side() == Some(side));
        if let Some(side) = Side::BOTH.into_iter().find(|&side| !is_led(side)) {
            return Err(format!("{name} cannot be played: the {side} has no major power in it"));
        }
        atlas.scenario.folder = Some(folder.to_owned());
        let atlas = Box::leak(Box::new(atlas));
        read.push(atlas);
        Ok(atlas)
    }

    pub fn read(source: &Source, name: &str) -> Result<Self, DataError> {
        scenario_file::read(source, name)
    }

    /// Whether ships and routes may use this sea area (GE3).
    pub fn is_open(&self, sea: SeaId) -> bool {
        !self.scenario.closed_seas.contains(&sea)
    }

    /// The open sea areas next to `sea`.
    pub fn seas_beside(&self, sea: SeaId) -> impl Iterator<Item = SeaId> {
        self.map.seas[sea].adjacent.iter().copied().filter(|&next| self.is_open(next))
    }

    /// The open sea areas that `hex` touches.
    pub fn seas_at(&self, hex: Hex) -> impl Iterator<Item = SeaId> {
        let coasts = self.map.land(hex).map_or(&[][..], |land| &land.coasts);
        coasts.iter().copied().filter(|&sea| self.is_open(sea))
    }

    /// The major powers that take part, in order.
    pub fn powers(&self) -> impl Iterator<Item = &Country> {
        self.map.majors().filter(|power| !self.scenario.absent.contains(&power.id))
    }

    /// The objective hexes of the countries that take part, in order.
    pub fn objectives(&self) -> impl Iterator<Item = Hex> {
        let counts = |land: &Land| land.objective && !self.scenario.absent.contains(&land.owner);
        self.map.sites.iter().copied().filter(move |&hex| self.map.land(hex).is_some_and(counts))
    }

    /// Who controls a land hex as the scenario begins.
    pub fn first_controller(&self, hex: Hex) -> Option<CountryId> {
        let owner = &self.map.countries[self.map.land(hex)?.owner];
        let Scenario { occupied, conquered, .. } = &self.scenario;
        let holder = occupied.get(&hex).or(conquered.get(&owner.id));
        let is_colony = matches!(owner.rank, Rank::Colony(_));
        let holder = holder.or(conquered.get(&owner.sovereign()).filter(|_| is_colony));
        Some(holder.copied().unwrap_or_else(|| owner.sovereign()))
    }

    /// The side that holds a land hex as the scenario begins.
    pub fn first_holder(&self, hex: Hex) -> Option<Side> {
        self.first_side(self.first_controller(hex)?)
    }

    /// The side that a country is on as the scenario begins.
    pub fn first_side(&self, country: CountryId) -> Option<Side> {
        let power = self.scenario.aligned.get(&country).copied();
        let power = power.unwrap_or_else(|| self.map.countries[country].sovereign());
        self.map.countries[power].side()
    }
}

#[cfg(test)]
mod tests;

//! Resources, factories and what they buy (PR, FC).

pub mod arrival;
pub mod bombing;
pub mod demolition;
pub mod evacuation;
pub mod factory;
mod flow;
pub mod lending;
mod network;
pub mod planning;
pub mod production;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::atlas::{Atlas, Colour, CountryId, Date, Hex, Options};
use crate::game::Game;
pub use factory::{Factory, change_hands};

/// The economy's part of the state.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Economy {
    /// Signed, so that overspending shows as a violation.
    pub build_points: BTreeMap<CountryId, i32>,
    /// Red, then blue, then green (FC1). A hex with none has no entry.
    pub factories: BTreeMap<Hex, Vec<Factory>>,
    /// Each power's new and moving factories, in the production pool (FC7).
    pub in_transit: BTreeMap<CountryId, Vec<InTransit>>,
    /// How many of a hex's oil resources are bombed out.
    pub damaged_oil: BTreeMap<Hex, u8>,
    /// The ally that has a hex's resources for this turn.
    pub lent: BTreeMap<Hex, CountryId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InTransit {
    pub colour: Colour,
    pub arrives: Date,
    /// `None` for one that began the scenario in transit.
    pub city: Option<Hex>,
}

impl Economy {
    pub fn new(atlas: &Atlas, options: Options) -> Self {
        let scenario = &atlas.scenario;
        let points = |power| scenario.build_points.get(&power).copied().unwrap_or(0).into();
        let mut economy = Self {
            build_points: atlas.powers().map(|power| (power.id, points(power.id))).collect(),
            factories: factory::at_start(atlas, options),
            in_transit: BTreeMap::new(),
            damaged_oil: BTreeMap::new(),
            lent: BTreeMap::new(),
        };
        for factory in &scenario.factories_in_transit {
            let arrives = scenario.start.after(factory.arrives_in);
            economy
                .dispatch(factory.owner, InTransit { colour: Colour::Blue, arrives, city: None });
        }
        economy
    }

    pub fn points(&self, power: CountryId) -> i32 {
        self.build_points.get(&power).copied().unwrap_or(0)
    }

    pub fn factories_in(&self, hex: Hex) -> &[Factory] {
        self.factories.get(&hex).map_or(&[], Vec::as_slice)
    }

    /// Changes a hex's factories, and keeps them in order.
    pub fn edit_factories(&mut self, hex: Hex, edit: impl FnOnce(&mut Vec<Factory>)) {
        let mut factories = self.factories.remove(&hex).unwrap_or_default();
        edit(&mut factories);
        factories.sort_by_key(|factory| factory.colour);
        if !factories.is_empty() {
            self.factories.insert(hex, factories);
        }
    }

    fn earn(&mut self, power: CountryId, points: i32) {
        *self.build_points.entry(power).or_default() += points;
    }

    fn pay(&mut self, power: CountryId, points: u8) {
        self.earn(power, -i32::from(points));
    }

    fn dispatch(&mut self, power: CountryId, factory: InTransit) {
        self.in_transit.entry(power).or_default().push(factory);
    }
}

impl Game {
    /// The major power that a hex produces for.
    pub fn power_holding(&self, hex: Hex) -> Option<CountryId> {
        self.power_of(self.controller(hex)?)
    }
}

/// The oil resources of a hex that are not bombed out.
fn working_oil(game: &Game, hex: Hex) -> u8 {
    let printed = game.atlas.map.land(hex).map_or(0, |land| land.oil);
    printed.saturating_sub(game.state.economy.damaged_oil.get(&hex).copied().unwrap_or(0))
}

/// What a hex yields in a turn. Oil counts as any other resource.
fn resources(game: &Game, hex: Hex) -> u32 {
    let mined = game.atlas.map.land(hex).map_or(0, |land| land.resources);
    u32::from(mined) + u32::from(working_oil(game, hex))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prices {
    points_per_delivery: u8,
    build_ahead_surcharge: u8,
    oil_repair_cost: u8,
    ship_repair_time: u8,
    factory_move_time: u8,
    factory_repair: Work,
    new_factory: Work,
    bombing_die: u8,
    bombing_per_hit: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Work {
    cost: u8,
    time: u8,
}

static PRICES: LazyLock<Prices> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/economy.toml")).expect("data/economy.toml is valid")
});

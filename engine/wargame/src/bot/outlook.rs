//! The bot's reading of the map: both sides' strength by region, area, group of sea areas and
//! theatre, and the stance that follows from it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::Score;
use crate::atlas::{CountryId, Hex, Land, SeaId, Side, ZoneId};
use crate::game::{Game, Place, Unit};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Attack,
    Manoeuvre,
    Defend,
    Retreat,
}

/// How much the region, the area and the theatre count towards a stance.
const WEIGHTS: [Score; 3] = [3, 2, 1];
/// The same at sea, for the group of sea areas and the theatre.
const SEA_WEIGHTS: [Score; 2] = [2, 1];
/// The least share of all strength, in per cent, for each stance but retreat.
const SHARES: [(Score, Stance); 3] =
    [(60, Stance::Attack), (45, Stance::Manoeuvre), (25, Stance::Defend)];

// What holding a hex is worth.
pub const OBJECTIVE: Score = 200;
const CAPITAL: Score = 60;
const FACTORY: Score = 15;
const RESOURCE: Score = 8;
const PORT: Score = 6;
const GROUND: Score = 2;

#[derive(Debug, Clone, Copy, Default)]
struct Balance {
    own: Score,
    enemy: Score,
}

impl Balance {
    /// Our part of the strength, in per cent.
    fn share(self) -> Score {
        (100 * self.own).checked_div(self.own + self.enemy).unwrap_or(50)
    }

    fn add(&mut self, unit: Unit, is_friend: bool) {
        *if is_friend { &mut self.own } else { &mut self.enemy } += might(unit);
    }
}

pub struct Outlook<'a> {
    game: &'a Game,
    zones: BTreeMap<ZoneId, Balance>,
    /// Ships and aircraft, by group of sea areas.
    groups: BTreeMap<ZoneId, Balance>,
    /// The side's land units, by hex.
    pub friends: BTreeMap<Hex, Vec<Unit<'a>>>,
    /// Those at war with the power.
    pub enemies: BTreeMap<Hex, Vec<Unit<'a>>>,
    /// The objective hexes that the power's enemies hold.
    pub prizes: Vec<Hex>,
    /// How the side would fare if the game ended now (PO5).
    pub standing: Ordering,
}

/// What a unit adds to a fight on its own ground: land, sea or air.
pub fn might(unit: Unit) -> Score {
    let factors = unit.factors();
    (factors.strength + factors.class + factors.tactical.max(factors.air_to_sea)).into()
}

pub fn strength<'a>(units: impl IntoIterator<Item = &'a Unit<'a>>) -> Score {
    units.into_iter().map(|unit| Score::from(unit.factors().strength)).sum()
}

impl<'a> Outlook<'a> {
    pub fn new(game: &'a Game, power: CountryId, side: Side) -> Self {
        let mut outlook = Self {
            game,
            zones: BTreeMap::new(),
            groups: BTreeMap::new(),
            friends: BTreeMap::new(),
            enemies: BTreeMap::new(),
            prizes: game.atlas.objectives().filter(|&hex| game.is_hostile(hex, power)).collect(),
            standing: margin(game, side).cmp(&margin(game, side.enemy())),
        };
        for unit in game.units().filter(|unit| unit.place.is_on_map()) {
            let is_friend = game.side_of(unit.country()) == Some(side);
            if is_friend || game.are_enemies(unit.country(), power) {
                outlook.count(unit, is_friend);
            }
        }
        outlook
    }

    fn count(&mut self, unit: Unit<'a>, is_friend: bool) {
        // On land, ships weigh only on the theatre, even in port: they hold no ground.
        let skipped = if unit.is_ship() { WEIGHTS.len() - 1 } else { 0 };
        for zone in self.zones_of(self.game.whereabouts(unit)).into_iter().skip(skipped).flatten() {
            self.zones.entry(zone).or_default().add(unit, is_friend);
        }
        for group in self.groups_of(unit) {
            self.groups.entry(group).or_default().add(unit, is_friend);
        }
        if let Some(hex) = unit.place.hex().filter(|_| unit.is_land()) {
            let armies = if is_friend { &mut self.friends } else { &mut self.enemies };
            armies.entry(hex).or_default().push(unit);
        }
    }

    /// The region, area and theatre of a place. A sea area has only the last (GE2).
    fn zones_of(&self, place: Place) -> [Option<ZoneId>; 3] {
        let map = &self.game.atlas.map;
        let above = |zones: &BTreeMap<ZoneId, ZoneId>, zone: Option<_>| zones.get(&zone?).copied();
        if let Some(sea) = place.sea() {
            return [None, None, above(&map.zones.theatre_of_group, map.seas[sea].group)];
        }
        let region = place.hex().and_then(|hex| map.land(hex)).map(|land| land.region);
        let area = above(&map.zones.area_of_region, region);
        [region, area, above(&map.zones.theatre_of_area, area)]
    }

    /// The groups of sea areas that a unit weighs on. A ship in port counts in each that it could
    /// sail straight into.
    fn groups_of(&self, unit: Unit) -> BTreeSet<ZoneId> {
        let atlas = self.game.atlas;
        let seas = match self.game.whereabouts(unit) {
            Place::Sea(sea, _) if !unit.is_land() => vec![sea],
            Place::Hex(port) if unit.is_ship() => atlas.seas_at(port).collect(),
            _ => Vec::new(),
        };
        seas.into_iter().filter_map(|sea| atlas.map.seas[sea].group).collect()
    }

    pub fn stance(&self, hex: Hex) -> Stance {
        let shares = self.zones_of(Place::Hex(hex)).map(|zone| share(&self.zones, zone));
        weigh(shares, WEIGHTS)
    }

    pub fn stance_at_sea(&self, sea: SeaId) -> Stance {
        let [.., theatre] = self.zones_of(Place::Sea(sea, 0));
        let group = self.game.atlas.map.seas[sea].group;
        weigh([share(&self.groups, group), share(&self.zones, theatre)], SEA_WEIGHTS)
    }

    /// Whether only taking an objective in this turn can still win the game.
    pub fn is_desperate(&self) -> bool {
        self.standing.is_le() && self.game.state.date >= self.game.atlas.scenario.end
    }

    pub fn worth(&self, hex: Hex) -> Score {
        let map = &self.game.atlas.map;
        let worth = |land: &Land| {
            GROUND
                + OBJECTIVE * Score::from(land.objective)
                + CAPITAL * Score::from(map.countries[land.owner].capital == hex)
                + FACTORY * land.factories.len() as Score
                + RESOURCE * Score::from(land.resources + land.oil)
                + PORT * Score::from(land.port.is_some())
        };
        map.land(hex).map_or(0, worth)
    }

    /// The strength of the enemy's armies within this many hexes.
    pub fn threat(&self, hex: Hex, within: u32) -> Score {
        let near = self.enemies.iter().filter(|(at, _)| at.distance(hex) <= within);
        strength(near.flat_map(|(_, units)| units))
    }

    /// The side's other land units in a hex.
    pub fn comrades(&self, unit: Unit, hex: Hex) -> impl Iterator<Item = &Unit<'a>> {
        let id = unit.id();
        self.friends.get(&hex).into_iter().flatten().filter(move |other| other.id() != id)
    }

    /// How far a hex is from the nearest enemy army or objective.
    pub fn distance_to_front(&self, hex: Hex) -> Score {
        let front = self.enemies.keys().chain(&self.prizes);
        front.map(|at| at.distance(hex) as Score).min().unwrap_or(0)
    }
}

fn share(balances: &BTreeMap<ZoneId, Balance>, zone: Option<ZoneId>) -> Score {
    zone.and_then(|zone| balances.get(&zone)).copied().unwrap_or_default().share()
}

fn weigh<const N: usize>(shares: [Score; N], weights: [Score; N]) -> Stance {
    let weighed: Score = shares.iter().zip(weights).map(|(share, weight)| share * weight).sum();
    let share = weighed / weights.iter().sum::<Score>();
    SHARES.iter().find(|(least, _)| share >= *least).map_or(Stance::Retreat, |row| row.1)
}

/// The objectives that a side holds beyond those it needs.
fn margin(game: &Game, side: Side) -> Score {
    let holders = game.atlas.objectives().filter_map(|hex| game.side_of(game.controller(hex)?));
    let needed = game.atlas.scenario.victory.get(&side).copied().unwrap_or(0);
    holders.filter(|&holder| holder == side).count() as Score - Score::from(needed)
}

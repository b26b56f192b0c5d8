//! The map as one country's army sees it: enemy units, zones of control and supply (LD1, LD5, LD6).

use std::collections::BTreeMap;

use crate::atlas::{CountryId, Hex, Kind, Rank};
use crate::game::{Game, Ruling, TABLES, Unit, require};

pub struct Front<'a> {
    game: &'a Game,
    country: CountryId,
    cells: Vec<Presence>,
}

#[derive(Clone, Copy, Default)]
struct Presence {
    friend: bool,
    /// A land unit that is not an ally's, at war or not.
    stranger: bool,
    enemy_zone: bool,
    /// A friendly headquarters or supply unit.
    depot: bool,
}

impl<'a> Front<'a> {
    pub fn new(game: &'a Game, country: CountryId) -> Self {
        let cells = vec![Presence::default(); game.atlas.map.cell_count()];
        let mut front = Self { game, country, cells };
        let troops: Vec<_> = game.units().filter(|u| u.is_land() && u.is_settled()).collect();
        for army in troops.chunk_by(|one, other| one.country() == other.country()) {
            front.add_army(army);
        }
        front
    }

    /// The front of each country that has a unit among these.
    pub fn of_each(game: &'a Game, units: &[Unit]) -> BTreeMap<CountryId, Self> {
        let mut fronts = BTreeMap::new();
        for country in units.iter().map(|unit| unit.country()) {
            fronts.entry(country).or_insert_with(|| Self::new(game, country));
        }
        fronts
    }

    /// Only a corps has a zone of control: the six hexes around it.
    fn add_army(&mut self, army: &[Unit]) {
        let is_ally = self.game.are_allies(army[0].country(), self.country);
        let is_enemy = self.game.are_enemies(army[0].country(), self.country);
        for (unit, hex) in army.iter().filter_map(|unit| Some((unit, unit.place.hex()?))) {
            self.update(hex, |cell| {
                cell.friend |= is_ally;
                cell.stranger |= !is_ally;
                cell.depot |= is_ally && matches!(unit.kind(), Kind::Headquarters | Kind::Supply);
            });
            if is_enemy && unit.kind().is_corps() {
                hex.neighbours().for_each(|next| self.update(next, |cell| cell.enemy_zone = true));
            }
        }
    }

    fn update(&mut self, hex: Hex, change: impl FnOnce(&mut Presence)) {
        if let Some(position) = self.game.atlas.map.position(hex) {
            change(&mut self.cells[position]);
        }
    }

    fn at(&self, hex: Hex) -> Presence {
        self.game.atlas.map.position(hex).map(|position| self.cells[position]).unwrap_or_default()
    }

    pub fn is_in_enemy_zone(&self, hex: Hex) -> bool {
        self.at(hex).enemy_zone
    }

    pub fn is_defended(&self, hex: Hex) -> bool {
        self.at(hex).stranger
    }

    /// Whether supply, rail and retreats can use a hex. A friendly unit there cancels an enemy zone.
    pub fn is_secure(&self, hex: Hex) -> bool {
        let cell = self.at(hex);
        !cell.stranger
            && (cell.friend || !cell.enemy_zone)
            && self.game.is_friendly(hex, self.country)
    }

    pub fn rail_passes(&self, hex: Hex) -> bool {
        self.game.atlas.map.land(hex).is_some_and(|land| land.rail) && self.is_secure(hex)
    }

    /// Whether the country's units may be in this hex at all.
    pub fn may_enter(&self, hex: Hex) -> Ruling {
        let (game, map) = (self.game, &self.game.atlas.map);
        let land = map.land(hex).ok_or("LD1: land units cannot enter the sea")?;
        let is_minor = |country| map.countries[country].rank == Rank::Minor;
        let is_other_minor =
            land.owner != self.country && is_minor(self.country) && is_minor(land.owner);
        require(
            !is_other_minor || game.are_enemies(self.country, land.owner),
            "LD6: a minor country's units enter only minor countries with which it is at war",
        )?;
        require(
            game.is_friendly(hex, self.country) || game.is_hostile(hex, self.country),
            "LD2: that hex belongs to a country that is neither an ally nor an enemy",
        )
    }

    /// The same for a step from a neighbouring hex, whoever is in the way.
    pub fn may_cross(&self, from: Hex, to: Hex) -> Ruling {
        self.may_enter(to)?;
        self.may_climb(from, to)
    }

    pub fn may_climb(&self, from: Hex, to: Hex) -> Ruling {
        let (map, rates) = (&self.game.atlas.map, &self.game.atlas.rates);
        let ends = map.land(from).zip(map.land(to));
        require(
            !ends.is_some_and(|(from, to)| rates.is_cliff(from, to)),
            "LD1: a cliff is in the way",
        )
    }

    /// Whether a short path of secure hexes leads from `hex` to a source of supply.
    pub fn is_supplied(&self, hex: Hex) -> bool {
        let mut reached = vec![hex];
        let mut next = 0;
        for _ in 0..TABLES.land.supply_range {
            for from in std::mem::replace(&mut next, reached.len())..reached.len() {
                if self.is_source(reached[from]) {
                    return true;
                }
                for step in reached[from].neighbours() {
                    if !reached.contains(&step) && self.is_secure(step) {
                        reached.push(step);
                    }
                }
            }
        }
        reached[next..].iter().any(|&end| self.is_source(end))
    }

    /// A depot, a port, or a city in the side's own territory.
    fn is_source(&self, hex: Hex) -> bool {
        let Some(land) = self.game.atlas.map.land(hex) else { return false };
        let is_home_city = land.city.is_some() && self.game.are_allies(land.owner, self.country);
        self.at(hex).depot || land.port.is_some() || is_home_city
    }
}

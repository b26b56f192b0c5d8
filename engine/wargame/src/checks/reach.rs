//! Where a side's land units could ever stand: on foot, by ship or by air (VA2).
//!
//! It errs towards yes: the enemy, the calendar, prices and a ship's range stop nobody here.

use std::collections::BTreeSet;

use super::map::patches;
use crate::atlas::{Atlas, Branch, Hex, Kind, SeaId, Side, Start, UnitDef};

/// Land that a unit can cross on foot.
struct Ground {
    hexes: BTreeSet<Hex>,
    /// The open sea areas around it.
    seas: BTreeSet<SeaId>,
    /// Whether the side holds any of it, and so need not land there by force.
    has_foothold: bool,
}

pub fn hexes_in_reach(atlas: &Atlas, side: Side, units: &[&UnitDef]) -> BTreeSet<Hex> {
    let units: Vec<_> = units.iter().copied().filter(|unit| can_enter_play(atlas, unit)).collect();
    let grounds = grounds(atlas, side);
    let armies = units.iter().filter(|unit| unit.kind.branch() == Branch::Land);
    let reached: BTreeSet<_> =
        armies.flat_map(|army| Traveller::new(atlas, army, &units).visits(&grounds)).collect();
    reached.into_iter().flat_map(|index| grounds[index].hexes.iter().copied()).collect()
}

fn can_enter_play(atlas: &Atlas, unit: &UnitDef) -> bool {
    let can_be_built =
        unit.factors.cost > 0 && unit.year.saturating_sub(1) <= atlas.scenario.end.year;
    atlas.scenario.options.admits(unit.kind) && (unit.start != Start::Force || can_be_built)
}

fn grounds(atlas: &Atlas, side: Side) -> Vec<Ground> {
    let hexes = atlas.map.lands().map(|(hex, _)| hex).collect();
    let ground = |hexes: BTreeSet<Hex>| Ground {
        seas: hexes.iter().flat_map(|&hex| atlas.seas_at(hex)).collect(),
        has_foothold: hexes.iter().any(|&hex| atlas.first_holder(hex) == Some(side)),
        hexes,
    };
    let walkable = patches(&atlas.map, hexes, |from, to| !atlas.rates.is_cliff(from, to));
    walkable.into_iter().map(ground).collect()
}

/// A land unit, and what its side has to carry it.
struct Traveller<'a> {
    atlas: &'a Atlas,
    unit: &'a UnitDef,
    has_ship: bool,
    /// The longest range of an aircraft that it could board.
    flight: Option<u8>,
}

impl<'a> Traveller<'a> {
    fn new(atlas: &'a Atlas, unit: &'a UnitDef, comrades: &[&UnitDef]) -> Self {
        let has_ship = comrades.iter().any(|ship| ship.can_carry([unit], atlas.scenario.options));
        let planes = comrades.iter().filter(|plane| plane.kind == Kind::AirTransport);
        let flight =
            planes.map(|plane| plane.factors.range).max().filter(|_| unit.kind.is_airborne());
        Self { atlas, unit, has_ship, flight }
    }

    /// The positions in `grounds` of those that it can get to.
    fn visits(&self, grounds: &[Ground]) -> BTreeSet<usize> {
        let start = match self.unit.start {
            Start::Aboard(ship) => self.atlas.units[ship].start,
            start => start,
        };
        let mut seas = BTreeSet::new();
        if let Start::Sea(sea, _) = start {
            self.sail(sea, &mut seas);
        }
        let (first, mut visited) = (self.first_hexes(start), BTreeSet::new());
        loop {
            let is_next = |index: &usize| {
                let ground = &grounds[*index];
                first.iter().any(|hex| ground.hexes.contains(hex))
                    || (!ground.seas.is_disjoint(&seas)
                        && (ground.has_foothold || self.unit.kind.can_invade()))
                    || visited.iter().any(|&from: &usize| self.can_fly(&grounds[from], ground))
            };
            let mut unvisited = (0..grounds.len()).filter(|index| !visited.contains(index));
            let Some(next) = unvisited.find(is_next) else { return visited };
            visited.insert(next);
            if self.has_ship {
                grounds[next].seas.iter().for_each(|&sea| self.sail(sea, &mut seas));
            }
        }
    }

    /// Where it stands as the game begins, or could be placed later.
    fn first_hexes(&self, start: Start) -> Vec<Hex> {
        let (atlas, map) = (self.atlas, &self.atlas.map);
        let sovereign = map.countries[self.unit.country].sovereign();
        let is_own_base = |&hex: &Hex| {
            map.land(hex).is_some_and(|land| land.is_airfield())
                && atlas.first_controller(hex) == Some(sovereign)
        };
        match start {
            Start::Hex(hex) => vec![hex],
            // A reserve comes back only to a country that others have reached and liberated.
            Start::Sea(..) | Start::Aboard(_) | Start::Reserve => Vec::new(),
            Start::Setup | Start::Force | Start::Production(_) | Start::Repair => {
                map.sites.iter().copied().filter(is_own_base).collect()
            }
        }
    }

    /// Adds `sea` and every open sea area that it leads to.
    fn sail(&self, sea: SeaId, seas: &mut BTreeSet<SeaId>) {
        if seas.insert(sea) {
            self.atlas.seas_beside(sea).for_each(|next| self.sail(next, seas));
        }
    }

    fn can_fly(&self, from: &Ground, to: &Ground) -> bool {
        let may_land = to.has_foothold || self.unit.kind == Kind::Paratroops;
        let Some(range) = self.flight.filter(|_| may_land) else { return false };
        let is_airfield =
            |hex: &&Hex| self.atlas.map.land(**hex).is_some_and(|it| it.is_airfield());
        let mut airfields = from.hexes.iter().filter(is_airfield);
        airfields.any(|field| to.hexes.iter().any(|&hex| field.distance(hex) <= range.into()))
    }
}

//! The part of each unit that changes, and the ways to look units up.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Game, Place};
use crate::atlas::{
    Atlas, Branch, CountryId, Factors, Hex, Kind, OptionalRule, Options, SeaId, Start, UnitDef,
    UnitId,
};

/// What play can change about one unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    #[serde(rename = "at")]
    pub place: Place,
    #[serde(default, skip_serializing_if = "Statuses::is_empty")]
    pub status: Statuses,
    /// Where an aircraft in flight took off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flew_from: Option<Place>,
    /// The points of an oil counter, once they differ from those printed (GE4).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<u8>,
}

impl Counter {
    pub const fn at(place: Place) -> Self {
        Self { place, status: Statuses(0), flew_from: None, points: None }
    }

    pub fn is(&self, status: Status) -> bool {
        self.status.0 & status.bit() != 0
    }

    pub fn set(&mut self, status: Status) {
        self.status.0 |= status.bit();
    }

    pub fn clear(&mut self, status: Status) {
        self.status.0 &= !status.bit();
    }

    /// Whether it counts as being in its hex: it is neither flying over it nor assaulting it.
    pub fn is_settled(&self) -> bool {
        self.flew_from.is_none() && !self.is(Status::Assaulting)
    }

    /// Whether it can still act in this impulse.
    pub fn is_fresh(&self) -> bool {
        self.status.is_empty()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Until the impulse ends.
    Moved,
    /// Until it is reorganised or the turn ends.
    Disorganised,
    /// A ship on its way to the repair pool.
    Damaged,
    /// An invader or paratroops in an enemy hex, until the battle for it is over.
    Assaulting,
}

impl Status {
    const ALL: [Self; 4] = [Self::Moved, Self::Disorganised, Self::Damaged, Self::Assaulting];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A set of statuses, written as a list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Statuses(u8);

impl Statuses {
    fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

impl Serialize for Statuses {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(Status::ALL.into_iter().filter(|status| self.0 & status.bit() != 0))
    }
}

impl<'de> Deserialize<'de> for Statuses {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let statuses = Vec::<Status>::deserialize(from)?;
        Ok(Self(statuses.into_iter().fold(0, |bits, status| bits | status.bit())))
    }
}

/// Every unit's counter, in the atlas's order. Written as an object that omits the force pool.
#[derive(Debug, Clone)]
pub struct Units(Vec<(UnitId, Counter)>);

impl Units {
    pub fn new(atlas: &Atlas, options: Options) -> Self {
        let counter = |unit: &UnitDef| (unit.id, Counter::at(first_place(atlas, options, unit)));
        Self(atlas.units.iter().map(counter).collect())
    }

    /// Restores the force pool to units just read, or names one that the atlas lacks.
    pub fn complete(&mut self, atlas: &Atlas) -> Result<(), UnitId> {
        let mut all: Vec<_> =
            atlas.units.ids().iter().map(|&id| (id, Counter::at(Place::Force))).collect();
        for &(id, counter) in &self.0 {
            all[atlas.units.position(id).ok_or(id)?].1 = counter;
        }
        self.0 = all;
        Ok(())
    }

    pub fn counters_mut(&mut self) -> impl Iterator<Item = &mut Counter> {
        self.0.iter_mut().map(|(_, counter)| counter)
    }
}

/// Units that the optional rules leave out, or leave without their ship, stay in the force pool.
fn first_place(atlas: &Atlas, options: Options, unit: &UnitDef) -> Place {
    let may_carry = |ship: UnitId| match atlas.units[ship].kind {
        Kind::Warship => options.has(OptionalRule::WarshipTransport),
        kind => options.admits(kind),
    };
    match unit.start {
        _ if !options.admits(unit.kind) => Place::Force,
        Start::Hex(hex) => Place::Hex(hex),
        Start::Sea(sea, section) => Place::Sea(sea, section),
        Start::Aboard(ship) if may_carry(ship) => Place::Aboard(ship),
        Start::Aboard(_) | Start::Force => Place::Force,
        Start::Setup => Place::Unplaced,
        Start::Production(turns) => Place::Production(atlas.scenario.start.after(turns)),
        Start::Repair => Place::Repair,
        Start::Reserve => Place::Reserve,
    }
}

impl Serialize for Units {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let in_play = self.0.iter().filter(|(_, counter)| counter.place != Place::Force);
        to.collect_map(in_play.map(|(id, counter)| (id, counter)))
    }
}

impl<'de> Deserialize<'de> for Units {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(from)?.into_iter().collect()))
    }
}

/// A unit as the rules see it: what is printed on it, and its [`Counter`].
#[derive(Debug, Clone, Copy)]
pub struct Unit<'a> {
    pub def: &'static UnitDef,
    counter: &'a Counter,
}

impl Deref for Unit<'_> {
    type Target = Counter;

    fn deref(&self) -> &Counter {
        self.counter
    }
}

impl Unit<'_> {
    pub fn id(self) -> UnitId {
        self.def.id
    }

    pub fn kind(self) -> Kind {
        self.def.kind
    }

    pub fn branch(self) -> Branch {
        self.def.kind.branch()
    }

    pub fn country(self) -> CountryId {
        self.def.country
    }

    pub fn factors(self) -> &'static Factors {
        &self.def.factors
    }

    /// Convoy points or oil points.
    pub fn points(self) -> u8 {
        self.counter.points.unwrap_or(self.def.factors.points)
    }

    pub fn is_ship(self) -> bool {
        self.branch() == Branch::Naval
    }

    pub fn is_aircraft(self) -> bool {
        self.branch() == Branch::Air
    }

    pub fn is_land(self) -> bool {
        self.branch() == Branch::Land
    }
}

impl Game {
    pub fn unit(&self, id: UnitId) -> Unit<'_> {
        Unit { def: &self.atlas.units[id], counter: &self.state.units.0[self.position(id)].1 }
    }

    pub fn counter_mut(&mut self, id: UnitId) -> &mut Counter {
        let position = self.position(id);
        &mut self.state.units.0[position].1
    }

    fn position(&self, id: UnitId) -> usize {
        self.atlas.units.position(id).unwrap_or_else(|| panic!("the scenario has no unit {id}"))
    }

    /// Every unit, wherever it is, in the order of ids.
    pub fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let pairs = self.atlas.units.iter().zip(&self.state.units.0);
        pairs.map(|(def, (_, counter))| Unit { def, counter })
    }

    pub fn each<'a>(&'a self, ids: &'a [UnitId]) -> impl Iterator<Item = Unit<'a>> {
        ids.iter().map(|&id| self.unit(id))
    }

    pub fn ids(&self, wanted: impl Fn(Unit) -> bool) -> Vec<UnitId> {
        self.units().filter(|&unit| wanted(unit)).map(Unit::id).collect()
    }

    pub fn units_at(&self, place: Place) -> impl Iterator<Item = Unit<'_>> {
        self.units().filter(move |unit| unit.place == place)
    }

    /// The units that are settled in a hex.
    pub fn units_in(&self, hex: Hex) -> impl Iterator<Item = Unit<'_>> {
        self.units_at(Place::Hex(hex)).filter(|unit| unit.is_settled())
    }

    pub fn units_in_sea(&self, sea: SeaId) -> impl Iterator<Item = Unit<'_>> {
        self.units().filter(move |unit| unit.place.sea() == Some(sea))
    }

    pub fn cargo(&self, carrier: UnitId) -> impl Iterator<Item = Unit<'_>> {
        self.units_at(Place::Aboard(carrier))
    }

    /// The hex or sea box of a unit, or of whatever carries it.
    pub fn whereabouts(&self, unit: Unit) -> Place {
        match unit.place {
            Place::Aboard(carrier) => self.unit(carrier).place,
            place => place,
        }
    }
}

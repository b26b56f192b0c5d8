//! What a picture shows of a position.

use std::collections::BTreeMap;

use crate::atlas::{Atlas, CountryId, Hex, SeaId, Side, UnitDef};
use crate::economy::Factory;

pub struct Scene<'a> {
    pub atlas: &'a Atlas,
    pub caption: String,
    /// The place of the action.
    pub focus: Option<Spot>,
    /// The controller of each land hex, and its side if it has one.
    pub control: BTreeMap<Hex, (CountryId, Option<Side>)>,
    pub factories: BTreeMap<Hex, Vec<Factory>>,
    pub counters: Vec<Counter<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Hex(Hex),
    Sea(SeaId, u8),
}

pub struct Counter<'a> {
    pub unit: &'a UnitDef,
    pub side: Option<Side>,
    pub spot: Spot,
    pub disorganised: bool,
    /// How many units it carries.
    pub cargo: usize,
}

impl Scene<'_> {
    /// With no action to show, the view settles on some unit.
    pub(super) fn focus_hex(&self) -> Hex {
        match self.focus.or_else(|| Some(self.counters.first()?.spot)) {
            Some(Spot::Hex(hex)) => hex,
            Some(Spot::Sea(sea, _)) => self.atlas.map.seas[sea].centre,
            None => Hex::new(self.atlas.map.columns / 2, self.atlas.map.rows / 2),
        }
    }

    pub(super) fn counters_in(&self, spot: Spot) -> Vec<&Counter<'_>> {
        self.counters.iter().filter(|counter| counter.spot == spot).collect()
    }
}

//! Everything that can change in a game, and nothing else. It is both observed and saved.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::diplomacy::war_between;
use super::{Budget, Move, Units};
use crate::atlas::{Atlas, CountryId, Date, Hex, Options, Side, Weather};
use crate::economy::Economy;
use crate::ferry::Orders;
use crate::land::Attack;
use crate::parts::Frame;
use crate::politics::Politics;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub date: Date,
    /// Counted from 1 in each turn; 0 before the first.
    pub impulse: u8,
    /// The side that won the last roll for it.
    pub initiative: Side,
    /// The side whose impulse it is.
    pub phasing: Side,
    pub weather: Weather,
    /// Pairs of countries at war, each pair in order.
    pub wars: BTreeSet<(CountryId, CountryId)>,
    /// The major power that controls each minor country in the war.
    pub aligned: BTreeMap<CountryId, CountryId>,
    /// What the phasing powers have left to spend (SQ4).
    pub budgets: BTreeMap<CountryId, Budget>,
    /// The hexes whose controller is not the one that the scenario began with.
    pub control: BTreeMap<Hex, CountryId>,
    pub units: Units,
    pub economy: Economy,
    pub politics: Politics,
    /// The land attacks declared and not yet over (LD4).
    pub attacks: Vec<Attack>,
    /// Ferry plans and tasks (FE).
    #[serde(default, skip_serializing_if = "Orders::is_empty")]
    pub orders: Orders,
    /// The warning of NM12: hexes that must lose units unless they empty before the phase ends.
    pub overstacked: BTreeSet<Hex>,
    /// The moves of this phase, for taking back.
    pub moves: Vec<Move>,
    /// The routines in progress, innermost last (SQ1).
    pub stack: Vec<Frame>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

/// How a game ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Side>,
    pub objectives: BTreeMap<Side, u8>,
}

impl State {
    pub fn new(atlas: &Atlas, options: Options) -> Self {
        let scenario = &atlas.scenario;
        Self {
            date: scenario.start,
            impulse: 0,
            initiative: scenario.initiative,
            phasing: scenario.initiative,
            weather: Weather::Fine,
            wars: scenario.wars.iter().map(|&(one, other)| war_between(one, other)).collect(),
            aligned: scenario.aligned.clone(),
            budgets: BTreeMap::new(),
            units: Units::new(atlas, options),
            economy: Economy::new(atlas, options),
            politics: Politics::new(atlas),
            control: BTreeMap::new(),
            attacks: Vec::new(),
            orders: Orders::default(),
            overstacked: BTreeSet::new(),
            moves: Vec::new(),
            stack: Vec::new(),
            outcome: None,
        }
    }
}

//! The numbers of the rules, read from `data/tables.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Action, Activity};
use crate::atlas::{TURNS_IN_A_YEAR, Weather};

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/tables.toml")).expect("every test reads these tables")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub end_of_turn: Vec<u8>,
    pub weather: [[Weather; 10]; TURNS_IN_A_YEAR as usize],
    pub budgets: BTreeMap<Action, BTreeMap<Activity, i8>>,
    pub stacking: Stacking,
    pub sea: Sea,
    pub surprise: Surprise,
    pub air_to_air: AirToAir,
    pub anti_aircraft: AntiAircraft,
    pub land: Land,
}

#[derive(Deserialize)]
pub struct Stacking {
    pub land: u32,
    pub aircraft: u32,
    pub minor_port: u32,
    pub major_port: u32,
}

#[derive(Deserialize)]
pub struct Sea {
    pub interception: u8,
    pub fire_per_hit: i32,
    pub most_hits: i32,
    pub shift: i32,
    pub sinking_margin: u8,
}

#[derive(Deserialize)]
pub struct Surprise {
    pub avoid: u8,
    pub choose_type: u8,
    pub shift: u8,
    pub pick_target: u8,
}

#[derive(Deserialize)]
pub struct AirToAir {
    pub cleared: i32,
    pub aborted: i32,
    pub destroyed: i32,
}

#[derive(Deserialize)]
pub struct AntiAircraft {
    pub factors_per_point: i32,
    pub most_points: i32,
    pub city: i32,
    pub aborted: i32,
    pub destroyed: i32,
}

#[derive(Deserialize)]
pub struct Land {
    pub supply_range: u8,
    pub reorganise_range: u8,
    pub supply_unit_reorganises: u8,
    pub carpet_bombing: i32,
    pub best_odds: i32,
    pub results: Vec<CombatResult>,
}

#[derive(Deserialize)]
pub struct CombatResult {
    pub from: i32,
    /// The units that each side loses.
    pub attacker: u8,
    pub defender: u8,
    pub retreat: bool,
    /// Whether the attackers are disorganised.
    pub disorganises: bool,
}

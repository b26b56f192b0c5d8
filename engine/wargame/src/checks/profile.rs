//! The ground along a straight line (VA4).

use std::collections::BTreeMap;

use serde::Serialize;

use crate::atlas::{Atlas, Hex, Map};

/// Terrain and elevation between two hexes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The hexes of the line, both ends included.
    pub hexes: Vec<ProfileHex>,
    /// The steps from each to the next, counted by size, smallest first.
    pub steps: Vec<HeightSteps>,
}

/// One hex of a profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProfileHex {
    /// As in `0712`.
    pub hex: String,
    /// A land terrain, or `water`.
    pub terrain: String,
    /// In metres. Water lies at 0.
    pub elevation: u16,
}

/// All the steps of one size, up or down.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HeightSteps {
    /// The difference in height.
    pub metres: u16,
    /// How many steps have it.
    pub count: usize,
    /// Whether such a step is a cliff where there is no road.
    pub cliff: bool,
}

impl Profile {
    pub(super) fn between(atlas: &Atlas, from: &str, to: &str) -> Result<Self, String> {
        let map = &atlas.map;
        let line = on_map(map, from)?.line_to(on_map(map, to)?);
        let hexes: Vec<_> = line.into_iter().map(|hex| ProfileHex::at(map, hex)).collect();
        let mut counts = BTreeMap::new();
        for pair in hexes.windows(2) {
            *counts.entry(pair[0].elevation.abs_diff(pair[1].elevation)).or_default() += 1;
        }
        let steepest = atlas.rates.steepest_slope();
        let steps = |(metres, count)| HeightSteps { metres, count, cliff: metres > steepest };
        Ok(Self { hexes, steps: counts.into_iter().map(steps).collect() })
    }
}

impl ProfileHex {
    fn at(map: &Map, hex: Hex) -> Self {
        let land = map.land(hex);
        Self {
            hex: hex.to_string(),
            terrain: land.map_or("water".into(), |land| land.terrain.to_string()),
            elevation: land.map_or(0, |land| land.elevation),
        }
    }
}

fn on_map(map: &Map, text: &str) -> Result<Hex, String> {
    let hex = text.parse()?;
    let last = Hex::new(map.columns - 1, map.rows - 1);
    map.cell(hex)
        .map(|_| hex)
        .ok_or(format!("{hex} is off the map, which runs from 0000 to {last}"))
}

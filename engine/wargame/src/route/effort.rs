//! What one step costs a route (PF1).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::atlas::{Land, Rates, Terrain};

/// As much of a land hex as route finding looks at.
#[derive(Debug, Clone, Copy)]
pub struct Ground {
    pub terrain: Terrain,
    /// In metres.
    pub elevation: u16,
    pub road: bool,
}

impl From<&Land> for Ground {
    fn from(land: &Land) -> Self {
        Self { terrain: land.terrain, elevation: land.elevation, road: land.road }
    }
}

/// How a map's slopes are banded.
#[derive(Debug, Clone, Copy)]
pub struct Slopes {
    /// In metres.
    pub band_height: u16,
    /// A step of more bands than this is a cliff.
    pub bands: u16,
}

impl From<&Rates> for Slopes {
    fn from(rates: &Rates) -> Self {
        Self { band_height: rates.band_height, bands: rates.bands }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Efforts {
    /// The least that any step costs.
    pub road: u32,
    band: u32,
    cliff: u32,
    terrain: BTreeMap<Terrain, u32>,
}

pub(super) static EFFORTS: LazyLock<Efforts> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/routes.toml")).expect("routes.toml is well formed")
});

impl Efforts {
    pub fn step(&self, from: Ground, to: Ground, slopes: Slopes) -> u32 {
        if from.road && to.road {
            return self.road;
        }
        let bands = from.elevation.abs_diff(to.elevation).div_ceil(slopes.band_height.max(1));
        let climb = u32::from(bands) * self.band;
        let slope = if bands > slopes.bands {
            self.cliff
        } else if to.elevation < from.elevation {
            climb / 2
        } else {
            climb
        };
        self.terrain[&to.terrain] + slope
    }
}

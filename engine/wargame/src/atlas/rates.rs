//! What it costs to move over land (LD1, PF1, PF4).

use serde::{Deserialize, Serialize};

use super::{Land, Mobility, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weather {
    Fine,
    Rain,
    Storm,
    Snow,
}

impl std::str::FromStr for Weather {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(text))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rates {
    pub foot: TerrainCosts,
    pub motorised: TerrainCosts,
    /// From one road hex to another, whatever the terrain.
    pub road: u8,
    pub weather: WeatherCosts,
    /// The height of one band of slope, in metres.
    pub band_height: u16,
    /// A step of more bands than this is a cliff.
    pub bands: u16,
}

/// Movement points to enter a hex.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainCosts {
    pub clear: u8,
    pub forest: u8,
    pub hills: u8,
    pub mountain: u8,
    pub swamp: u8,
    pub desert: u8,
}

/// Movement points added to each step off the road.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeatherCosts {
    pub rain: u8,
    pub storm: u8,
    pub snow: u8,
}

impl TerrainCosts {
    pub fn of(&self, terrain: Terrain) -> u8 {
        match terrain {
            Terrain::Clear => self.clear,
            Terrain::Forest => self.forest,
            Terrain::Hills => self.hills,
            Terrain::Mountain => self.mountain,
            Terrain::Swamp => self.swamp,
            Terrain::Desert => self.desert,
        }
    }
}

impl Rates {
    /// Movement points for one step between neighbouring hexes.
    pub fn step(&self, from: &Land, to: &Land, mobility: Mobility, weather: Weather) -> u8 {
        if from.road && to.road {
            return self.road;
        }
        let costs = match mobility {
            Mobility::Foot => &self.foot,
            Mobility::Motorised => &self.motorised,
        };
        costs.of(to.terrain).saturating_add(match weather {
            Weather::Fine => 0,
            Weather::Rain => self.weather.rain,
            Weather::Storm => self.weather.storm,
            Weather::Snow => self.weather.snow,
        })
    }

    /// Whether the step is steeper than the last band, in either direction, with no road.
    pub fn is_cliff(&self, from: &Land, to: &Land) -> bool {
        !(from.road && to.road) && from.elevation.abs_diff(to.elevation) > self.steepest_slope()
    }

    /// The greatest step, in metres, that is not a cliff.
    pub fn steepest_slope(&self) -> u16 {
        self.band_height.saturating_mul(self.bands)
    }
}

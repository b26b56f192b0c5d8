//! Where a unit is (SQ5). One value for each unit, so that it cannot be in two places.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::atlas::{Date, HIGHEST_BOX, Hex, SeaId, UnitId};

/// Written as text: `0712`, `north-sea box 2`, `aboard ard-tr1`, `production 1931/4`, `repair`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Hex(Hex),
    /// In this box of a sea area.
    Sea(SeaId, u8),
    Aboard(UnitId),
    /// Waiting for its owner to put it on the map.
    Unplaced,
    Force,
    /// Arrives in the reinforcement phase of this turn.
    Production(Date),
    Repair,
    Reserve,
    Destroyed,
}

impl Place {
    pub fn hex(self) -> Option<Hex> {
        match self {
            Self::Hex(hex) => Some(hex),
            _ => None,
        }
    }

    pub fn sea(self) -> Option<SeaId> {
        match self {
            Self::Sea(sea, _) => Some(sea),
            _ => None,
        }
    }

    pub fn sea_box(self) -> Option<u8> {
        match self {
            Self::Sea(_, section) => Some(section),
            _ => None,
        }
    }

    pub fn is_on_map(self) -> bool {
        matches!(self, Self::Hex(_) | Self::Sea(..) | Self::Aboard(_))
    }

    pub fn waypoint(self) -> Option<Waypoint> {
        self.hex().map(Waypoint::Port).or(self.sea().map(Waypoint::Sea))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hex(hex) => hex.fmt(f),
            Self::Sea(sea, section) => write!(f, "{sea} box {section}"),
            Self::Aboard(ship) => write!(f, "aboard {ship}"),
            Self::Unplaced => f.write_str("unplaced"),
            Self::Force => f.write_str("force"),
            Self::Production(date) => write!(f, "production {date}"),
            Self::Repair => f.write_str("repair"),
            Self::Reserve => f.write_str("reserve"),
            Self::Destroyed => f.write_str("destroyed"),
        }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split(' ').collect::<Vec<_>>()[..] {
            ["unplaced"] => Ok(Self::Unplaced),
            ["force"] => Ok(Self::Force),
            ["repair"] => Ok(Self::Repair),
            ["reserve"] => Ok(Self::Reserve),
            ["destroyed"] => Ok(Self::Destroyed),
            ["production", date] => date.parse().map(Self::Production),
            ["aboard", ship] => ship.parse().map(Self::Aboard),
            [sea, "box", section] => match section.parse() {
                Ok(section @ 0..=HIGHEST_BOX) => Ok(Self::Sea(sea.parse()?, section)),
                _ => Err(format!("a sea area's boxes are 0 to {HIGHEST_BOX}, not {section}")),
            },
            [hex] => hex.parse().map(Self::Hex),
            _ => Err(format!("{text:?} is not a place")),
        }
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Hex(hex) => hex.serialize(to),
            other => to.collect_str(other),
        }
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A point on a voyage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Waypoint {
    Port(Hex),
    Sea(SeaId),
}

//! What is printed on the map: land hexes, sea areas, zones and countries (GE1, GE2).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CountryId, Hex, SeaId, Table, ZoneId};

/// A sea area's boxes are numbered from 0 to this.
pub const HIGHEST_BOX: u8 = 4;
pub const FACTORIES_IN_A_HEX: usize = 3;

#[derive(Debug, Clone)]
pub struct Map {
    pub columns: u8,
    pub rows: u8,
    /// Row by row.
    pub(super) cells: Vec<Cell>,
    /// The hexes that have a city, port, resource, factory or objective, in order.
    pub sites: Vec<Hex>,
    pub seas: Table<SeaId, Sea>,
    pub countries: Table<CountryId, Country>,
    pub zones: Zones,
    /// A hex of each patch of land that cliffs are meant to cut off (VA3).
    pub walled_off: Vec<Hex>,
}

#[derive(Debug, Clone)]
pub enum Cell {
    Land(Land),
    /// Water outside every sea area is a lake.
    Water(Option<SeaId>),
}

#[derive(Debug, Clone)]
pub struct Land {
    pub terrain: Terrain,
    /// In metres.
    pub elevation: u16,
    /// The country whose territory this is, whoever controls it.
    pub owner: CountryId,
    pub region: ZoneId,
    pub road: bool,
    pub rail: bool,
    /// The sea areas that it touches, in order.
    pub coasts: Vec<SeaId>,
    pub city: Option<String>,
    pub port: Option<Port>,
    pub resources: u8,
    /// Oil resources, counted apart from `resources`.
    pub oil: u8,
    /// The printed factories, red before blue.
    pub factories: Vec<Colour>,
    pub objective: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Terrain {
    Clear,
    Forest,
    Hills,
    Mountain,
    Swamp,
    Desert,
}

impl Land {
    pub fn is_airfield(&self) -> bool {
        self.city.is_some() || self.port.is_some()
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl std::fmt::Display for Terrain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Port {
    Minor,
    Major,
}

/// A factory's colour, in the order that a hex lists them (FC1).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Colour {
    Red,
    Blue,
    Green,
}

#[derive(Debug, Clone)]
pub struct Sea {
    pub id: SeaId,
    pub name: String,
    pub group: Option<ZoneId>,
    pub adjacent: Vec<SeaId>,
    /// The land hexes that touch it, in order.
    pub coast: Vec<Hex>,
    /// Those of `coast` that are ports.
    pub ports: Vec<Hex>,
    /// The water hex where its boxes are drawn.
    pub centre: Hex,
}

/// What each zone belongs to (GE2).
#[derive(Debug, Clone, Default)]
pub struct Zones {
    pub area_of_region: BTreeMap<ZoneId, ZoneId>,
    pub theatre_of_area: BTreeMap<ZoneId, ZoneId>,
    pub theatre_of_group: BTreeMap<ZoneId, ZoneId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Compact,
    League,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Compact, Self::League];

    pub fn enemy(self) -> Self {
        match self {
            Self::Compact => Self::League,
            Self::League => Self::Compact,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Compact => "compact",
            Self::League => "league",
        }
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Debug, Clone)]
pub struct Country {
    pub id: CountryId,
    pub name: String,
    pub rank: Rank,
    pub capital: Hex,
    /// Its territory, in order.
    pub hexes: Vec<Hex>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Rank {
    Major(Side),
    Minor,
    /// A territory of this major power.
    Colony(CountryId),
    /// A further home country of this major power (PO1).
    Home(CountryId),
    /// The collaborating government that may replace the power `of`, keeping `regions` (PO3).
    /// It has no territory of its own.
    Government {
        of: CountryId,
        regions: Vec<ZoneId>,
    },
}

impl Country {
    /// The side of a major power.
    pub fn side(&self) -> Option<Side> {
        match self.rank {
            Rank::Major(side) => Some(side),
            _ => None,
        }
    }

    /// Who controls its territory in peace: the power that it belongs to, or itself.
    pub fn sovereign(&self) -> CountryId {
        match self.rank {
            Rank::Colony(power) | Rank::Home(power) => power,
            _ => self.id,
        }
    }
}

impl Map {
    /// Where `hex` stands among the cells: an index for a `Vec` of [`cell_count`](Self::cell_count).
    pub fn position(&self, hex: Hex) -> Option<usize> {
        (hex.column < self.columns && hex.row < self.rows)
            .then(|| usize::from(hex.row) * usize::from(self.columns) + usize::from(hex.column))
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn cell(&self, hex: Hex) -> Option<&Cell> {
        self.position(hex).map(|position| &self.cells[position])
    }

    pub fn land(&self, hex: Hex) -> Option<&Land> {
        match self.cell(hex)? {
            Cell::Land(land) => Some(land),
            Cell::Water(_) => None,
        }
    }

    pub fn sea_at(&self, hex: Hex) -> Option<SeaId> {
        match self.cell(hex)? {
            Cell::Land(_) => None,
            Cell::Water(sea) => *sea,
        }
    }

    /// Every cell, row by row.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| Hex::new(column, row)))
    }

    /// Every land hex, row by row.
    pub fn lands(&self) -> impl Iterator<Item = (Hex, &Land)> {
        self.hexes().filter_map(|hex| Some((hex, self.land(hex)?)))
    }

    pub fn land_neighbours(&self, hex: Hex) -> impl Iterator<Item = Hex> {
        hex.neighbours().filter(|&next| self.land(next).is_some())
    }

    /// The major powers, in order.
    pub fn majors(&self) -> impl Iterator<Item = &Country> {
        self.countries.iter().filter(|country| country.side().is_some())
    }
}

//! How a game begins and how it is won.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ids::as_text;
use super::{Colour, CountryId, HIGHEST_BOX, Hex, Map, Options, SeaId, Side, UnitId};

pub const TURNS_IN_A_YEAR: u8 = 6;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The name of its file, without the ending.
    #[serde(skip)]
    pub name: String,
    /// The data folder that a game read it from, as its setup wrote that; `None` if it is bundled.
    #[serde(skip)]
    pub folder: Option<String>,
    pub title: String,
    pub summary: String,
    pub map: String,
    pub start: Date,
    /// The last turn played.
    pub end: Date,
    /// The side that holds the initiative before the first roll.
    pub initiative: Side,
    /// A turn ends after this many impulses, if no roll has ended it sooner.
    pub impulses: u8,
    /// The optional rules that a setup may switch on.
    pub options: Options,
    /// Those that are on when the setup names none.
    pub default_options: Options,
    /// Pairs of countries at war.
    #[serde(default)]
    pub wars: Vec<(CountryId, CountryId)>,
    /// Minor countries already in the war, and the major power that controls each.
    #[serde(default)]
    pub aligned: BTreeMap<CountryId, CountryId>,
    /// Countries conquered before the first turn, and the major power that holds each.
    #[serde(default)]
    pub conquered: BTreeMap<CountryId, CountryId>,
    /// Single hexes held by someone other than their country's holder.
    #[serde(default)]
    pub occupied: BTreeMap<Hex, CountryId>,
    /// Sea areas closed to all movement and routing (GE3).
    #[serde(default)]
    pub closed_seas: Vec<SeaId>,
    /// Countries outside the scenario: nobody may enter them or declare war on them.
    #[serde(default)]
    pub absent: Vec<CountryId>,
    /// Build points in hand.
    #[serde(default)]
    pub build_points: BTreeMap<CountryId, u16>,
    /// Green factories already built, one for each mention of a hex.
    #[serde(default)]
    pub green_factories: Vec<Hex>,
    /// Factories that begin damaged.
    #[serde(default)]
    pub damaged_factories: Vec<(Hex, Colour)>,
    #[serde(default)]
    pub factories_in_transit: Vec<FactoryInTransit>,
    /// The objective hexes that each side needs (PO5).
    pub victory: BTreeMap<Side, u8>,
    pub mirror: Option<Symmetry>,
}

impl Scenario {
    /// The factories that `hex` begins with, listed red, blue, green (FC1).
    pub fn factories(&self, map: &Map, hex: Hex) -> impl Iterator<Item = Colour> {
        let printed = map.land(hex).into_iter().flat_map(|land| land.factories.iter().copied());
        let built = self.green_factories.iter().filter(move |&&site| site == hex);
        printed.chain(built.map(|_| Colour::Green))
    }
}

/// A factory that begins in the production pool with no city chosen (FC7).
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactoryInTransit {
    pub owner: CountryId,
    /// Turns after the first.
    pub arrives_in: u8,
}

/// What swaps with what when a symmetric scenario is given a half turn. The rest map to themselves.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symmetry {
    pub countries: Vec<(CountryId, CountryId)>,
    pub seas: Vec<(SeaId, SeaId)>,
    /// Unit ids that differ only in these beginnings are twins.
    pub unit_prefixes: Vec<(String, String)>,
}

/// A turn of the calendar, written `1931/4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u16,
    /// From 1 to [`TURNS_IN_A_YEAR`].
    pub turn: u8,
}

impl Date {
    pub fn after(self, turns: u8) -> Self {
        let year_length = u16::from(TURNS_IN_A_YEAR);
        let elapsed = u16::from(self.turn - 1) + u16::from(turns);
        let turn = (elapsed % year_length) as u8 + 1;
        Self { year: self.year.saturating_add(elapsed / year_length), turn }
    }

    /// How many turns later `other` is: negative if it is earlier.
    pub fn turns_until(self, other: Self) -> i32 {
        let years = i32::from(other.year) - i32::from(self.year);
        years * i32::from(TURNS_IN_A_YEAR) + i32::from(other.turn) - i32::from(self.turn)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.year, self.turn)
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (year, turn) = text.split_once('/')?;
            let date = Self { year: year.parse().ok()?, turn: turn.parse().ok()? };
            (1..=TURNS_IN_A_YEAR).contains(&date.turn).then_some(date)
        };
        read().ok_or_else(|| {
            format!(
                "{text:?} is not a date: write the year and a turn from 1 to {TURNS_IN_A_YEAR}, \
                 as in \"1931/4\""
            )
        })
    }
}

impl Serialize for Date {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

as_text!(Date);

/// Where a unit begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Hex(Hex),
    /// In this box of a sea area.
    Sea(SeaId, u8),
    Aboard(UnitId),
    /// Its owner places it: in setup, or for a neutral minor country when that is attacked.
    Setup,
    Force,
    /// Arrives this many turns after the first; 0 is the first turn's reinforcement.
    Production(u8),
    Repair,
    Reserve,
}

impl FromStr for Start {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words: Vec<_> = text.split_whitespace().collect();
        let number = |word: &str| word.parse::<u8>().map_err(|_| format!("{word:?} is no number"));
        match words[..] {
            ["setup"] => Ok(Self::Setup),
            ["force"] => Ok(Self::Force),
            ["repair"] => Ok(Self::Repair),
            ["reserve"] => Ok(Self::Reserve),
            ["production", turns] => number(turns).map(Self::Production),
            ["aboard", ship] => ship.parse().map(Self::Aboard),
            [sea, "box", section] => match number(section)? {
                section @ 0..=HIGHEST_BOX => Ok(Self::Sea(sea.parse()?, section)),
                _ => Err(format!("a sea area's boxes are 0 to {HIGHEST_BOX}, not {section}")),
            },
            [hex] if hex.starts_with(|first: char| first.is_ascii_digit()) => {
                hex.parse().map(Self::Hex)
            }
            _ => Err(format!(
                "{text:?} is not a place: write a hex, \"SEA box N\", \"aboard UNIT\", \"setup\", \
                 \"force\", \"production N\", \"repair\" or \"reserve\""
            )),
        }
    }
}

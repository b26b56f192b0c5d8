//! A scenario in a few figures.

use serde::Serialize;

use crate::atlas::{Atlas, Options, Rank};

/// What a scenario holds. Absent countries and closed sea areas are not counted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What a setup calls it.
    pub name: String,
    /// Its name for people.
    pub title: String,
    /// What it is about, in a sentence.
    pub summary: String,
    /// Its first turn, as in `1931/4`.
    pub start: String,
    /// Its last turn.
    pub end: String,
    /// How many turns it lasts.
    pub turns: usize,
    /// Land hexes.
    pub land_hexes: usize,
    /// Sea areas.
    pub sea_areas: usize,
    /// Major powers.
    pub major_powers: usize,
    /// Minor countries.
    pub minor_countries: usize,
    /// Units, on the map or in a pool, with every optional rule on.
    pub units: usize,
    /// The optional rules that a setup may switch on.
    pub options: Vec<String>,
    /// Those that are on when the setup names none.
    pub default_options: Vec<String>,
}

impl Summary {
    pub(super) fn of(atlas: &Atlas) -> Self {
        let Atlas { scenario, map, .. } = atlas;
        let present = || map.countries.iter().filter(|it| !scenario.absent.contains(&it.id));
        let names = |options: Options| options.iter().map(|rule| rule.to_string()).collect();
        Self {
            name: scenario.name.clone(),
            title: scenario.title.clone(),
            summary: scenario.summary.clone(),
            start: scenario.start.to_string(),
            end: scenario.end.to_string(),
            turns: usize::try_from(scenario.start.turns_until(scenario.end) + 1).unwrap_or(0),
            land_hexes: present().map(|country| country.hexes.len()).sum(),
            sea_areas: map.seas.iter().filter(|sea| atlas.is_open(sea.id)).count(),
            major_powers: atlas.powers().count(),
            minor_countries: present().filter(|country| country.rank == Rank::Minor).count(),
            units: atlas.units.len(),
            options: names(scenario.options),
            default_options: names(scenario.default_options),
        }
    }
}

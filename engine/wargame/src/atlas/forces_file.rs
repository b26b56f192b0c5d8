//! Builds a scenario's units from its order of battle and the models in `models.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::source::File;
use super::{CountryId, DataError, Factors, Kind, Map, Start, Table, UnitDef, UnitId};

pub type Models = BTreeMap<String, Model>;
pub type Forces = BTreeMap<CountryId, BTreeMap<UnitId, UnitEntry>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    kind: Kind,
    factors: Factors,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitEntry {
    model: String,
    at: String,
    year: Option<u16>,
    #[serde(default)]
    lend_lease: bool,
    commander: Option<UnitId>,
}

/// Units with no year of their own get `first_year`.
pub fn read(
    file: &File,
    forces: &Forces,
    models: &Models,
    map: &Map,
    first_year: u16,
) -> Result<Table<UnitId, UnitDef>, DataError> {
    let fault = |country, id, why: String| file.error(format!("units.{country}.{id}"), why);
    let mut units = BTreeMap::new();
    for (&country, entries) in forces {
        if !map.countries.contains(country) {
            return Err(file.error(format!("units.{country}"), "the map has no such country"));
        }
        for (&id, entry) in entries {
            let unit = define(id, country, entry, models, first_year);
            let unit = unit.map_err(|why| fault(country, id, why))?;
            if let Some(twin) = units.insert(id, unit) {
                return Err(fault(country, id, format!("{} has a unit of this id", twin.country)));
            }
        }
    }
    let units: Table<_, _> = units.into_iter().collect();
    for unit in units.iter() {
        check_names(unit, &units, map).map_err(|why| fault(unit.country, unit.id, why))?;
    }
    Ok(units)
}

fn define(
    id: UnitId,
    country: CountryId,
    entry: &UnitEntry,
    models: &Models,
    first_year: u16,
) -> Result<UnitDef, String> {
    if !id.as_str().contains(|letter: char| letter.is_ascii_digit()) {
        return Err("a unit's id needs a digit, so that it is never taken for a word".into());
    }
    let unknown = || format!("models.toml has no model {:?}", entry.model);
    let model = models.get(&entry.model).ok_or_else(unknown)?;
    Ok(UnitDef {
        id,
        country,
        kind: model.kind,
        factors: model.factors,
        year: entry.year.unwrap_or(first_year),
        lend_lease: entry.lend_lease,
        commander: entry.commander,
        start: entry.at.parse()?,
    })
}

/// Only that the names exist: whether the place suits the unit is for the checks to advise on.
fn check_names(unit: &UnitDef, units: &Table<UnitId, UnitDef>, map: &Map) -> Result<(), String> {
    match (unit.start, unit.commander) {
        (Start::Sea(sea, _), _) if !map.seas.contains(sea) => Err(format!("there is no sea {sea}")),
        (Start::Aboard(other), _) | (_, Some(other)) if !units.contains(other) => {
            Err(format!("there is no unit {other}"))
        }
        _ => Ok(()),
    }
}

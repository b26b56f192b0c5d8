//! Reads a scenario's file, and with it the map and tables that it needs.

use serde::Deserialize;

use super::forces_file::{self, Forces};
use super::source::{File, unknown_scenario};
use super::{Atlas, CountryId, DataError, FACTORIES_IN_A_HEX, Hex, Map, Rank, Scenario, SeaId};
use super::{Source, map_file};

/// The version of the data files that this release reads.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    format: u32,
    scenario: Scenario,
    #[serde(default)]
    units: Forces,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

pub fn read(source: &Source, name: &str) -> Result<Atlas, DataError> {
    let file = source.find(&format!("scenarios/{name}.toml"))?;
    let file = file.ok_or_else(|| unknown_scenario(name))?;
    let ScenarioFile { mut scenario, units, .. } = parse(&file)?;
    scenario.name = name.into();
    let map_part = |ending| {
        let path = format!("maps/{}.{ending}", scenario.map);
        source.find(&path)?.ok_or_else(|| file.error("scenario.map", format!("there is no {path}")))
    };
    let map = map_file::read(&map_part("txt")?, &map_part("toml")?)?;
    check_names(&scenario, &map)
        .map_err(|(key, why)| file.error(format!("scenario.{key}"), why))?;
    let models = source.open("models.toml")?.parse()?;
    let units = forces_file::read(&file, &units, &models, &map, scenario.start.year)?;
    Ok(Atlas { scenario, map, units, rates: source.open("movement.toml")?.parse()? })
}

/// A newer file is refused for its version, whatever else in it is not understood.
fn parse(file: &File) -> Result<ScenarioFile, DataError> {
    let parsed = file.parse::<ScenarioFile>();
    let format = match &parsed {
        Ok(parsed) => parsed.format,
        Err(_) => file.parse::<Versioned>().map_or(FORMAT, |versioned| versioned.format),
    };
    if format > FORMAT {
        let problem = format!("this release reads format {FORMAT}, not {format}: upgrade quiver");
        return Err(file.error("format", problem));
    }
    parsed
}

/// Fails with the key at fault and the reason.
fn check_names(scenario: &Scenario, map: &Map) -> Result<(), (&'static str, String)> {
    fn each<T>(
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        check: impl FnMut(T) -> Result<(), String>,
    ) -> Result<(), (&'static str, String)> {
        items.into_iter().try_for_each(check).map_err(|why| (key, why))
    }
    let names = Names(map);
    each("wars", &scenario.wars, |&(one, other)| names.country(one).and(names.country(other)))?;
    each("aligned", &scenario.aligned, |(&id, &by)| names.minor(id).and(names.power(by)))?;
    each("conquered", &scenario.conquered, |(&id, &by)| names.country(id).and(names.power(by)))?;
    each("occupied", &scenario.occupied, |(&hex, &by)| names.land(hex).and(names.country(by)))?;
    each("closed_seas", &scenario.closed_seas, |&id| names.sea(id))?;
    each("absent", &scenario.absent, |&id| names.country(id))?;
    each("build_points", scenario.build_points.keys(), |&id| names.power(id))?;
    each("factories_in_transit", &scenario.factories_in_transit, |it| names.power(it.owner))?;
    each("green_factories", &scenario.green_factories, |&hex| {
        names.land(hex)?;
        require(scenario.factories(map, hex).count() <= FACTORIES_IN_A_HEX, || {
            format!("{hex} would hold more than {FACTORIES_IN_A_HEX} factories")
        })
    })?;
    each("damaged_factories", &scenario.damaged_factories, |entry @ &(hex, colour)| {
        let printed = map.land(hex).map_or(&[][..], |land| &land.factories);
        let damaged = scenario.damaged_factories.iter().filter(|&other| other == entry).count();
        require(damaged <= printed.iter().filter(|&&other| other == colour).count(), || {
            format!("{hex} has too few printed factories of that colour")
        })
    })?;
    each("mirror", &scenario.mirror, |mirror| {
        mirror.countries.iter().try_for_each(|&(a, b)| names.country(a).and(names.country(b)))?;
        mirror.seas.iter().try_for_each(|&(a, b)| names.sea(a).and(names.sea(b)))
    })
}

struct Names<'a>(&'a Map);

impl Names<'_> {
    fn country(&self, id: CountryId) -> Result<(), String> {
        require(self.0.countries.contains(id), || format!("there is no country {id}"))
    }

    fn power(&self, id: CountryId) -> Result<(), String> {
        self.country(id)?;
        require(self.0.countries[id].side().is_some(), || format!("{id} is not a major power"))
    }

    fn minor(&self, id: CountryId) -> Result<(), String> {
        self.country(id)?;
        require(self.0.countries[id].rank == Rank::Minor, || format!("{id} is not a minor country"))
    }

    fn sea(&self, id: SeaId) -> Result<(), String> {
        require(self.0.seas.contains(id), || format!("there is no sea {id}"))
    }

    fn land(&self, hex: Hex) -> Result<(), String> {
        require(self.0.land(hex).is_some(), || format!("{hex} is not a land hex"))
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

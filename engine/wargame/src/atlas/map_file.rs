//! Builds a map from its drawings (`NAME.txt`) and its gazetteer (`NAME.toml`).

use std::collections::BTreeMap;

use serde::Deserialize;

use super::layers::Layer;
use super::source::File;
use super::{
    Cell, Colour, Country, CountryId, DataError, FACTORIES_IN_A_HEX, Hex, Land, Map, Port, Rank,
    Sea, SeaId, Terrain, ZoneId, Zones,
};

/// One step of the elevation layer's digits.
const METRES_PER_DIGIT: u16 = 100;
const WATER: char = '~';

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Gazetteer {
    #[serde(default)]
    walled_off: Vec<Hex>,
    countries: BTreeMap<CountryId, CountryEntry>,
    regions: BTreeMap<ZoneId, RegionEntry>,
    /// Each area of operations, and its theatre.
    #[serde(default)]
    areas: BTreeMap<ZoneId, ZoneId>,
    #[serde(default)]
    seas: BTreeMap<SeaId, SeaEntry>,
    /// Each group of sea areas, and its theatre.
    #[serde(default)]
    groups: BTreeMap<ZoneId, ZoneId>,
    #[serde(default)]
    sites: BTreeMap<Hex, SiteEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CountryEntry {
    name: String,
    rank: Rank,
    capital: Hex,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RegionEntry {
    key: char,
    country: CountryId,
    area: Option<ZoneId>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SeaEntry {
    key: char,
    name: String,
    group: Option<ZoneId>,
    adjacent: Vec<SeaId>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SiteEntry {
    city: Option<String>,
    port: Option<Port>,
    resources: u8,
    oil: u8,
    factories: Vec<Colour>,
    objective: bool,
}

pub fn read(drawings: &File, file: &File) -> Result<Map, DataError> {
    let gazetteer: Gazetteer = file.parse()?;
    gazetteer.check_names(file)?;
    let mut map = draw(drawings, &gazetteer)?;
    for (&hex, site) in &gazetteer.sites {
        add_site(&mut map, hex, site).map_err(|why| file.error(format!("sites.{hex}"), why))?;
    }
    let seas = gazetteer.seas.iter().map(|(&id, entry)| {
        let undrawn = || file.error(format!("seas.{id}"), "no water hex of [zones] has its key");
        Ok((id, survey_sea(&map, id, entry).ok_or_else(undrawn)?))
    });
    map.seas = seas.collect::<Result<_, DataError>>()?;
    let countries = gazetteer.countries.iter().map(|(&id, entry)| {
        let country = survey_country(&map, id, entry);
        Ok((id, country.map_err(|why| file.error(format!("countries.{id}"), why))?))
    });
    map.countries = countries.collect::<Result<_, DataError>>()?;
    Ok(map)
}

impl Gazetteer {
    /// Everything that an entry refers to must exist, and no two entries may share a key.
    fn check_names(&self, file: &File) -> Result<(), DataError> {
        let mut keys = BTreeMap::new();
        let mut claim = |key: char, entry: String| match keys.insert(key, entry.clone()) {
            Some(other) => {
                Err(file.error(entry, format!("its key {key:?} is also that of {other}")))
            }
            None => Ok(()),
        };
        for (id, region) in &self.regions {
            claim(region.key, format!("regions.{id}"))?;
            if !self.countries.contains_key(&region.country) {
                let problem = format!("there is no country {}", region.country);
                return Err(file.error(format!("regions.{id}"), problem));
            }
        }
        for (id, sea) in &self.seas {
            claim(sea.key, format!("seas.{id}"))?;
            if let Some(unknown) = sea.adjacent.iter().find(|next| !self.seas.contains_key(next)) {
                return Err(file.error(format!("seas.{id}"), format!("there is no sea {unknown}")));
            }
        }
        self.countries.iter().try_for_each(|(id, country)| {
            self.check_rank(&country.rank).map_err(|why| file.error(format!("countries.{id}"), why))
        })
    }

    fn check_rank(&self, rank: &Rank) -> Result<(), String> {
        let (power, regions) = match rank {
            Rank::Major(_) | Rank::Minor => return Ok(()),
            Rank::Colony(power) | Rank::Home(power) => (power, &[][..]),
            Rank::Government { of, regions } => (of, &regions[..]),
        };
        if !self.countries.get(power).is_some_and(|entry| matches!(entry.rank, Rank::Major(_))) {
            return Err(format!("{power} is not a major power"));
        }
        let belongs = |id: &ZoneId| self.regions.get(id).is_some_and(|it| it.country == *power);
        match regions.iter().find(|id| !belongs(id)) {
            Some(id) => Err(format!("{id} is not a region of {power}")),
            None => Ok(()),
        }
    }

    fn zones(&self) -> Zones {
        let areas = self.regions.iter().filter_map(|(&id, region)| Some((id, region.area?)));
        Zones {
            area_of_region: areas.collect(),
            theatre_of_area: self.areas.clone(),
            theatre_of_group: self.groups.clone(),
        }
    }
}

/// The cells as drawn, with their coasts but as yet no sites.
fn draw(drawings: &File, gazetteer: &Gazetteer) -> Result<Map, DataError> {
    let layer = |name| Layer::read(drawings, name);
    let layers = [layer("terrain")?, layer("elevation")?, layer("zones")?, layer("ways")?];
    let (columns, rows) = layers[0].size();
    layers.iter().try_for_each(|layer| layer.require_size((columns, rows)))?;
    let mut map = Map {
        columns,
        rows,
        cells: Vec::new(),
        sites: gazetteer.sites.keys().copied().collect(),
        seas: [].into_iter().collect(),
        countries: [].into_iter().collect(),
        zones: gazetteer.zones(),
        walled_off: gazetteer.walled_off.clone(),
    };
    map.cells = map.hexes().map(|hex| cell(hex, &layers, gazetteer)).collect::<Result<_, _>>()?;
    for (position, hex) in map.hexes().enumerate() {
        if map.land(hex).is_some() {
            let mut coasts: Vec<_> = hex.neighbours().filter_map(|next| map.sea_at(next)).collect();
            coasts.sort();
            coasts.dedup();
            if let Cell::Land(land) = &mut map.cells[position] {
                land.coasts = coasts;
            }
        }
    }
    Ok(map)
}

fn cell(hex: Hex, layers: &[Layer; 4], gazetteer: &Gazetteer) -> Result<Cell, DataError> {
    let [terrain, elevation, zones, ways] = layers;
    let Some(terrain) = terrain.decode(hex, "a terrain: use one of ~ . f h M s d", terrain_of)?
    else {
        return zones.decode(hex, "the key of a sea, or ~ for a lake", |key| {
            let sea = gazetteer.seas.iter().find(|(_, sea)| sea.key == key).map(|(&id, _)| id);
            (sea.is_some() || key == WATER).then_some(Cell::Water(sea))
        });
    };
    let (&region, entry) = zones.decode(hex, "the key of a region", |key| {
        gazetteer.regions.iter().find(|(_, region)| region.key == key)
    })?;
    let height = elevation.decode(hex, "a height: use 0 to 9, then a to z", |c| c.to_digit(36))?;
    let (road, rail) = ways.decode(hex, "a way: use one of . - = #", way_of)?;
    Ok(Cell::Land(Land {
        terrain,
        elevation: height as u16 * METRES_PER_DIGIT,
        owner: entry.country,
        region,
        road,
        rail,
        coasts: Vec::new(),
        city: None,
        port: None,
        resources: 0,
        oil: 0,
        factories: Vec::new(),
        objective: false,
    }))
}

/// The inner `None` is water.
fn terrain_of(symbol: char) -> Option<Option<Terrain>> {
    Some(match symbol {
        WATER => None,
        '.' => Some(Terrain::Clear),
        'f' => Some(Terrain::Forest),
        'h' => Some(Terrain::Hills),
        'M' => Some(Terrain::Mountain),
        's' => Some(Terrain::Swamp),
        'd' => Some(Terrain::Desert),
        _ => return None,
    })
}

/// Whether there is a road, and whether there is a railway.
fn way_of(symbol: char) -> Option<(bool, bool)> {
    match symbol {
        '.' => Some((false, false)),
        '-' => Some((true, false)),
        '=' => Some((false, true)),
        '#' => Some((true, true)),
        _ => None,
    }
}

fn add_site(map: &mut Map, hex: Hex, site: &SiteEntry) -> Result<(), String> {
    if site.factories.len() > FACTORIES_IN_A_HEX {
        return Err(format!("a hex holds at most {FACTORIES_IN_A_HEX} factories"));
    }
    if site.factories.contains(&Colour::Green) {
        return Err("green factories are not printed: list them in the scenario".into());
    }
    let Some(Cell::Land(land)) = map.position(hex).map(|position| &mut map.cells[position]) else {
        return Err("this is not a land hex".into());
    };
    land.city.clone_from(&site.city);
    land.port = site.port;
    land.resources = site.resources;
    land.oil = site.oil;
    land.factories.clone_from(&site.factories);
    land.factories.sort();
    land.objective = site.objective;
    Ok(())
}

fn survey_sea(map: &Map, id: SeaId, entry: &SeaEntry) -> Option<Sea> {
    let water: Vec<_> = map.hexes().filter(|&hex| map.sea_at(hex) == Some(id)).collect();
    let mut coast: Vec<_> = water.iter().flat_map(|&hex| map.land_neighbours(hex)).collect();
    coast.sort();
    coast.dedup();
    let is_port = |hex: &Hex| map.land(*hex).is_some_and(|land| land.port.is_some());
    let mut adjacent = entry.adjacent.clone();
    adjacent.sort();
    adjacent.dedup();
    Some(Sea {
        id,
        name: entry.name.clone(),
        group: entry.group,
        adjacent,
        ports: coast.iter().copied().filter(is_port).collect(),
        coast,
        centre: middle(&water)?,
    })
}

/// The one of `hexes` nearest to their mean.
fn middle(hexes: &[Hex]) -> Option<Hex> {
    let mean = |part: fn(&Hex) -> u8| {
        let total: usize = hexes.iter().map(|hex| usize::from(part(hex))).sum();
        (total + hexes.len() / 2).checked_div(hexes.len()).map(|mean| mean as u8)
    };
    let mean = Hex::new(mean(|hex| hex.column)?, mean(|hex| hex.row)?);
    hexes.iter().copied().min_by_key(|hex| hex.distance(mean))
}

fn survey_country(map: &Map, id: CountryId, entry: &CountryEntry) -> Result<Country, String> {
    let owned = |hex: &Hex| map.land(*hex).is_some_and(|land| land.owner == id);
    let mut hexes: Vec<_> = map.hexes().filter(owned).collect();
    hexes.sort();
    let in_government = |hex: Hex, regions: &[ZoneId]| {
        map.land(hex).is_some_and(|land| regions.contains(&land.region))
    };
    let capital = entry.capital;
    let inside = match &entry.rank {
        Rank::Government { regions, .. } => in_government(capital, regions),
        _ => owned(&capital),
    };
    if !inside {
        return Err(format!("its capital, {capital}, lies outside it"));
    }
    Ok(Country { id, name: entry.name.clone(), rank: entry.rank.clone(), capital, hexes })
}

//! A collaborating government takes the place of a beaten power (PO3).

use super::{cede, conquest};
use crate::atlas::{Country, CountryId, Hex, Rank};
use crate::game::{Game, Place, Play, Unit};
use crate::naval::{situation::Situation, voyage::Voyage};

const COLONY_DIE: u8 = 10;
/// A colony follows the government on this roll or lower.
const COLONY_FOLLOWS: u8 = 5;

impl Game {
    /// Whether a collaborating government controls this hex.
    pub fn is_collaborating(&self, hex: Hex) -> bool {
        let holder = self.controller(hex).map(|country| &self.atlas.map.countries[country]);
        holder.is_some_and(|holder| matches!(holder.rank, Rank::Government { .. }))
    }
}

/// The government that could replace a power. Each forms only once.
pub fn government_for(game: &Game, power: CountryId) -> Option<&'static Country> {
    let government = governments(game, power).find(|it| game.is_standing(it.id));
    government.filter(|_| game.home_of(power) == power)
}

pub fn governments(
    game: &Game,
    power: CountryId,
) -> impl Iterator<Item = &'static Country> + use<> {
    let countries = game.atlas.map.countries.iter();
    countries.filter(move |it| matches!(it.rank, Rank::Government { of, .. } if of == power))
}

pub fn install(play: &mut Play, by: CountryId, power: CountryId) {
    let Some(government) = government_for(play, power) else { return };
    play.mark("collaboration/government");
    play.state.aligned.insert(government.id, by);
    conquest::occupy(play, by, power);
    let territory = territory(play, government);
    cede(play, territory, government.id);
    roll_for_colonies(play, power, government.id);
    conquest::bequeath(play, power);
    conquest::disband(play, |game, unit| {
        unit.country() == power && !serves(game, unit, government.id)
    });
    if play.state.outcome.is_some() {
        return conquest::disband(play, |_, unit| unit.country() == power);
    }
    // The units that remain keep their flag, and take their orders from the conqueror.
    play.state.aligned.insert(power, by);
    let fleet = play.ids(|unit| unit.country() == power && unit.place.sea().is_some());
    Voyage::force(play, Situation::Recall, &fleet, None);
}

fn territory(game: &Game, government: &Country) -> Vec<Hex> {
    let Rank::Government { regions, .. } = &government.rank else { return Vec::new() };
    let lands = game.atlas.map.lands();
    lands.filter(|(_, land)| regions.contains(&land.region)).map(|(hex, _)| hex).collect()
}

/// A colony that does not follow the government stays with its side.
fn roll_for_colonies(play: &mut Play, power: CountryId, government: CountryId) {
    for colony in play.atlas.map.countries.iter().filter(|it| it.rank == Rank::Colony(power)) {
        if play.roll("colony", COLONY_DIE) > COLONY_FOLLOWS {
            play.mark("collaboration/colony-fights-on");
            continue;
        }
        let mut hexes = colony.hexes.clone();
        hexes.retain(|&hex| play.controller(hex) == Some(power));
        cede(play, hexes, government);
        play.mark("collaboration/colony-follows");
    }
}

/// The government keeps the units in its territory, and the ships at sea with their cargo.
fn serves(game: &Game, unit: Unit, government: CountryId) -> bool {
    let bearer = match unit.place {
        Place::Aboard(ship) => game.unit(ship),
        _ => unit,
    };
    match bearer.place {
        Place::Hex(hex) => game.controller(hex) == Some(government),
        Place::Sea(..) => bearer.is_ship() && bearer.country() == unit.country(),
        _ => false,
    }
}

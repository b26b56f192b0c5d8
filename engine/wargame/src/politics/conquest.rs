//! Conquest and surrender: who qualifies, and what follows (PO1, PO2).

use std::cmp::Reverse;

use super::{Conquest, capital, cede, holdings};
use crate::atlas::{CountryId, Hex, Rank};
use crate::game::{Game, Place, Play, Ruling, Unit, require};
use crate::sequence::victory;

/// The countries still in the game whose capital `power` has taken from an enemy.
pub fn at_mercy_of(game: &Game, power: CountryId) -> Vec<CountryId> {
    let mut countries = game.all_powers();
    countries.extend(game.state.aligned.keys());
    countries.retain(|&country| {
        game.is_standing(country)
            && game.are_enemies(power, country)
            && game.power_holding(capital(game, country)) == Some(power)
    });
    countries
}

/// For a country at the mercy of `power`.
pub fn may_conquer(game: &Game, power: CountryId, country: CountryId) -> Ruling {
    let map = &game.atlas.map;
    let is_printed = |hex: &Hex| map.land(*hex).is_some_and(|land| !land.factories.is_empty());
    let mut factories = homeland(game, country).iter().copied().filter(is_printed);
    let is_major = map.countries[country].side().is_some();
    let has_fallen = !is_major || factories.all(|hex| game.is_friendly(hex, power));
    require(has_fallen, "PO1: a major power falls only with all its printed factories")
}

pub fn conquer(play: &mut Play, by: CountryId, country: CountryId) {
    let is_major = play.atlas.map.countries[country].side().is_some();
    occupy(play, by, country);
    if let Some(home) = further_home(play, country) {
        play.state.politics.homes.insert(country, home);
        play.mark("conquest/fights-on");
    } else {
        play.mark(if is_major { "conquest/major-power" } else { "conquest/minor-country" });
        dissolve(play, country);
    }
}

pub fn may_surrender(game: &Game, power: CountryId) -> Ruling {
    let all = home_factories(game, power).count();
    let held = home_factories(game, power).filter(|&hex| game.is_friendly(hex, power)).count();
    require(2 * held < all, "PO2: it still holds half its home factories")?;
    require(victor_over(game, power).is_some(), "PO2: it has no enemy to surrender to")
}

/// A power that surrenders does not fight on from another home.
pub fn surrender(play: &mut Play, power: CountryId) {
    let Some(victor) = victor_over(play, power) else { return };
    occupy(play, victor, power);
    play.mark("surrender");
    dissolve(play, power);
}

/// The enemy that holds most of a power's home factories.
fn victor_over(game: &Game, power: CountryId) -> Option<CountryId> {
    let taken = |enemy| {
        home_factories(game, power).filter(|&hex| game.power_holding(hex) == Some(enemy)).count()
    };
    let enemies = game.all_powers().into_iter().filter(|&other| game.are_enemies(other, power));
    enemies.min_by_key(|&enemy| Reverse(taken(enemy)))
}

/// The hex of each factory in a power's home country.
fn home_factories(game: &Game, power: CountryId) -> impl Iterator<Item = Hex> {
    let hexes = homeland(game, power).iter();
    hexes.flat_map(|&hex| game.state.economy.factories_in(hex).iter().map(move |_| hex))
}

fn homeland(game: &Game, country: CountryId) -> &'static [Hex] {
    &game.atlas.map.countries[game.home_of(country)].hexes
}

fn further_home(game: &Game, power: CountryId) -> Option<CountryId> {
    let mut homes = game.atlas.map.countries.iter().filter(|it| it.rank == Rank::Home(power));
    let free = homes.find(|home| {
        !game.atlas.scenario.absent.contains(&home.id)
            && !game.state.politics.conquered.contains_key(&home.id)
            && game.is_friendly(home.capital, power)
    });
    free.map(|home| home.id)
}

/// The conqueror takes whatever of the home country its side does not hold already.
pub fn occupy(play: &mut Play, by: CountryId, country: CountryId) {
    let mut rest = homeland(play, country).to_vec();
    if let Rank::Government { .. } = play.atlas.map.countries[country].rank {
        rest = holdings(play, country);
    }
    rest.retain(|&hex| !play.is_friendly(hex, by));
    cede(play, rest, by);
    let (home, date) = (play.home_of(country), Some(play.state.date));
    play.state.politics.conquered.insert(home, Conquest { by, date });
}

/// Takes a conquered country out of the game, with all its units.
fn dissolve(play: &mut Play, country: CountryId) {
    let flag = match play.atlas.map.countries[country].rank {
        Rank::Government { of, .. } => of,
        _ => country,
    };
    bequeath(play, country);
    disband(play, |_, unit| unit.country() == flag);
    play.state.aligned.retain(|&minor, _| minor != country && minor != flag);
}

/// Ends a fallen country's wars, and leaves its other hexes and its minors to an ally.
/// If its side has no power left, that ends the game.
pub fn bequeath(play: &mut Play, country: CountryId) {
    let Some(side) = play.side_of(country) else { return };
    let patron = play.power_of(country).filter(|&power| play.is_standing(power));
    let Some(heir) = patron.or(play.powers(side).first().copied()) else {
        return victory::by_collapse(play, side);
    };
    let estate = holdings(play, country);
    cede(play, estate, heir);
    let state = &mut play.state;
    state.aligned.values_mut().filter(|power| **power == country).for_each(|power| *power = heir);
    state.wars.retain(|&(one, other)| one != country && other != country);
    state.economy.in_transit.remove(&country);
    state.economy.build_points.entry(country).and_modify(|points| *points = 0);
}

/// Moves units to the reserve pool, where a liberation may find them. Others' cargo is lost.
pub fn disband(play: &mut Play, is_disbanded: impl Fn(&Game, Unit) -> bool) {
    let units = play.ids(|unit| unit.place != Place::Destroyed && is_disbanded(play, unit));
    units.iter().for_each(|&unit| play.put(unit, Place::Reserve));
    for cargo in play.ids(|unit| matches!(unit.place, Place::Aboard(ship) if units.contains(&ship)))
    {
        play.destroy(cargo);
    }
}

//! What all flying has in common: range, airfields, taking off and touching down.

use crate::atlas::{CountryId, Hex, Kind, Land, UnitId, Weather};
use crate::game::{Game, Place, Play, Ruling, Unit, require};
use crate::naval::transport;

pub fn weather_allows(game: &Game) -> Ruling {
    require(game.state.weather != Weather::Storm, "AR1: nothing flies to fight in a storm")
}

/// An aircraft on the ground that has done nothing yet.
pub fn is_ready(plane: Unit) -> bool {
    plane.is_aircraft()
        && plane.is_fresh()
        && plane.place.hex().is_some()
        && plane.flew_from.is_none()
}

/// Hexes from a hex or sea box to a hex. A sea area begins one hex off its nearest coast.
pub fn distance(game: &Game, from: Place, to: Hex) -> Option<u32> {
    match from {
        Place::Hex(hex) => Some(hex.distance(to)),
        Place::Sea(sea, _) => {
            game.atlas.map.seas[sea].coast.iter().map(|hex| hex.distance(to) + 1).min()
        }
        _ => None,
    }
}

pub fn is_within(game: &Game, from: Place, to: Hex, range: u8) -> bool {
    distance(game, from, to).is_some_and(|distance| distance <= range.into())
}

/// Aircraft land in friendly cities and ports.
pub fn is_airfield(game: &Game, hex: Hex, country: CountryId) -> bool {
    game.atlas.map.land(hex).is_some_and(Land::is_airfield) && game.is_friendly(hex, country)
}

pub fn airfields(
    game: &Game,
    country: CountryId,
    from: Place,
    range: u8,
) -> impl Iterator<Item = Hex> {
    let sites = game.atlas.map.sites.iter().copied();
    sites.filter(move |&hex| is_within(game, from, hex, range) && is_airfield(game, hex, country))
}

/// Fighters that could reach `hex` to meet aircraft of `raider`. Scrambling halves their range.
pub fn interceptors(game: &Game, raider: CountryId, hex: Hex) -> impl Iterator<Item = Unit<'_>> {
    fighters_against(game, raider)
        .filter(move |plane| is_within(game, plane.place, hex, plane.factors().range.div_ceil(2)))
}

pub fn fighters_against(game: &Game, raider: CountryId) -> impl Iterator<Item = Unit<'_>> {
    game.units().filter(move |&plane| {
        plane.kind() == Kind::Fighter
            && is_ready(plane)
            && game.are_enemies(plane.country(), raider)
    })
}

/// A carrier stands for its temporary plane, whose factors are its class.
pub fn air_to_air(plane: Unit) -> u8 {
    if plane.is_ship() { plane.factors().class } else { plane.factors().air_to_air }
}

pub fn air_to_sea(plane: Unit) -> u8 {
    if plane.is_ship() { plane.factors().class } else { plane.factors().air_to_sea }
}

pub fn take_off(play: &mut Play, plane: UnitId, to: Place) {
    let from = play.unit(plane).place;
    play.counter_mut(plane).flew_from = Some(from);
    play.put(plane, to);
}

/// Ends a flight in a hex, where any cargo gets out, or on a carrier.
pub fn touch_down(play: &mut Play, plane: UnitId, at: Place) {
    play.counter_mut(plane).flew_from = None;
    play.put(plane, at);
    if let Place::Hex(hex) = at {
        transport::unload_all(play, plane, hex);
    }
}

/// A temporary plane is simply gone: its carrier takes no harm.
pub fn shoot_down(play: &mut Play, plane: UnitId) {
    if play.unit(plane).is_aircraft() {
        play.destroy(plane);
    }
}

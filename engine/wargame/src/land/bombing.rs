//! What carpet bombing and ground strikes do to land units.

use crate::atlas::{CountryId, Hex};
use crate::game::{Game, Part, Play, Status, TABLES, Unit};

pub const PART: Part = Part {
    phases: &[
        "{carpet-bombing,ground-strike}/{target,patrol,fly,intercept,air-to-air,anti-aircraft,return-aircraft}",
    ],
    marks: &[
        "mission/{carpet-bombing,ground-strike}",
        "carpet-bombing/destroyed-a-unit",
        "ground-strike/disorganised-a-unit",
    ],
    ..Part::EMPTY
};

/// The hexes that hold land units of an enemy of `power`.
pub fn targets(game: &Game, power: CountryId) -> Vec<Hex> {
    let troops = game.units().filter(|unit| unit.is_land() && unit.place.hex().is_some());
    let enemies = troops.filter(|unit| game.are_enemies(unit.country(), power));
    enemies.filter_map(|unit| unit.place.hex()).collect()
}

fn enemies_in(game: &Game, hex: Hex, power: CountryId) -> impl Iterator<Item = Unit<'_>> {
    game.defenders(hex).filter(move |unit| game.are_enemies(unit.country(), power))
}

/// One roll, which may destroy the weakest unit.
pub fn carpet(play: &mut Play, power: CountryId, hex: Hex, strength: i32) {
    let weakest = enemies_in(play, hex, power).min_by_key(|unit| unit.factors().strength);
    if let Some(unit) = weakest.map(Unit::id)
        && i32::from(play.roll("carpet bombing", 10)) + strength >= TABLES.land.carpet_bombing
    {
        play.destroy(unit);
        play.mark("carpet-bombing/destroyed-a-unit");
    }
}

/// A roll for each unit, which is disorganised unless it is above the tactical factors.
pub fn strike(play: &mut Play, power: CountryId, hex: Hex, strength: i32) {
    for unit in enemies_in(play, hex, power).map(Unit::id).collect::<Vec<_>>() {
        if i32::from(play.roll("ground strike", 10)) <= strength {
            play.set(unit, Status::Disorganised);
            play.mark("ground-strike/disorganised-a-unit");
        }
    }
}

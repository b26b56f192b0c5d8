//! Taking a hex, and what that does to the enemy's units in it (LD2, LD3).

use crate::air::landing::Landing;
use crate::atlas::{Branch, CountryId, Hex};
use crate::economy;
use crate::game::{Caller, Game, Play, Unit};
use crate::naval::situation::Situation;
use crate::naval::voyage::Voyage;

/// Called when a unit of `country` enters a hex. Nothing happens unless the hex is an enemy's.
pub fn capture(play: &mut Play, hex: Hex, country: CountryId) {
    if !play.is_hostile(hex, country) {
        return;
    }
    let holder = new_holder(play, hex, country);
    play.remember_control(hex);
    play.set_controller(hex, holder);
    economy::change_hands(play, hex);
    play.mark("hex/captured");
    evict(play, hex, country);
}

/// Land goes back to an ally that owns it and still fights. Anything else goes to the captor's power.
fn new_holder(game: &Game, hex: Hex, captor: CountryId) -> CountryId {
    let map = &game.atlas.map;
    let owner = map.land(hex).map(|land| map.countries[land.owner].sovereign());
    let ally = owner.filter(|&owner| game.are_allies(owner, captor) && game.is_standing(owner));
    ally.or(game.power_of(captor)).unwrap_or(captor)
}

/// Aircraft and ships must rebase. Stores cannot, and are lost.
fn evict(play: &mut Play, hex: Hex, captor: CountryId) {
    let caught = play.units_in(hex).filter(|unit| !play.are_allies(unit.country(), captor));
    let caught: Vec<_> = caught.map(Unit::id).collect();
    let (mut planes, mut ships) = (Vec::new(), Vec::new());
    for unit in caught {
        play.remember(unit);
        match play.unit(unit).branch() {
            Branch::Air => planes.push(unit),
            Branch::Naval => ships.push(unit),
            Branch::Land | Branch::Stores => {
                play.destroy(unit);
                play.mark("hex/stores-overrun");
            }
        }
    }
    if !planes.is_empty() {
        play.mark("hex/aircraft-overrun");
        play.call(Landing::new(Caller::ForcedRebase, planes));
    }
    Voyage::force(play, Situation::ForcedRebase, &ships, None);
}

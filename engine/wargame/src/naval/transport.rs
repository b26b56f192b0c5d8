//! What each ship can carry (TR1), and taking cargo on and off (TR2).

use crate::atlas::{Hex, Kind, OptionalRule, UnitId};
use crate::game::{Game, Part, Place, Play, Ruling, Status, Unit, require};

pub const PART: Part = Part {
    marks: &[
        "cargo/{corps,division,supply,aircraft,carrier-plane,v-weapon,atomic-bomb,frogmen,lost}",
        "carried-by/{transport,liner,amphibious,warship}",
    ],
    invariants,
    ..Part::EMPTY
};

/// Whether `ship` can take `unit` as well as what it has aboard.
pub fn may_carry(game: &Game, ship: Unit, unit: Unit) -> Ruling {
    let cargo: Vec<_> = game.cargo(ship.id()).chain([unit]).collect();
    may_hold(game, ship, &cargo)
}

fn may_hold(game: &Game, ship: Unit, cargo: &[Unit]) -> Ruling {
    let limit = match ship.kind() {
        Kind::AirTransport => {
            return require(cargo.len() == 1, "AR1: an aircraft carries one unit");
        }
        Kind::Transport => "TR1: a transport carries two small loads or one large",
        Kind::Liner | Kind::Amphibious => {
            "TR1: a liner or amphibious unit carries one infantry corps or two infantry divisions"
        }
        Kind::Warship if game.has(OptionalRule::WarshipTransport) => {
            "TR1: a warship carries one unmotorised infantry division"
        }
        Kind::Warship => "TR1: warships carry nothing without the warship-transport rule",
        Kind::Carrier => "TR1: a carrier carries one or two carrier planes, up to its own class",
        _ => "TR1: this kind of ship carries nothing",
    };
    require(ship.def.can_carry(cargo.iter().map(|unit| unit.def), game.options), limit)
}

pub fn is_on_carrier(game: &Game, unit: Unit) -> bool {
    matches!(unit.place, Place::Aboard(ship) if game.unit(ship).kind() == Kind::Carrier)
}

pub fn load(play: &mut Play, unit: UnitId, ship: UnitId) {
    play.remember(unit);
    play.put(unit, Place::Aboard(ship));
    play.set(unit, Status::Moved);
    let cargo = match play.unit(unit).kind() {
        kind if kind.is_corps() => "corps".to_owned(),
        kind if kind.is_division() => "division".to_owned(),
        Kind::Fighter | Kind::Bomber | Kind::AirTransport => "aircraft".to_owned(),
        kind => kind.to_string(),
    };
    play.mark(format!("cargo/{cargo}"));
    play.mark(format!("carried-by/{}", play.unit(ship).kind()));
}

/// Puts everything that a ship or aircraft carries into a hex.
pub fn unload_all(play: &mut Play, carrier: UnitId, hex: Hex) {
    for cargo in play.ids(|unit| unit.place == Place::Aboard(carrier)) {
        play.put(cargo, Place::Hex(hex));
        play.set(cargo, Status::Moved);
    }
}

/// Ends a ship's move in port. Cargo comes off (TR2), and a damaged ship goes for repair (NC4).
pub fn dock(play: &mut Play, ship: UnitId, port: Hex) {
    let unit = play.unit(ship);
    let is_damaged = unit.is(Status::Damaged);
    if is_damaged || unit.kind() != Kind::Carrier {
        unload_all(play, ship, port);
    }
    play.put(ship, if is_damaged { Place::Repair } else { Place::Hex(port) });
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    let carrier_of = |unit: Unit| match unit.place {
        Place::Aboard(ship) => Some(ship),
        _ => None,
    };
    let mut loads: Vec<_> =
        game.units().filter_map(|unit| Some((carrier_of(unit)?, unit))).collect();
    loads.sort_by_key(|&(ship, _)| ship);
    for load in loads.chunk_by(|one, other| one.0 == other.0) {
        let (ship, cargo) = (load[0].0, load.iter().map(|&(_, unit)| unit).collect::<Vec<_>>());
        if let Err(rule) = may_hold(game, game.unit(ship), &cargo) {
            found.push(format!("{ship} is over capacity ({rule})"));
        }
    }
}

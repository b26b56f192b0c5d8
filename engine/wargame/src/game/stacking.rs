//! How much one hex holds. Land units, aircraft and ships are counted apart.

use super::{Game, TABLES, Unit};
use crate::atlas::{Branch, Hex, Kind, Map, Port};

const COUNTED: [Branch; 3] = [Branch::Land, Branch::Air, Branch::Naval];

/// The room that a unit takes.
pub fn size(kind: Kind) -> u32 {
    match kind {
        Kind::Convoy | Kind::Supply => 0,
        _ if kind.branch() == Branch::Stores => 0,
        _ if kind.is_corps() => 2,
        _ => 1,
    }
}

pub fn limit(map: &Map, hex: Hex, branch: Branch) -> u32 {
    let limits = &TABLES.stacking;
    match branch {
        Branch::Land => limits.land,
        Branch::Air => limits.aircraft,
        Branch::Stores => 0,
        Branch::Naval => match map.land(hex).and_then(|land| land.port) {
            Some(Port::Major) => limits.major_port,
            Some(Port::Minor) => limits.minor_port,
            None => 0,
        },
    }
}

/// Whether `unit` could be in `hex` without overstacking it.
pub fn has_room(game: &Game, hex: Hex, unit: Unit) -> bool {
    let rivals = game.units_in(hex).filter(|other| other.branch() == unit.branch());
    let taken = rivals.filter(|other| other.id() != unit.id()).map(|other| size(other.kind()));
    taken.sum::<u32>() + size(unit.kind()) <= limit(&game.atlas.map, hex, unit.branch())
}

/// Each hex that holds too much, with the branch at fault, in order.
pub fn overstacks(game: &Game) -> impl Iterator<Item = (Hex, Branch)> + use<> {
    let map = &game.atlas.map;
    let mut taken = vec![[0_u8; COUNTED.len()]; map.cell_count()];
    let mut found = Vec::new();
    for unit in game.units().filter(|unit| unit.is_settled()) {
        let Some(hex) = unit.place.hex() else { continue };
        let column = COUNTED.iter().position(|&branch| branch == unit.branch());
        let (Some(cell), Some(column)) = (map.position(hex), column) else { continue };
        let total = &mut taken[cell][column];
        *total = total.saturating_add(size(unit.kind()) as u8);
        if u32::from(*total) > limit(map, hex, unit.branch()) {
            found.push((hex, column));
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(hex, column)| (hex, COUNTED[column]))
}

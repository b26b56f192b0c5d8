//! The odds column of an attack.

use super::Attack;
use crate::atlas::{Terrain, Weather};
use crate::game::{Game, Status, TABLES, Unit};

/// Even an empty hex resists a landing.
const LEAST_DEFENCE: i32 = 1;

/// From 0, for worse than one to one, up to the table's best odds.
pub fn column(game: &Game, attack: &Attack) -> i32 {
    let Some(land) = game.atlas.map.land(attack.hex) else { return 0 };
    let cover = if matches!(land.terrain, Terrain::Mountain | Terrain::Swamp) { 2 } else { 1 };
    let attackers = strength(game.each(&attack.units), Status::Assaulting);
    let defenders = strength(game.defenders(attack.hex), Status::Disorganised) * cover;
    let ratio = supported(attackers, attack.attack_support)
        / supported(defenders.max(LEAST_DEFENCE), attack.defence_support);
    let hindrances =
        i32::from(land.city.is_some()) + i32::from(game.state.weather != Weather::Fine);
    let best = TABLES.land.best_odds;
    (ratio.min(best) + attack.shifts - hindrances).clamp(0, best)
}

/// A unit with the status `halved_by` counts half, rounded up.
fn strength<'a>(units: impl Iterator<Item = Unit<'a>>, halved_by: Status) -> i32 {
    let of = |unit: Unit| unit.factors().strength.div_ceil(if unit.is(halved_by) { 2 } else { 1 });
    units.map(of).map(i32::from).sum()
}

/// Ships and aircraft can at most double the troops.
fn supported(troops: i32, support: i32) -> i32 {
    troops + support.min(troops)
}

//! What strategic bombing does to factories, oil and stocks (FC2).

use super::{PRICES, factory, working_oil};
use crate::atlas::{CountryId, Hex, OptionalRule};
use crate::game::{Game, Part, Play};

pub const PART: Part = Part {
    phases: &[
        "strategic-bombing/{target,patrol,fly,intercept,air-to-air,anti-aircraft,return-aircraft}",
    ],
    marks: &["mission/strategic-bombing", "strategic-bombing/{hit-oil,hit-stocks}"],
    ..Part::EMPTY
};

/// The enemy hexes where there is something left to hit.
pub fn targets(game: &Game, power: CountryId) -> Vec<Hex> {
    let has_target = |&hex: &Hex| working_oil(game, hex) > 0 || last_undamaged(game, hex).is_some();
    let sites = game.atlas.map.sites.iter().copied();
    sites.filter(has_target).filter(|&hex| game.is_hostile(hex, power)).collect()
}

pub fn bomb(play: &mut Play, hex: Hex, strength: i32) {
    let roll = play.roll("strategic bombing", PRICES.bombing_die);
    let hits = (strength + i32::from(roll)) / i32::from(PRICES.bombing_per_hit);
    (0..hits).for_each(|_| hit(play, hex));
}

fn hit(play: &mut Play, hex: Hex) {
    if working_oil(play, hex) > 0 {
        *play.state.economy.damaged_oil.entry(hex).or_default() += 1;
        play.mark("strategic-bombing/hit-oil");
    } else if !play.has(OptionalRule::FactoryConstruction) {
        burn_stock(play, hex);
    } else if let Some(position) = last_undamaged(play, hex) {
        let target = play.state.economy.factories_in(hex)[position];
        let captured = if target.is_seized() { "captured-" } else { "" };
        factory::mark(play, &format!("bombed-{captured}{}", target.colour));
        factory::destroy(play, hex, position);
    }
}

/// Where factories cannot be destroyed, a hit on a working one costs its holder a build point.
fn burn_stock(play: &mut Play, hex: Hex) {
    let economy = &play.state.economy;
    let holder = play.power_holding(hex).filter(|&power| economy.points(power) > 0);
    if let Some(power) = holder.filter(|_| economy.factories_in(hex).iter().any(|it| it.works())) {
        play.state.economy.pay(power, 1);
        play.mark("strategic-bombing/hit-stocks");
    }
}

fn last_undamaged(game: &Game, hex: Hex) -> Option<usize> {
    game.state.economy.factories_in(hex).iter().rposition(|factory| !factory.damaged)
}

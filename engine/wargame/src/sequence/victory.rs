//! The end of the game: objective hexes decide it (PO5).

use std::collections::BTreeMap;

use crate::atlas::Side;
use crate::game::{Game, Outcome, Part, Play};

/// The phase of a finished game.
pub const PHASE: &str = "victory";

pub const PART: Part = Part { phases: &[PHASE], marks: &["victory/last-turn"], ..Part::EMPTY };

pub fn check(play: &mut Play) {
    if play.state.date < play.atlas.scenario.end {
        return;
    }
    let objectives = BTreeMap::from(Side::BOTH.map(|side| (side, objectives_held(play, side))));
    let needed = &play.atlas.scenario.victory;
    let has_won = |side: Side| needed.get(&side).is_some_and(|needed| objectives[&side] >= *needed);
    let winner = Side::BOTH.into_iter().find(|&side| has_won(side) && !has_won(side.enemy()));
    play.mark("victory/last-turn");
    play.state.outcome = Some(Outcome { winner, objectives });
}

fn objectives_held(game: &Game, side: Side) -> u8 {
    let map = &game.atlas.map;
    let objectives = map.sites.iter().filter(|&&hex| map.land(hex).is_some_and(|l| l.objective));
    let holders = objectives.filter_map(|&hex| game.side_of(game.controller(hex)?));
    holders.filter(|&holder| holder == side).count() as u8
}

//! The end of the game: objective hexes decide it, unless a side has collapsed (PO5).

use std::collections::BTreeMap;

use crate::atlas::Side;
use crate::game::{Game, Outcome, Part, Play};

/// The phase of a finished game.
pub const PHASE: &str = "victory";

pub const PART: Part =
    Part { phases: &[PHASE], marks: &["victory/{last-turn,draw,collapse}"], ..Part::EMPTY };

pub fn check(play: &mut Play) {
    if play.state.date < play.atlas.scenario.end {
        return;
    }
    let objectives = objectives_held(play);
    let target = |side| play.atlas.scenario.victory.get(&side).copied().unwrap_or(u8::MAX);
    // `None`, for a side short of its target, is less than any surplus.
    let surplus = |side: Side| objectives[&side].checked_sub(target(side));
    let winner = Side::BOTH.into_iter().find(|&side| surplus(side) > surplus(side.enemy()));
    play.mark(if winner.is_some() { "victory/last-turn" } else { "victory/draw" });
    play.state.outcome = Some(Outcome { winner, objectives });
}

/// Ends the game because `loser` has no major power left.
pub fn by_collapse(play: &mut Play, loser: Side) {
    play.mark("victory/collapse");
    let objectives = objectives_held(play);
    play.state.outcome = Some(Outcome { winner: Some(loser.enemy()), objectives });
}

fn objectives_held(game: &Game) -> BTreeMap<Side, u8> {
    let holders = || game.atlas.objectives().filter_map(|hex| game.side_of(game.controller(hex)?));
    Side::BOTH.map(|side| (side, holders().filter(|&holder| holder == side).count() as u8)).into()
}

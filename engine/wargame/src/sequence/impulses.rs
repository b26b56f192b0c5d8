//! The beginning and the end of an impulse: weather, and the roll that ends the turn.

use crate::game::{Flow, Part, Play, Status, TABLES};

pub const PART: Part = Part {
    marks: &["weather/{fine,rain,storm,snow}", "end-of-turn/{rolled,last-impulse}"],
    ..Part::EMPTY
};

pub fn begin(play: &mut Play) {
    play.state.impulse += 1;
    let begins_pair = play.state.impulse % 2 == 1;
    if begins_pair {
        let season = &TABLES.weather[usize::from(play.state.date.turn - 1)];
        let weather = season[usize::from(play.roll("weather", 10) - 1)];
        play.state.weather = weather;
        play.mark(format!("weather/{weather:?}").to_lowercase());
    }
}

/// Hands the next impulse to the other side, or finishes the turn's impulses.
pub fn end(play: &mut Play) -> Flow {
    play.state.budgets.clear();
    play.state.units.counters_mut().for_each(|counter| counter.clear(Status::Moved));
    let impulse = play.state.impulse;
    if impulse >= play.atlas.scenario.impulses {
        play.mark("end-of-turn/last-impulse");
        return Flow::Finished;
    }
    let needed = TABLES.end_of_turn.iter().take(impulse.into()).next_back();
    if Some(&play.roll("end of turn", 10)) <= needed {
        play.mark("end-of-turn/rolled");
        return Flow::Finished;
    }
    play.state.phasing = play.state.phasing.enemy();
    Flow::Continue
}

pub fn reorganise_all(play: &mut Play) {
    for counter in play.state.units.counters_mut() {
        counter.clear(Status::Moved);
        counter.clear(Status::Disorganised);
    }
}

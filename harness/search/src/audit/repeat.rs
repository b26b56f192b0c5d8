//! `repeat`: fresh processes give the same observations, whatever games they played before.

use super::trace::{Checking, Counts, Trace, logged};
use quiver_replay::bot::{self, Random};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::play::Start;
use quiver_replay::{Error, Play, Result};

/// Decisions in each of the games that give a new process a past.
const OTHER_STEPS: usize = 24;
const OTHER_GAMES: usize = 2;

/// `trace` is the first game of the process `fresh`.
pub(super) fn check(
    trace: &Trace,
    fresh: &mut Session,
    reused: &mut Session,
    counts: &mut Counts,
) -> Checking {
    play_again(trace, reused, "in a process that had played other games", counts)?;
    play_again(trace, fresh, "played a second time in one process", counts)?;
    match trace.without_rolls(fresh)? {
        Some(bare) => play_again(bare, reused, "in another process, without stored rolls", counts),
        None => Ok(()),
    }
}

/// Plays a little of other games than the one that begins at `start`, the same ones every time, so
/// that a failure caused by what they leave behind can be reproduced from the play alone.
pub(super) fn play_other_games(session: &mut Session, start: &Start) -> Result<()> {
    let mut setups = session.engine().setups.clone();
    setups.sort_by_key(|other| matches!(start, Start::Setup { setup, .. } if setup == other));
    for (game, setup) in (0..).zip(setups.into_iter().take(OTHER_GAMES)) {
        let mut random = Random::new(0, game);
        let mut play = Play::new(Start::setup(setup, random.engine_seed()));
        match bot::play_on(session, &mut play, OTHER_STEPS, &mut random) {
            // How these games go is not under test, and no bot may be able to play them.
            Ok(_) | Err(Error::Usage(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn play_again(trace: &Trace, session: &mut Session, how: &str, counts: &mut Counts) -> Checking {
    let steps = &trace.play.steps[..trace.refused_step().unwrap_or(trace.steps().len())];
    let mut feed = session.feed(&trace.play.start, steps, Pace::Ahead);
    let checked = (0..=steps.len()).try_for_each(|step| {
        counts.compared += 1;
        trace.at(step, how).agrees_with_next(&mut feed)
    });
    logged(session, checked)
}

//! Records the demo's cases. They are the same on every machine, so the tour can quote them.

use anyhow::{Result, anyhow};
use quiver_replay::bot::{Random, play_on};
use quiver_replay::engine::Session;
use quiver_replay::play::Start;
use quiver_replay::recording::Recording;
use quiver_replay::{Play, Project};

const GAMES: u64 = 12;
const MOST_STEPS: usize = 200;
const SEED: u64 = 1;

/// Returns the names of the cases.
pub fn record(project: &Project) -> Result<Vec<String>> {
    let engine = project.engine("draughts")?;
    let mut session = Session::new(engine);
    let mut cases = Vec::new();
    for number in 1..=GAMES {
        let mut play = Play::new(Start::setup(engine.setups[0].clone(), SEED.into()));
        // A failure here shows again when the play is recorded.
        play_on(&mut session, &mut play, MOST_STEPS, &mut Random::new(SEED, number))?;
        let recording = Recording::of(&mut session, &play)?.map_err(|failure| {
            anyhow!("the bundled game failed: {}. Run `quiver doctor`", failure.message)
        })?;
        cases.push(recording.create(project, &format!("game-{number:02}"))?.name);
    }
    Ok(cases)
}

//! The wargame through its public interface: seeded random play, saves, undo and mirroring.

mod random_play;
mod saves;

use quiver_protocol::{Engine, Step};
use quiver_wargame::{Decision, Wargame};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::{Value, json};

fn start(setup: &Value, seed: u64) -> Wargame {
    Wargame::start(serde_json::from_value(setup.clone()).unwrap(), seed, &mut Step::default())
        .unwrap()
}

fn observed(game: &Wargame) -> Value {
    json!(game.observe())
}

/// Makes random decisions to the end of the game, showing `check` each before it is made.
fn play_out(mut game: Wargame, seed: u64, mut check: impl FnMut(&mut Wargame, Decision)) {
    let mut chance = Pcg32::new(seed, 0);
    loop {
        let observation = game.observe();
        assert_eq!(observation.violations, [""; 0], "seed {seed}");
        if observation.result.is_some() {
            return;
        }
        let legal = observation.legal.as_ref().unwrap();
        let decision = legal[chance.next_u32() as usize % legal.len()];
        drop(observation);
        check(&mut game, decision);
        game.apply(decision, &mut Step::default()).unwrap();
    }
}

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
    let hello = json!(Wargame::hello());
    let is_declared =
        |list: &str, name: &str| hello[list].as_array().unwrap().contains(&name.into());
    let mut chance = Pcg32::new(seed, 0);
    loop {
        let observation = game.observe();
        assert_eq!(observation.violations, [""; 0], "seed {seed}");
        assert!(is_declared("phases", &observation.phase), "{} is not declared", observation.phase);
        if observation.result.is_some() {
            return;
        }
        let legal = observation.legal.as_ref().unwrap();
        let decision = legal[chance.next_u32() as usize % legal.len()];
        drop(observation);
        check(&mut game, decision);
        let mut step = Step::default();
        game.apply(decision, &mut step).unwrap();
        step.marks().for_each(|mark| assert!(is_declared("marks", mark), "{mark} is not declared"));
    }
}

//! Times the bot as it plays both sides of the two large scenarios, from setup to victory.

use std::time::{Duration, Instant};

use quiver_protocol::{Engine, Step};
use quiver_wargame::Wargame;
use serde_json::json;

/// Several times the length of a campaign.
const ENDLESS: u32 = 100_000;

fn play(scenario: &str) {
    let setup = serde_json::from_value(json!({ "scenario": scenario })).expect("a valid setup");
    let mut game = Wargame::start(setup, 1, &mut Step::default()).expect("the scenario starts");
    let mut thinking = Duration::ZERO;
    for decisions in 0..ENDLESS {
        let started = Instant::now();
        let suggestion = game.suggest(decisions.into()).expect("the wargame has a bot");
        thinking += started.elapsed();
        let Some(decision) = suggestion else {
            let each = thinking / decisions;
            return println!(
                "{scenario}: {decisions} suggestions in {thinking:.2?}, {each:.1?} each"
            );
        };
        game.apply(decision, &mut Step::default()).expect("the bot's decisions are legal");
    }
    panic!("{scenario} never ended");
}

fn main() {
    ["occident", "campaign"].into_iter().for_each(play);
}

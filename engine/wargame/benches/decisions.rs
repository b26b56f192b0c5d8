//! The time for one decision and its legal list on the campaign, under seeded random play.

use std::hint::black_box;
use std::time::{Duration, Instant};

use quiver_protocol::{Engine, Step};
use quiver_wargame::Wargame;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const DECISIONS: u32 = 50_000;
const TARGET: Duration = Duration::from_micros(200);

fn start(seed: u64) -> Wargame {
    let setup = serde_json::from_str(r#"{"scenario":"campaign"}"#).expect("the setup is valid");
    Wargame::start(setup, seed, &mut Step::default()).expect("the campaign starts")
}

fn main() {
    let launched = Instant::now();
    let mut game = start(1);
    println!("reading the campaign and starting it: {:.1?}", launched.elapsed());

    let mut chance = Pcg32::new(1, 0);
    let (mut deciding, mut writing) = (Duration::ZERO, Duration::ZERO);
    let mut legal = game.observe().legal.unwrap_or_default();
    let mut reply = Vec::new();
    for _ in 0..DECISIONS {
        if legal.is_empty() {
            game = start(chance.next_u32().into());
            legal = game.observe().legal.unwrap_or_default();
        }
        let decision = legal[chance.next_u32() as usize % legal.len()];
        let began = Instant::now();
        game.apply(decision, &mut Step::default()).expect("the decision is legal");
        let observation = black_box(game.observe());
        deciding += began.elapsed();

        let began = Instant::now();
        reply.clear();
        serde_json::to_writer(&mut reply, &observation).expect("the observation is JSON");
        writing += began.elapsed();
        legal = observation.legal.unwrap_or_default();
    }
    let (deciding, writing) = (deciding / DECISIONS, writing / DECISIONS);
    println!("a decision, its legal list and the invariants: {deciding:.1?} (target {TARGET:?})");
    println!("writing the observation as JSON: {writing:.1?} more");
}

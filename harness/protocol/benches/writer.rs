//! What `serve` gains by writing JSON itself: its time for a step against serde_json's.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

use quiver_protocol::{Engine, Hello, Observation, Result, Step, serve_on};
use serde::Serialize;
use serde::de::IgnoredAny;

const UNITS: u32 = 600;
const STEPS: u32 = 20;
const ROUNDS: u32 = 100;

#[derive(Serialize)]
struct Army(BTreeMap<String, Unit>);

#[derive(Serialize)]
struct Unit {
    name: String,
    nation: &'static str,
    hex: [u32; 2],
    strength: u32,
    supply: u32,
    organised: bool,
    headquarters: Option<String>,
}

impl Engine for Army {
    type Setup = IgnoredAny;
    type Decision = ();

    fn hello() -> Hello {
        Hello::new("army", "1")
    }

    fn start(_: IgnoredAny, _: u64, _: &mut Step) -> Result<Self> {
        let unit = |number: u32| Unit {
            name: format!("Regiment {number}"),
            nation: ["north", "south"][number as usize % 2],
            hex: [number % 130, number / 7],
            strength: number % 20,
            supply: number * 3,
            organised: !number.is_multiple_of(4),
            headquarters: (number > 20).then(|| format!("u{}", number / 20)),
        };
        Ok(Self((0..UNITS).map(|number| (format!("u{number}"), unit(number))).collect()))
    }

    fn apply(&mut self, (): (), _: &mut Step) -> Result<()> {
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, ()> {
        Observation::new(self)
    }
}

fn best_step(game: impl Fn()) -> Duration {
    let round = |_| {
        let began = Instant::now();
        game();
        began.elapsed() / (STEPS + 1)
    };
    (0..ROUNDS).map(round).min().unwrap_or_default()
}

fn main() {
    let requests = "{\"op\":\"start\"}\n".to_owned() + &"{\"op\":\"apply\"}\n".repeat(STEPS as _);
    let ours = best_step(|| serve_on::<Army>(requests.as_bytes(), io::sink()).expect("it serves"));
    let theirs = best_step(|| {
        let army = Army::start(IgnoredAny, 1, &mut Step::default()).expect("it starts");
        let mut reply = Vec::new();
        for _ in 0..=STEPS {
            reply.clear();
            serde_json::to_writer(&mut reply, &army.observe()).expect("it is JSON");
            black_box(&reply);
        }
    });
    println!("a step with {UNITS} units: serve {ours:.1?}, serde_json {theirs:.1?}");
}

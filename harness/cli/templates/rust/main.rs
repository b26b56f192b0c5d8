//! Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
//!
//! - In your own game, seed every generator in `start`. In `observe`, report all of the state, and
//!   name the phase.
//! - Let `save` and `load` use the game's own format, so that any tester's save will do. If a save
//!   holds no generator, add `reseed`, which follows `load`, and list it in `hello`.
//! - If the game waits for input, write `run` in place of `apply`. It runs the game's loop, and
//!   calls `player.ask` wherever that would wait.

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::json;

const PLAYERS: [&str; 2] = ["first", "second"];

struct Nim {
    stones: u32,
    turn: usize,
}

#[derive(Deserialize)]
struct Setup {
    stones: Option<u32>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Decision {
    take: u32,
}

impl Nim {
    fn legal(&self) -> Vec<Decision> {
        (1..=self.stones.min(3)).map(|take| Decision { take }).collect()
    }
}

impl Engine for Nim {
    type Setup = Setup;
    type Decision = Decision;

    fn hello() -> Hello {
        Hello::new("nim", "1.0").can([Capability::Save]).phases(["play"])
    }

    fn start(setup: Setup, _seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { stones: setup.stones.unwrap_or(21), turn: 0 })
    }

    fn apply(&mut self, decision: Decision, _: &mut Step) -> Result<()> {
        if !self.legal().contains(&decision) {
            return Err(Rejection::refused("take one to three of the stones that are left"));
        }
        self.stones -= decision.take;
        self.turn = 1 - self.turn;
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let seen = Observation::new(json!({"stones": self.stones})).legal(self.legal());
        match self.stones {
            0 => seen.result(Some(json!({"winner": PLAYERS[1 - self.turn]}))),
            _ => seen.to_act([PLAYERS[self.turn]]),
        }
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(&(self.stones, self.turn))?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        let (stones, turn) = serde_json::from_slice(save)?;
        Ok(Self { stones, turn })
    }
}

fn main() -> std::io::Result<()> {
    quiver_protocol::serve::<Nim>()
}

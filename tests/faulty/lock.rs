//! A lock that opens after ten right choices in a row, out of eight each time. A wrong one starts it
//! again. Progress shows only in the state, beside a clock and a dial that never repeat.

use quiver_protocol::{Capability, Engine, Hello, Observation, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::has;

const CHOICES: u32 = 8;
const COMBINATION: [u32; 10] = [3, 1, 4, 1, 5, 7, 2, 6, 5, 0];

#[derive(Serialize, Deserialize)]
pub struct Lock {
    pins: usize,
    clock: u32,
    generator: u64,
}

impl Lock {
    fn is_open(&self) -> bool {
        self.pins == COMBINATION.len()
    }
}

impl Engine for Lock {
    type Setup = serde_json::Value;
    type Decision = u32;

    fn hello() -> Hello {
        let can = (!has("no-save")).then_some(Capability::Save);
        Hello::new("lock", "1.0").can(can).phases(["play"]).marks(["opened"])
    }

    fn start(_: Self::Setup, seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { pins: 0, clock: 0, generator: seed })
    }

    fn apply(&mut self, choice: u32, step: &mut Step) -> Result<()> {
        self.pins = if COMBINATION.get(self.pins) == Some(&choice) { self.pins + 1 } else { 0 };
        if has("jams") {
            self.pins = self.pins.min(2);
        }
        self.clock += 1;
        crate::draw(&mut self.generator, 1);
        if self.is_open() {
            step.mark("opened");
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, u32> {
        let flags: Vec<_> = (0..COMBINATION.len()).map(|pin| pin < self.pins).collect();
        let pins = if has("row-of-flags") { json!(flags) } else { json!(self.pins) };
        Observation::new(json!({ "pins": pins, "clock": self.clock, "dial": self.generator >> 40 }))
            .legal((0..CHOICES).filter(|_| !self.is_open()))
            .result(self.is_open().then_some("open"))
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(save)?)
    }
}

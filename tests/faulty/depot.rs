//! Red and blue take turns at a depot: an order, then `end`. It hosts the faults that are shrunk.
//!
//! The shortest crash is red's `fuel`, `spark` with a roll of 6, and `launch`, with blue's turns
//! between: nine decisions. No wagon may be out at the launch, so a `lend` can only be dropped with
//! its `recall`. A launch without fuel crashes too, in another way.

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Depot {
    steps: u32,
    wagons_out: i32,
    is_fuelled: bool,
    is_lit: bool,
    generator: u64,
    #[serde(skip)]
    before: Option<Box<Depot>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Idle,
    Lend,
    Recall,
    Fuel,
    Spark,
    Launch,
    End,
}

impl Depot {
    fn is_ordering(&self) -> bool {
        self.steps.is_multiple_of(2)
    }

    fn side(&self) -> &'static str {
        if self.steps % 4 < 2 { "red" } else { "blue" }
    }

    fn allows(&self, decision: Decision) -> bool {
        match decision {
            Decision::End => !self.is_ordering(),
            Decision::Idle | Decision::Lend | Decision::Recall => self.is_ordering(),
            _ => self.is_ordering() && self.side() == "red",
        }
    }
}

impl Engine for Depot {
    type Setup = serde_json::Value;
    type Decision = Decision;

    fn hello() -> Hello {
        Hello::new("depot", "1.0").can([Capability::Save, Capability::Undo, Capability::Rolls])
    }

    fn start(_: Self::Setup, seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { generator: seed, ..Self::default() })
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        if !self.allows(decision) {
            return Err(Rejection::refused("not in this phase"));
        }
        self.before = None;
        self.before = Some(Box::new(self.clone()));
        self.steps += 1;
        let roll = step.roll("luck", 6, crate::draw(&mut self.generator, 6) + 1);
        match decision {
            Decision::Lend => self.wagons_out += 1,
            Decision::Recall => self.wagons_out -= 1,
            Decision::Fuel => self.is_fuelled = true,
            Decision::Spark => self.is_lit |= self.is_fuelled && roll == 6,
            Decision::Launch if !self.is_fuelled => {
                return Err(Rejection::error("the tank is dry"));
            }
            Decision::Launch if self.is_lit && self.wagons_out == 0 => {
                return Err(Rejection::error(format!("the depot blew up at step {}", self.steps)));
            }
            Decision::Launch | Decision::Idle | Decision::End => {}
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let phase = if self.is_ordering() { "orders" } else { "upkeep" };
        Observation::new(self).phase(phase).to_act([self.side()])
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(save)?)
    }

    fn undo(&mut self) -> Result<()> {
        *self = *self.before.take().ok_or(Rejection::refused("nothing to undo"))?;
        Ok(())
    }
}

//! The wargame with one planted fault: a kind of decision in one phase makes a unit vanish.

use std::sync::LazyLock;

use quiver_protocol::{Capability, Engine, Hello, Observation, Result, Step};
use quiver_wargame::Wargame;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The first argument that makes this program the engine. The second is the fault, as JSON.
pub const ARGUMENT: &str = "planted";

/// Ends a save in which the unit has vanished.
const VANISHED: &[u8] = b"\nvanished";

static FAULT: LazyLock<Option<Fault>> =
    LazyLock::new(|| serde_json::from_str(&std::env::args().nth(2)?).unwrap());

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub phase: String,
    /// The `do` and the `unit` of the decisions that set it off.
    pub action: Value,
    pub unit: Value,
    pub victim: String,
}

impl Fault {
    pub fn is_set_off_by(&self, decision: &Value) -> bool {
        decision["do"] == self.action && decision["unit"] == self.unit
    }
}

pub struct Planted {
    game: Wargame,
    has_struck: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum State<S> {
    Sound(S),
    Damaged(Value),
}

impl Engine for Planted {
    type Setup = <Wargame as Engine>::Setup;
    type Decision = <Wargame as Engine>::Decision;

    fn hello() -> Hello {
        Hello::new("planted", "1").can([Capability::Save, Capability::Suggest, Capability::Rolls])
    }

    fn start(setup: Self::Setup, seed: u64, step: &mut Step) -> Result<Self> {
        Ok(Self { game: Wargame::start(setup, seed, step)?, has_struck: false })
    }

    fn apply(&mut self, decision: Self::Decision, step: &mut Step) -> Result<()> {
        let strikes = FAULT.as_ref().is_some_and(|fault| {
            fault.is_set_off_by(&serde_json::json!(decision))
                && self.game.observe().phase == fault.phase
        });
        self.game.apply(decision, step)?;
        self.has_struck |= strikes;
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Self::Decision> {
        let seen = self.game.observe();
        let state = match FAULT.as_ref().filter(|_| self.has_struck) {
            None => State::Sound(seen.state),
            Some(fault) => {
                let mut state = serde_json::json!(seen.state);
                state["units"].as_object_mut().unwrap().remove(&fault.victim);
                State::Damaged(state)
            }
        };
        let shown = Observation::new(state).phase(seen.phase).to_act(seen.to_act);
        shown.legal(seen.legal.unwrap_or_default()).result(seen.result).violations(seen.violations)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok([&self.game.save()?[..], if self.has_struck { VANISHED } else { b"" }].concat())
    }

    fn load(save: &[u8]) -> Result<Self> {
        let game = Wargame::load(save.strip_suffix(VANISHED).unwrap_or(save))?;
        Ok(Self { game, has_struck: save.ends_with(VANISHED) })
    }

    fn suggest(&self, seed: u64) -> Result<Option<Self::Decision>> {
        self.game.suggest(seed)
    }
}

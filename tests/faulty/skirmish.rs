//! Red moves a unit, blue attacks one, six times over. It hosts the faults of rules and state.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, SystemTime};

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tamper::Tamper;
use crate::{fault_step, has};

const LAST_STEP: u32 = 12;

static GAMES_PLAYED: AtomicU32 = AtomicU32::new(0);

pub fn serve() -> std::io::Result<()> {
    match Tamper::is_wanted() {
        true => quiver_protocol::serve_on::<Skirmish>(std::io::stdin().lock(), Tamper::default()),
        false => quiver_protocol::serve::<Skirmish>(),
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Skirmish {
    step: u32,
    generator: u64,
    units: BTreeMap<String, Unit>,
    #[serde(skip)]
    before: Option<Box<Skirmish>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    hp: u32,
    hex: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    Move(String),
    Attack(String),
    Retreat(String),
}

impl Skirmish {
    fn strikes(&self, fault: &str) -> bool {
        has(fault) && self.step == fault_step()
    }

    fn has_struck(&self, fault: &str) -> bool {
        has(fault) && self.step >= fault_step()
    }

    fn is_moving(&self) -> bool {
        self.step.is_multiple_of(2)
    }

    fn legal(&self) -> Vec<Decision> {
        let kind = if self.is_moving() { Decision::Move } else { Decision::Attack };
        let mut legal: Vec<_> = self.units.keys().cloned().map(kind).collect();
        if self.step == LAST_STEP || self.strikes("tightened") {
            legal.clear();
        }
        if self.strikes("loosened") {
            legal.push(Decision::Retreat("u1".into()));
        }
        if has("reversed-legal") {
            legal.reverse();
        }
        legal
    }

    fn roll(&mut self, purpose: &'static str, step: &mut Step) -> u32 {
        step.roll(purpose, 6, crate::draw(&mut self.generator, 6) + 1)
    }

    fn misbehave(&self) {
        if has("chatter") {
            println!("thinking about step {} @quiver {{\"state\":0}}", self.step);
        }
        if self.strikes("panic") {
            panic!("no route for u{}", self.step);
        }
        if self.strikes("exit") {
            std::process::exit(3);
        }
        if self.strikes("hang") {
            std::fs::write("hanging.pid", std::process::id().to_string())
                .expect("a writable folder");
            std::thread::sleep(Duration::from_secs(600));
        }
        if self.strikes("slow") {
            std::thread::sleep(Duration::from_millis(1500));
        }
        // Only the first game to get here, in any process, can make the file.
        if self.strikes("once") && std::fs::File::create_new("struck").is_ok() {
            panic!("a race was lost");
        }
    }

    fn state(&self) -> Value {
        let mut state = json!({
            "step": self.step,
            "units": self.units,
            "treasury": u64::MAX - u64::from(self.has_struck("off-by-one")),
            "map": format!("~~~\n.{}.\n^^^", if self.has_struck("redrawn") { '#' } else { '.' }),
            "cards": [{"id": "ace"}, {"id": if self.has_struck("repeated-key") { "ace" } else { "king" }}],
        });
        if self.has_struck("weaker") || self.strikes("healing") {
            state["units"]["u2"]["hp"] = json!(self.units["u2"].hp - 1);
        }
        if has("new-field") {
            self.units.keys().for_each(|id| state["units"][id]["morale"] = json!(5));
        }
        if has("timestamp") {
            state["time"] =
                json!(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64);
        }
        if has("leftover") {
            state["step"] = json!(self.step + GAMES_PLAYED.load(Ordering::Relaxed) - 1);
        }
        state
    }
}

impl Engine for Skirmish {
    type Setup = Value;
    type Decision = Decision;

    fn hello() -> Hello {
        let files = has("files").then_some(Capability::Files);
        Hello::new("skirmish", "1.0")
            .can([Capability::Save, Capability::Undo, Capability::Rolls].into_iter().chain(files))
            .phases(["movement", "combat/roll"])
    }

    fn start(_: Value, seed: u64, _: &mut Step) -> Result<Self> {
        GAMES_PLAYED.fetch_add(1, Ordering::Relaxed);
        let units =
            (1..=3).map(|number| (format!("u{number}"), Unit { hp: 50, hex: number })).collect();
        let game = Self { step: 0, generator: seed, units, before: None };
        game.misbehave();
        Ok(game)
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        if !self.legal().contains(&decision) {
            return Err(Rejection::refused("not allowed in this phase"));
        }
        self.before = Some(Box::new(Self { before: self.before.take(), ..self.clone() }));
        self.step += 1;
        self.misbehave();
        match decision {
            Decision::Attack(id) => {
                let damage = self.roll("damage", step);
                self.units.entry(id).and_modify(|unit| unit.hp -= damage);
            }
            Decision::Move(id) | Decision::Retreat(id) => {
                drop(self.units.entry(id).and_modify(|unit| unit.hex += 1))
            }
        }
        if self.strikes("extra-roll") {
            self.roll("morale", step);
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        Observation::new(self.state())
            .phase(if self.is_moving() { "movement" } else { "combat/roll" })
            .to_act([if self.is_moving() { "red" } else { "blue" }])
            .legal(self.legal())
            .result((self.step == LAST_STEP).then_some("draw"))
            .violations(self.strikes("violation").then_some("u2 is in the sea"))
    }

    fn save(&self) -> Result<Vec<u8>> {
        let lossy = Self { step: 0, ..self.clone() };
        let game = if has("lossy-save") { &lossy } else { self };
        Ok(if has("new-save-format") {
            serde_json::to_vec_pretty(game)?
        } else {
            serde_json::to_vec(game)?
        })
    }

    fn load(save: &[u8]) -> Result<Self> {
        GAMES_PLAYED.fetch_add(1, Ordering::Relaxed);
        let reject = if has("fragile-load") { Rejection::error } else { Rejection::refused };
        serde_json::from_slice(save).map_err(reject)
    }

    fn undo(&mut self) -> Result<()> {
        *self = *self.before.take().ok_or_else(|| Rejection::refused("nothing to undo"))?;
        Ok(())
    }
}

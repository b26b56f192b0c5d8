//! Two armies take hexes and fight. It offers everything, and hosts the faults that audits find.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use quiver_protocol::{Capability, Engine, Hello, Mirror, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::has;

const LAST_TURN: u32 = 40;
const HEXES_TO_WIN: usize = 5;
/// Further off than a reloaded game is followed.
const TURNS_BETWEEN_STORMS: u32 = 12;

static MOST_HEXES_HELD: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Serialize, Deserialize)]
pub struct Frontier {
    position: Position,
    /// The defender is choosing how to meet an attack.
    in_combat: bool,
    turns_since_storm: u32,
    generator: u64,
    #[serde(skip)]
    seat: Option<String>,
    #[serde(skip)]
    before: Option<Box<Frontier>>,
    /// How often this very game was saved.
    #[serde(skip)]
    saves: Cell<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Position {
    turn: u32,
    active: String,
    armies: BTreeMap<String, Army>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Army {
    /// Numbered from the army's own edge of the map.
    hexes: Vec<u32>,
    losses: u32,
    supply_routes: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Advance,
    Rest,
    Attack,
    Stand,
    Withdraw,
}

#[derive(Deserialize)]
pub struct Setup {
    first: Option<String>,
}

fn enemy_of(side: &str) -> &'static str {
    if side == "red" { "blue" } else { "red" }
}

/// Finds two routes at once. With the fault, both finders write in one list.
fn supply_routes(length: u32) -> Vec<Vec<u32>> {
    let scratch = [Mutex::new(Vec::new()), Mutex::new(Vec::new())];
    let find = |finder: usize| {
        let list = &scratch[if has("shared-scratch") { 0 } else { finder }];
        for hex in 0..length.min(2) {
            if has("shared-scratch") {
                // Stands in for the scheduler, which on an idle machine might always favour one.
                std::thread::sleep(Duration::from_micros(RandomState::new().hash_one(hex) % 500));
            }
            list.lock().unwrap().push(hex + 10 * finder as u32);
        }
        list.lock().unwrap().clone()
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(|| find(1));
        vec![find(0), other.join().unwrap()]
    })
}

impl Frontier {
    fn army(&mut self, side: &str) -> &mut Army {
        self.position.armies.entry(side.into()).or_default()
    }

    fn decider(&self) -> &str {
        let is_confused = has("wrong-decider") && self.seat.as_deref() == Some("blue");
        let active = &self.position.active;
        if self.in_combat && !is_confused { enemy_of(active) } else { active }
    }

    fn result(&self) -> Option<String> {
        let has_won = |side: &&str| {
            let read = if has("reads-red") { "red" } else { side };
            self.position.armies[read].hexes.len() >= HEXES_TO_WIN
        };
        let winner = ["red", "blue"].into_iter().find(has_won).map(|side| format!("{side} wins"));
        winner.or((self.position.turn == LAST_TURN).then(|| "draw".into()))
    }

    fn legal(&self) -> Vec<Decision> {
        match (self.result(), self.in_combat) {
            (Some(_), _) => Vec::new(),
            (None, true) => vec![Decision::Stand, Decision::Withdraw],
            (None, false) => vec![Decision::Advance, Decision::Rest, Decision::Attack],
        }
    }

    fn advance(&mut self, side: &str) {
        let army = self.army(side);
        let held = army.hexes.len() as u32 + 1;
        let most = MOST_HEXES_HELD.fetch_max(held, Ordering::Relaxed).max(held);
        army.hexes.push(if has("leftover") { most } else { held });
        if held == 2 {
            army.supply_routes = supply_routes(held);
        }
    }

    fn end_turn(&mut self, step: &mut Step) {
        self.in_combat = false;
        self.position.turn += 1;
        self.position.active = enemy_of(&self.position.active).into();
        self.turns_since_storm = (self.turns_since_storm + 1) % TURNS_BETWEEN_STORMS;
        if self.turns_since_storm == 0 {
            step.mark("storm");
            self.position.armies.values_mut().for_each(|army| army.losses += 1);
        }
    }
}

impl Engine for Frontier {
    type Setup = Setup;
    type Decision = Decision;

    fn hello() -> Hello {
        use Capability::{Mirror, Rolls, Save, Seats, Undo};
        let can = [Save, Undo, Seats, Mirror, Rolls].into_iter();
        Hello::new("frontier", "1.0")
            .can(can.filter(|capability| !has(&format!("no-{}", capability.name()))))
            .phases(["orders", "combat/defence", "peace"])
            .marks(["storm", "rout"])
    }

    fn start(setup: Setup, seed: u64, _: &mut Step) -> Result<Self> {
        let armies = ["red", "blue"].map(|side| (side.into(), Army::default())).into();
        Ok(Self {
            position: Position { turn: 0, active: setup.first.unwrap_or("red".into()), armies },
            in_combat: false,
            turns_since_storm: 0,
            generator: seed,
            seat: None,
            before: None,
            saves: Cell::default(),
        })
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        if !self.legal().contains(&decision) {
            return Err(Rejection::refused("not allowed in this phase"));
        }
        let before = self.before.take();
        self.before = Some(Box::new(Self { before, ..self.clone() }));
        let active = self.position.active.clone();
        self.army(&active).losses += u32::from(has("costly-save") && self.saves.get() > 2);
        match decision {
            Decision::Attack => self.in_combat = true,
            Decision::Advance => self.advance(&active),
            Decision::Stand => {
                let losses = step.roll("losses", 6, crate::draw(&mut self.generator, 6) + 1);
                self.army(enemy_of(&active)).losses += losses;
                if losses == 6 {
                    step.mark("rout");
                }
            }
            Decision::Withdraw => drop(self.army(enemy_of(&active)).hexes.pop()),
            Decision::Rest => {}
        }
        if decision != Decision::Attack {
            self.end_turn(step);
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let phase = if self.in_combat { "combat/defence" } else { "orders" };
        Observation::new(&self.position)
            .phase(if self.result().is_some() { "peace" } else { phase })
            .to_act([self.decider()])
            .legal(self.legal())
            .result(self.result())
    }

    fn save(&self) -> Result<Vec<u8>> {
        if has("no-save-in-combat") && self.in_combat {
            return Err(Rejection::refused("finish the combat first"));
        }
        self.saves.set(self.saves.get() + 1);
        Ok(serde_json::to_vec(&Self {
            turns_since_storm: if has("unsaved-counter") { 0 } else { self.turns_since_storm },
            generator: if has("unsaved-generator") { 0 } else { self.generator },
            in_combat: self.in_combat && !has("unsaved-subphase"),
            ..self.clone()
        })?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(save)?)
    }

    fn undo(&mut self) -> Result<()> {
        if has("refuses-all") || (has("spoiling-refusal") && self.in_combat) {
            self.position.turn += u32::from(has("spoiling-refusal"));
            return Err(Rejection::refused("that cannot be taken back"));
        }
        let mut before = *self.before.take().ok_or(Rejection::refused("nothing to undo"))?;
        let captor = before.position.active.clone();
        if has("captor-keeps") {
            before.army(&captor).hexes = self.army(&captor).hexes.clone();
        }
        *self = before;
        Ok(())
    }

    fn mirror(_: Option<&Self>, what: Mirror, value: Value) -> Result<Value> {
        if has("refuses-all") {
            return Err(Rejection::refused("this map is not symmetric"));
        }
        if what == Mirror::Setup {
            return Ok(json!({ "first": enemy_of(value["first"].as_str().unwrap_or("red")) }));
        }
        if has("no-mirror-in-combat") && value["phase"] == "combat/defence" {
            return Err(Rejection::refused("a combat has no mirror image"));
        }
        let text = value.to_string().replace("red", "\0").replace("blue", "red");
        Ok(serde_json::from_str(&text.replace('\0', "blue"))?)
    }

    fn take_seat(&mut self, seat: &str) -> Result<()> {
        self.seat = Some(seat.into());
        Ok(())
    }
}

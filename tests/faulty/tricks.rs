//! Two players take tricks from hidden hands, in two rounds. It hosts the faults that the further
//! audits find.

use std::collections::BTreeMap;

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::has;

const SEATS: [&str; 2] = ["north", "south"];
const DECK: [&str; 8] = ["2C", "3D", "4H", "5S", "JC", "QD", "KH", "AS"];
const ROUNDS: u32 = 2;

pub struct Tricks {
    table: Table,
    seat: Option<String>,
    /// The table before each decision that stands.
    history: Vec<Table>,
    /// What the last undo took back.
    undone: Option<Table>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Table {
    round: u32,
    hands: [Vec<String>; 2],
    led: Option<String>,
    points: [u32; 2],
    generator: u64,
    /// No card is dealt, and each player can only pass.
    is_stuck: bool,
    passes: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Play(String),
    Pass,
}

impl Table {
    fn deal(&mut self) {
        self.round += 1;
        self.is_stuck = self.round == 2 && (has("endless") || has("long-wait"));
        let mut deck = DECK.to_vec();
        for hand in self.hands.iter_mut().filter(|_| !self.is_stuck && self.round <= ROUNDS) {
            let mut draw =
                || deck.remove(crate::draw(&mut self.generator, deck.len() as u32) as usize);
            *hand = (0..3).map(|_| draw().to_owned()).collect();
        }
    }

    fn player(&self) -> usize {
        if self.is_stuck { self.passes as usize % 2 } else { usize::from(self.led.is_some()) }
    }

    fn is_over(&self) -> bool {
        self.round > ROUNDS || (has("long-wait") && self.passes == 1000)
    }

    fn legal(&self) -> Vec<Decision> {
        match () {
            () if self.is_over() => Vec::new(),
            () if self.is_stuck => vec![Decision::Pass],
            () => self.hands[self.player()].iter().cloned().map(Decision::Play).collect(),
        }
    }

    fn play(&mut self, card: String, step: &mut Step) {
        let rank = |card: &str| DECK.iter().position(|other| *other == card);
        self.hands[self.player()].retain(|held| *held != card);
        let Some(led) = self.led.take() else { return self.led = Some(card) };
        let points = step.roll("points", 6, crate::draw(&mut self.generator, 6) + 1);
        self.points[usize::from(rank(&card) > rank(&led))] += points;
        if self.hands[0].is_empty() {
            self.deal();
        }
    }
}

impl Tricks {
    fn knows(&self, player: usize) -> bool {
        self.seat.as_deref().is_none_or(|seat| seat == SEATS[player])
    }

    fn hand(&self, player: usize) -> Value {
        let hand = &self.table.hands[player];
        let shows = |at| self.knows(player) || has("open-hands") || (has("top-card") && at == 0);
        (0..hand.len()).map(|at| if shows(at) { hand[at].as_str() } else { "?" }).collect()
    }
}

impl Engine for Tricks {
    type Setup = Value;
    type Decision = Decision;

    fn hello() -> Hello {
        Hello::new("tricks", "1.0").can([Capability::Undo, Capability::Seats, Capability::Rolls])
    }

    fn start(_: Value, seed: u64, _: &mut Step) -> Result<Self> {
        let mut table = Table { generator: seed, ..Table::default() };
        table.deal();
        Ok(Self { table, seat: None, history: Vec::new(), undone: None })
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        let table = &mut self.table;
        let is_let_through = has("lenient") && table.led.is_some() && !table.is_over();
        if !table.legal().contains(&decision) && !is_let_through {
            let is_opponents = matches!(&decision, Decision::Play(card) if table.hands[1 - table.player()].contains(card));
            table.points[0] += u32::from(has("refusal-costs") && is_opponents);
            table.generator += u64::from(has("refusal-draws"));
            return Err(Rejection::refused("you do not hold that card"));
        }
        // The fault keeps what was undone as history, where a redo would have looked for it.
        let stale = self.undone.take_if(|_| has("stale-redo") && table.led.is_some());
        self.history.push(stale.unwrap_or_else(|| table.clone()));
        match decision {
            Decision::Play(card) => table.play(card, step),
            Decision::Pass => table.passes += 1,
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let Table { round, led, points, passes, .. } = &self.table;
        let hands: BTreeMap<_, _> = (0..2).map(|at| (SEATS[at], self.hand(at))).collect();
        let mut state = json!({ "round": round, "hands": hands, "led": led, "points": points });
        if has("counted") {
            state["passes"] = json!(passes);
        }
        if has("logged-deal") {
            state["log"] = json!([format!("south holds {}", self.table.hands[1].join(", "))]);
        }
        if has("miscounts") && !self.knows(0) {
            state["points"][0] = json!(points[0] / 2);
        }
        let player = self.table.player();
        let seen = Observation::new(state).to_act([SEATS[player]]);
        let seen = seen.result(self.table.is_over().then(|| json!(points)));
        if self.knows(player) || has("open-legal") { seen.legal(self.table.legal()) } else { seen }
    }

    fn undo(&mut self) -> Result<()> {
        let before = self.history.pop().ok_or(Rejection::refused("nothing to undo"))?;
        if has("one-snapshot") {
            self.history.iter_mut().for_each(|earlier| earlier.clone_from(&before));
        }
        if has("one-level") {
            self.history.clear();
        }
        let undone = std::mem::replace(&mut self.table, before);
        self.undone = Some(undone).filter(|undone| undone.led.is_some());
        Ok(())
    }

    fn take_seat(&mut self, seat: &str) -> Result<()> {
        self.seat = Some(seat.into());
        Ok(())
    }
}

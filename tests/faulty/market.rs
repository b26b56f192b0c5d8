//! Two players trade with three companies, in four phases. Its faults are changes to the rules, each
//! of which shows in several phases and under several names.
//!
//! The seed says at which step they begin to show, and which company is traded with.

use quiver_protocol::{Engine, Hello, Observation, Rejection, Result, Step};
use serde::Serialize;
use serde_json::{Value, json};

use crate::has;

const PHASES: [&str; 4] = ["spring", "summer", "autumn", "winter"];
const PLAYERS: [&str; 2] = ["red", "blue"];
const COMPANIES: [&str; 3] = ["erie", "reading", "wabash"];

pub struct Market {
    seed: usize,
    step: usize,
    /// What is paid to each company, and the stock that it has left.
    cash: [i64; 3],
    stock: [i64; 3],
    hp: [i64; 2],
    toll: i64,
}

impl Market {
    fn shows(&self, fault: &str) -> bool {
        has(fault) && self.step >= self.seed % 8
    }

    fn decision(&self) -> Value {
        let verb = ["buy", "rest", "wait", "sell"][self.step / 2 % 4];
        let verb = if has("respelt") && verb == "buy" { "purchase" } else { verb };
        json!({"do": verb, "company": COMPANIES[self.seed % 3]})
    }
}

impl Engine for Market {
    type Setup = Value;
    type Decision = Value;

    fn hello() -> Hello {
        Hello::new("market", "1.0")
    }

    fn start(_: Value, seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self {
            seed: seed as usize,
            step: 0,
            cash: [0; 3],
            stock: [50; 3],
            hp: [90; 2],
            toll: 0,
        })
    }

    fn apply(&mut self, decision: Value, _: &mut Step) -> Result<()> {
        if decision != self.decision() || self.shows("embargo") {
            return Err(Rejection::refused(format!("{} may not", PLAYERS[self.step % 2])));
        }
        let (company, player) = (self.seed % 3, self.step % 2);
        if self.step % 8 < 4 {
            let slip = i64::from(has("slip") && self.seed == 2);
            self.cash[company] +=
                10 - i64::from(self.shows("cheaper") && self.seed % 8 < 4) - 5 * slip;
            self.stock[company] -= 1 + i64::from(self.shows("scarce") && self.seed % 8 >= 4);
        }
        self.hp[player] -= i64::from(self.shows("tiring") && self.seed % 8 >= 4);
        self.toll += 1;
        self.step += 1;
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Value> {
        let hp = if has("renamed") { "health" } else { "hp" };
        let hash = self.toll + 7 * self.cash.iter().chain(&self.stock).chain(&self.hp).sum::<i64>();
        let mut state = json!({"hash": hash, "round": self.step});
        for (at, company) in COMPANIES.into_iter().enumerate() {
            state["cash"][company] = json!(self.cash[at]);
            state["stock"][format!("{company}-shares")] = json!(self.stock[at]);
        }
        for (at, player) in PLAYERS.into_iter().enumerate() {
            state[player] = json!({hp: self.hp[at]});
        }
        let phase = PHASES[self.step % 4];
        Observation::new(state)
            .phase(if has("fall") && phase == "autumn" { "fall" } else { phase })
            .to_act([PLAYERS[self.step % 2]])
            .legal([self.decision()])
    }
}

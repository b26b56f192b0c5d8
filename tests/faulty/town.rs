//! A trader rolls for gold each day, and may walk in and out of town. It hosts the faults of bots,
//! dice and saves, and speaks the protocol by hand, since the helper would not let some through.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{draw, has};

const DAYS: u32 = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Town {
    day: u32,
    is_inside: bool,
    gold: i64,
    is_robbed: bool,
    generator: u64,
    /// These three are not in the state. The bot reads the order of `stalls`.
    stalls: Vec<String>,
    hooks: String,
    debt: i64,
}

impl Town {
    fn legal(&self) -> Vec<&'static str> {
        let walk = if self.is_inside { "leave" } else { "enter" };
        if self.day > DAYS { Vec::new() } else { vec!["end", walk] }
    }

    fn die(&mut self, purpose: &str) -> u32 {
        let fair = draw(&mut self.generator, 6) + 1;
        match () {
            () if has("always-six") || (has("loaded-tax") && purpose == "tax") => 6,
            () if has("never-six") => draw(&mut self.generator, 5) + 1,
            () if has("rolls-seven") => 7,
            () if has("zero-based") => fair - 1,
            () => fair,
        }
    }

    fn apply(&mut self, request: &Value) -> Value {
        let mut rolls = Vec::new();
        self.is_inside ^= request["decision"] != "end";
        if request["decision"] == "end" {
            for (at, purpose) in ["trade", "tax"].into_iter().enumerate() {
                let drawn = self.die(purpose).into();
                let value = request["rolls"][at].as_i64().unwrap_or(drawn);
                self.gold += value;
                assert!(value <= 6, "no row {value} in the table");
                rolls.push(json!({ "for": purpose, "sides": 6, "value": value }));
            }
            // No mark tells of this.
            self.is_robbed |= rolls.iter().all(|roll| roll["value"] == 1) && self.is_inside;
            self.day += 1;
            self.debt += i64::from(self.day == 2);
            self.gold -= self.debt * i64::from(self.day == 16);
        }
        self.observe(rolls)
    }

    fn observe(&self, rolls: Vec<Value>) -> Value {
        let mut state = json!({ "day": self.day, "inside": self.is_inside, "gold": self.gold, "robbed": self.is_robbed });
        if has("clocks") {
            let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
            let day = self.day + u32::from(has("misprint"));
            let time = format!("{:02}:{:02}:{:02}", now / 3600 % 24, now / 60 % 60, now % 60);
            state["rows"] = json!([format!("{day},0,{now},\"paid {}\"", self.gold)]);
            state["banner"] = json!(format!("day {day}, saved 2031-01-02 {time}"));
            state["header"] = json!(format!("day={day} uptime={}", now % 1000));
            state["stamp"] = json!(time);
        }
        let legal = (!has("no-legal")).then(|| self.legal());
        let result = (self.day > DAYS).then_some(self.gold);
        json!({ "state": state, "legal": legal, "result": result, "rolls": rolls })
    }

    fn suggest(&self, seed: u64, asked: u64) -> Option<&'static str> {
        let walks = match () {
            () if has("bot-loops") && self.day == 5 => true,
            () if has("restless-bot") => asked.is_multiple_of(3),
            () if has("bot-per-process") => std::process::id().is_multiple_of(2) && !self.is_inside,
            () => seed.is_multiple_of(4) || (self.stalls[0] == "ale" && !self.is_inside),
        };
        self.legal().get(usize::from(walks)).copied()
    }

    fn save(&self) -> Value {
        if has("no-save-on-day-1") && self.day == 1 {
            return json!({ "refused": "not during a question" });
        }
        let debt = if has("debt-unsaved-on-day-2") && self.day == 2 { 0 } else { self.debt };
        json!({ "save": json!(Self { debt, ..self.clone() }).to_string() })
    }

    fn load(save: &str) -> Self {
        let mut town: Self = serde_json::from_str(save).unwrap();
        match () {
            () if has("load-sorts") => town.stalls.sort(),
            () if has("load-loses-gold") => town.gold = 0,
            () if has("load-doubles") => town.hooks = town.hooks.repeat(2),
            () if has("load-appends") => town.hooks += "!",
            () if has("load-settles") && town.hooks.len() < 8 => town.hooks += "!",
            () => {}
        }
        town
    }
}

pub fn serve() -> io::Result<()> {
    let (mut town, mut history, mut asked) = (Town::default(), Vec::new(), 0);
    for request in io::stdin().lines() {
        let request: Value = serde_json::from_str(&request?)?;
        let seed = request["seed"].as_u64().unwrap_or_default();
        let reply = match request["op"].as_str().unwrap() {
            "hello" => {
                let mut can = vec!["save", "undo"];
                can.extend((!has("no-rolls")).then_some("rolls"));
                can.extend((!has("no-bot")).then_some("suggest"));
                can.extend(has("reseeds").then_some("reseed"));
                json!({ "protocol": 1, "name": "town", "version": "1", "can": can })
            }
            "apply" if has("crash-on-leaving") && request["decision"] == "leave" => {
                json!({ "error": "the gate is shut" })
            }
            "start" if has("saves-only") => json!({ "refused": "load a save" }),
            "start" | "load" => {
                let (stalls, hooks) = (vec!["wool".into(), "ale".into()], "hook".into());
                let new = Town { day: 1, generator: seed, stalls, hooks, ..Town::default() };
                (town, history) = (request["save"].as_str().map_or(new, Town::load), Vec::new());
                if has("no-generator-in-save") {
                    town.generator = request["seed"].as_u64().unwrap_or(std::process::id().into());
                }
                town.observe(Vec::new())
            }
            "apply" if town.legal().iter().any(|it| request["decision"] == *it) => {
                history.push(town.clone());
                town.apply(&request)
            }
            "undo" if !history.is_empty() => {
                town = history.pop().unwrap();
                town.observe(Vec::new())
            }
            "save" => town.save(),
            "suggest" => {
                asked += 1;
                json!({ "decision": town.suggest(seed, asked) })
            }
            _ => json!({ "refused": "not now" }),
        };
        println!("@quiver {reply}");
    }
    Ok(())
}

//! Three recruits drill. It hosts the faults of ids and setups that `doctor` must explain.

use std::hash::{BuildHasher, RandomState};

use quiver_protocol::{Engine, Hello, Observation, Rejection, Result, Step};
use serde::Serialize;
use serde_json::{Value, json};

use crate::has;

pub struct Roster {
    ids: [String; 3],
    drills: u32,
}

impl Roster {
    fn order(&self) -> &str {
        if has("by-id") { &self.ids[0] } else { "drill" }
    }
}

impl Engine for Roster {
    type Setup = Value;
    type Decision = String;

    fn hello() -> Hello {
        Hello::new("roster", "1.0")
    }

    fn start(setup: Value, _: u64, _: &mut Step) -> Result<Self> {
        if has("needs-setup") && setup["camp"].is_null() {
            return Err(Rejection::refused("name a camp"));
        }
        let number = |n| if has("random-ids") { RandomState::new().hash_one(n) } else { n };
        Ok(Self { ids: [1, 2, 3].map(|n| format!("u{:x}", number(n))), drills: 0 })
    }

    fn apply(&mut self, decision: String, _: &mut Step) -> Result<()> {
        self.drills += 1;
        if decision == self.order() { Ok(()) } else { Err(Rejection::refused("no such order")) }
    }

    fn observe(&self) -> Observation<impl Serialize, String> {
        let units: Value = match has("listed") {
            true => self.ids.iter().map(|id| json!({ "id": id, "skill": self.drills })).collect(),
            false => self.ids.iter().map(|id| (id, json!({ "skill": self.drills }))).collect(),
        };
        Observation::new(json!({ "units": units })).legal([self.order().to_owned()])
    }
}

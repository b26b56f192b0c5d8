//! A shop whose rules can be changed in several ways at once, on purpose and by accident.
//!
//! It counts its launches and its requests in files.

use std::fs::File;
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::has;

const DECISIONS: [&str; 6] = ["buy", "tax", "interest", "rest", "audit", "close"];

#[derive(Default)]
struct Shop {
    step: usize,
    cash: i64,
    stock: i64,
    fame: i64,
    log: Vec<String>,
}

pub fn serve() -> io::Result<()> {
    let counter = |name| File::options().create(true).append(true).open(name);
    let (mut launches, mut requests) = (counter("launches")?, counter("requests")?);
    launches.write_all(b".")?;
    let is_first = launches.metadata()?.len() == 1;
    let wait = |millis| std::thread::sleep(std::time::Duration::from_millis(millis));
    wait(if has("slow-launch") { 1200 } else { 0 });
    let mut shop = Shop::default();
    for request in io::stdin().lines() {
        let request: Value = serde_json::from_str(&request?)?;
        requests.write_all(b".")?;
        let reply = match (request["op"].as_str(), request["decision"].as_str()) {
            (Some("hello"), _) => json!({"protocol": 1}),
            (_, Some("close")) if has("crash") => json!({"error": "the till is stuck"}),
            (_, Some(decision)) => {
                wait(if has("slow-witness") && !is_first { 3000 } else { 0 });
                shop.apply(decision);
                shop.observe()
            }
            _ => {
                shop = Shop { cash: 1000, ..Shop::default() };
                shop.observe()
            }
        };
        println!("@quiver {reply}");
    }
    Ok(())
}

impl Shop {
    fn apply(&mut self, decision: &str) {
        let by = |fault| i64::from(has(fault));
        self.step += 1;
        match decision {
            "buy" => {
                self.cash -= 100 + 100 * by("dearer");
                self.stock += 1 + by("bonus") * i64::from(self.step == 3);
                self.log.extend(has("chatty").then(|| "a customer came in".to_owned()));
            }
            "tax" => self.cash -= 5 + 700 * by("greedy"),
            "interest" => self.cash += self.cash / 50,
            "audit" => self.fame += self.cash.min(800) / 100,
            "rest" => self.fame += 1 + by("famous"),
            _ => {}
        }
    }

    fn observe(&self) -> Value {
        let Self { step, cash, stock, fame, log } = self;
        let mut state = json!({"a_log": log, "cash": cash, "stock": stock, "fame": fame});
        if has("member") {
            state["flag"] = json!(step % 2 == 0);
        }
        let player = ["RED", "BLUE"][(step + usize::from(has("hands") && *step == 3)) % 2];
        let steal = (has("steal") && *step > 0).then_some("steal");
        let legal = DECISIONS.into_iter().chain(steal).map(|verb| format!("{verb} {player}"));
        json!({"state": state, "to_act": [player], "legal": legal.collect::<Vec<_>>()})
    }
}

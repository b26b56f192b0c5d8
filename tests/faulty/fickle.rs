//! A game whose faults come and go: the file `faults` names those that are live.
//!
//! Any text is a decision. Each fault shows at one step and leaves no trace, so a test can tell
//! from a play alone which faults it reaches.

use std::fs;
use std::io::{self, Write};

use serde_json::{Value, json};

pub fn serve() -> io::Result<()> {
    let faults = fs::read_to_string("faults").unwrap_or_default();
    let has = |fault: &str| faults.split_whitespace().any(|live| live == fault);
    let mut launches = fs::File::options().create(true).append(true).open("launches")?;
    launches.write_all(b".")?;
    let is_odd_one = has(&format!("odd-one-{}", launches.metadata()?.len()));
    let (mut game, mut is_greeted) = (json!({}), false);
    for request in io::stdin().lines() {
        let request: Value = serde_json::from_str(&request?)?;
        let (before, decision) = (game["last"].clone(), request["decision"].clone());
        let made = |first: &str, then: &str| before == first && decision == then;
        match request["op"].as_str().unwrap_or_default() {
            "start" => game = json!({"n": 0, "seed": request["seed"]}),
            "load" => game = serde_json::from_str(request["save"].as_str().unwrap_or_default())?,
            "apply" => (game["n"], game["last"]) = (json!(steps(&game) + 1), decision.clone()),
            _ => {}
        }
        let reply = match request["op"].as_str().unwrap_or_default() {
            "hello" if is_greeted && has("one-hello") => json!({"error": "unknown request"}),
            "hello" => json!({"protocol": 1, "can": ["save"], "version": has("v2").then_some("2")}),
            "save" if has("no-saving") && steps(&game) > 0 => json!({"refused": "not now"}),
            "save" if has("lossy") && game["last"] == "e" => json!({"save": r#"{"n":0}"#}),
            "save" => json!({"save": game.to_string()}),
            "apply" if decision == "r" && has("jam") => json!({"refused": "jammed"}),
            _ if made("a", "c") && (has("crash") || is_odd_one && has("race")) => {
                json!({"error": "no route"})
            }
            _ => {
                let mut reply = observe(&game, &has, is_odd_one);
                if made("b", "d") && has("sea") {
                    let depth = if has("deeper") { 9 } else { 1 };
                    reply["violations"] = json!([format!("in the sea, at unit.depth:{depth}")]);
                }
                reply
            }
        };
        is_greeted = true;
        println!("@quiver {reply}");
        match decision == "end" {
            true if has("late-error") => println!(r#"@quiver {{"error":"the scoring failed"}}"#),
            true if has("late-death") => std::process::exit(3),
            true if has("quits") => break,
            _ => {}
        }
    }
    Ok(())
}

fn steps(game: &Value) -> u64 {
    game["n"].as_u64().unwrap_or_default()
}

fn observe(game: &Value, has: &impl Fn(&str) -> bool, is_odd_one: bool) -> Value {
    let less = |fault, decision: &str| u64::from(has(fault) && game["last"] == decision);
    let mut state = json!({
        "n": game["n"],
        if has("renamed") { "health" } else { "hp" }: 10 - less("hp", "a"),
        "gold": 5 - less("gold", "b"),
        "order": if has("reordered") && !is_odd_one { "ba" } else { "ab" },
        "odds": steps(game) as f64 / 10.0 + 99.0 * less("odds", "b") as f64,
    });
    if has("morale") {
        state["morale"] = json!(3);
    }
    if has("crowd") {
        let hurt = |unit| less("hurt", "a") + 40 * less("worse", "a") * u64::from(unit >= 150);
        (100..300).for_each(|unit| state[format!("u{unit}")] = json!(50 - hurt(unit - 100)));
    }
    let is_even = game["seed"].as_u64().is_some_and(|seed| seed % 2 == 0);
    json!({"phase": if is_even { "north" } else { "south" }, "state": state})
}

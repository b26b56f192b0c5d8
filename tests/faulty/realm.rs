//! A game that was not written for quiver: it has orders, a save in INI, and no state of its own.
//!
//! `faulty realm FAULT 0 SAVE OUT [SEED]` reads orders from standard input, as a batch game. With
//! no files it speaks the protocol, and its saves hold no generator.

use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::{ARGUMENTS, draw, has};

#[derive(Default)]
struct Realm {
    turn: i64,
    gold: i64,
    forts: i64,
    generator: u64,
}

impl Realm {
    fn load(text: &str, seed: u64) -> Option<Self> {
        let number = |key| text.lines().find_map(|line| line.strip_prefix(key)?.parse().ok());
        let (turn, gold, forts) = (number("turn=")?, number("gold=")?, number("forts=")?);
        Some(Self { turn, gold, forts, generator: seed })
    }

    fn save(&self) -> String {
        let Self { turn, gold, forts, .. } = self;
        let phase = if turn % 2 == 0 { "summer" } else { "winter" };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos();
        let time = if has("clock") { now } else { 0 };
        let winner = if *forts >= 5 { "red" } else { "" };
        let section = if has("garbage") && *turn > 1 { "[game" } else { "[game]" };
        format!(
            "{section}\nphase={phase}\nturn={turn}\ngold={gold}\nforts={forts}\nwinner={winner}\nplayer=red\nlast=turn {turn} at time={time}\n"
        )
    }

    fn obey(&mut self, order: &str) -> Result<(), String> {
        let price = if has("cheap") { 2 } else { 3 };
        match order {
            "tax" => self.gold += 1,
            "raid" => self.gold += i64::from(draw(&mut self.generator, 1000)),
            "build" if self.gold < price => return Err("Cannot build without gold".into()),
            "build" if has("panic") => panic!("the fort fell on the builders"),
            "build" if has("hang") => std::thread::park(),
            "build" => (self.gold, self.forts) = (self.gold - price, self.forts + 1),
            other => return Err(format!("Cannot {other}")),
        }
        self.turn += 1;
        Ok(())
    }
}

pub fn run() -> io::Result<()> {
    let [save, out, seed @ ..] = ARGUMENTS.get(3..).unwrap_or_default() else { return serve() };
    let seed = seed.first().map_or(0, |seed| seed.parse().unwrap());
    let mut realm = Realm::load(&std::fs::read_to_string(save)?, seed).expect("a save");
    for order in io::read_to_string(io::stdin())?.split_terminator('\n') {
        if let Err(why) = realm.obey(order) {
            println!("{why}");
            if has("abort") {
                std::process::abort();
            }
            std::process::exit(has("strict").into());
        }
    }
    if has("idle") { Ok(()) } else { std::fs::write(out, realm.save()) }
}

fn serve() -> io::Result<()> {
    let mut realm = Realm::default();
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let (text, seed) = (|name| request[name].as_str().unwrap(), request["seed"].as_u64());
        let can = if has("files") { &["save", "files"][..] } else { &["save"] };
        let done = match text("op") {
            "hello" => Ok(json!({"protocol": 1, "name": "realm", "version": "1", "can": can})),
            "start" => {
                realm = Realm { generator: seed.unwrap(), ..Realm::default() };
                Ok(json!({}))
            }
            "load" | "save" if has("files") && !text("file").ends_with(".realm") => {
                Err("it is not a .realm".into())
            }
            "load" => {
                let file = request["file"].as_str().map(std::fs::read_to_string).transpose()?;
                let save = file.unwrap_or_else(|| text("save").into());
                let loaded = Realm::load(&save, seed.unwrap_or(std::process::id().into()));
                loaded.map(|loaded| realm = loaded).map(|()| json!({})).ok_or("no realm".into())
            }
            "save" if has("shy") && realm.turn > 1 => Err("not now".into()),
            "save" if has("files") => {
                Ok(std::fs::write(text("file"), realm.save()).map(|()| json!({}))?)
            }
            "save" => Ok(json!({"save": realm.save()})),
            _ => realm.obey(text("decision")).map(|()| json!({})).inspect_err(|_| realm.gold = -99),
        };
        println!("@quiver {}", done.unwrap_or_else(|why: String| json!({"refused": why})));
    }
    Ok(())
}

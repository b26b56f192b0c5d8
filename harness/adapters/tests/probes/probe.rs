//! A game that does whatever its decision names, for conformance.py. See probe.py.

use quiver_protocol::{
    Capability, Engine, Hello, Journal, Mirror, Observation, Picture, Player, Rejection, Result, Step,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

type Raw = Box<RawValue>;

#[derive(Default)]
struct Probe {
    state: Raw,
    before: Raw,
}

#[derive(Deserialize)]
struct Order {
    integer: Option<i64>,
    fraction: Option<Raw>,
    journal: Option<String>,
    line: Option<Raw>,
    endless: Option<String>,
    dice: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum State<'a> {
    Raw(&'a RawValue),
    Odds([f64; 1]),
}

fn is_bare() -> bool {
    std::env::args().any(|argument| argument == "bare")
}

impl Probe {
    fn set(&mut self, state: impl Serialize) -> Result<()> {
        self.state = to_raw_value(&state)?;
        Ok(())
    }

    fn obey(&mut self, decision: Raw, step: &mut Step) -> Result<()> {
        match serde_json::from_str(decision.get())? {
            Order { integer: Some(number), .. } => self.set(number + 1)?,
            // serde_json's own reading of a fraction may be off in the last digit.
            Order { fraction: Some(number), .. } => self.set(number.get().parse::<f64>()?)?,
            Order { dice: Some(dice), .. } => {
                let faces = dice.chars().map(|die| step.roll(die.to_string(), 6, 1));
                self.set(faces.collect::<Vec<_>>())?;
            }
            Order { journal: Some(path), line, .. } => {
                let mut journal = Journal::start(&path, "8.0", json!({"map": "é"}), 7)?;
                journal.decision(line)?;
                journal.undo()?;
                Journal::load(format!("{path}.loaded"), "8.0", &[255])?;
                Journal::load_with_seed(path + ".seeded", "8.0", b"s", 9)?;
            }
            Order { endless: Some(path), .. } => {
                let mut journal = Journal::start(path, "8.0", json!({}), 7)?;
                for number in 1.. {
                    journal.decision(number)?;
                    println!("wrote {number}");
                }
            }
            _ => self.state = decision,
        }
        Ok(())
    }
}

impl Engine for Probe {
    type Setup = Value;
    type Decision = Raw;

    fn hello() -> Hello {
        if is_bare() {
            return Hello::new("Bare", "unknown");
        }
        let can = Capability::ALL.iter().copied().filter(|&it| it != Capability::Reseed);
        Hello::new("probe", "1.2").can(can).phases(["a/b"]).marks(["rolled"])
    }

    fn start(setup: Value, seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { state: to_raw_value(&json!({"setup": setup, "seed": seed}))?, ..Self::default() })
    }

    fn apply(&mut self, decision: Raw, step: &mut Step) -> Result<()> {
        self.before = self.state.clone();
        match decision.get().trim_matches('"') {
            "refuse" => return Err(Rejection::refused("not now")),
            "refuse silently" => return Err(Rejection::refused("")),
            "fail" => panic!("the ferry sank"),
            "print" => print!("@quiver {{\"state\":\"forged\"}}\né"),
            "zero" => self.set(step.roll("attack", 6, 0))?,
            "thread" => drop(std::thread::spawn(|| panic!("the mill burned")).join()),
            "comma" => self.set(1.5.to_string())?,
            "rich" => self.set(json!({"seen": [1, 2], "units": {"7": {"gold": i64::MAX}}}))?,
            "roll" => {
                self.set([(); 4].map(|()| step.roll("attack", 6, 1)))?;
                step.mark("rolled");
                step.mark("rolled");
            }
            word @ ("chatter" | "crash") => {
                println!("{}LAST WORDS", "chatter\n".repeat(50_000));
                if word == "crash" {
                    std::process::abort();
                }
            }
            order if order.starts_with('{') => self.obey(decision, step)?,
            _ => self.state = decision,
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Raw> {
        let seen = Observation::new(State::Raw(&self.state));
        match self.state.get().trim_matches('"') {
            "nan" => Observation::new(State::Odds([f64::NAN])),
            "infinity" => Observation::new(State::Odds([f64::INFINITY])),
            "all" => {
                seen.phase("a/b").to_act(["red"]).result(Some("won")).legal([]).violations(["odd"])
            }
            _ => seen,
        }
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::from_str(self.state.get())?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(Self { state: to_raw_value(save)?, ..Self::default() })
    }

    fn undo(&mut self) -> Result<()> {
        if is_bare() {
            return Err(Rejection::error("this engine has no undo"));
        }
        self.set(self.before.clone())
    }

    fn suggest(&self, seed: u64) -> Result<Option<Raw>> {
        Ok((seed != 1).then_some(to_raw_value(&0)?))
    }

    fn picture(&self) -> Result<Picture> {
        let text: String = serde_json::from_str(self.state.get())?;
        Ok(if text.starts_with("<svg") { Picture::Svg(text) } else { Picture::Text(text) })
    }

    fn mirror(_: Option<&Self>, what: Mirror, value: Value) -> Result<Value> {
        Ok(json!([what, value]))
    }

    fn take_seat(&mut self, seat: &str) -> Result<()> {
        self.set(seat)
    }
}

struct Asking(i64);

impl Asking {
    fn attack(&mut self, player: &mut Player) -> Result<()> {
        let choices = [json!(10), json!(20), json!({"a": 1, "b": [2]})];
        self.0 += player.ask(self, "retreat", Some(&choices))?.as_i64().unwrap_or(30);
        Ok(())
    }
}

impl Engine for Asking {
    type Setup = Value;
    type Decision = Value;

    fn hello() -> Hello {
        Hello::new("Asking", "unknown").can([Capability::Reseed, Capability::Save, Capability::Undo])
    }

    fn start(_: Value, _: u64, _: &mut Step) -> Result<Self> {
        Ok(Self(0))
    }

    fn run(&mut self, player: &mut Player) -> Result<()> {
        self.0 += i64::from(player.step.roll("deal", 6, 1)) - 1;
        loop {
            match player.ask(self, "", None)?.as_str().unwrap_or_default() {
                "add" => self.0 += i64::from(player.step.roll("add", 6, 1)),
                "attack" => self.attack(player)?,
                "fail" => return Err(Rejection::error("the bridge fell")),
                "end" => return Ok(()),
                _ => player.refuse("not now"),
            }
        }
    }

    fn observe(&self) -> Observation<impl Serialize, Value> {
        Observation::new(self.0)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_string().into())
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(Self(serde_json::from_slice(save)?))
    }

    fn reseed(&mut self, seed: u64) {
        self.0 += seed as i64;
    }

    fn undo(&mut self) -> Result<()> {
        self.0 = -1;
        Ok(())
    }
}

fn main() -> std::io::Result<()> {
    if std::env::args().any(|argument| argument == "asks") {
        return quiver_protocol::serve::<Asking>();
    }
    quiver_protocol::serve::<Probe>()
}

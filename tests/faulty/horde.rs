//! A sound game with a large state, of which each decision changes a little. The benchmark uses it.

use std::collections::BTreeMap;

use quiver_protocol::{Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};

const CHOICES: u64 = 6;

#[derive(Deserialize)]
pub struct Setup {
    pub units: u64,
    /// Gives every unit one more field.
    #[serde(skip, default = "has_new_field")]
    pub morale: Option<u32>,
}

fn has_new_field() -> Option<u32> {
    std::env::args().any(|argument| argument == "new-field").then_some(5)
}

#[derive(Serialize)]
pub struct Horde {
    turn: u64,
    generator: u64,
    units: BTreeMap<String, Unit>,
}

#[derive(Serialize)]
struct Unit {
    name: String,
    nation: &'static str,
    kind: &'static str,
    hex: [u64; 2],
    strength: u64,
    supply: u64,
    moves_left: u64,
    experience: u64,
    organised: bool,
    entrenched: bool,
    headquarters: String,
    orders: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    morale: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct March {
    march: String,
}

fn draw(generator: &mut u64, bound: u64) -> u64 {
    *generator = generator.wrapping_mul(6364136223846793005).wrapping_add(1);
    (*generator >> 33) % bound
}

impl Engine for Horde {
    type Setup = Setup;
    type Decision = March;

    fn hello() -> Hello {
        Hello::new("horde", "1.0")
    }

    fn start(setup: Setup, mut generator: u64, _: &mut Step) -> Result<Self> {
        let mut draw = |bound| draw(&mut generator, bound);
        let units = (0..setup.units).map(|number| {
            let unit = Unit {
                name: format!("Regiment {number}"),
                nation: ["north", "south", "east", "west"][draw(4) as usize],
                kind: ["infantry", "cavalry", "artillery"][draw(3) as usize],
                hex: [draw(100), draw(100)],
                strength: draw(20),
                supply: draw(100),
                moves_left: draw(6),
                experience: draw(10),
                organised: draw(4) > 0,
                entrenched: false,
                headquarters: format!("u{}", number / 20 * 20),
                orders: "hold",
                morale: setup.morale,
            };
            (format!("u{number}"), unit)
        });
        Ok(Self { turn: 0, units: units.collect(), generator })
    }

    fn apply(&mut self, decision: March, _: &mut Step) -> Result<()> {
        let unit = self
            .units
            .get_mut(&decision.march)
            .ok_or_else(|| Rejection::refused("no such unit"))?;
        unit.hex = [draw(&mut self.generator, 100), draw(&mut self.generator, 100)];
        unit.supply = draw(&mut self.generator, 100);
        self.turn += 1;
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, March> {
        let first = self.generator >> 40;
        let units =
            (first..first + CHOICES).map(|number| format!("u{}", number % self.units.len() as u64));
        Observation::new(self).legal(units.map(|march| March { march }))
    }
}

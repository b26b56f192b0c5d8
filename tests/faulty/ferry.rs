//! Units cross a strait by ferry, and boarding takes a while. It hosts the faults that `explore`
//! finds by playing.

use std::time::Duration;

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};

use crate::has;

const UNITS: usize = 3;
const CROSSING_TURNS: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ferry {
    units: [Place; UNITS],
    /// Turns until it docks. At 0 it lies at the quay.
    at_sea: u32,
    crossings: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Camp,
    Quay,
    Gangway,
    Aboard,
    Island,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    March(usize),
    Sail,
    Wait,
}

impl Ferry {
    fn count(&self, place: Place) -> usize {
        self.units.iter().filter(|&&other| other == place).count()
    }

    fn legal(&self) -> Vec<Decision> {
        if self.count(Place::Island) == UNITS || self.strikes("dead-end") {
            return Vec::new();
        }
        let may_march = |&unit: &usize| match self.units[unit] {
            Place::Camp => true,
            Place::Quay | Place::Gangway => self.at_sea == 0,
            Place::Aboard | Place::Island => false,
        };
        // The fault spares the first crossing, as a test of the rule would.
        let is_clear =
            self.count(Place::Gangway) == 0 || (has("sails-early") && self.crossings > 0);
        let may_sail = self.at_sea == 0 && self.count(Place::Aboard) > 0 && is_clear;
        let marches = (0..UNITS).filter(may_march).map(Decision::March);
        marches.chain(may_sail.then_some(Decision::Sail)).chain([Decision::Wait]).collect()
    }

    /// These faults strike a full ferry in mid-strait.
    fn strikes(&self, fault: &str) -> bool {
        has(fault) && self.count(Place::Aboard) == UNITS && self.at_sea == 1
    }

    fn wait(&mut self, step: &mut Step) {
        assert!(!self.strikes("panic"), "no berth for {UNITS} units");
        if self.strikes("hang") {
            std::thread::sleep(Duration::from_secs(600));
        }
        if self.at_sea == 1 {
            let is_full = self.count(Place::Aboard) == UNITS;
            step.mark(if is_full { "landing/all-at-once" } else { "landing/piecemeal" });
            self.units = self.units.map(|at| if at == Place::Aboard { Place::Island } else { at });
            self.crossings += 1;
        }
        self.at_sea = self.at_sea.saturating_sub(1);
    }
}

impl Engine for Ferry {
    type Setup = serde_json::Value;
    type Decision = Decision;

    fn hello() -> Hello {
        let hello = Hello::new("ferry", "1.0").can((!has("no-save")).then_some(Capability::Save));
        if has("declares-nothing") {
            return hello;
        }
        let marks = ["landing/piecemeal", "landing/all-at-once"];
        hello
            .phases(["port/muster", "crossing", "port/boarding", "landed"])
            .marks(marks.into_iter().chain(has("unreachable-mark").then_some("shipwreck")))
    }

    fn start(_: Self::Setup, _: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { units: [Place::Camp; UNITS], at_sea: 0, crossings: 0 })
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        if !self.legal().contains(&decision) || self.strikes("refuses-listed") {
            return Err(Rejection::refused("not now"));
        }
        match decision {
            Decision::March(unit) => {
                self.units[unit] = match self.units[unit] {
                    Place::Camp => Place::Quay,
                    Place::Quay => Place::Gangway,
                    _ => Place::Aboard,
                }
            }
            Decision::Sail => self.at_sea = CROSSING_TURNS,
            Decision::Wait => self.wait(step),
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let is_over = self.count(Place::Island) == UNITS;
        let phase = match (self.at_sea, self.count(Place::Gangway)) {
            _ if is_over => "landed",
            (0, 0) => "port/muster",
            (0, _) => "port/boarding",
            _ => "crossing",
        };
        let adrift =
            (0..UNITS).filter(|&unit| self.units[unit] == Place::Gangway && self.at_sea > 0);
        Observation::new(self)
            .phase(phase)
            .legal(self.legal())
            .result(is_over.then_some("all ashore"))
            .violations(adrift.map(|unit| format!("u{unit} is in the sea")))
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(save)?)
    }
}

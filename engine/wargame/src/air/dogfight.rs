//! Air-to-air combat (AR2), for missions, flights en route and naval combat alike.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::flight;
use super::leaving::{Cause, leave};
use crate::atlas::{CountryId, Kind, UnitId};
use crate::game::{Caller, Choice, Flow, Game, Part, Play, Question, TABLES, Unit};

pub const PART: Part = Part {
    marks: &[
        "air-to-air/{destroyed,aborted,cleared-through,quit}",
        "anti-aircraft/{destroyed,aborted,missed}",
    ],
    ..Part::EMPTY
};

/// A stage of the routine that holds it, which reads the survivors when it has finished.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dogfight {
    caller: Caller,
    /// The attacker's, then the defender's.
    wings: [Wing; 2],
    /// The aircraft that have been cleared through.
    through: Vec<UnitId>,
    /// The wings still to say whether they fight another round.
    undecided: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Wing {
    power: CountryId,
    /// The front aircraft first.
    planes: Vec<UnitId>,
}

fn is_fighter(plane: Unit) -> bool {
    matches!(plane.kind(), Kind::Fighter | Kind::CarrierPlane | Kind::Carrier)
}

impl Dogfight {
    /// Lines each wing up: fighters before bombers, the stronger first.
    pub fn new(game: &Game, caller: Caller, wings: [(CountryId, Vec<UnitId>); 2]) -> Self {
        let wings = wings.map(|(power, mut planes)| {
            let rank = |plane: Unit| Reverse((is_fighter(plane), flight::air_to_air(plane)));
            planes.sort_by_key(|&plane| rank(game.unit(plane)));
            Wing { power, planes }
        });
        Self { caller, wings, through: Vec::new(), undecided: Vec::new() }
    }

    pub fn survivors(&self) -> Vec<UnitId> {
        [&self.through[..], &self.wings[0].planes, &self.wings[1].planes].concat()
    }

    pub fn advance(&mut self, play: &mut Play) -> Flow {
        let fronts = self.wings.each_ref().map(|wing| wing.planes.first().copied());
        let [Some(attacker), Some(defender)] = fronts else { return Flow::Finished };
        if !is_fighter(play.unit(attacker)) && !is_fighter(play.unit(defender)) {
            return Flow::Finished;
        }
        if !self.undecided.is_empty() {
            return Flow::Ask;
        }
        let strength = |plane| i32::from(flight::air_to_air(play.unit(plane)));
        let edge = strength(attacker) - strength(defender);
        let totals = [edge, -edge].map(|edge| i32::from(play.roll("air-to-air", 10)) + edge);
        self.suffer(play, 1, totals[0]);
        self.suffer(play, 0, totals[1]);
        self.undecided = vec![0, 1];
        Flow::Continue
    }

    /// Applies the enemy's total to the front aircraft of a wing.
    fn suffer(&mut self, play: &mut Play, wing: usize, total: i32) {
        let table = &TABLES.air_to_air;
        if total < table.cleared {
            return;
        }
        let front = self.wings[wing].planes.remove(0);
        if total >= table.destroyed {
            flight::shoot_down(play, front);
            play.mark("air-to-air/destroyed");
        } else if total >= table.aborted {
            leave(play, self.caller, Cause::AirToAirAbort, &[front]);
            play.mark("air-to-air/aborted");
        } else {
            self.through.push(front);
            play.mark("air-to-air/cleared-through");
        }
    }

    pub fn ask(&self) -> Question {
        Question::new(self.caller.phase("air-to-air"), self.wings[self.undecided[0]].power)
            .with([Choice::FightOn, Choice::Quit])
    }

    pub fn answer(&mut self, choice: Choice, play: &mut Play) {
        let wing = &mut self.wings[self.undecided.remove(0)];
        if choice == Choice::Quit {
            leave(play, self.caller, Cause::SideQuitsAirToAir, &std::mem::take(&mut wing.planes));
            play.mark("air-to-air/quit");
        }
    }
}

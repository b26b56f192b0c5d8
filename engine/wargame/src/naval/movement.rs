//! The naval movement phase: a power moves one group after another.

use serde::{Deserialize, Serialize};

use super::situation::Situation;
use super::voyage::Voyage;
use crate::atlas::CountryId;
use crate::game::{Activity, Choice, Flow, Game, Part, Play, Question, Routine, require};

pub const PART: Part = Part {
    phases: &[
        "naval-movement/{pick,group,load,course,port-call,box,coast}",
        "naval-movement/{interception,intercepted,after-interception}",
    ],
    marks: &[
        "situation/{from-port,to-port,lower-box,return,abort}",
        "naval-move/{called-off,taken-back,given-path,split,overstack-warning}",
        "naval-move/dropped-off/{at-sea,in-port}",
        "naval-move/loaded/{at-start,passing-a-port,from-a-coast}",
        "interception/{declined,failed,succeeded,stopped,fought-through,none-came-through}",
        "interception/of-ships-aborting-from-an-interception",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NavalMovement {
    power: CountryId,
}

impl NavalMovement {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }
}

impl Routine for NavalMovement {
    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::optional("naval-movement/pick", self.power);
        let budget = game.can_afford(self.power, Activity::NavalMove);
        let ships = game.units().filter(|unit| unit.is_ship() && unit.place.is_on_map());
        for ship in ships.filter(|&ship| game.commands(self.power, ship)) {
            let is_free = require(ship.is_fresh(), "NM3: that ship has moved or is disorganised");
            question.rule(Choice::Pick { unit: ship.id() }, is_free.and(budget));
        }
        game.offer_take_backs(&mut question);
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Pick { unit } => {
                let in_port = play.unit(unit).place.hex().is_some();
                let situation = if in_port { Situation::FromPort } else { Situation::ToPort };
                Voyage::choose(play, situation, unit);
            }
            Choice::TakeBack { number } => {
                play.take_back(number);
                play.mark("naval-move/taken-back");
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

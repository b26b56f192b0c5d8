//! The end of the turn at sea: aircraft fly home, and ships return to base or slip down a box.

use serde::{Deserialize, Serialize};

use super::situation::Situation;
use super::voyage::Voyage;
use crate::air::landing::Landing;
use crate::atlas::CountryId;
use crate::game::{Caller, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit};

pub const PART: Part = Part {
    phases: &[
        "return-to-base/{return-aircraft,stay-at-sea,group,course,port-call}",
        "return-to-base/{interception,intercepted,after-interception}",
    ],
    marks: &["return-to-base/stayed-at-sea"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReturnToBase {
    power: CountryId,
}

pub fn begin(play: &mut Play) {
    for power in play.all_powers() {
        let patrols = play.ids(|unit| {
            unit.is_aircraft() && unit.place.sea().is_some() && play.commands(power, unit)
        });
        play.call(Landing::new(Caller::ReturnToBase, patrols));
        play.call(ReturnToBase { power });
    }
}

impl ReturnToBase {
    fn is_undecided(&self, game: &Game, unit: Unit) -> bool {
        unit.place.sea().is_some()
            && unit.is_ship()
            && !unit.is(Status::Moved)
            && game.commands(self.power, unit)
    }

    fn stay_at_sea(&self, play: &mut Play) {
        for ship in play.ids(|unit| self.is_undecided(play, unit)) {
            if let Place::Sea(sea, section) = play.unit(ship).place {
                play.put(ship, Place::Sea(sea, section.saturating_sub(1)));
                play.mark("return-to-base/stayed-at-sea");
            }
        }
    }
}

impl Routine for ReturnToBase {
    fn ask(&self, game: &Game) -> Question {
        let ships = game.units().filter(|&unit| self.is_undecided(game, unit));
        let mut question = Question::optional("return-to-base/stay-at-sea", self.power)
            .with(ships.map(|ship| Choice::Pick { unit: ship.id() }));
        game.offer_take_backs(&mut question);
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Pick { unit } => Voyage::choose(play, Situation::Return, unit),
            Choice::TakeBack { number } => {
                play.take_back(number);
                play.mark("naval-move/taken-back");
            }
            _ => {
                self.stay_at_sea(play);
                return Flow::Finished;
            }
        }
        Flow::Continue
    }
}

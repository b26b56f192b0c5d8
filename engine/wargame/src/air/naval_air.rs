//! The naval air phase: land-based aircraft take station in a sea area until the turn ends.

use serde::{Deserialize, Serialize};

use super::flight;
use crate::atlas::{CountryId, HIGHEST_BOX, Kind, SeaId, UnitId};
use crate::game::{Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, Unit};

pub const PART: Part =
    Part { phases: &["naval-air/{aircraft,box}"], marks: &["naval-air/stationed"], ..Part::EMPTY };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NavalAir {
    pub power: CountryId,
    pub picked: Option<UnitId>,
}

impl NavalAir {
    pub fn new(power: CountryId) -> Self {
        Self { power, picked: None }
    }
}

pub fn can_patrol(game: &Game, plane: Unit) -> bool {
    let is_useful = match plane.kind() {
        Kind::Fighter => true,
        Kind::Bomber => plane.factors().air_to_sea > 0,
        _ => false,
    };
    is_useful && flight::is_ready(plane) && flight::weather_allows(game).is_ok()
}

/// The range left on reaching the sea area pays for the box. `None` if it is out of range.
pub fn highest_box(game: &Game, plane: Unit, sea: SeaId) -> Option<u8> {
    let distance = flight::distance(game, Place::Sea(sea, 0), plane.place.hex()?)?;
    let left = u32::from(plane.factors().range).checked_sub(distance)?;
    Some(HIGHEST_BOX.min(left as u8))
}

fn stations<'a>(game: &'a Game, plane: Unit<'a>) -> impl Iterator<Item = Choice> {
    let seas = game.atlas.map.seas.ids().iter().copied().filter(|&sea| game.atlas.is_open(sea));
    let reached = seas.filter_map(move |sea| Some((sea, highest_box(game, plane, sea)?)));
    reached.flat_map(|(sea, top)| (0..=top).map(move |section| Choice::Station { sea, section }))
}

impl Routine for NavalAir {
    fn ask(&self, game: &Game) -> Question {
        if let Some(plane) = self.picked {
            return Question::new("naval-air/box", self.power)
                .with(stations(game, game.unit(plane)));
        }
        let mut question = Question::optional("naval-air/aircraft", self.power);
        let budget = game.can_afford(self.power, Activity::AirMission);
        let planes = game.units().filter(|&u| can_patrol(game, u) && game.commands(self.power, u));
        for plane in
            planes.filter(|&plane| budget.is_err() || stations(game, plane).next().is_some())
        {
            question.rule(Choice::Pick { unit: plane.id() }, budget);
        }
        game.offer_take_backs(&mut question);
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (self.picked.take(), choice) {
            (_, Choice::Pick { unit }) => self.picked = Some(unit),
            (Some(plane), Choice::Station { sea, section }) => {
                play.begin_move(self.power, Some(Activity::AirMission));
                play.remember(plane);
                flight::take_off(play, plane, Place::Sea(sea, section));
                play.mark("naval-air/stationed");
            }
            (_, Choice::TakeBack { number }) => {
                play.take_back(number);
                play.mark("flight/taken-back");
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

//! Rail movement: any distance along a secure line, to a city or port (LD1).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Front;
use crate::atlas::{CountryId, Hex, UnitId};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit,
};

pub const PART: Part = Part {
    phases: &["rail-movement/{unit,destination}"],
    marks: &["rail-move/{made,taken-back}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RailMovement {
    pub power: CountryId,
    pub picked: Option<UnitId>,
}

impl RailMovement {
    pub fn new(power: CountryId) -> Self {
        Self { power, picked: None }
    }

    fn ask_unit(&self, game: &Game) -> Question {
        let mut question = Question::optional("rail-movement/unit", self.power);
        let on_rails = |unit: Unit| {
            unit.place.hex().and_then(|hex| game.atlas.map.land(hex)).is_some_and(|land| land.rail)
        };
        let ready =
            game.units().filter(|&unit| !unit.is_ship() && unit.is_fresh() && on_rails(unit));
        let mut units: Vec<_> = ready.filter(|&unit| game.commands(self.power, unit)).collect();
        let budget = game.can_afford(self.power, Activity::RailMove);
        if budget.is_ok() {
            let fronts = Front::of_each(game, &units);
            units.retain(|&unit| stations(game, &fronts[&unit.country()], unit).next().is_some());
        }
        units.iter().for_each(|unit| question.rule(Choice::Pick { unit: unit.id() }, budget));
        game.offer_take_backs(&mut question);
        question
    }
}

/// The other stations that a unit can reach. Lazy, since the first is often all that is wanted.
pub fn stations<'a>(game: &'a Game, front: &'a Front, unit: Unit<'a>) -> impl Iterator<Item = Hex> {
    let start = unit.place.hex().filter(|&hex| front.rail_passes(hex));
    let (mut seen, mut ahead) = (BTreeSet::from_iter(start), Vec::from_iter(start));
    let line = std::iter::from_fn(move || {
        let hex = ahead.pop()?;
        let is_open = |&next: &Hex| front.rail_passes(next) && front.may_enter(next).is_ok();
        ahead.extend(hex.neighbours().filter(is_open).filter(|&next| seen.insert(next)));
        Some(hex)
    });
    line.skip(1).filter(|&hex| {
        game.atlas.map.land(hex).is_some_and(|land| land.city.is_some() || land.port.is_some())
    })
}

impl Routine for RailMovement {
    fn ask(&self, game: &Game) -> Question {
        let Some(unit) = self.picked.map(|id| game.unit(id)) else { return self.ask_unit(game) };
        let front = Front::new(game, unit.country());
        Question::new("rail-movement/destination", self.power)
            .with(stations(game, &front, unit).map(|to| Choice::Rail { to }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (self.picked.take(), choice) {
            (_, Choice::Pick { unit }) => self.picked = Some(unit),
            (Some(unit), Choice::Rail { to }) => {
                play.begin_move(self.power, Some(Activity::RailMove));
                play.remember(unit);
                play.put(unit, Place::Hex(to));
                play.set(unit, Status::Moved);
                play.mark("rail-move/made");
            }
            (_, Choice::TakeBack { number }) => {
                play.take_back(number);
                play.mark("rail-move/taken-back");
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

//! Reorganisation: a headquarters disorganises itself, or a supply unit is spent, to restore others.

use serde::{Deserialize, Serialize};

use crate::atlas::{CountryId, Kind, UnitId};
use crate::game::{
    Action, Choice, Flow, Game, Part, Play, Question, Routine, Status, TABLES, Unit, require,
};

pub const PART: Part = Part {
    phases: &["reorganise/{source,unit}"],
    marks: &["reorganise/by-{headquarters,supply}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reorganise {
    power: CountryId,
    source: Option<UnitId>,
    /// How many units the source has restored.
    restored: u8,
}

fn capacity(source: Unit) -> u8 {
    match source.kind() {
        Kind::Supply => TABLES.land.supply_unit_reorganises,
        _ => source.factors().reorganise,
    }
}

impl Reorganise {
    pub fn new(power: CountryId) -> Self {
        Self { power, source: None, restored: 0 }
    }

    /// Sources are left out, or two could restore each other for ever.
    fn in_need<'a>(&self, game: &'a Game, source: Unit<'a>) -> impl Iterator<Item = Unit<'a>> {
        let is_near = move |unit: Unit| {
            let ends = unit.place.hex().zip(source.place.hex());
            ends.is_some_and(|(one, other)| {
                one.distance(other) <= TABLES.land.reorganise_range.into()
            })
        };
        game.units().filter(move |&unit| {
            unit.is(Status::Disorganised)
                && capacity(unit) == 0
                && is_near(unit)
                && game.commands(self.power, unit)
        })
    }

    fn use_up(&mut self, play: &mut Play, source: UnitId) {
        let kind = play.unit(source).kind();
        match kind {
            Kind::Supply => play.destroy(source),
            _ => play.set(source, Status::Disorganised),
        }
        play.mark(format!("reorganise/by-{kind}"));
        *self = Self::new(self.power);
    }
}

impl Routine for Reorganise {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if play.action(self.power) == Action::Pass { Flow::Finished } else { Flow::Ask }
    }

    fn ask(&self, game: &Game) -> Question {
        let Some(source) = self.source.map(|id| game.unit(id)) else {
            let sources = game.units().filter(|&unit| {
                capacity(unit) > 0
                    && !unit.is(Status::Disorganised)
                    && game.commands(self.power, unit)
                    && self.in_need(game, unit).next().is_some()
            });
            return Question::optional("reorganise/source", self.power)
                .with(sources.map(|unit| Choice::Pick { unit: unit.id() }));
        };
        let units = self.in_need(game, source).filter(|_| self.restored < capacity(source));
        let mut question = Question::new("reorganise/unit", self.power)
            .with(units.map(|unit| Choice::Reorganise { unit: unit.id() }));
        question.rule(Choice::Done, require(self.restored > 0, "no unit has been reorganised yet"));
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (self.source, choice) {
            (_, Choice::Pick { unit }) => self.source = Some(unit),
            (_, Choice::Reorganise { unit }) => {
                play.counter_mut(unit).clear(Status::Disorganised);
                self.restored += 1;
            }
            (Some(source), _) => self.use_up(play, source),
            (None, _) => return Flow::Finished,
        }
        Flow::Continue
    }
}

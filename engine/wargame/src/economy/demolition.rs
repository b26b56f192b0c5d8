//! The factory destruction phase: occupiers may wreck the factories that they cannot use (FC2, FC5).

use serde::{Deserialize, Serialize};

use super::{Factory, factory};
use crate::atlas::{CountryId, Hex, OptionalRule};
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine, Ruling, require};

pub const PART: Part = Part { phases: &["factory-destruction"], ..Part::EMPTY };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Demolition {
    power: CountryId,
}

impl Demolition {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }

    fn may_demolish(&self, game: &Game, hex: Hex) -> Ruling {
        let allowed = game.has(OptionalRule::FactoryConstruction);
        require(allowed, "FC2: factories are destroyed only with factory construction")?;
        let occupied = game.units_in(hex).any(|it| it.is_land() && game.commands(self.power, it));
        require(occupied, "FC2: only a land unit in the hex can destroy a factory")
    }
}

impl Routine for Demolition {
    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::optional("factory-destruction", self.power);
        for (hex, colour) in factory::sites(game, Factory::is_seized) {
            question.rule(Choice::Demolish { hex, colour }, self.may_demolish(game, hex));
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Demolish { hex, colour } = choice else { return Flow::Finished };
        let position = factory::position(play, hex, colour, Factory::is_seized);
        factory::destroy(play, hex, position);
        factory::mark(play, &format!("demolished-{colour}"));
        Flow::Continue
    }
}

//! Moving a blue or green factory by rail, for one rail move (FC7).

use serde::{Deserialize, Serialize};

use super::network::Network;
use super::{Factory, InTransit, PRICES, arrival, factory};
use crate::atlas::{Colour, CountryId, Hex};
use crate::game::{Activity, Choice, Flow, Game, Part, Play, Question, Routine, require};

pub const PART: Part = Part { phases: &["rail-movement/factories"], ..Part::EMPTY };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evacuation {
    power: CountryId,
}

impl Evacuation {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }
}

impl Routine for Evacuation {
    fn advance(&mut self, play: &mut Play) -> Flow {
        let may_move =
            play.is_at_war(self.power) && play.can_afford(self.power, Activity::RailMove).is_ok();
        if may_move { Flow::Ask } else { Flow::Finished }
    }

    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::optional("rail-movement/factories", self.power);
        let railways = Network::rails_of(game, self.power).railways();
        let linked = |from: Hex, to: Hex| {
            railways.get(&from).is_some_and(|it| railways.get(&to) == Some(it))
        };
        let cities = arrival::valid_cities(game, self.power);
        let mut movable = factory::sites(game, Factory::works);
        movable.retain(|&(hex, _)| game.controller(hex) == Some(self.power));
        for (from, colour) in movable {
            for &to in cities.iter().filter(|&&to| to != from) {
                let ruling = require(colour != Colour::Red, "FC7: a red factory cannot be moved")
                    .and(require(linked(from, to), "FC7: no usable railway leads there"));
                question.rule(Choice::MoveFactory { from, colour, to }, ruling);
            }
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::MoveFactory { from, colour, to } = choice else { return Flow::Finished };
        let position = factory::position(play, from, colour, Factory::works);
        let arrives = play.state.date.after(PRICES.factory_move_time);
        let economy = &mut play.state.economy;
        economy.edit_factories(from, |factories| _ = factories.remove(position));
        economy.dispatch(self.power, InTransit { colour: Colour::Blue, arrives, city: Some(to) });
        play.spend(self.power, Activity::RailMove);
        factory::mark(play, &format!("moved-{colour}"));
        Flow::Continue
    }
}

//! Lending: a hex's resources to an ally for one turn, and build points for good.

use serde::{Deserialize, Serialize};

use super::resources;
use crate::atlas::{CountryId, Hex};
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine};

pub const PART: Part = Part {
    phases: &["lending/{resources,build-points}"],
    marks: &["lending/{resources,build-point}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lending {
    power: CountryId,
    stage: Stage,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Resources,
    BuildPoints,
}

pub fn begin(play: &mut Play) {
    play.state.economy.lent.clear();
    play.call_for_all(|power| Lending { power, stage: Stage::Resources });
}

/// The power that may use a hex's resources. A loan lapses if the lender's side loses the hex.
pub(super) fn user(game: &Game, hex: Hex) -> Option<CountryId> {
    let holder = game.power_holding(hex)?;
    let borrower = game.state.economy.lent.get(&hex).copied();
    Some(borrower.filter(|&borrower| game.are_allies(holder, borrower)).unwrap_or(holder))
}

impl Lending {
    fn may_lend(&self, game: &Game, hex: Hex) -> bool {
        resources(game, hex) > 0
            && game.power_holding(hex) == Some(self.power)
            && !game.state.economy.lent.contains_key(&hex)
    }
}

impl Routine for Lending {
    fn ask(&self, game: &Game) -> Question {
        let mut allies = game.all_powers();
        allies.retain(|&ally| ally != self.power && game.are_allies(ally, self.power));
        match self.stage {
            Stage::Resources => {
                let hexes = game.atlas.map.sites.iter().filter(|&&hex| self.may_lend(game, hex));
                let loans = hexes.flat_map(|&hex| {
                    allies.iter().map(move |&to| Choice::LendResource { hex, to })
                });
                Question::optional("lending/resources", self.power).with(loans)
            }
            Stage::BuildPoints => {
                allies.retain(|_| game.state.economy.points(self.power) > 0);
                Question::optional("lending/build-points", self.power)
                    .with(allies.into_iter().map(|to| Choice::LendPoint { to }))
            }
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (choice, self.stage) {
            (Choice::LendResource { hex, to }, _) => {
                play.state.economy.lent.insert(hex, to);
                play.mark("lending/resources");
            }
            (Choice::LendPoint { to }, _) => {
                play.state.economy.pay(self.power, 1);
                play.state.economy.earn(to, 1);
                play.mark("lending/build-point");
            }
            (_, Stage::Resources) => self.stage = Stage::BuildPoints,
            (_, Stage::BuildPoints) => return Flow::Finished,
        }
        Flow::Continue
    }
}

//! Declaring war, and finding a major power to control a minor country that is attacked (LD6).

use serde::{Deserialize, Serialize};

use super::placement::{Occasion, Placement};
use crate::atlas::{Country, CountryId, Rank};
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine};

pub const PART: Part = Part {
    phases: &["declare-war/{major,minor,controller,set-up}"],
    marks: &["war/{on-major,on-minor}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeclareWar {
    power: CountryId,
    stage: Stage,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Major,
    Minor,
    Controller(CountryId),
}

impl DeclareWar {
    pub fn new(power: CountryId) -> Self {
        Self { power, stage: Stage::Major }
    }

    fn may_attack_minor(&self, game: &Game, country: &Country) -> bool {
        country.rank == Rank::Minor
            && !game.atlas.scenario.absent.contains(&country.id)
            && game.controller(country.capital) == Some(country.id)
            && !game.are_allies(self.power, country.id)
            && !game.are_enemies(self.power, country.id)
    }
}

impl Routine for DeclareWar {
    fn ask(&self, game: &Game) -> Question {
        let other_side = game.state.phasing.enemy();
        let declare = |on| Choice::DeclareWar { on };
        match self.stage {
            Stage::Major => {
                let rivals = game.powers(other_side).into_iter();
                let at_peace = rivals.filter(|&rival| !game.are_enemies(self.power, rival));
                Question::optional("declare-war/major", self.power).with(at_peace.map(declare))
            }
            Stage::Minor => {
                let countries = game.atlas.map.countries.iter();
                let minors = countries.filter(|country| self.may_attack_minor(game, country));
                Question::optional("declare-war/minor", self.power)
                    .with(minors.map(|minor| declare(minor.id)))
            }
            Stage::Controller(_) => {
                Question::new("declare-war/controller", game.leader(other_side))
                    .with(game.powers(other_side).into_iter().map(|to| Choice::GiveControl { to }))
            }
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (self.stage, choice) {
            (Stage::Major, Choice::DeclareWar { on }) => {
                play.declare_war(self.power, on);
                play.mark("war/on-major");
            }
            (Stage::Major, _) => self.stage = Stage::Minor,
            (Stage::Minor, Choice::DeclareWar { on }) => {
                play.declare_war(self.power, on);
                play.mark("war/on-minor");
                if play.power_of(on).is_none() {
                    self.stage = Stage::Controller(on);
                }
            }
            (Stage::Controller(minor), Choice::GiveControl { to }) => {
                play.state.aligned.insert(minor, to);
                play.call(Placement::new(Occasion::MinorAttacked, to));
                self.stage = Stage::Minor;
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

//! The decisions of the peace phase. Every power has its say in one stage before the next begins.

use serde::{Deserialize, Serialize};

use super::relocation::Relocation;
use super::{collaboration, conquest, liberation};
use crate::atlas::CountryId;
use crate::game::{Choice, Flow, Game, Part, Place, Play, Question, Routine, display_as_json};

pub const PART: Part = Part {
    phases: &[
        "peace/{conquest,collaboration}",
        "fleet-recall/course",
        "peace/{liberation,surrender}",
    ],
    marks: &[
        "conquest/{minor-country,major-power,fights-on}",
        "collaboration/{government,colony-follows,colony-fights-on}",
        "situation/recall",
        "liberation/{minor-country,major-power,home-country,government-deposed}",
        "surrender",
    ],
    invariants,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Peace {
    stage: Stage,
    power: CountryId,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Conquest,
    Collaboration,
    Liberation,
    Surrender,
}

display_as_json!(Stage);

pub fn begin(play: &mut Play) {
    for stage in [Stage::Conquest, Stage::Collaboration, Stage::Liberation, Stage::Surrender] {
        play.call_for_all(|power| Peace { stage, power });
    }
}

impl Peace {
    /// A conquest cannot be declined, except in favour of a collaborating government.
    fn conquests(&self, game: &Game, mut question: Question) -> Question {
        for country in conquest::at_mercy_of(game, self.power) {
            let ruling = conquest::may_conquer(game, self.power, country);
            question.rule(Choice::Conquer { country }, ruling);
            if ruling.is_ok() && collaboration::government_for(game, country).is_some() {
                question.offer(Choice::Collaborate { country });
            }
        }
        if question.choices().next().is_none() {
            question.offer(Choice::Done);
        }
        question
    }
}

impl Routine for Peace {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if play.is_standing(self.power) { Flow::Ask } else { Flow::Finished }
    }

    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::new(format!("peace/{}", self.stage), self.power);
        match self.stage {
            Stage::Conquest => return self.conquests(game, question),
            Stage::Collaboration => {
                for country in conquest::at_mercy_of(game, self.power) {
                    if collaboration::government_for(game, country).is_some() {
                        question.offer(Choice::Collaborate { country });
                    }
                }
            }
            Stage::Liberation => {
                for (country, ruling) in liberation::candidates(game, self.power) {
                    question.rule(Choice::Liberate { country }, ruling);
                }
            }
            Stage::Surrender => {
                question.rule(Choice::Surrender, conquest::may_surrender(game, self.power));
            }
        }
        question.with([Choice::Done])
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Conquer { country } => conquest::conquer(play, self.power, country),
            Choice::Collaborate { country } => collaboration::install(play, self.power, country),
            Choice::Liberate { country } => liberation::liberate(play, self.power, country),
            Choice::Surrender => conquest::surrender(play, self.power),
            _ => return Flow::Finished,
        }
        play.call_for_all(Relocation::new);
        Flow::Continue
    }
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    for &country in game.state.politics.conquered.keys() {
        let is_out = !game.is_standing(country) && !game.state.aligned.contains_key(&country);
        let in_play =
            |place: Place| !matches!(place, Place::Force | Place::Reserve | Place::Destroyed);
        let strays =
            game.units().filter(|it| is_out && it.country() == country && in_play(it.place));
        found.extend(strays.map(|it| format!("PO1: {} is in play, but {country} is not", it.id())));
    }
}

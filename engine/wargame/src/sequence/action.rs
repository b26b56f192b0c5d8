//! Each phasing power's choice of action, which sets its budgets (SQ4).

use serde::{Deserialize, Serialize};

use crate::atlas::CountryId;
use crate::game::{Action, Budget, Choice, Flow, Game, Part, Play, Question, Routine, require};

pub const PART: Part = Part {
    phases: &["choose-action"],
    marks: &["action/{pass,naval,air,land,combined}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChooseAction {
    power: CountryId,
}

impl ChooseAction {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }
}

impl Routine for ChooseAction {
    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::new("choose-action", self.power);
        for action in Action::ALL {
            let allowed =
                matches!(action, Action::Pass | Action::Combined) || game.is_at_war(self.power);
            let ruling = require(allowed, "SQ4: a power at peace may only pass or act combined");
            question.rule(Choice::Act { action }, ruling);
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        if let Choice::Act { action } = choice {
            play.state.budgets.insert(self.power, Budget::of(action));
            play.mark(format!("action/{action}"));
        }
        Flow::Finished
    }
}

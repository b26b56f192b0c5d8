//! The roll for the initiative, the loser's re-roll, and the winner's choice of who starts.

use serde::{Deserialize, Serialize};

use crate::atlas::Side;
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine};

pub const PART: Part = Part {
    phases: &["initiative/{re-roll,choose-first}"],
    marks: &["initiative/{re-rolled,moves-first,moves-second}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Initiative {
    ReRoll,
    ChooseFirst,
}

pub fn roll(play: &mut Play) {
    contest(play);
    play.call(Initiative::ReRoll);
}

/// The holder rolls first and keeps the initiative on a tie.
fn contest(play: &mut Play) {
    let (holder, challenger) = (play.roll("initiative", 10), play.roll("initiative", 10));
    if challenger > holder {
        play.state.initiative = play.state.initiative.enemy();
    }
}

impl Routine for Initiative {
    fn ask(&self, game: &Game) -> Question {
        let winner = game.state.initiative;
        match self {
            Self::ReRoll => Question::optional("initiative/re-roll", game.leader(winner.enemy()))
                .with([Choice::ReRoll]),
            Self::ChooseFirst => Question::new("initiative/choose-first", game.leader(winner))
                .with(Side::BOTH.map(|side| Choice::MoveFirst { side })),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::MoveFirst { side } => {
                play.state.phasing = side;
                let order = if side == play.state.initiative { "first" } else { "second" };
                play.mark(format!("initiative/moves-{order}"));
                return Flow::Finished;
            }
            Choice::ReRoll => {
                play.mark("initiative/re-rolled");
                contest(play);
            }
            _ => {}
        }
        *self = Self::ChooseFirst;
        Flow::Continue
    }
}

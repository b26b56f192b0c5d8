//! Anti-aircraft fire: at most one bomber is destroyed or aborted, and its owner says which.

use serde::{Deserialize, Serialize};

use super::flight;
use super::leaving::{Cause, leave};
use crate::atlas::{Kind, UnitId};
use crate::game::{Caller, Choice, Game, Play, Question, TABLES};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Flak {
    result: Loss,
    /// Those that could suffer it. Never empty.
    bombers: Vec<UnitId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Loss {
    Destroyed,
    Aborted,
}

impl Flak {
    /// Rolls for the guns. `None` if no bomber suffers. Planes from carriers never abort (AR4).
    pub fn fire(play: &mut Play, guns: i32, mut bombers: Vec<UnitId>) -> Option<Self> {
        if guns == 0 || bombers.is_empty() {
            return None;
        }
        let table = &TABLES.anti_aircraft;
        let points = (guns / table.factors_per_point).min(table.most_points);
        let total = i32::from(play.roll("anti-aircraft", 10)) + points;
        let result = if total >= table.destroyed { Loss::Destroyed } else { Loss::Aborted };
        if result == Loss::Aborted {
            bombers
                .retain(|&id| !matches!(play.unit(id).kind(), Kind::Carrier | Kind::CarrierPlane));
        }
        if total < table.aborted || bombers.is_empty() {
            play.mark("anti-aircraft/missed");
            return None;
        }
        Some(Self { result, bombers })
    }

    pub fn ask(&self, game: &Game, caller: Caller) -> Question {
        Question::new(caller.phase("anti-aircraft"), game.owner(game.unit(self.bombers[0])))
            .with(self.bombers.iter().map(|&unit| Choice::Lose { unit }))
    }

    pub fn strike(&self, play: &mut Play, caller: Caller, bomber: UnitId) {
        match self.result {
            Loss::Destroyed => {
                flight::shoot_down(play, bomber);
                play.mark("anti-aircraft/destroyed");
            }
            Loss::Aborted => {
                leave(play, caller, Cause::AntiAircraftAbort, &[bomber]);
                play.mark("anti-aircraft/aborted");
            }
        }
    }
}

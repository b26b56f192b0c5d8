//! Spending surprise points (NC3).

use serde::{Deserialize, Serialize};

use super::{NavalCombat, Stage};
use crate::atlas::Side;
use crate::game::{Choice, Game, Play, Question, TABLES, display_as_json, require};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Surprise {
    Avoid,
    ChooseType,
    RaiseFire,
    LowerFire,
    PickTarget,
}

display_as_json!(Surprise);

impl Surprise {
    const ALL: [Self; 5] =
        [Self::Avoid, Self::ChooseType, Self::RaiseFire, Self::LowerFire, Self::PickTarget];

    fn cost(self) -> u8 {
        let costs = &TABLES.surprise;
        match self {
            Self::Avoid => costs.avoid,
            Self::ChooseType => costs.choose_type,
            Self::RaiseFire | Self::LowerFire => costs.shift,
            Self::PickTarget => costs.pick_target,
        }
    }
}

/// One side's surprise in this round.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Advantage {
    side: Side,
    points: u8,
    bought: Vec<Surprise>,
}

impl Advantage {
    pub fn new(side: Side, points: u8) -> Self {
        Self { side, points, bought: Vec::new() }
    }
}

impl NavalCombat {
    /// How many times a side bought this in the present round.
    pub(super) fn bought(&self, side: Side, what: Surprise) -> u8 {
        let own = self.round.advantage.iter().filter(|advantage| advantage.side == side);
        own.flat_map(|advantage| &advantage.bought).filter(|&&bought| bought == what).count() as u8
    }

    pub(super) fn ask_surprise(&self, game: &Game) -> Question {
        let Some(advantage) = &self.round.advantage else {
            return self.optional(game, "surprise", self.active);
        };
        let mut question = self.optional(game, "surprise", advantage.side);
        for on in Surprise::ALL {
            let ruling = require(on.cost() <= advantage.points, "NC3: too few surprise points");
            question.rule(Choice::Spend { on }, ruling);
        }
        question
    }

    /// Avoiding combat or choosing its type ends the spending.
    pub(super) fn spend_surprise(&mut self, play: &mut Play, on: Surprise) {
        let Some(advantage) = &mut self.round.advantage else { return };
        advantage.points -= on.cost();
        advantage.bought.push(on);
        play.mark(format!("surprise/{on}"));
        match on {
            Surprise::Avoid => self.stage = Stage::Abort(self.active),
            Surprise::ChooseType => self.stage = Stage::Type(advantage.side),
            _ => {}
        }
    }
}

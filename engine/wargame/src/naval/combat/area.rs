//! The naval combat phase: each side in turn picks the sea areas in which it seeks battle.

use serde::{Deserialize, Serialize};

use super::NavalCombat;
use crate::atlas::{SeaId, Side};
use crate::game::{Action, Caller, Choice, Flow, Game, Play, Question, Routine, Unit};
use crate::naval::chart::could_intercept;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PickArea {
    side: Side,
    /// No area is fought over twice in one phase.
    fought: Vec<SeaId>,
}

pub fn begin(play: &mut Play) {
    play.call(PickArea { side: play.state.phasing, fought: Vec::new() });
}

/// A side's units in a sea area that are at war with some other unit there.
pub(super) fn belligerents(game: &Game, sea: SeaId, side: Side) -> Vec<Unit<'_>> {
    let (mut own, others): (Vec<_>, Vec<_>) =
        game.units_in_sea(sea).partition(|unit| game.side_of(unit.country()) == Some(side));
    own.retain(|unit| others.iter().any(|other| game.are_enemies(unit.country(), other.country())));
    own
}

impl PickArea {
    /// The areas where an organised, armed unit of the side has enemy ships to look for.
    fn areas(&self, game: &Game) -> Vec<SeaId> {
        let at_sea = game.units().filter(|unit| unit.place.sea().is_some());
        let (own, mut others): (Vec<_>, Vec<_>) =
            at_sea.partition(|unit| game.side_of(unit.country()) == Some(self.side));
        others.retain(|unit| unit.is_ship());
        let is_active = |unit: Unit| {
            self.side != game.state.phasing || game.action(game.owner(unit)) != Action::Pass
        };
        let has_prey = |unit: Unit| {
            let mut near = others.iter().filter(|other| other.place.sea() == unit.place.sea());
            near.any(|other| could_intercept(game, unit, other.country()))
        };
        let hunters = own.into_iter().filter(|&unit| has_prey(unit) && is_active(unit));
        let mut areas: Vec<_> = hunters.filter_map(|unit| unit.place.sea()).collect();
        areas.retain(|sea| !self.fought.contains(sea));
        areas.sort_unstable();
        areas.dedup();
        areas
    }
}

impl Routine for PickArea {
    fn ask(&self, game: &Game) -> Question {
        Question::optional("naval-combat/area", game.leader(self.side))
            .with(self.areas(game).into_iter().map(|sea| Choice::Fight { sea }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Fight { sea } => {
                self.fought.push(sea);
                play.call(NavalCombat::new(Caller::NavalCombat, sea, self.side));
            }
            _ if self.side == play.state.phasing => self.side = self.side.enemy(),
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

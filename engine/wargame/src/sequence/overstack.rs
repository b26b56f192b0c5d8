//! The digression at the end of a phase in which owners destroy what their hexes cannot hold (NM12).

use serde::{Deserialize, Serialize};

use crate::atlas::Branch;
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine, Unit, stacking};
use crate::parts::Frame;

pub const PART: Part =
    Part { phases: &["overstack/{ships,land-units}"], marks: &["overstack/destroyed"], invariants };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Overstack {}

/// The units that could be given up to relieve an overstack.
fn excess(game: &Game) -> Vec<Unit<'_>> {
    let stacks: Vec<_> = stacking::overstacks(game).collect();
    let is_crowded = |unit: &Unit| {
        let stack = unit.place.hex().map(|hex| (hex, unit.branch()));
        stack.is_some_and(|stack| stacks.contains(&stack))
    };
    let counted = game.units().filter(|unit| stacking::size(unit.kind()) > 0);
    counted.filter(|unit| unit.is_settled()).filter(is_crowded).collect()
}

impl Routine for Overstack {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if excess(play).is_empty() {
            play.state.overstacked.clear();
            return Flow::Finished;
        }
        Flow::Ask
    }

    fn ask(&self, game: &Game) -> Question {
        let mut units = excess(game);
        let powers = game.all_powers();
        let turn = |unit: &Unit| powers.iter().position(|&power| power == game.owner(*unit));
        units.sort_by_key(turn);
        let (owner, branch) = (game.owner(units[0]), units[0].branch());
        units.retain(|&unit| game.owner(unit) == owner && unit.branch() == branch);
        let phase =
            if branch == Branch::Naval { "overstack/ships" } else { "overstack/land-units" };
        Question::new(phase, owner).with(units.iter().map(|unit| Choice::Lose { unit: unit.id() }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        if let Choice::Lose { unit } = choice {
            play.destroy(unit);
            play.mark("overstack/destroyed");
        }
        Flow::Continue
    }
}

/// Nothing moves in these routines, so any overstack seen there has outlived its phase.
fn invariants(game: &Game, found: &mut Vec<String>) {
    if matches!(game.state.stack.last(), None | Some(Frame::ChooseAction(_) | Frame::Initiative(_)))
    {
        let hexes = stacking::overstacks(game).map(|(hex, _)| hex);
        found.extend(hexes.map(|hex| format!("NM12: {hex} is overstacked after its phase ended")));
    }
}

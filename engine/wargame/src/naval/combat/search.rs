//! Committing aircraft, searching, and settling which boxes fight (NC2).

use serde::{Deserialize, Serialize};

use super::surprise::Advantage;
use super::{NavalCombat, Stage};
use crate::air::{flight, naval_air};
use crate::atlas::{HIGHEST_BOX, Kind, Side, UnitId};
use crate::game::{Caller, Choice, Flow, Game, Place, Play, Question, Unit, require};

const SEARCH_DIE: u8 = 6;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Search {
    /// The active side's roll, then the other's.
    rolls: [u8; 2],
    /// The side that found the other without being found.
    finder: Option<Side>,
    /// The enemy boxes that it has picked.
    pub boxes: Vec<u8>,
}

fn box_of(unit: &Unit) -> u8 {
    unit.place.sea_box().unwrap_or(0)
}

impl NavalCombat {
    pub(super) fn ask_aircraft(&self, game: &Game, side: Side) -> Question {
        let question = self.optional(game, "commit-aircraft", side);
        let enemies = self.present(game, side.enemy());
        let planes = game.units().filter(|&plane| {
            naval_air::can_patrol(game, plane)
                && game.side_of(plane.country()) == Some(side)
                && enemies.iter().any(|enemy| game.are_enemies(plane.country(), enemy.country()))
                && naval_air::highest_box(game, plane, self.sea).is_some()
        });
        question.with(planes.map(|plane| Choice::Fly { unit: plane.id() }))
    }

    pub(super) fn commit_aircraft(&self, play: &mut Play, plane: UnitId) {
        let section = naval_air::highest_box(play, play.unit(plane), self.sea).unwrap_or(0);
        flight::take_off(play, plane, Place::Sea(self.sea, section));
        play.mark("naval-combat/aircraft-committed");
    }

    /// A side's units, less submarines that it held back.
    fn committed<'a>(&self, game: &'a Game, side: Side) -> Vec<Unit<'a>> {
        let mut units = self.present(game, side);
        units
            .retain(|unit| unit.kind() != Kind::Submarine || self.round.submarines.contains(&side));
        units
    }

    pub(super) fn search(&mut self, play: &mut Play) -> Flow {
        let best_box = |side| self.committed(play, side).iter().map(box_of).max();
        let [Some(active_box), Some(other_box)] = self.sides().map(best_box) else {
            return Flow::Finished;
        };
        let mut rolls = [play.roll("search", SEARCH_DIE), play.roll("search", SEARCH_DIE)];
        if self.caller == Caller::InterceptionCombat && self.number == 1 {
            // The interceptor has already found its prey.
            rolls[0] = rolls[0].min(active_box);
        }
        let finder = match (active_box >= rolls[0], other_box >= rolls[1]) {
            (false, false) => {
                play.mark("search/both-fail");
                return Flow::Finished;
            }
            (true, false) => Some(self.active),
            (false, true) => Some(self.active.enemy()),
            (true, true) => None,
        };
        play.mark(if finder.is_some() { "search/one-finds" } else { "search/both-find" });
        self.stage = Stage::Search(Search { rolls, finder, boxes: Vec::new() });
        Flow::Continue
    }

    pub(super) fn ask_boxes(&self, game: &Game, search: &Search) -> Question {
        let Some(finder) = search.finder else { return self.optional(game, "search", self.active) };
        let enemies = self.committed(game, finder.enemy());
        let is_open = |section: &u8| {
            !search.boxes.contains(section) && enemies.iter().any(|unit| box_of(unit) == *section)
        };
        let mut question = Question::new(self.caller.phase("search"), self.commander(game, finder))
            .with((0..=HIGHEST_BOX).filter(is_open).map(|section| Choice::Engage { section }));
        let has_picked =
            require(!search.boxes.is_empty(), "NC2: at least one enemy box must fight");
        question.rule(Choice::Done, has_picked);
        question
    }

    /// Fixes who fights, and gives surprise to the side with the better box and roll (NC3).
    pub(super) fn engage(&mut self, play: &mut Play) -> Flow {
        let Stage::Search(search) = &self.stage else { return Flow::Continue };
        let mut scores = [0; 2];
        for ((side, roll), score) in self.sides().into_iter().zip(search.rolls).zip(&mut scores) {
            let mut units = self.committed(play, side);
            units.retain(|unit| match search.finder {
                Some(finder) if finder != side => search.boxes.contains(&box_of(unit)),
                _ => box_of(unit) >= roll,
            });
            *score = units.iter().map(box_of).max().unwrap_or(0) + SEARCH_DIE - roll;
            self.round.engaged.extend(units.into_iter().map(Unit::id));
        }
        let better = if scores[0] > scores[1] { self.active } else { self.active.enemy() };
        let points = scores[0].abs_diff(scores[1]);
        self.round.advantage = (points > 0).then(|| Advantage::new(better, points));
        self.stage = Stage::Surprise;
        Flow::Continue
    }
}

//! The digression in which the enemy tries to stop a moving group (NM6 to NM8).

use super::{Stage, Voyage};
use crate::atlas::UnitId;
use crate::game::{Caller, Flow, Game, Play, TABLES, Unit, Waypoint};
use crate::naval::chart::could_intercept;
use crate::naval::combat::NavalCombat;

impl Voyage {
    /// The enemy unit best placed to intercept here. Its owner decides whether to try.
    pub(super) fn interceptor<'a>(&self, game: &'a Game) -> Option<Unit<'a>> {
        let Waypoint::Sea(sea) = self.at else { return None };
        let flag = self.flag(game);
        let watchers = game.units_in_sea(sea).filter(|&unit| could_intercept(game, unit, flag));
        watchers.max_by_key(|unit| unit.place.sea_box())
    }

    pub(super) fn can_be_intercepted(&self, game: &Game) -> bool {
        self.situation.follows_a_path() && self.interceptor(game).is_some()
    }

    pub(super) fn try_interception(&mut self, play: &mut Play) {
        let best_box = self.interceptor(play).and_then(|unit| unit.place.sea_box()).unwrap_or(0);
        if play.roll("interception", 10) > best_box + TABLES.sea.interception {
            play.mark("interception/failed");
            self.stage = Stage::AfterInterception;
            return;
        }
        play.mark("interception/succeeded");
        if self.fleeing == Some(Caller::InterceptionCombat) {
            play.mark("interception/of-ships-aborting-from-an-interception");
        }
        self.stage = Stage::Intercepted;
    }

    pub(super) fn fight_through(&mut self, play: &mut Play) {
        self.stage = Stage::FightingThrough;
        if let (Waypoint::Sea(sea), Some(mover)) = (self.at, play.side_of(self.power)) {
            play.call(NavalCombat::new(Caller::InterceptionCombat, sea, mover.enemy()));
        }
    }

    /// After the combat, the group is whatever has been neither sunk nor sent home.
    pub(super) fn regroup(&mut self, play: &mut Play) -> Flow {
        if self.ships.is_empty() {
            play.mark("interception/none-came-through");
            return Flow::Finished;
        }
        play.mark("interception/fought-through");
        self.stage = Stage::AfterInterception;
        Flow::Continue
    }

    /// All the ships split off at one time form one new group, which costs one move.
    pub(super) fn split(&mut self, play: &mut Play, ship: UnitId) {
        if self.detached.is_empty() {
            self.leave_group(play, ship);
        }
        self.ships.retain(|&other| other != ship);
        self.detached.push(ship);
        play.mark("naval-move/split");
    }

    pub(super) fn release_detached(&mut self, play: &mut Play) {
        let ships = std::mem::take(&mut self.detached);
        if !ships.is_empty() {
            let (stage, goal, route) = (Stage::UnderWay, None, Vec::new());
            play.call(Self { ships, stage, goal, route, ..self.clone() });
        }
    }
}

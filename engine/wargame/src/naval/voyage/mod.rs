//! One group's move, in any of the seven situations: what happens. `choices` says what may.

mod choices;
mod interception;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chart::{Chart, Path};
use super::situation::Situation;
use super::transport;
use crate::atlas::{Branch, CountryId, HIGHEST_BOX, Hex, Kind, SeaId, UnitId};
use crate::game::{
    Activity, Bar, Caller, Choice, Flow, Game, Place, Play, Question, Routine, Status, Waypoint,
    stacking,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Voyage {
    pub situation: Situation,
    pub power: CountryId,
    pub ships: Vec<UnitId>,
    pub at: Waypoint,
    /// The sea areas entered so far.
    pub entered: u8,
    pub stage: Stage,
    /// Where the default path is taking the group, and the sea areas still to enter.
    pub goal: Option<Waypoint>,
    route: Vec<SeaId>,
    /// Ships that will go their own way when the group continues (NM7).
    detached: Vec<UnitId>,
    /// The combat that the group is aborting from.
    fleeing: Option<Caller>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Group,
    Load,
    /// Between decisions: following the route, or about to need a course.
    UnderWay,
    /// The movement points that the default path to each destination costs (NM5).
    Course(BTreeMap<Waypoint, u8>),
    PortCall,
    Box,
    Coast,
    Interception,
    Intercepted,
    FightingThrough,
    AfterInterception,
}

impl Voyage {
    /// Begins a move that the player chose, with its first ship.
    pub fn choose(play: &mut Play, situation: Situation, ship: UnitId) {
        let Some(mut voyage) = Self::new(play, situation, vec![ship]) else { return };
        play.begin_move(voyage.power, situation.is_budgeted().then_some(Activity::NavalMove));
        enlist(play, ship);
        voyage.stage = Stage::Group;
        play.call(voyage);
    }

    /// Sends ships home whether their owners like it or not, in one group for each power and place.
    pub fn force(play: &mut Play, situation: Situation, ships: &[UnitId], from: Option<Caller>) {
        let mut left = ships.to_vec();
        while let Some(&first) = left.first() {
            let key = |ship| (play.owner(play.unit(ship)), play.unit(ship).place.waypoint());
            let group;
            (group, left) = left.iter().partition(|&&ship| key(ship) == key(first));
            let Some(voyage) = Self::new(play, situation, group) else { continue };
            voyage.ships.iter().for_each(|&ship| play.set(ship, Status::Disorganised));
            play.call(Self { fleeing: from, ..voyage });
        }
    }

    fn new(game: &Game, situation: Situation, ships: Vec<UnitId>) -> Option<Self> {
        let first = game.unit(*ships.first()?);
        Some(Self {
            situation,
            power: game.owner(first),
            ships,
            at: first.place.waypoint()?,
            entered: 0,
            stage: Stage::UnderWay,
            goal: None,
            route: Vec::new(),
            detached: Vec::new(),
            fleeing: None,
        })
    }

    /// The group sails under its first ship's flag.
    fn flag(&self, game: &Game) -> CountryId {
        self.ships.first().map_or(self.power, |&ship| game.unit(ship).country())
    }

    /// How many more sea areas the group may enter (NM4).
    fn reach(&self, game: &Game) -> u8 {
        if self.situation == Situation::Recall {
            return u8::MAX;
        }
        let limits = game.each(&self.ships).map(|ship| ship.factors());
        let least = limits.map(|factors| factors.range.min(factors.movement)).min();
        least.unwrap_or(0).saturating_sub(self.entered)
    }

    /// The highest box that these ships' movement points still pay for (NM4).
    fn highest_box(&self, game: &Game, ships: &[UnitId]) -> u8 {
        let slowest = game.each(ships).map(|ship| ship.factors().movement).min();
        slowest.unwrap_or(0).saturating_sub(self.entered).min(HIGHEST_BOX)
    }

    fn paths(&self, game: &Game) -> BTreeMap<Waypoint, Path> {
        Chart::new(game, self.flag(game)).paths(self.at, self.reach(game))
    }

    fn costs(&self, game: &Game) -> BTreeMap<Waypoint, u8> {
        let ends = self.paths(game).into_iter().filter(|&(end, _)| self.may_end(game, end).is_ok());
        ends.map(|(end, path)| (end, path.seas.len() as u8)).collect()
    }

    fn move_to(&mut self, play: &mut Play, waypoint: Waypoint) {
        self.at = waypoint;
        let place = match waypoint {
            Waypoint::Port(port) => Place::Hex(port),
            Waypoint::Sea(sea) => Place::Sea(sea, 0),
        };
        self.ships.iter().for_each(|&ship| play.put(ship, place));
        self.stage = match waypoint {
            Waypoint::Port(_) => Stage::PortCall,
            Waypoint::Sea(_) => {
                self.entered += 1;
                if self.can_be_intercepted(play) { Stage::Interception } else { Stage::UnderWay }
            }
        };
    }

    fn follow_route(&mut self, play: &mut Play) -> Flow {
        if !self.route.is_empty() {
            let next = self.route.remove(0);
            self.move_to(play, Waypoint::Sea(next));
            return Flow::Continue;
        }
        match self.goal.take() {
            Some(Waypoint::Sea(_)) => self.stage = Stage::Box,
            Some(port) if self.may_end(play, port).is_ok() => {
                self.move_to(play, port);
                return self.dock(play);
            }
            _ => self.stage = Stage::Course(self.costs(play)),
        }
        Flow::Continue
    }

    fn steer(&mut self, play: &mut Play, to: Waypoint) {
        let is_submerged = play.each(&self.ships).all(|ship| ship.kind() == Kind::Submarine);
        if self.situation.is_voluntary() && !is_submerged {
            play.bar_move(Bar::GivenPath);
        }
        play.mark("naval-move/given-path");
        self.move_to(play, to);
    }

    fn drop_off(&mut self, play: &mut Play, ship: UnitId) {
        self.leave_group(play, ship);
        match self.at {
            Waypoint::Port(port) => {
                transport::dock(play, ship, port);
                play.mark("naval-move/dropped-off/in-port");
            }
            Waypoint::Sea(sea) => {
                play.put(ship, Place::Sea(sea, self.highest_box(play, &[ship])));
                play.mark("naval-move/dropped-off/at-sea");
            }
        }
    }

    /// A ship that parts from its group makes a move of its own (NM2).
    fn leave_group(&mut self, play: &mut Play, ship: UnitId) {
        self.ships.retain(|&other| other != ship);
        if self.situation.is_budgeted() {
            play.spend(self.power, Activity::NavalMove);
        }
        if self.situation.is_voluntary() {
            play.bar_move(Bar::DroppedOff);
        }
    }

    fn load(&self, play: &mut Play, unit: UnitId, ship: UnitId) {
        transport::load(play, unit, ship);
        play.mark(match self.stage {
            Stage::Load => "naval-move/loaded/at-start",
            Stage::Coast => "naval-move/loaded/from-a-coast",
            _ => "naval-move/loaded/passing-a-port",
        });
    }

    fn stop(&mut self, play: &mut Play, section: u8) -> Flow {
        let Waypoint::Sea(sea) = self.at else { return Flow::Finished };
        self.ships.iter().for_each(|&ship| play.put(ship, Place::Sea(sea, section)));
        if self.stage == Stage::Intercepted {
            play.mark("interception/stopped");
            return self.finish(play);
        }
        if self.situation == Situation::ToPort {
            self.situation = Situation::LowerBox;
        }
        self.stage = Stage::Coast;
        Flow::Continue
    }

    fn dock(&mut self, play: &mut Play) -> Flow {
        let Waypoint::Port(port) = self.at else { return Flow::Finished };
        self.ships.iter().for_each(|&ship| transport::dock(play, ship, port));
        if self.would_overstack(play, port, &[]) {
            play.mark("naval-move/overstack-warning");
        }
        self.finish(play)
    }

    /// Whether the port would hold too many with `arriving` there, and none of the group's others.
    fn would_overstack(&self, game: &Game, port: Hex, arriving: &[UnitId]) -> bool {
        let is_passing = |ship| !arriving.is_empty() && self.ships.contains(&ship);
        let moored = game.units_in(port).filter(|unit| unit.is_ship() && !is_passing(unit.id()));
        let taken: u32 = moored.chain(game.each(arriving)).map(|s| stacking::size(s.kind())).sum();
        taken > stacking::limit(&game.atlas.map, port, Branch::Naval)
    }

    fn finish(&self, play: &mut Play) -> Flow {
        play.mark(format!("situation/{}", self.situation));
        Flow::Finished
    }

    /// Ships that must reach a port and cannot are lost.
    fn strand(&self, play: &mut Play) -> Flow {
        self.ships.iter().for_each(|&ship| play.destroy(ship));
        Flow::Finished
    }

    fn end_stage(&mut self, play: &mut Play) -> Flow {
        self.stage = match self.stage {
            Stage::Group if self.situation == Situation::FromPort => Stage::Load,
            Stage::Coast => return self.finish(play),
            Stage::Interception => {
                play.mark("interception/declined");
                Stage::AfterInterception
            }
            _ => Stage::UnderWay,
        };
        Flow::Continue
    }
}

fn enlist(play: &mut Play, ship: UnitId) {
    play.remember(ship);
    play.set(ship, Status::Moved);
}

impl Routine for Voyage {
    fn advance(&mut self, play: &mut Play) -> Flow {
        // Any digression may have sunk ships of the group, or sent them home.
        self.ships.retain(|&ship| play.unit(ship).place.waypoint() == Some(self.at));
        match &self.stage {
            Stage::FightingThrough => self.regroup(play),
            _ if self.ships.is_empty() => Flow::Finished,
            Stage::UnderWay => self.follow_route(play),
            Stage::Course(costs) if !costs.is_empty() => Flow::Ask,
            Stage::Course(_) | Stage::PortCall if self.ask(play).choices().next().is_none() => {
                self.strand(play)
            }
            _ => Flow::Ask,
        }
    }

    fn ask(&self, game: &Game) -> Question {
        self.question(game)
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Pick { unit } => {
                enlist(play, unit);
                self.ships.push(unit);
            }
            Choice::Load { unit, onto } => self.load(play, unit, onto),
            Choice::Sail { to } => {
                self.route = self.paths(play).remove(&to).unwrap_or_default().seas;
                self.goal = Some(to);
                self.stage = Stage::UnderWay;
            }
            Choice::Steer { to } => self.steer(play, to),
            Choice::DropOff { unit } => {
                self.drop_off(play, unit);
                if matches!(self.stage, Stage::Course(_)) {
                    self.stage = Stage::UnderWay;
                }
            }
            Choice::Stop { section } => {
                self.release_detached(play);
                return self.stop(play, section);
            }
            Choice::Dock => return self.dock(play),
            Choice::Intercept => self.try_interception(play),
            Choice::FightThrough => self.fight_through(play),
            Choice::Split { unit } => self.split(play, unit),
            Choice::Continue => {
                self.release_detached(play);
                self.stage = Stage::UnderWay;
            }
            Choice::CallOff => {
                play.call_off_move();
                play.mark("naval-move/called-off");
                return Flow::Finished;
            }
            _ => return self.end_stage(play),
        }
        Flow::Continue
    }
}

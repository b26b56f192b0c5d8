//! An air mission: patrol, fly, intercept, air-to-air, anti-aircraft, effect, return to base.

use serde::{Deserialize, Serialize};

use super::dogfight::Dogfight;
use super::en_route::{self, Arrival};
use super::flak::Flak;
use super::flight;
use super::landing::Landing;
pub use super::purpose::Purpose;
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, TABLES, Unit, require,
};

pub const PART: Part = Part {
    phases: &["air-transport/{target,patrol,fly,intercept,air-to-air,return-aircraft}"],
    marks: &[
        "mission/{port-attack,air-transport}",
        "mission/{patrolled,escorted,intercepted,turned-back}",
        "flight/taken-back",
    ],
    ..Part::EMPTY
};

/// A power picks the targets for one kind of mission. Each costs one air mission.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PickTarget {
    pub purpose: Purpose,
    power: CountryId,
}

pub fn begin(play: &mut Play, purpose: Purpose) {
    play.call_for_phasing(|power| PickTarget { purpose, power });
}

/// The aircraft of `power` that could lead this kind of mission.
pub fn leaders(game: &Game, purpose: Purpose, power: CountryId) -> Vec<Unit<'_>> {
    let able = game.units().filter(|&plane| purpose.can_lead(game, plane));
    able.filter(|&plane| game.commands(power, plane)).collect()
}

impl Routine for PickTarget {
    fn ask(&self, game: &Game) -> Question {
        let Self { purpose, power } = *self;
        let mut question = Question::optional(purpose.caller().phase("target"), power);
        let ruling = game.can_afford(power, Activity::AirMission).and(flight::weather_allows(game));
        for hex in purpose.targets(game, power, &leaders(game, purpose, power)) {
            question.rule(Choice::Target { hex }, ruling);
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Target { hex } = choice else { return Flow::Finished };
        play.spend(self.power, Activity::AirMission);
        play.call(Mission::new(self.purpose, self.power, hex));
        Flow::Continue
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mission {
    pub purpose: Purpose,
    pub power: CountryId,
    pub target: Hex,
    stage: Stage,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Patrol,
    Fly,
    Intercept,
    AirToAir(Dogfight),
    AntiAircraft(Flak),
    Effect,
    Return,
}

impl Mission {
    pub fn new(purpose: Purpose, power: CountryId, target: Hex) -> Self {
        Self { purpose, power, target, stage: Stage::Patrol }
    }

    /// The aircraft over the target: the mission's own, and its enemies'.
    fn aloft(&self, game: &Game) -> (Vec<UnitId>, Vec<UnitId>) {
        let planes = game.units_at(Place::Hex(self.target)).filter(|unit| unit.flew_from.is_some());
        planes.map(Unit::id).partition(|&id| game.are_allies(game.unit(id).country(), self.power))
    }

    fn bombers(&self, game: &Game) -> Vec<UnitId> {
        let (mut planes, _) = self.aloft(game);
        planes.retain(|&plane| self.purpose.factor(game.unit(plane)) > 0);
        planes
    }

    /// The other side's leader flies all its fighters (SQ3).
    fn opponent(&self, game: &Game) -> CountryId {
        game.leader(game.side_of(self.power).unwrap_or(game.state.phasing).enemy())
    }

    fn ask_defence<'a>(
        &self,
        game: &Game,
        subphase: &str,
        able: impl Iterator<Item = Unit<'a>>,
    ) -> Question {
        let phase = self.purpose.caller().phase(subphase);
        let mut question = Question::optional(phase, self.opponent(game))
            .with(able.map(|plane| Choice::Fly { unit: plane.id() }));
        game.offer_take_backs(&mut question);
        question
    }

    fn ask_attack(&self, game: &Game) -> Question {
        let purpose = self.purpose;
        let mut question = Question::new(purpose.caller().phase("fly"), self.power);
        let is_escort = |plane: Unit| plane.kind() == Kind::Fighter && flight::is_ready(plane);
        let able = game.units().filter(|&plane| {
            (is_escort(plane) || purpose.can_lead(game, plane))
                && game.commands(self.power, plane)
                && purpose.reaches(game, plane, self.target)
        });
        let mut has_bomber_left = false;
        for plane in able {
            let unit = plane.id();
            has_bomber_left |= purpose.factor(plane) > 0;
            if purpose.carries_cargo() && !is_escort(plane) {
                let cargo = purpose.passengers(game, plane).map(Unit::id);
                cargo.for_each(|cargo| question.offer(Choice::Airlift { unit, cargo }));
            } else {
                question.offer(Choice::Fly { unit });
            }
        }
        let may_stop = !has_bomber_left || !self.bombers(game).is_empty();
        question.rule(Choice::Done, require(may_stop, "AR1: a mission needs more than an escort"));
        game.offer_take_backs(&mut question);
        question
    }

    fn fly(&self, play: &mut Play, plane: UnitId, cargo: Option<UnitId>) {
        let is_attacker = matches!(self.stage, Stage::Fly);
        play.begin_move(if is_attacker { self.power } else { self.opponent(play) }, None);
        play.remember(plane);
        if let Some(cargo) = cargo {
            play.remember(cargo);
            play.put(cargo, Place::Aboard(plane));
        }
        flight::take_off(play, plane, Place::Hex(self.target));
        match self.stage {
            Stage::Patrol => play.mark("mission/patrolled"),
            Stage::Intercept => play.mark("mission/intercepted"),
            _ if self.purpose.factor(play.unit(plane)) == 0 => play.mark("mission/escorted"),
            _ => {}
        }
        if is_attacker {
            en_route::set_out(play, plane, Arrival::Overhead);
        }
    }

    /// Flights can be taken back only within their subphase (AR1).
    fn end_subphase(&mut self, play: &mut Play) {
        play.state.moves.clear();
        self.stage = match self.stage {
            Stage::Patrol => Stage::Fly,
            Stage::Fly if self.bombers(play).is_empty() => Stage::Effect,
            Stage::Fly => Stage::Intercept,
            _ => {
                let (own, enemy) = self.aloft(play);
                let wings = [(self.power, own), (self.opponent(play), enemy)];
                Stage::AirToAir(Dogfight::new(play, self.purpose.caller(), wings))
            }
        };
    }

    /// The enemy's units in the target fire, and so does an enemy city.
    fn open_flak(&mut self, play: &mut Play) {
        let gunners =
            play.units_in(self.target).filter(|u| play.are_enemies(u.country(), self.power));
        let mut guns = gunners.map(|unit| i32::from(unit.factors().anti_air)).sum();
        let is_city = play.atlas.map.land(self.target).is_some_and(|land| land.city.is_some());
        if is_city && play.is_hostile(self.target, self.power) {
            guns += TABLES.anti_aircraft.city;
        }
        let bombers = self.bombers(play);
        self.stage = Flak::fire(play, guns, bombers).map_or(Stage::Effect, Stage::AntiAircraft);
    }

    fn take_effect(&mut self, play: &mut Play) {
        let bombers = self.bombers(play);
        if bombers.is_empty() {
            play.mark("mission/turned-back");
        } else {
            play.mark(format!("mission/{}", self.purpose.caller()));
            self.purpose.take_effect(play, self.power, self.target, &bombers);
        }
        self.stage = Stage::Return;
    }
}

impl Routine for Mission {
    fn advance(&mut self, play: &mut Play) -> Flow {
        match &mut self.stage {
            Stage::AirToAir(dogfight) => match dogfight.advance(play) {
                Flow::Finished => self.open_flak(play),
                flow => return flow,
            },
            Stage::Effect => self.take_effect(play),
            Stage::Return => {
                let (own, enemy) = self.aloft(play);
                play.call(Landing::new(self.purpose.caller(), [own, enemy].concat()));
                return Flow::Finished;
            }
            _ => return Flow::Ask,
        }
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        match &self.stage {
            Stage::Patrol => {
                let in_range = |plane: &Unit| {
                    flight::is_within(game, plane.place, self.target, plane.factors().range)
                };
                let fighters = flight::fighters_against(game, self.power).filter(in_range);
                self.ask_defence(game, "patrol", fighters)
            }
            Stage::Intercept => self.ask_defence(
                game,
                "intercept",
                flight::interceptors(game, self.power, self.target),
            ),
            Stage::AirToAir(dogfight) => dogfight.ask(),
            Stage::AntiAircraft(flak) => flak.ask(game, self.purpose.caller()),
            Stage::Fly | Stage::Effect | Stage::Return => self.ask_attack(game),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (&mut self.stage, choice) {
            (Stage::AirToAir(dogfight), _) => dogfight.answer(choice, play),
            (Stage::AntiAircraft(flak), Choice::Lose { unit }) => {
                flak.strike(play, self.purpose.caller(), unit);
                self.stage = Stage::Effect;
            }
            (_, Choice::Fly { unit }) => self.fly(play, unit, None),
            (_, Choice::Airlift { unit, cargo }) => self.fly(play, unit, Some(cargo)),
            (_, Choice::TakeBack { number }) => {
                play.take_back(number);
                play.mark("flight/taken-back");
            }
            _ => self.end_subphase(play),
        }
        Flow::Continue
    }
}

//! The three types of naval combat, and the fire that each side brings to them.

use serde::{Deserialize, Serialize};

use super::{NavalCombat, Stage, Surprise};
use crate::air::dogfight::Dogfight;
use crate::air::flak::Flak;
use crate::air::flight;
use crate::atlas::{Kind, OptionalRule, Side, UnitId};
use crate::game::{
    Choice, Game, Place, Play, Question, Status, TABLES, Unit, display_as_json, require,
};
use crate::naval::salvo::Salvo;
use crate::naval::transport;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CombatType {
    Air,
    Surface,
    Submarine,
}

display_as_json!(CombatType);

impl NavalCombat {
    pub(super) fn ask_type(&self, game: &Game, side: Side) -> Question {
        let has_aircraft = self.sides().iter().any(|&side| !self.planes(game, side).is_empty());
        let has_submarines = game.each(&self.round.engaged).any(|u| u.kind() == Kind::Submarine);
        let mut question = Question::new(self.caller.phase("type"), self.commander(game, side))
            .with([Choice::Choose { combat: CombatType::Surface }]);
        question.rule(
            Choice::Choose { combat: CombatType::Air },
            require(has_aircraft, "NC1: no aircraft are in the fight")
                .and(flight::weather_allows(game)),
        );
        question.rule(
            Choice::Choose { combat: CombatType::Submarine },
            require(has_submarines, "NC1: no submarines are in the fight"),
        );
        question.unless_forced()
    }

    /// A side's aircraft. Without the carrier-planes rule each undamaged carrier counts as one.
    fn planes(&self, game: &Game, side: Side) -> Vec<UnitId> {
        let mut planes = Vec::new();
        for unit in self.engaged(game, side) {
            let can_launch = unit.kind() == Kind::Carrier && !unit.is(Status::Damaged);
            if can_launch && game.has(OptionalRule::CarrierPlanes) {
                planes.extend(game.cargo(unit.id()).map(Unit::id));
            } else if can_launch || unit.is_aircraft() {
                planes.push(unit.id());
            }
        }
        planes
    }

    pub(super) fn fight(&mut self, play: &mut Play, combat: CombatType) {
        play.mark(format!("naval-combat/{combat}"));
        if combat != CombatType::Air {
            return self.exchange_fire(play, combat);
        }
        let wings = self.sides().map(|side| (self.commander(play, side), self.planes(play, side)));
        for &plane in wings.iter().flat_map(|(_, planes)| planes) {
            if transport::is_on_carrier(play, play.unit(plane)) {
                let deck: Place = play.whereabouts(play.unit(plane));
                flight::take_off(play, plane, deck);
            }
        }
        self.stage = Stage::AirToAir(Dogfight::new(play, self.caller, wings));
    }

    /// A side's aircraft that came through the air-to-air combat and can attack ships.
    fn bombers<'a>(&'a self, game: &'a Game, side: Side) -> impl Iterator<Item = Unit<'a>> {
        game.each(&self.round.aloft).filter(move |&plane| {
            flight::air_to_sea(plane) > 0 && game.side_of(plane.country()) == Some(side)
        })
    }

    pub(super) fn open_flak(&mut self, play: &mut Play) {
        let flak = self.sides().into_iter().filter_map(|side| {
            let guns =
                self.engaged(play, side.enemy()).map(|ship| i32::from(ship.factors().anti_air));
            let (guns, bombers) = (guns.sum(), self.bombers(play, side).map(Unit::id).collect());
            Flak::fire(play, guns, bombers)
        });
        self.stage = Stage::AntiAircraft(flak.collect());
    }

    pub(super) fn strike(&mut self, play: &mut Play) {
        self.exchange_fire(play, CombatType::Air);
    }

    /// Both sides fire before either takes a hit.
    fn exchange_fire(&mut self, play: &mut Play, combat: CombatType) {
        let salvos = self.sides().map(|side| {
            let (firer, fire) = (self.commander(play, side), self.fire(play, side, combat));
            let targets = self.engaged(play, side.enemy()).filter(|unit| unit.is_ship());
            let targets = targets.map(Unit::id).collect();
            Salvo::fire(play, firer, fire, targets).picking(self.bought(side, Surprise::PickTarget))
        });
        self.stage = Stage::Results(salvos.into());
    }

    fn fire(&self, game: &Game, side: Side, combat: CombatType) -> i32 {
        let units = self.engaged(game, side);
        let hunts = self.engaged(game, side.enemy()).any(|unit| unit.kind() == Kind::Submarine);
        let under_water = |unit: Unit| match unit.kind() {
            Kind::Submarine => unit.factors().strength,
            _ if hunts => unit.factors().anti_submarine,
            _ => 0,
        };
        let factors: i32 = match combat {
            CombatType::Air => {
                self.bombers(game, side).map(flight::air_to_sea).map(i32::from).sum()
            }
            CombatType::Surface => units.map(|unit| i32::from(unit.factors().strength)).sum(),
            CombatType::Submarine => units.map(under_water).map(i32::from).sum(),
        };
        let shifts = i32::from(self.bought(side, Surprise::RaiseFire))
            - i32::from(self.bought(side.enemy(), Surprise::LowerFire));
        if factors == 0 { 0 } else { factors + shifts * TABLES.sea.shift }
    }
}

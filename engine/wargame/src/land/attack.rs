//! Declaring attacks, all before any is resolved, and then choosing their order (LD4).

use serde::{Deserialize, Serialize};

use super::Front;
use super::battle::Battle;
use super::support::Support;
use crate::atlas::{CountryId, Hex, UnitId};
use crate::game::{
    Action, Activity, Choice, Flow, Game, Part, Play, Question, Routine, Status, Unit, require,
};

pub const PART: Part = Part { phases: &["land-combat/{declare,order}"], invariants, ..Part::EMPTY };

/// An attack that has been declared and is not yet over.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attack {
    pub hex: Hex,
    /// The power that declared it first decides for all the attackers (SQ3).
    pub power: CountryId,
    pub units: Vec<UnitId>,
    /// Factors from ships and aircraft, for the attacker and the defender.
    pub attack_support: i32,
    pub defence_support: i32,
    /// Odds columns from headquarters and engineers, in the attacker's favour.
    pub shifts: i32,
}

impl Game {
    pub fn attack_on(&self, hex: Hex) -> Option<&Attack> {
        self.state.attacks.iter().find(|attack| attack.hex == hex)
    }

    pub fn attack_on_mut(&mut self, hex: Hex) -> Option<&mut Attack> {
        self.state.attacks.iter_mut().find(|attack| attack.hex == hex)
    }

    /// The land units that hold a hex. Invaders and paratroops in it are not among them.
    pub fn defenders(&self, hex: Hex) -> impl Iterator<Item = Unit<'_>> {
        self.units_in(hex).filter(|unit| unit.is_land())
    }

    fn is_attacking(&self, unit: UnitId) -> bool {
        self.state.attacks.iter().any(|attack| attack.units.contains(&unit))
    }
}

pub fn join(play: &mut Play, power: CountryId, unit: UnitId, hex: Hex) {
    match play.attack_on_mut(hex) {
        Some(attack) => attack.units.push(unit),
        None => play.state.attacks.push(Attack {
            hex,
            power,
            units: vec![unit],
            attack_support: 0,
            defence_support: 0,
            shifts: 0,
        }),
    }
}

pub fn begin(play: &mut Play) {
    play.call_for_phasing(|power| DeclareAttacks { power });
    play.call(ResolveAttacks {});
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeclareAttacks {
    pub power: CountryId,
}

impl DeclareAttacks {
    fn offer_attacks(&self, game: &Game, front: &Front, unit: Unit, question: &mut Question) {
        let Some(from) = unit.place.hex() else { return };
        for hex in from.neighbours() {
            let is_joined = game.attack_on(hex).is_some();
            if !is_joined && !front.is_defended(hex) {
                continue;
            }
            let ruling = front
                .may_cross(from, hex)
                .and(require(
                    game.is_hostile(hex, unit.country()),
                    "LD4: that hex is not an enemy's",
                ))
                .and(require(
                    !unit.is(Status::Disorganised),
                    "LD4: disorganised units cannot attack",
                ))
                .and_then(|()| {
                    require(front.is_supplied(from), "LD5: units out of supply cannot attack")
                })
                .and(if is_joined {
                    Ok(())
                } else {
                    game.can_afford(self.power, Activity::Attack)
                });
            question.rule(Choice::Attack { unit: unit.id(), hex }, ruling);
        }
    }
}

impl Routine for DeclareAttacks {
    fn advance(&mut self, play: &mut Play) -> Flow {
        match play.action(self.power) {
            Action::Land | Action::Combined => Flow::Ask,
            _ => Flow::Finished,
        }
    }

    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::optional("land-combat/declare", self.power);
        let armed = game.units().filter(|unit| unit.is_land() && unit.factors().strength > 0);
        let free = armed.filter(|unit| unit.place.hex().is_some() && !game.is_attacking(unit.id()));
        let units: Vec<_> = free.filter(|&unit| game.commands(self.power, unit)).collect();
        let fronts = Front::of_each(game, &units);
        for unit in units {
            self.offer_attacks(game, &fronts[&unit.country()], unit, &mut question);
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Attack { unit, hex } = choice else { return Flow::Finished };
        if play.attack_on(hex).is_none() {
            play.spend(self.power, Activity::Attack);
        }
        join(play, self.power, unit, hex);
        Flow::Continue
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ResolveAttacks {}

impl Routine for ResolveAttacks {
    fn ask(&self, game: &Game) -> Question {
        let attacks = &game.state.attacks;
        Question::new("land-combat/order", game.leader(game.state.phasing))
            .with(attacks.iter().map(|attack| Choice::Resolve { hex: attack.hex }))
            .with(attacks.is_empty().then_some(Choice::Done))
            .unless_forced()
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Resolve { hex } = choice else { return Flow::Finished };
        if let Some(power) = play.attack_on(hex).map(|attack| attack.power) {
            Support::call_for(play, hex, power);
            play.call(Battle::new(hex, power));
        }
        Flow::Continue
    }
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    for unit in game.units().filter(|unit| unit.is(Status::Assaulting)) {
        if !game.is_attacking(unit.id()) {
            found
                .push(format!("LD5: {} has landed in an enemy hex but is in no attack", unit.id()));
        }
    }
}

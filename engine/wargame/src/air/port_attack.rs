//! Attacks on ships in port, by aircraft and by frogmen.

use serde::{Deserialize, Serialize};

use crate::atlas::{CountryId, Hex, Kind};
use crate::game::{Action, Choice, Flow, Game, Part, Play, Question, Routine, Status, Unit};
use crate::naval::salvo::{HarbourSalvo, Salvo};

pub const PART: Part = Part {
    phases: &[
        "port-attack/{target,patrol,fly,intercept,air-to-air,anti-aircraft,results,return-aircraft,frogmen}",
    ],
    marks: &["frogmen/raid"],
    ..Part::EMPTY
};

/// The ports that hold ships of an enemy of `power`.
pub fn targets(game: &Game, power: CountryId) -> Vec<Hex> {
    let moored = game.units().filter(|unit| unit.is_ship() && unit.place.hex().is_some());
    let hostile = moored.filter(|ship| game.are_enemies(ship.country(), power));
    let mut ports: Vec<_> = hostile.filter_map(|ship| ship.place.hex()).collect();
    ports.sort_unstable();
    ports.dedup();
    ports
}

/// Ships at anchor are easy marks: the attacker assigns the first hit.
pub fn strike(play: &mut Play, power: CountryId, port: Hex, fire: i32) {
    let ships = play.units_in(port).filter(|u| u.is_ship() && play.are_enemies(u.country(), power));
    let ships = ships.map(Unit::id).collect();
    let salvo = Salvo::fire(play, power, fire, ships).picking(1);
    play.call(HarbourSalvo { port, salvo });
}

/// Under a naval or combined action, frogmen raid a port on a sea area that their own hex touches.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frogmen {
    power: CountryId,
}

impl Frogmen {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }
}

impl Routine for Frogmen {
    fn advance(&mut self, play: &mut Play) -> Flow {
        match play.action(self.power) {
            Action::Naval | Action::Combined => Flow::Ask,
            _ => Flow::Finished,
        }
    }

    fn ask(&self, game: &Game) -> Question {
        let mut question = Question::optional("port-attack/frogmen", self.power);
        let teams = game.units().filter(|unit| unit.kind() == Kind::Frogmen && unit.is_fresh());
        for team in teams.filter(|&team| game.commands(self.power, team)) {
            let Some(base) = team.place.hex() else { continue };
            let is_near = |port| {
                game.atlas.seas_at(port).any(|sea| game.atlas.seas_at(base).any(|own| own == sea))
            };
            for hex in targets(game, self.power).into_iter().filter(|&port| is_near(port)) {
                question.offer(Choice::Raid { unit: team.id(), hex });
            }
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Raid { unit, hex } = choice else { return Flow::Finished };
        play.set(unit, Status::Disorganised);
        play.mark("frogmen/raid");
        strike(play, self.power, hex, play.unit(unit).factors().strength.into());
        Flow::Continue
    }
}

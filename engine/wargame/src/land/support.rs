//! What each side adds to a battle before the roll: ships, headquarters, engineers and aircraft.

use serde::{Deserialize, Serialize};

use crate::air::flight;
use crate::air::mission::{self, Mission, Purpose};
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Play, Question, Routine, Status, Unit, display_as_json,
};

pub const PART: Part = Part {
    phases: &[
        "land-combat/{shore-bombardment,hq-support,engineer-support}",
        "ground-support/{target,patrol,fly,intercept,air-to-air,anti-aircraft,return-aircraft}",
    ],
    marks: &[
        "support/{bombardment,headquarters}/{attacker,defender}",
        "support/engineers/attacker",
        "mission/ground-support",
    ],
    ..Part::EMPTY
};

/// One power's chance to add one kind of support.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Support {
    pub hex: Hex,
    power: CountryId,
    source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Source {
    Bombardment,
    Headquarters,
    Engineers,
    Aircraft,
}

display_as_json!(Source);

/// Adds factors to the side of a battle that `power` is on.
pub fn add_factors(play: &mut Play, hex: Hex, power: CountryId, factors: i32) {
    let is_attacker = is_attacker(play, power);
    if let Some(attack) = play.attack_on_mut(hex) {
        *if is_attacker { &mut attack.attack_support } else { &mut attack.defence_support } +=
            factors;
    }
}

fn is_attacker(game: &Game, power: CountryId) -> bool {
    game.side_of(power) == Some(game.state.phasing)
}

impl Support {
    /// Offers each kind of support to the attacker, then to the defender.
    pub fn call_for(play: &mut Play, hex: Hex, attacker: CountryId) {
        let garrison = play.defenders(hex).next().map(|unit| play.owner(unit));
        let defender = garrison.or_else(|| play.power_of(play.controller(hex)?));
        for source in
            [Source::Bombardment, Source::Headquarters, Source::Engineers, Source::Aircraft]
        {
            for power in [Some(attacker), defender].into_iter().flatten() {
                play.call(Self { hex, power, source });
            }
        }
    }

    fn can_give(&self, game: &Game, unit: Unit) -> bool {
        let is_placed = || match self.source {
            Source::Bombardment => {
                unit.factors().bombardment > 0
                    && game.atlas.seas_at(self.hex).any(|sea| unit.place.sea() == Some(sea))
            }
            Source::Headquarters => {
                unit.kind() == Kind::Headquarters
                    && unit.place.hex().is_some_and(|hex| hex.distance(self.hex) <= 1)
            }
            Source::Engineers => {
                unit.kind() == Kind::Engineer
                    && game
                        .attack_on(self.hex)
                        .is_some_and(|attack| attack.units.contains(&unit.id()))
            }
            Source::Aircraft => false,
        };
        !unit.is(Status::Disorganised) && is_placed() && game.commands(self.power, unit)
    }

    /// The defender's aircraft fly free of any budget.
    fn ask_aircraft(&self, game: &Game) -> Question {
        let mut question = Question::optional("ground-support/target", self.power);
        let planes = mission::leaders(game, Purpose::GroundSupport, self.power);
        if planes.iter().any(|&plane| Purpose::GroundSupport.reaches(game, plane, self.hex)) {
            let is_free = !is_attacker(game, self.power);
            let budget =
                if is_free { Ok(()) } else { game.can_afford(self.power, Activity::AirMission) };
            question
                .rule(Choice::Target { hex: self.hex }, budget.and(flight::weather_allows(game)));
        }
        question
    }

    /// Giving support disorganises a unit. Any number of ships may, but one headquarters or engineer.
    fn give(&self, play: &mut Play, unit: UnitId) -> Flow {
        play.set(unit, Status::Disorganised);
        let (role, shift) =
            if is_attacker(play, self.power) { ("attacker", 1) } else { ("defender", -1) };
        play.mark(format!("support/{}/{role}", self.source));
        if self.source == Source::Bombardment {
            add_factors(play, self.hex, self.power, play.unit(unit).factors().bombardment.into());
            return Flow::Continue;
        }
        if let Some(attack) = play.attack_on_mut(self.hex) {
            attack.shifts += shift;
        }
        Flow::Finished
    }
}

impl Routine for Support {
    fn ask(&self, game: &Game) -> Question {
        let phase = match self.source {
            Source::Bombardment => "land-combat/shore-bombardment",
            Source::Headquarters => "land-combat/hq-support",
            Source::Engineers => "land-combat/engineer-support",
            Source::Aircraft => return self.ask_aircraft(game),
        };
        let units = game.units().filter(|&unit| self.can_give(game, unit));
        Question::optional(phase, self.power)
            .with(units.map(|unit| Choice::Support { unit: unit.id() }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Support { unit } => return self.give(play, unit),
            Choice::Target { hex } => {
                play.spend(self.power, Activity::AirMission);
                play.call(Mission::new(Purpose::GroundSupport, self.power, hex));
            }
            _ => {}
        }
        Flow::Finished
    }
}

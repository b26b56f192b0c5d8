//! Invasions and paradrops. The units wait in the enemy's hex, which they must take or die (LD5).

use serde::{Deserialize, Serialize};

use super::attack;
use crate::atlas::{CountryId, Hex, Kind, OptionalRule, UnitId, Weather};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, Ruling, Status, Unit,
    require,
};

pub const PART: Part = Part {
    phases: &[
        "invasion/{unit,beach}",
        "paradrop/{target,patrol,fly,intercept,air-to-air,anti-aircraft,return-aircraft}",
    ],
    marks: &["assault/{invasion,succeeded,failed}", "mission/paradrop"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Invasion {
    pub power: CountryId,
    pub picked: Option<UnitId>,
}

/// Puts a unit down in an enemy hex, as an attacker of that hex.
pub fn land(play: &mut Play, power: CountryId, unit: UnitId, hex: Hex) {
    play.put(unit, Place::Hex(hex));
    play.set(unit, Status::Assaulting);
    attack::join(play, power, unit, hex);
}

fn beaches<'a>(game: &'a Game, unit: Unit<'a>) -> impl Iterator<Item = Hex> {
    let coast = game.whereabouts(unit).sea().map_or(&[][..], |sea| &game.atlas.map.seas[sea].coast);
    coast.iter().copied().filter(move |&hex| game.is_hostile(hex, unit.country()))
}

impl Invasion {
    pub fn new(power: CountryId) -> Self {
        Self { power, picked: None }
    }

    fn may_invade(&self, game: &Game, unit: Unit, ship: Unit) -> Ruling {
        game.can_afford(self.power, Activity::LandMove)?;
        require(game.state.weather != Weather::Storm, "LD5: nobody invades in a storm")?;
        require(unit.kind().can_invade(), "LD5: only infantry invades")?;
        let needs_craft = game.has(OptionalRule::AmphibiousUnits) && unit.kind().is_corps();
        require(
            !needs_craft || ship.kind() == Kind::Amphibious,
            "LD5: with amphibious units in play, a corps invades only from one",
        )
    }
}

impl Routine for Invasion {
    fn ask(&self, game: &Game) -> Question {
        if let Some(unit) = self.picked {
            return Question::new("invasion/beach", self.power)
                .with(beaches(game, game.unit(unit)).map(|hex| Choice::Invade { unit, hex }));
        }
        let mut question = Question::optional("invasion/unit", self.power);
        for unit in game.units().filter(|unit| unit.is_land()) {
            if let Place::Aboard(ship) = unit.place
                && game.commands(self.power, unit)
                && beaches(game, unit).next().is_some()
            {
                let ruling = self.may_invade(game, unit, game.unit(ship));
                question.rule(Choice::Pick { unit: unit.id() }, ruling);
            }
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        self.picked = None;
        match choice {
            Choice::Pick { unit } => self.picked = Some(unit),
            Choice::Invade { unit, hex } => {
                play.spend(self.power, Activity::LandMove);
                land(play, self.power, unit, hex);
                play.mark("assault/invasion");
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

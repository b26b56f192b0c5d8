//! Putting cargo ashore on a friendly coast from ships at sea.

use serde::{Deserialize, Serialize};

use super::transport;
use crate::atlas::{CountryId, Hex, UnitId};
use crate::game::{
    Action, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit, stacking,
};

pub const PART: Part =
    Part { phases: &["unload/{cargo,hex}"], marks: &["unload/on-a-coast"], ..Part::EMPTY };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unload {
    pub power: CountryId,
    pub picked: Option<UnitId>,
}

impl Unload {
    pub fn new(power: CountryId) -> Self {
        Self { power, picked: None }
    }
}

/// Land units can go ashore anywhere friendly. Other cargo needs a port's cranes.
fn beaches<'a>(game: &'a Game, cargo: Unit<'a>) -> impl Iterator<Item = Hex> {
    let coast = game.whereabouts(cargo).sea().map_or(&[][..], |sea| {
        let sea = &game.atlas.map.seas[sea];
        if cargo.is_land() { &sea.coast } else { &sea.ports }
    });
    let friendly = coast.iter().copied().filter(move |&hex| game.is_friendly(hex, cargo.country()));
    friendly.filter(move |&hex| stacking::has_room(game, hex, cargo))
}

impl Routine for Unload {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if play.action(self.power) == Action::Pass { Flow::Finished } else { Flow::Ask }
    }

    fn ask(&self, game: &Game) -> Question {
        if let Some(unit) = self.picked {
            return Question::new("unload/hex", self.power)
                .with(beaches(game, game.unit(unit)).map(|hex| Choice::Unload { unit, hex }));
        }
        let cargo = game.units().filter(|&unit| {
            matches!(unit.place, Place::Aboard(_))
                && !transport::is_on_carrier(game, unit)
                && game.commands(self.power, unit)
                && beaches(game, unit).next().is_some()
        });
        Question::optional("unload/cargo", self.power)
            .with(cargo.map(|unit| Choice::Pick { unit: unit.id() }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Pick { unit } => self.picked = Some(unit),
            Choice::Unload { unit, hex } => {
                play.put(unit, Place::Hex(hex));
                play.set(unit, Status::Moved);
                play.mark("unload/on-a-coast");
                self.picked = None;
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

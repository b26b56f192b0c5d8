//! The digression after a political change: units leave hexes that are no longer their side's (SQ2).

use serde::{Deserialize, Serialize};

use crate::atlas::{Branch, CountryId, Hex, Land};
use crate::game::{Choice, Flow, Game, Part, Place, Play, Question, Routine, Unit, stacking};

pub const PART: Part =
    Part { phases: &["relocation"], marks: &["relocation/{moved,lost}"], ..Part::EMPTY };

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Relocation {
    power: CountryId,
}

impl Relocation {
    pub fn new(power: CountryId) -> Self {
        Self { power }
    }

    fn next_unit<'a>(&self, game: &'a Game) -> Option<Unit<'a>> {
        let trespasses =
            |unit: &Unit| unit.place.hex().is_some_and(|it| !game.is_friendly(it, self.power));
        game.units().filter(|&unit| game.commands(self.power, unit)).find(trespasses)
    }
}

/// The nearest friendly hexes that suit a unit and have room for it.
fn refuges(game: &Game, unit: Unit) -> Vec<Hex> {
    let Some(from) = unit.place.hex() else { return Vec::new() };
    let suits = |hex: Hex, land: &Land| match unit.branch() {
        Branch::Naval => land.port.is_some() && game.atlas.seas_at(hex).next().is_some(),
        Branch::Air => land.is_airfield(),
        Branch::Land | Branch::Stores => true,
    };
    let mut hexes: Vec<_> = (game.atlas.map.lands())
        .filter(|&(hex, land)| {
            suits(hex, land) && !game.atlas.scenario.absent.contains(&land.owner)
        })
        .map(|(hex, _)| hex)
        .filter(|&hex| game.is_friendly(hex, unit.country()))
        .collect();
    hexes.sort_by_key(|hex| hex.distance(from));
    let rings = hexes.chunk_by(|one, other| one.distance(from) == other.distance(from));
    let with_room = |ring: &[Hex]| -> Vec<Hex> {
        ring.iter().copied().filter(|&hex| stacking::has_room(game, hex, unit)).collect()
    };
    rings.map(with_room).find(|ring| !ring.is_empty()).unwrap_or_default()
}

impl Routine for Relocation {
    fn advance(&mut self, play: &mut Play) -> Flow {
        let Some(unit) = self.next_unit(play) else { return Flow::Finished };
        if !refuges(play, unit).is_empty() {
            return Flow::Ask;
        }
        let homeless = unit.id();
        play.destroy(homeless);
        play.mark("relocation/lost");
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        let places = self.next_unit(game).into_iter().flat_map(|unit| {
            refuges(game, unit).into_iter().map(move |hex| Choice::Place { unit: unit.id(), hex })
        });
        Question::new("relocation", self.power).with(places)
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        if let Choice::Place { unit, hex } = choice {
            play.put(unit, Place::Hex(hex));
            play.mark("relocation/moved");
        }
        Flow::Continue
    }
}

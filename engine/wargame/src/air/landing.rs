//! The digression in which aircraft return to base (AR3).

use serde::{Deserialize, Serialize};

use super::flight;
use crate::atlas::{Hex, Kind, UnitId};
use crate::game::{Caller, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit};
use crate::naval::transport;

pub const PART: Part = Part {
    marks: &[
        "landing/{where-it-started,elsewhere,on-its-carrier,on-another-carrier,nowhere}",
        "leaving/{air-to-air-abort,side-quits-air-to-air,round-ends,side-quits-combat}/{land-based,carrier-plane,temporary}",
        "leaving/anti-aircraft-abort/land-based",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Landing {
    caller: Caller,
    planes: Vec<UnitId>,
}

impl Landing {
    pub fn new(caller: Caller, planes: Vec<UnitId>) -> Self {
        Self { caller, planes }
    }

    /// The first plane, with all its owner's other carrier planes if it is one: they compete for room.
    fn next_planes<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Unit<'a>> {
        let first = game.unit(self.planes[0]);
        game.each(&self.planes).filter(move |&plane| {
            let is_rival =
                needs_deck(first) && needs_deck(plane) && game.owner(plane) == game.owner(first);
            plane.id() == first.id() || is_rival
        })
    }
}

fn needs_deck(plane: Unit) -> bool {
    matches!(plane.flew_from, Some(Place::Aboard(_)))
}

fn landings(game: &Game, plane: Unit) -> Vec<Choice> {
    let unit = plane.id();
    if needs_deck(plane) {
        return decks(game, plane).map(|ship| Choice::Board { unit, carrier: ship.id() }).collect();
    }
    let mut fields: Vec<Hex> =
        flight::airfields(game, plane.country(), plane.place, plane.factors().range).collect();
    let start = plane.flew_from.and_then(Place::hex);
    fields.extend(
        start.filter(|&hex| !fields.contains(&hex) && game.is_friendly(hex, plane.country())),
    );
    fields.into_iter().map(|hex| Choice::Land { unit, hex }).collect()
}

/// The undamaged carriers with room in the plane's sea area, or off the coast that it is over.
fn decks<'a>(game: &'a Game, plane: Unit<'a>) -> impl Iterator<Item = Unit<'a>> {
    let is_near = move |sea| match plane.place {
        Place::Hex(hex) => game.atlas.seas_at(hex).any(|coast| coast == sea),
        place => place.sea() == Some(sea),
    };
    game.units().filter(move |&ship| {
        ship.kind() == Kind::Carrier
            && ship.place.sea().is_some_and(is_near)
            && !ship.is(Status::Damaged)
            && game.owner(ship) == game.owner(plane)
            && transport::may_carry(game, ship, plane).is_ok()
    })
}

impl Routine for Landing {
    fn advance(&mut self, play: &mut Play) -> Flow {
        let Some(&first) = self.planes.first() else { return Flow::Finished };
        if !landings(play, play.unit(first)).is_empty() {
            return Flow::Ask;
        }
        play.destroy(self.planes.remove(0));
        play.mark("landing/nowhere");
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        let first = game.unit(self.planes[0]);
        let question = Question::new(self.caller.phase("return-aircraft"), game.owner(first))
            .with(self.next_planes(game).flat_map(|plane| landings(game, plane)));
        if needs_deck(first) { question.unless_forced() } else { question }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let (plane, place) = match choice {
            Choice::Land { unit, hex } => (unit, Place::Hex(hex)),
            Choice::Board { unit, carrier } => (unit, Place::Aboard(carrier)),
            _ => return Flow::Continue,
        };
        let is_home = play.unit(plane).flew_from == Some(place);
        play.mark(match (place, is_home) {
            (Place::Hex(_), true) => "landing/where-it-started",
            (Place::Hex(_), false) => "landing/elsewhere",
            (_, true) => "landing/on-its-carrier",
            (_, false) => "landing/on-another-carrier",
        });
        flight::touch_down(play, plane, place);
        if place.hex().is_some() {
            play.set(plane, Status::Disorganised);
        }
        self.planes.retain(|&other| other != plane);
        Flow::Continue
    }
}

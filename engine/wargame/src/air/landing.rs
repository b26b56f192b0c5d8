//! The digression in which aircraft return to base (AR3), and may think again (AR1).

use serde::{Deserialize, Serialize};

use super::flight;
use crate::atlas::{Hex, Kind, OptionalRule, UnitId};
use crate::game::{
    Caller, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit, require,
};
use crate::naval::transport;

pub const PART: Part = Part {
    marks: &[
        "landing/{where-it-started,elsewhere,on-its-carrier,on-another-carrier,nowhere,taken-back}",
        "leaving/{air-to-air-abort,side-quits-air-to-air,round-ends,side-quits-combat}/{land-based,carrier-plane,temporary}",
        "leaving/anti-aircraft-abort/land-based",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Landing {
    caller: Caller,
    planes: Vec<UnitId>,
    /// The numbers of the moves that are its landings. Other moves belong to the routine beneath.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<u16>,
}

impl Landing {
    pub fn new(caller: Caller, planes: Vec<UnitId>) -> Self {
        Self { caller, planes, moves: Vec::new() }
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

    fn ask_where(&self, game: &Game) -> Question {
        let first = game.unit(self.planes[0]);
        let question = Question::new(self.caller.phase("return-aircraft"), game.owner(first))
            .with(self.next_planes(game).flat_map(|plane| landings(game, plane)));
        if needs_deck(first) { question.unless_forced() } else { question }
    }

    /// Only a landing that could be taken back is recorded. A plane that lands by itself would
    /// just do so again.
    fn record(&mut self, play: &mut Play, plane: UnitId) {
        let question = self.ask_where(play);
        if question.foregone().is_some() || play.has(OptionalRule::EnRouteInterception) {
            return;
        }
        play.begin_move(question.decider, None);
        play.remember(plane);
        self.moves.extend(play.state.moves.last().map(|made| made.number));
    }

    /// Drops the record of the landings so far, which then stand.
    fn settle(&mut self, play: &mut Play) {
        play.state.moves.retain(|made| !self.moves.contains(&made.number));
        self.moves.clear();
    }

    /// Whether the other side is about to decide, after which no landing can be undone (NM11).
    fn is_opposed(&self, game: &Game) -> bool {
        let landed = game.state.moves.iter().find(|made| self.moves.contains(&made.number));
        landed.is_some_and(|made| {
            let question = self.ask_where(game);
            question.foregone().is_none() && !game.are_allies(made.power, question.decider)
        })
    }

    fn take_back(&mut self, play: &mut Play, number: u16) {
        let made = play.state.moves.iter().filter(|made| made.number == number);
        let mut touched = made.flat_map(|made| made.before.keys().copied());
        self.planes.splice(..0, touched.find(|&unit| play.unit(unit).is_aircraft()));
        self.moves.retain(|&other| other != number);
        play.take_back(number);
        play.mark("landing/taken-back");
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
        let Some(&first) = self.planes.first() else {
            self.settle(play);
            return Flow::Finished;
        };
        if !landings(play, play.unit(first)).is_empty() {
            if self.is_opposed(play) {
                self.settle(play);
            }
            return Flow::Ask;
        }
        play.destroy(self.planes.remove(0));
        play.mark("landing/nowhere");
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        let mut question = self.ask_where(game);
        if question.foregone().is_none() {
            game.offer_take_backs(&mut question);
            question.restrict(|choice| match choice {
                Choice::TakeBack { number } => {
                    require(self.moves.contains(&number), "AR1: only a landing can be undone now")
                }
                _ => Ok(()),
            });
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let (plane, place) = match choice {
            Choice::Land { unit, hex } => (unit, Place::Hex(hex)),
            Choice::Board { unit, carrier } => (unit, Place::Aboard(carrier)),
            Choice::TakeBack { number } => {
                self.take_back(play, number);
                return Flow::Continue;
            }
            _ => return Flow::Continue,
        };
        self.record(play, plane);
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

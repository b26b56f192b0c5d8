//! The air rebase phase: aircraft change airfield, and carrier planes join or leave carriers (TR3).

use serde::{Deserialize, Serialize};

use super::en_route::{self, Arrival};
use super::flight;
use crate::atlas::{CountryId, Kind, UnitId};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, Unit,
};
use crate::naval::transport;

pub const PART: Part = Part {
    phases: &["air-rebase/{aircraft,destination}"],
    marks: &["air-rebase/{to-an-airfield,to-a-carrier,from-a-carrier}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AirRebase {
    pub power: CountryId,
    pub picked: Option<UnitId>,
}

impl AirRebase {
    pub fn new(power: CountryId) -> Self {
        Self { power, picked: None }
    }

    fn rebase(&self, play: &mut Play, plane: UnitId, to: Place) {
        play.begin_move(self.power, Some(Activity::AirMission));
        play.remember(plane);
        play.set(plane, Status::Moved);
        let mark = match (play.unit(plane).place, to) {
            (_, Place::Aboard(_)) => "air-rebase/to-a-carrier",
            (Place::Aboard(_), _) => "air-rebase/from-a-carrier",
            _ => "air-rebase/to-an-airfield",
        };
        play.mark(mark);
        if to.hex().is_none() {
            return play.put(plane, to);
        }
        flight::take_off(play, plane, to);
        en_route::set_out(play, plane, Arrival::Landed);
    }
}

/// With no need to fly back, an aircraft goes twice its range.
fn destinations<'a>(game: &'a Game, plane: Unit<'a>) -> impl Iterator<Item = Choice> {
    let (unit, from) = (plane.id(), game.whereabouts(plane));
    let range = plane.factors().range.saturating_mul(2);
    let fields = flight::airfields(game, plane.country(), from, range)
        .filter(move |&hex| plane.place != Place::Hex(hex));
    let is_in_range = move |ship: Unit| match (from, ship.place) {
        (Place::Hex(hex), other) | (other, Place::Hex(hex)) => {
            flight::is_within(game, other, hex, range)
        }
        _ => from.sea() == ship.place.sea(),
    };
    let decks =
        game.units().take_while(move |_| plane.kind() == Kind::CarrierPlane).filter(move |&ship| {
            ship.kind() == Kind::Carrier
                && plane.place != Place::Aboard(ship.id())
                && game.owner(ship) == game.owner(plane)
                && !ship.is(Status::Damaged)
                && is_in_range(ship)
                && transport::may_carry(game, ship, plane).is_ok()
        });
    let boardings = decks.map(move |ship| Choice::Board { unit, carrier: ship.id() });
    fields.map(move |hex| Choice::Land { unit, hex }).chain(boardings)
}

impl Routine for AirRebase {
    fn ask(&self, game: &Game) -> Question {
        if let Some(plane) = self.picked {
            return Question::new("air-rebase/destination", self.power)
                .with(destinations(game, game.unit(plane)));
        }
        let mut question = Question::optional("air-rebase/aircraft", self.power);
        let budget = game.can_afford(self.power, Activity::AirMission);
        let planes = game.units().filter(|&plane| {
            (flight::is_ready(plane) || (plane.is_fresh() && transport::is_on_carrier(game, plane)))
                && game.commands(self.power, plane)
                && (budget.is_err() || destinations(game, plane).next().is_some())
        });
        planes.for_each(|plane| question.rule(Choice::Pick { unit: plane.id() }, budget));
        game.offer_take_backs(&mut question);
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        self.picked = None;
        match choice {
            Choice::Pick { unit } => self.picked = Some(unit),
            Choice::Land { unit, hex } => self.rebase(play, unit, Place::Hex(hex)),
            Choice::Board { unit, carrier } => self.rebase(play, unit, Place::Aboard(carrier)),
            Choice::TakeBack { number } => {
                play.take_back(number);
                play.mark("flight/taken-back");
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

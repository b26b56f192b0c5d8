//! En-route interception: with that optional rule, the path of a flight between hexes matters (AR1).

use serde::{Deserialize, Serialize};

use super::dogfight::Dogfight;
use super::flight;
use super::landing::Landing;
use crate::atlas::{Hex, OptionalRule, UnitId};
use crate::game::{Bar, Caller, Choice, Flow, Game, Part, Place, Play, Question, Routine, Unit};

pub const PART: Part = Part {
    phases: &["en-route/{path,intercept,air-to-air,return-aircraft}"],
    marks: &["en-route/{intercepted,came-through}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EnRoute {
    plane: UnitId,
    to: Hex,
    arrival: Arrival,
    stage: Stage,
}

/// How a flight ends if it gets there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrival {
    Overhead,
    Landed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Path,
    Intercept(Hex),
    AirToAir(Dogfight),
}

/// Completes the flight of an aircraft that has taken off for a hex, by way of any interception.
pub fn set_out(play: &mut Play, plane: UnitId, arrival: Arrival) {
    let Some(to) = play.unit(plane).place.hex() else { return };
    let flight = EnRoute { plane, to, arrival, stage: Stage::Path };
    if play.has(OptionalRule::EnRouteInterception) {
        play.bar_move(Bar::EnRoute);
        if flight.is_threatened(play) {
            return play.call(flight);
        }
    }
    flight.arrive(play);
}

impl EnRoute {
    /// The hexes that the flight could be over at half way, with a detour of at most one hex.
    fn midpoints(&self, game: &Game) -> Vec<Hex> {
        let Some(Place::Hex(from)) = game.unit(self.plane).flew_from else { return Vec::new() };
        let length = from.distance(self.to);
        let is_midpoint = |hex: &Hex| {
            from.distance(*hex) == length / 2 && hex.distance(self.to) <= length - length / 2 + 1
        };
        game.atlas.map.hexes().filter(|_| length > 1).filter(is_midpoint).collect()
    }

    fn is_threatened(&self, game: &Game) -> bool {
        let raider = game.unit(self.plane).country();
        let is_watched = |&hex: &Hex| flight::interceptors(game, raider, hex).next().is_some();
        flight::weather_allows(game).is_ok() && self.midpoints(game).iter().any(is_watched)
    }

    fn arrive(&self, play: &mut Play) {
        match self.arrival {
            Arrival::Overhead => play.put(self.plane, Place::Hex(self.to)),
            Arrival::Landed => flight::touch_down(play, self.plane, Place::Hex(self.to)),
        }
    }
}

impl Routine for EnRoute {
    fn advance(&mut self, play: &mut Play) -> Flow {
        let Stage::AirToAir(dogfight) = &mut self.stage else { return Flow::Ask };
        let flow = dogfight.advance(play);
        if flow == Flow::Finished {
            let (own, fighters): (Vec<_>, _) =
                dogfight.survivors().into_iter().partition(|&plane| plane == self.plane);
            if !own.is_empty() {
                self.arrive(play);
                play.mark("en-route/came-through");
            }
            play.call(Landing::new(Caller::EnRoute, fighters));
        }
        flow
    }

    fn ask(&self, game: &Game) -> Question {
        let plane = game.unit(self.plane);
        match &self.stage {
            Stage::Path => Question::new("en-route/path", game.owner(plane))
                .with(self.midpoints(game).into_iter().map(|hex| Choice::Via { hex })),
            Stage::Intercept(hex) => {
                let fighters = flight::interceptors(game, plane.country(), *hex).map(Unit::id);
                let side = game.side_of(plane.country()).unwrap_or(game.state.phasing);
                Question::optional("en-route/intercept", game.leader(side.enemy()))
                    .with(fighters.map(|unit| Choice::Fly { unit }))
            }
            Stage::AirToAir(dogfight) => dogfight.ask(),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (&mut self.stage, choice) {
            (Stage::AirToAir(dogfight), _) => dogfight.answer(choice, play),
            (Stage::Path, Choice::Via { hex }) => {
                play.put(self.plane, Place::Hex(hex));
                self.stage = Stage::Intercept(hex);
            }
            (&mut Stage::Intercept(hex), Choice::Fly { unit }) => {
                flight::take_off(play, unit, Place::Hex(hex));
                play.mark("en-route/intercepted");
                let wings = [self.plane, unit].map(|id| (play.owner(play.unit(id)), vec![id]));
                self.stage = Stage::AirToAir(Dogfight::new(play, Caller::EnRoute, wings));
            }
            _ => {
                self.arrive(play);
                return Flow::Finished;
            }
        }
        Flow::Continue
    }
}

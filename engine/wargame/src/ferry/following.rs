//! Standing orders answer the questions of movement and combat for the units that have them.

use super::{Ferry, Task, itinerary};
use crate::atlas::{Hex, UnitId};
use crate::game::{Choice, Game, Place, Question, Ruling, Unit, Waypoint, require, stacking};
use crate::land::Front;
use crate::land::movement::LandMovement;
use crate::naval::chart::{Chart, could_intercept};
use crate::naval::voyage::Voyage;
use crate::parts::Frame;

/// A ferry's next naval move.
pub struct Sailing {
    passenger: Option<UnitId>,
    port: Hex,
}

/// Leaves only the choice that standing orders call for, which the game then makes by itself.
/// If they call for none, it forbids what would undo them.
pub fn follow_orders(game: &Game, mut question: Question) -> Question {
    let Some(frame) = game.state.stack.last().filter(|_| !game.state.orders.is_empty()) else {
        return question;
    };
    let ordered = match frame {
        Frame::Voyage(voyage) => sail(game, voyage, &question),
        Frame::LandMovement(LandMovement { march: Some(march), .. }) => {
            walk(game, game.unit(march.unit), &question)
        }
        _ => question.choices().find(|&choice| is_ordered(game, frame, choice)),
    };
    if let Some(choice) = ordered {
        return Question::new(question.phase, question.decider).with([choice]).unless_forced();
    }
    question.restrict(|choice| may_choose(game, frame, choice));
    question
}

fn is_ordered(game: &Game, frame: &Frame, choice: Choice) -> bool {
    match (frame, choice) {
        (Frame::NavalMovement(_), Choice::Pick { unit }) => {
            sailing(game, game.unit(unit)).is_some()
        }
        (Frame::LandMovement(_), Choice::Pick { unit }) => {
            next_step(game, game.unit(unit)).is_some()
        }
        (_, Choice::Attack { unit, hex }) => {
            game.state.orders.tasks.get(&unit).is_some_and(|tasks| tasks[0] == Task::Attack(hex))
        }
        _ => false,
    }
}

/// A ferry sails alone, and loads nobody but its passenger.
fn sail(game: &Game, voyage: &Voyage, question: &Question) -> Option<Choice> {
    let &ship = voyage.ships.first().filter(|_| voyage.situation.is_budgeted())?;
    let Sailing { passenger, port } = sailing(game, game.unit(ship))?;
    let boarding = passenger.map(|unit| Choice::Load { unit, onto: ship });
    first_legal(
        question,
        [boarding, Some(Choice::Sail { to: Waypoint::Port(port) }), Some(Choice::Done)],
    )
}

/// A march ends when its route can go no further.
fn walk(game: &Game, unit: Unit, question: &Question) -> Option<Choice> {
    let Task::MoveTo { .. } = game.state.orders.task(unit.id())? else { return None };
    let step = next_step(game, unit).map(|to| Choice::March { to });
    first_legal(question, [step, Some(Choice::Done)])
}

fn first_legal(
    question: &Question,
    wishes: impl IntoIterator<Item = Option<Choice>>,
) -> Option<Choice> {
    wishes.into_iter().flatten().find(|&wish| question.choices().any(|choice| choice == wish))
}

fn may_choose(game: &Game, frame: &Frame, choice: Choice) -> Ruling {
    let orders = &game.state.orders;
    let is_ferry = |ship| orders.ferries.contains_key(ship);
    let is_sortie = match frame {
        Frame::Voyage(voyage) => voyage.situation.is_budgeted(),
        other => matches!(other, Frame::NavalMovement(_)),
    };
    match (frame, choice) {
        (_, Choice::Pick { unit }) if is_sortie => {
            require(!is_ferry(&unit), "FE1: a ferry sails only as its plan says")
        }
        (Frame::NavalMovement(_) | Frame::LandMovement(_), Choice::TakeBack { number }) => {
            let made = game.state.moves.iter().filter(|made| made.number == number);
            let mut units = made.flat_map(|made| made.before.keys());
            require(
                !units.any(|&unit| orders.governs(unit)),
                "FE2: the move of a unit under standing orders cannot be undone",
            )
        }
        _ => Ok(()),
    }
}

/// `None` if the ferry has no task, must hold still for its passenger (FE5), or would be at risk.
pub fn sailing(game: &Game, ship: Unit) -> Option<Sailing> {
    let orders = &game.state.orders;
    let (passenger, goal) = match *orders.ferries.get(&ship.id())? {
        Ferry::Idle(_) => return None,
        Ferry::MoveTo(port) => (None, port),
        Ferry::PickUp(id) => {
            let (unit, crossing) = (game.unit(id), orders.crossing(id)?);
            let is_boarding = unit.place == ship.place && unit.is_fresh();
            if ship.place != Place::Hex(crossing.from) {
                (None, crossing.from)
            } else if is_boarding || unit.place == Place::Aboard(ship.id()) {
                (Some(id), crossing.to)
            } else {
                return None;
            }
        }
    };
    let port = *itinerary::calls(game, ship, goal)?.first()?;
    let mut arriving = game.cargo(ship.id()).chain(passenger.map(|id| game.unit(id))).chain([ship]);
    let has_room = arriving.all(|unit| stacking::has_room(game, port, unit));
    (has_room && is_safe(game, ship, port)).then_some(Sailing { passenger, port })
}

/// Whether a ferry has a task that it cannot get on with. Holding still for a passenger who is on
/// the way is getting on with it (FE5).
pub(super) fn is_stuck(game: &Game, ship: Unit) -> bool {
    let orders = &game.state.orders;
    let is_waiting = match orders.ferries[&ship.id()] {
        Ferry::Idle(_) => return false,
        Ferry::MoveTo(_) => false,
        Ferry::PickUp(unit) => {
            orders.crossing(unit).is_some_and(|crossing| ship.place == Place::Hex(crossing.from))
                && next_step(game, game.unit(unit)).is_some()
        }
    };
    !is_waiting && sailing(game, ship).is_none()
}

/// FE1: a ferry never enters a sea area in which the enemy could bring it to battle.
fn is_safe(game: &Game, ship: Unit, port: Hex) -> bool {
    let chart = Chart::new(game, ship.country());
    let paths = ship.place.waypoint().map(|from| chart.paths(from, itinerary::reach(ship)));
    let path = paths.and_then(|mut paths| paths.remove(&Waypoint::Port(port)));
    path.is_some_and(|path| {
        let mut watchers = path.seas.iter().flat_map(|&sea| game.units_in_sea(sea));
        !watchers.any(|unit| could_intercept(game, unit, ship.country()))
    })
}

/// The next hex of a move-to: towards the port of its crossing, or else towards its goal.
fn next_step(game: &Game, unit: Unit) -> Option<Hex> {
    let Task::MoveTo { hex, crossing } = game.state.orders.task(unit.id())? else { return None };
    let route = itinerary::march(game, unit, crossing.map_or(hex, |crossing| crossing.from))?;
    let &next = route.hexes.get(1)?;
    let is_free = !Front::new(game, unit.country()).is_defended(next);
    (is_free && stacking::has_room(game, next, unit)).then_some(next)
}

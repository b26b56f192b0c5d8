//! Before an impulse: finished tasks end, new moves are pushed, and ferries are hailed.

use std::collections::BTreeSet;

use super::following::is_stuck;
use super::{Crossing, Failure, Ferry, PATIENCE, Task, itinerary};
use crate::atlas::{Hex, UnitId};
use crate::game::{Game, Place, Play, Unit, Waypoint};
use crate::naval::chart::Chart;

/// Brings the phasing side's standing orders up to date.
pub fn review(play: &mut Play) {
    if play.state.orders.is_empty() {
        return;
    }
    for gone in play.ids(|unit| !unit.place.is_on_map()) {
        play.state.orders.cancel(gone);
    }
    let ours = play.ids(|unit| {
        play.state.orders.governs(unit.id())
            && play.side_of(unit.country()) == Some(play.state.phasing)
    });
    let (ships, armies): (Vec<_>, Vec<_>) = ours.iter().partition(|&&id| play.unit(id).is_ship());
    ships.iter().for_each(|&ship| settle_ferry(play, ship));
    armies.iter().for_each(|&unit| review_tasks(play, unit));
    ships.iter().for_each(|&ship| pass_time(play, ship));
    ships.iter().for_each(|&ship| watch_progress(play, ship));
}

/// Frees a ferry whose work is done or has become impossible, unless someone is aboard (FE5).
fn settle_ferry(play: &mut Play, id: UnitId) {
    let (ship, orders) = (play.unit(id), &play.state.orders);
    let (ferry, is_laden) = (orders.ferries[&id], play.cargo(id).next().is_some());
    let can_reach = |port| itinerary::calls(play, ship, port).is_some();
    let (next, mark) = match ferry {
        Ferry::MoveTo(port) if is_laden && can_reach(port) => return,
        _ if is_laden => match nearest_port(play, ship) {
            Some(port) => (Ferry::MoveTo(port), Some("ferry/delivers-first")),
            None => (Ferry::Idle(0), None),
        },
        Ferry::Idle(_) => return,
        Ferry::MoveTo(_) => (Ferry::Idle(0), None),
        Ferry::PickUp(passenger) => match orders.crossing(passenger) {
            Some(crossing) if play.unit(passenger).place == Place::Hex(crossing.to) => {
                (Ferry::Idle(0), Some("ferry/delivered"))
            }
            Some(crossing) if can_reach(crossing.from) => return,
            _ => (Ferry::Idle(0), None),
        },
    };
    play.state.orders.ferries.insert(id, next);
    mark.into_iter().for_each(|mark| play.mark(mark));
}

fn nearest_port(game: &Game, ship: Unit) -> Option<Hex> {
    let chart = Chart::new(game, ship.country());
    let paths = chart.paths(ship.place.waypoint()?, itinerary::reach(ship));
    let ports = paths.into_iter().filter_map(|(end, path)| match end {
        Waypoint::Port(port) => Some((path.seas.len(), port)),
        Waypoint::Sea(_) => None,
    });
    ports.min().map(|(_, port)| port)
}

/// FE2: attack and occupy never move a unit themselves. They push a move-to.
fn review_tasks(play: &mut Play, unit: UnitId) {
    let Some(here) = play.unit(unit).place.hex() else { return };
    let enemies = itinerary::enemy_armies(play, play.unit(unit).country());
    let has_reached = |hex: Hex| here == hex || (enemies.contains(&hex) && here.distance(hex) == 1);
    if let [Task::Attack(hex), ..] = play.state.orders.tasks[&unit][..]
        && !enemies.contains(&hex)
    {
        play.state.orders.cancel(unit);
        return play.mark("task/attack-over");
    }
    while let Some(task) = play.state.orders.task(unit) {
        match task {
            Task::MoveTo { hex, .. } if has_reached(hex) => finish(play, unit, "task/arrived"),
            Task::MoveTo { hex, .. } => return plan_move(play, unit, hex),
            Task::Occupy(hex) if here == hex => finish(play, unit, "task/occupied"),
            Task::Attack(hex) | Task::Occupy(hex) if has_reached(hex) => return,
            Task::Attack(hex) | Task::Occupy(hex) => {
                let tasks = play.state.orders.tasks.entry(unit).or_default();
                tasks.push(Task::MoveTo { hex, crossing: None });
                play.mark("task/pushed-a-move");
            }
        }
    }
}

fn finish(play: &mut Play, unit: UnitId, mark: &'static str) {
    let orders = &mut play.state.orders;
    orders.release_ferry(unit);
    orders.tasks.entry(unit).or_default().pop();
    orders.tasks.retain(|_, tasks| !tasks.is_empty());
    play.mark(mark);
}

fn fail(play: &mut Play, unit: UnitId, failure: Failure) {
    play.state.orders.cancel(unit);
    play.state.orders.failures.insert(unit, failure);
    play.mark(match failure {
        Failure::NoRoute => "task/failed/no-route",
        Failure::NoFerry(_) => "task/failed/no-ferry",
        Failure::FerryStuck => "task/failed/ferry-stuck",
    });
}

/// A unit walks if it can. Otherwise it hails a ferry for the first crossing of its way.
fn plan_move(play: &mut Play, id: UnitId, goal: Hex) {
    let unit = play.unit(id);
    let crossings = match itinerary::march(play, unit, goal) {
        Some(_) => Some(Vec::new()),
        None => itinerary::crossings(play, unit, goal),
    };
    let Some(crossings) = crossings else { return fail(play, id, Failure::NoRoute) };
    let (orders, crossing) = (&mut play.state.orders, crossings.first().copied());
    if orders.crossing(id) != crossing {
        orders.release_ferry(id);
    }
    if let Some(task) = orders.tasks.entry(id).or_default().last_mut() {
        *task = Task::MoveTo { hex: goal, crossing };
    }
    if let Some(crossing) = crossing.filter(|_| orders.ferry_for(id).is_none()) {
        hail(play, id, crossing);
    }
}

/// The free ferry that can come soonest answers. If all are busy the unit queues, and if there is
/// none its task fails (FE4).
fn hail(play: &mut Play, unit: UnitId, crossing: Crossing) {
    match answers(play, unit, crossing).pop_first() {
        None => fail(play, unit, Failure::NoFerry(crossing.by)),
        Some((true, ..)) => play.mark("ferry/queued"),
        Some((false, _, ship)) => {
            play.state.orders.ferries.insert(ship, Ferry::PickUp(unit));
            play.mark("ferry/hailed");
        }
    }
}

/// The ferries that could answer a hail: whether each is busy, and its calls on the way.
fn answers(game: &Game, unit: UnitId, crossing: Crossing) -> BTreeSet<(bool, usize, UnitId)> {
    let power = game.owner(game.unit(unit));
    let answer = |(&id, &ferry): (&UnitId, &Ferry)| {
        let suits = |&ship: &Unit| ship.kind() == crossing.by && game.commands(power, ship);
        let ship = Some(game.unit(id)).filter(suits)?;
        let is_busy = !matches!(ferry, Ferry::Idle(_)) || game.cargo(id).next().is_some();
        let calls = itinerary::calls(game, ship, crossing.from)?;
        Some((is_busy, calls.len(), id))
    };
    game.state.orders.ferries.iter().filter_map(answer).collect()
}

fn pass_time(play: &mut Play, ship: UnitId) {
    match play.state.orders.ferries[&ship] {
        Ferry::Idle(impulses) if impulses + 1 >= PATIENCE => {
            play.state.orders.cancel(ship);
            play.mark("ferry/gave-up-plan");
        }
        Ferry::Idle(impulses) => {
            play.state.orders.ferries.insert(ship, Ferry::Idle(impulses + 1));
        }
        Ferry::PickUp(unit) => {
            let quay = play.state.orders.crossing(unit).map(|crossing| Place::Hex(crossing.from));
            if Some(play.unit(ship).place) == quay && Some(play.unit(unit).place) != quay {
                play.mark("ferry/holds-still");
            }
        }
        Ferry::MoveTo(_) => {}
    }
}

/// FE6: a ferry that cannot sail for long enough gives up its task.
fn watch_progress(play: &mut Play, ship: UnitId) {
    let impulses = play.state.orders.stuck.remove(&ship).unwrap_or(0) + 1;
    let Some(&ferry) = play.state.orders.ferries.get(&ship) else { return };
    match ferry {
        _ if !is_stuck(play, play.unit(ship)) => {}
        _ if impulses < PATIENCE => _ = play.state.orders.stuck.insert(ship, impulses),
        Ferry::PickUp(unit) => relieve(play, unit),
        // Its cargo would give it the same task again, so the player takes the ship over.
        _ => {
            play.state.orders.cancel(ship);
            play.mark("ferry/gave-up-delivery");
        }
    }
}

/// Gives a unit's pick-up to a free ferry that can sail. If there is none, its tasks fail.
fn relieve(play: &mut Play, unit: UnitId) {
    let Some(crossing) = play.state.orders.crossing(unit) else { return };
    let free = answers(play, unit, crossing).into_iter().filter(|&(is_busy, ..)| !is_busy);
    play.state.orders.release_ferry(unit);
    for (.., ship) in free {
        let idle = play.state.orders.ferries.insert(ship, Ferry::PickUp(unit));
        if !is_stuck(play, play.unit(ship)) {
            return play.mark("ferry/relieved");
        }
        play.state.orders.ferries.extend(idle.map(|idle| (ship, idle)));
    }
    fail(play, unit, Failure::FerryStuck);
}

//! Routes over land and sea together: a search over place, kind of ferry and range left (FE3).

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};
use std::hash::Hash;

use super::{Crossing, may_be_ferry};
use crate::atlas::{CountryId, Hex, Kind, SeaId};
use crate::game::{Game, Unit, Waypoint};
use crate::land::{Front, bombing};
use crate::naval::chart::Chart;
use crate::route::{Passage, Route, Router};

// In the units of a land route's effort, where a clear hex is 10.
const SEA_AREA: u32 = 10;
/// Each crossing takes an impulse, and so does each call for fuel.
const EMBARKING: u32 = 40;
/// Any kind of ferry that is in service is better than one still to be built.
const NO_FERRY_YET: u32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    Ashore(Hex),
    Afloat { sea: SeaId, by: Kind, range: u8 },
}

/// The hexes where land units at war with `country` stand.
pub fn enemy_armies(game: &Game, country: CountryId) -> BTreeSet<Hex> {
    bombing::targets(game, country).into_iter().collect()
}

/// The steps that a unit can plan on: round enemy armies, except one standing on its goal.
fn passage(game: &Game, unit: Unit, goal: Hex) -> impl Passage {
    let enemies = enemy_armies(game, unit.country());
    let front = Front::new(game, unit.country());
    // A search asks about each hex from all six sides.
    let map = &game.atlas.map;
    let known = vec![OnceCell::new(); map.cell_count()];
    move |from, to| {
        let is_open = || (to == goal || !enemies.contains(&to)) && front.may_enter(to).is_ok();
        map.position(to).is_some_and(|cell| *known[cell].get_or_init(is_open))
            && front.may_climb(from, to).is_ok()
    }
}

/// The way to `goal` by land alone.
pub fn march(game: &Game, unit: Unit, goal: Hex) -> Option<Route> {
    Router::of(game.atlas).route(unit.place.hex()?, goal, &passage(game, unit, goal))
}

/// The sea areas that a ship can enter between two calls in port (NM4).
pub fn reach(ship: Unit) -> u8 {
    ship.factors().range.min(ship.factors().movement)
}

/// The kinds of ferry that could carry `unit`, built or not, with their reach and what it costs
/// to embark. Every ship of a kind can make a crossing planned for it.
fn ferry_kinds(game: &Game, unit: Unit) -> BTreeMap<Kind, (u8, u32)> {
    let ships = game.units().filter(|&ship| {
        may_be_ferry(ship).is_ok()
            && game.options.admits(ship.kind())
            && game.commands(game.owner(unit), ship)
            && ship.def.can_carry([unit.def], game.options)
    });
    let mut kinds = BTreeMap::new();
    for ship in ships {
        let (range, effort) = kinds.entry(ship.kind()).or_insert((u8::MAX, NO_FERRY_YET));
        *range = reach(ship).min(*range);
        if ship.place.is_on_map() && game.state.orders.ferries.contains_key(&ship.id()) {
            *effort = EMBARKING;
        }
    }
    kinds
}

/// The crossings on the best way to `goal`, in order; `None` if there is no way.
pub fn crossings(game: &Game, unit: Unit, goal: Hex) -> Option<Vec<Crossing>> {
    let (router, passage) = (Router::of(game.atlas), passage(game, unit, goal));
    let (chart, kinds) = (Chart::new(game, unit.country()), ferry_kinds(game, unit));
    let onward = |stage| -> Vec<(Stage, u32)> {
        match stage {
            Stage::Ashore(hex) => {
                let step = |to| Some((Stage::Ashore(to), router.effort(&[hex, to], &passage)?));
                let has_quay = |&sea: &SeaId| {
                    game.atlas.map.seas[sea].ports.contains(&hex)
                        && game.is_friendly(hex, unit.country())
                };
                let sailings = game.atlas.seas_at(hex).filter(has_quay).flat_map(|sea| {
                    kinds.iter().filter_map(move |(&by, &(range, effort))| {
                        Some((Stage::Afloat { sea, by, range: range.checked_sub(1)? }, effort))
                    })
                });
                hex.neighbours().filter_map(step).chain(sailings).collect()
            }
            Stage::Afloat { sea, by, range } => {
                let further = game.atlas.seas_beside(sea).filter_map(|sea| {
                    Some((Stage::Afloat { sea, by, range: range.checked_sub(1)? }, SEA_AREA))
                });
                let landings = chart.friendly_ports(sea).map(|port| (Stage::Ashore(port), 0));
                further.chain(landings).collect()
            }
        }
    };
    let stages = cheapest(Stage::Ashore(unit.place.hex()?), Stage::Ashore(goal), onward)?;
    let (mut crossings, mut port) = (Vec::new(), goal);
    for pair in stages.windows(2) {
        match (pair[0], pair[1]) {
            (Stage::Ashore(hex), _) => port = hex,
            (Stage::Afloat { by, .. }, Stage::Ashore(to)) => {
                crossings.push(Crossing { from: port, to, by });
            }
            _ => {}
        }
    }
    Some(crossings)
}

/// The ports at which a ship calls on its way to `port`, that one included. It refuels at each.
pub fn calls(game: &Game, ship: Unit, port: Hex) -> Option<Vec<Hex>> {
    let chart = Chart::new(game, ship.country());
    let onward = |from| {
        let paths = chart.paths(from, reach(ship)).into_iter();
        let ports = paths.filter(|(end, _)| matches!(end, Waypoint::Port(_)));
        ports.map(|(end, path)| (end, EMBARKING + SEA_AREA * path.seas.len() as u32)).collect()
    };
    let stops = cheapest(ship.place.waypoint()?, Waypoint::Port(port), onward)?;
    let ports = stops.into_iter().skip(1).filter_map(|stop| match stop {
        Waypoint::Port(port) => Some(port),
        Waypoint::Sea(_) => None,
    });
    Some(ports.collect())
}

/// Dijkstra's algorithm. Both ends are included. Ties go to the lesser stage.
fn cheapest<T: Copy + Ord + Hash>(
    start: T,
    goal: T,
    onward: impl Fn(T) -> Vec<(T, u32)>,
) -> Option<Vec<T>> {
    struct Label<T> {
        effort: u32,
        before: Option<T>,
        is_final: bool,
    }
    let label = |effort, before| Label { effort, before, is_final: false };
    let mut labels = HashMap::from([(start, label(0, None))]);
    let mut open = BinaryHeap::from([Reverse((0, start))]);
    loop {
        let Reverse((effort, here)) = open.pop()?;
        if here == goal {
            let mut way: Vec<_> =
                std::iter::successors(Some(goal), |at| labels[at].before).collect();
            way.reverse();
            return Some(way);
        }
        if std::mem::replace(&mut labels.get_mut(&here)?.is_final, true) {
            continue;
        }
        for (next, step) in onward(here) {
            let known = labels.entry(next).or_insert(label(u32::MAX, None));
            if !known.is_final && (effort + step, Some(here)) < (known.effort, known.before) {
                *known = label(effort + step, Some(here));
                open.push(Reverse((known.effort, next)));
            }
        }
    }
}

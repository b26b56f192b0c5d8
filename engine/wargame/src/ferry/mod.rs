//! Standing orders: tasks for land units, and ferries that carry them overseas (FE1 to FE6).
//!
//! A power gives orders once a turn (`giving`). Before each of its impulses the tasks are brought up
//! to date and ferries are hailed (`review`). The orders then answer the ordinary questions of
//! movement and combat for their units (`following`), so they can do nothing that a player could not.

mod following;
mod giving;
pub mod itinerary;
mod review;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use following::{follow_orders, sailing};
pub use giving::{GiveOrders, Order, may_be_ferry};
pub use review::review;

use crate::atlas::{Hex, Kind, UnitId};
use crate::game::{Game, Part};

pub const PART: Part = Part {
    phases: &["orders/{kind,unit,hex}"],
    marks: &[
        "orders/{ferry,move-to,attack,occupy,cancel}",
        "task/{pushed-a-move,arrived,attack-over,occupied}",
        "task/failed/{no-route,no-ferry,ferry-stuck}",
        "ferry/{hailed,queued,holds-still,delivered,delivers-first,gave-up-plan}",
        "ferry/{relieved,gave-up-delivery}",
    ],
    invariants,
};

/// After this many of its side's impulses in a row, an idle ferry gives up its plan, and one that
/// cannot sail gives up its task (FE6).
const PATIENCE: u8 = 4;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orders {
    /// The ships that have a ferry plan.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ferries: BTreeMap<UnitId, Ferry>,
    /// For how many impulses each ferry has had a task and been unable to sail.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub stuck: BTreeMap<UnitId, u8>,
    /// Each land unit's tasks, the one in hand last.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tasks: BTreeMap<UnitId, Vec<Task>>,
    /// Why a unit's tasks failed, until it is given others.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub failures: BTreeMap<UnitId, Failure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// Ends in the hex, or beside it while the enemy is there.
    MoveTo {
        hex: Hex,
        /// The next crossing on the way, once a ferry has been hailed or is queued for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        crossing: Option<Crossing>,
    },
    Attack(Hex),
    Occupy(Hex),
}

/// One naval move with a passenger, from port to port.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crossing {
    pub from: Hex,
    pub to: Hex,
    pub by: Kind,
}

/// What a ship with a ferry plan is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ferry {
    /// For this many impulses so far.
    Idle(u8),
    /// Fetches this unit and takes it over its crossing.
    PickUp(UnitId),
    /// Takes what is already aboard to this port.
    MoveTo(Hex),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    NoRoute,
    /// There is a route, but no ferry of this kind to hail (FE4).
    NoFerry(Kind),
    /// The ferry that was hailed could not sail, and no other could take its place (FE6).
    FerryStuck,
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.ferries.is_empty() && self.tasks.is_empty() && self.failures.is_empty()
    }

    /// Whether standing orders decide this unit's moves.
    pub fn governs(&self, unit: UnitId) -> bool {
        self.ferries.contains_key(&unit) || self.tasks.contains_key(&unit)
    }

    pub fn task(&self, unit: UnitId) -> Option<Task> {
        self.tasks.get(&unit)?.last().copied()
    }

    pub fn crossing(&self, unit: UnitId) -> Option<Crossing> {
        match self.task(unit)? {
            Task::MoveTo { crossing, .. } => crossing,
            _ => None,
        }
    }

    /// The ferry that has answered this unit's hail.
    pub fn ferry_for(&self, unit: UnitId) -> Option<UnitId> {
        let hailed = self.ferries.iter().find(|(_, ferry)| **ferry == Ferry::PickUp(unit));
        hailed.map(|(&ship, _)| ship)
    }

    /// The units that are waiting for a ferry to come free.
    pub fn queue(&self) -> impl Iterator<Item = (UnitId, Crossing)> {
        let waiting = self.tasks.keys().filter(|&&unit| self.ferry_for(unit).is_none());
        waiting.filter_map(|&unit| Some((unit, self.crossing(unit)?)))
    }

    /// Ends a unit's plan or tasks, and frees any ferry that was coming for it.
    fn cancel(&mut self, unit: UnitId) {
        self.release_ferry(unit);
        self.ferries.remove(&unit);
        self.stuck.remove(&unit);
        self.tasks.remove(&unit);
        self.failures.remove(&unit);
    }

    fn release_ferry(&mut self, unit: UnitId) {
        if let Some(ship) = self.ferry_for(unit) {
            self.ferries.insert(ship, Ferry::Idle(0));
        }
    }
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    let orders = &game.state.orders;
    for (&ship, &ferry) in &orders.ferries {
        if may_be_ferry(game.unit(ship)).is_err() {
            found.push(format!("FE1: {ship} has a ferry plan, but is no transport"));
        }
        match ferry {
            Ferry::PickUp(unit) if orders.crossing(unit).is_none() => {
                found
                    .push(format!("FE2: {ship} is fetching {unit}, which has no move-to overseas"));
            }
            Ferry::PickUp(unit) if orders.ferry_for(unit) != Some(ship) => {
                found.push(format!("FE5: {ship} is the second ferry sent for {unit}"));
            }
            Ferry::Idle(impulses) if impulses >= PATIENCE => {
                found.push(format!("FE6: {ship} has been idle too long to keep its plan"));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;

//! Standing orders (FE): troops with no enemy on their landmass are sent to one that has.

use super::Bot;
use crate::atlas::{Hex, Kind, UnitId};
use crate::ferry::{Failure, GiveOrders, Order, may_be_ferry};
use crate::game::{Choice, Place, Unit};
use crate::route::Router;

/// How many units may be under orders beyond one for each ferry.
const LONGEST_QUEUE: usize = 2;

impl Bot<'_> {
    /// An order takes up to three decisions. The same order is worked out at each.
    pub(super) fn give_orders(&self, giving: &GiveOrders) -> Option<Choice> {
        let order = self.next_order(&giving.given);
        self.best(|choice| {
            let (order, unit, hex) = order?;
            let is_wanted = choice == Choice::Order { order }
                || choice == Choice::Pick { unit }
                || hex.is_some_and(|hex| choice == Choice::Target { hex });
            is_wanted.then_some(1)
        })
    }

    fn next_order(&self, given: &[UnitId]) -> Option<(Order, UnitId, Option<Hex>)> {
        let orders = &self.game.state.orders;
        let free = || self.forces().filter(|unit| !given.contains(&unit.id()));
        let has_landed = |unit: &Unit| {
            orders.tasks.contains_key(&unit.id())
                && unit.place.hex().is_some_and(|hex| self.is_contested(hex))
        };
        if let Some(unit) = free().find(has_landed) {
            return Some((Order::Cancel, unit.id(), None));
        }
        let mut stranded: Vec<_> =
            self.forces().filter_map(|unit| Some((unit, self.expedition(unit)?))).collect();
        let count =
            |wanted: &dyn Fn(UnitId) -> bool| self.forces().filter(|u| wanted(u.id())).count();
        let ferries = count(&|id| orders.ferries.contains_key(&id));
        let is_of_use = |ship: &Unit| {
            may_be_ferry(*ship).is_ok()
                && !orders.governs(ship.id())
                && stranded
                    .iter()
                    .any(|(unit, _)| ship.def.can_carry([unit.def], self.game.options))
        };
        if let Some(ship) = free().find(is_of_use).filter(|_| ferries < stranded.len()) {
            return Some((Order::Ferry, ship.id(), None));
        }
        if count(&|id| orders.tasks.contains_key(&id)) >= ferries + LONGEST_QUEUE {
            return None;
        }
        // FE4: a unit that found no ferry has other work until there is one.
        stranded.retain(|(unit, _)| {
            let id = unit.id();
            !given.contains(&id)
                && !orders.governs(id)
                && (ferries > 0 || !orders.failures.contains_key(&id))
        });
        let (unit, prize) = stranded.into_iter().max_by_key(|(unit, _)| unit.factors().strength)?;
        Some((Order::Occupy, unit.id(), Some(prize)))
    }

    /// For a unit that is needed overseas: the nearest enemy objective that has a friendly port on
    /// its landmass. An objective keeps its first defender.
    fn expedition(&self, unit: Unit) -> Option<Hex> {
        let (game, router) = (self.game, Router::of(self.game.atlas));
        let here = unit.place.hex().filter(|_| unit.is_land() && unit.factors().strength > 0)?;
        let outlook = self.outlook();
        let is_garrison = game.atlas.map.land(here)?.objective
            && outlook.comrades(unit, here).all(|other| other.id() > unit.id());
        if is_garrison || self.is_contested(here) {
            return None;
        }
        let has_bridgehead = |prize: &Hex| {
            game.atlas.map.sites.iter().any(|&site| {
                self.is_port(site)
                    && router.landmass(site) == router.landmass(*prize)
                    && game.is_friendly(site, self.power)
            })
        };
        outlook
            .prizes
            .iter()
            .copied()
            .filter(has_bridgehead)
            .min_by_key(|prize| prize.distance(here))
    }

    /// FE4: the kind of ferry to build, for a task that found none or for a queue.
    pub(super) fn ferry_wanted(&self) -> Option<Kind> {
        let (game, orders) = (self.game, &self.game.state.orders);
        let failed = orders.failures.iter().filter_map(|(&unit, failure)| match *failure {
            Failure::NoFerry(kind) => Some((unit, kind)),
            Failure::NoRoute | Failure::FerryStuck => None,
        });
        let wanted = failed.chain(orders.queue().map(|(unit, crossing)| (unit, crossing.by)));
        let own = wanted.filter(|&(unit, _)| game.commands(self.power, game.unit(unit)));
        own.map(|(_, kind)| kind).find(|&kind| {
            let ships = game.units().filter(|ship| ship.kind() == kind);
            let places: Vec<_> = ships
                .filter(|&ship| game.commands(self.power, ship))
                .map(|ship| ship.place)
                .collect();
            places.contains(&Place::Force)
                && !places.iter().any(|place| matches!(place, Place::Production(_)))
        })
    }
}

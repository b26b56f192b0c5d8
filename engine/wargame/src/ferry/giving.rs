//! The orders phase: a power picks a kind of order, then a unit, then perhaps a hex.

use serde::{Deserialize, Serialize};

use super::{Ferry, Task};
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::game::{
    Choice, Flow, Game, Play, Question, Routine, Ruling, Unit, display_as_json, require,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Ferry,
    MoveTo,
    Attack,
    Occupy,
    Cancel,
}

display_as_json!(Order);

impl Order {
    const ALL: [Self; 5] = [Self::Ferry, Self::MoveTo, Self::Attack, Self::Occupy, Self::Cancel];

    fn task(self, hex: Hex) -> Option<Task> {
        match self {
            Self::MoveTo => Some(Task::MoveTo { hex, crossing: None }),
            Self::Attack => Some(Task::Attack(hex)),
            Self::Occupy => Some(Task::Occupy(hex)),
            Self::Ferry | Self::Cancel => None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GiveOrders {
    power: CountryId,
    pub order: Option<Order>,
    pub picked: Option<UnitId>,
    /// A unit takes one order a turn.
    pub given: Vec<UnitId>,
}

/// FE1.
pub fn may_be_ferry(ship: Unit) -> Ruling {
    require(ship.factors().strength == 0, "FE1: a ship with fighting strength is not a ferry")?;
    let is_transport = matches!(ship.kind(), Kind::Transport | Kind::Liner | Kind::Amphibious);
    require(is_transport, "FE1: only a transport, liner or amphibious unit can be a ferry")
}

impl GiveOrders {
    pub fn new(power: CountryId) -> Self {
        Self { power, order: None, picked: None, given: Vec::new() }
    }

    /// Equal routes are told apart by compass heading, which a half turn of the map would change.
    /// So a symmetric scenario has no standing orders.
    pub fn begin(play: &mut Play) {
        if play.atlas.scenario.mirror.is_none() {
            play.call_for_all(Self::new);
        }
    }

    /// The units that a player might try to give this order, each with the ruling on it.
    fn units(&self, game: &Game, order: Order) -> Vec<(UnitId, Ruling)> {
        let orders = &game.state.orders;
        let ruling = |unit: Unit| match order {
            Order::Cancel => orders.governs(unit.id()).then_some(Ok(())),
            Order::Ferry => {
                (unit.is_ship() && !orders.governs(unit.id())).then(|| may_be_ferry(unit))
            }
            _ => (unit.is_land() && unit.place.hex().is_some()).then(|| {
                let can_fight = order != Order::Attack || unit.factors().strength > 0;
                require(can_fight, "FE2: that unit cannot attack")
            }),
        };
        let own = game.units().filter(|&unit| {
            unit.place.is_on_map()
                && game.commands(self.power, unit)
                && !self.given.contains(&unit.id())
        });
        own.filter_map(|unit| Some((unit.id(), ruling(unit)?))).collect()
    }

    /// Move-to names a friendly site, occupy a hostile one, and attack a hex with an enemy army.
    fn hexes(&self, game: &Game, order: Order) -> Vec<Hex> {
        let sites = game.atlas.map.sites.iter().copied();
        match order {
            Order::MoveTo => sites.filter(|&hex| game.is_friendly(hex, self.power)).collect(),
            Order::Occupy => sites.filter(|&hex| game.is_hostile(hex, self.power)).collect(),
            Order::Attack => super::itinerary::enemy_armies(game, self.power).into_iter().collect(),
            Order::Ferry | Order::Cancel => Vec::new(),
        }
    }

    fn can_give(&self, game: &Game, order: Order) -> bool {
        self.units(game, order).iter().any(|(_, ruling)| ruling.is_ok())
            && (matches!(order, Order::Ferry | Order::Cancel)
                || !self.hexes(game, order).is_empty())
    }

    /// A new order replaces the unit's old ones.
    fn give(&mut self, play: &mut Play, order: Order, unit: UnitId, task: Option<Task>) {
        let orders = &mut play.state.orders;
        orders.cancel(unit);
        orders.tasks.extend(task.map(|task| (unit, vec![task])));
        if order == Order::Ferry {
            orders.ferries.insert(unit, Ferry::Idle(0));
        }
        play.mark(format!("orders/{order}"));
        self.given.push(unit);
        (self.order, self.picked) = (None, None);
    }
}

impl Routine for GiveOrders {
    fn ask(&self, game: &Game) -> Question {
        match (self.order, self.picked) {
            (None, _) => {
                let kinds = Order::ALL.into_iter().filter(|&order| self.can_give(game, order));
                Question::optional("orders/kind", self.power)
                    .with(kinds.map(|order| Choice::Order { order }))
            }
            (Some(order), None) => {
                let mut question = Question::new("orders/unit", self.power);
                for (unit, ruling) in self.units(game, order) {
                    question.rule(Choice::Pick { unit }, ruling);
                }
                question
            }
            (Some(order), Some(_)) => Question::new("orders/hex", self.power)
                .with(self.hexes(game, order).into_iter().map(|hex| Choice::Target { hex })),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (self.order, self.picked, choice) {
            (_, _, Choice::Order { order }) => self.order = Some(order),
            (Some(order @ (Order::Ferry | Order::Cancel)), _, Choice::Pick { unit }) => {
                self.give(play, order, unit, None);
            }
            (_, _, Choice::Pick { unit }) => self.picked = Some(unit),
            (Some(order), Some(unit), Choice::Target { hex }) => {
                self.give(play, order, unit, order.task(hex));
            }
            _ => return Flow::Finished,
        }
        Flow::Continue
    }
}

//! The record of this phase's moves, which lets a player take one back (NM9 to NM11, AR1, LD2).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Activity, Choice, Counter, Game, Place, Play, Question, Ruling, require};
use crate::atlas::{CountryId, Hex, UnitId};
use crate::economy::Factory;
use crate::naval::transport;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub number: u16,
    pub power: CountryId,
    pub paid: Option<Activity>,
    /// Each unit that the move touched, as it was before.
    pub before: BTreeMap<UnitId, Counter>,
    /// Each hex that the move took, and who held it before.
    pub captured: BTreeMap<Hex, CountryId>,
    /// The factories of those hexes, as they were before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub factories: BTreeMap<Hex, Vec<Factory>>,
    pub bar: Option<Bar>,
}

/// Why a move can no longer be taken back. A later bar in this list replaces an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bar {
    GivenPath,
    EnRoute,
    DroppedOff,
    Opposed,
}

impl Move {
    fn may_take_back(&self) -> Ruling {
        Err(match self.bar {
            None => return Ok(()),
            Some(Bar::GivenPath) => "NM10: a surface move along a given path cannot be undone",
            Some(Bar::EnRoute) => "AR1: with en-route interception a flight cannot be undone",
            Some(Bar::DroppedOff) => "NM10: a move that dropped ships off cannot be undone",
            Some(Bar::Opposed) => "NM11: an opponent has had a decision to make since that move",
        })
    }
}

impl Game {
    pub fn offer_take_backs(&self, question: &mut Question) {
        let decider = question.decider;
        for made in self.state.moves.iter().filter(|made| made.power == decider) {
            let ruling = made.may_take_back().and_then(|()| self.is_independent(made));
            question.rule(Choice::TakeBack { number: made.number }, ruling);
        }
    }

    /// A later move may have used the ground that this one took, or the deck that a plane left.
    fn is_independent(&self, made: &Move) -> Ruling {
        let is_latest = self.state.moves.last().is_some_and(|latest| latest.number == made.number);
        require(
            is_latest || made.paid != Some(Activity::LandMove),
            "LD2: later land moves must be undone first",
        )?;
        made.before.iter().try_for_each(|(&id, before)| match before.place {
            Place::Aboard(ship) if !made.before.contains_key(&ship) => {
                transport::may_carry(self, self.unit(ship), self.unit(id))
            }
            _ => Ok(()),
        })
    }
}

impl Play<'_> {
    /// Opens the record of a move, and pays for it.
    pub fn begin_move(&mut self, power: CountryId, paid: Option<Activity>) {
        let number = self.state.moves.last().map_or(1, |last| last.number.saturating_add(1));
        self.state.moves.push(Move {
            number,
            power,
            paid,
            before: BTreeMap::new(),
            captured: BTreeMap::new(),
            factories: BTreeMap::new(),
            bar: None,
        });
        if let Some(activity) = paid {
            self.spend(power, activity);
        }
    }

    /// Notes a unit and its cargo before the latest move changes them.
    pub fn remember(&mut self, id: UnitId) {
        let touched =
            self.units().filter(|unit| unit.id() == id || unit.place == Place::Aboard(id));
        let touched: Vec<_> = touched.map(|unit| (unit.id(), *unit)).collect();
        let Some(latest) = self.state.moves.last_mut() else { return };
        for (id, counter) in touched {
            latest.before.entry(id).or_insert(counter);
        }
    }

    pub fn remember_control(&mut self, hex: Hex) {
        let factories = self.state.economy.factories.get(&hex).cloned();
        if let Some((holder, latest)) = self.controller(hex).zip(self.state.moves.last_mut()) {
            latest.captured.entry(hex).or_insert(holder);
            latest.factories.extend(factories.map(|factories| (hex, factories)));
        }
    }

    pub fn bar_move(&mut self, bar: Bar) {
        if let Some(latest) = self.state.moves.last_mut() {
            latest.bar = latest.bar.max(Some(bar));
        }
    }

    pub fn call_off_move(&mut self) {
        if let Some(latest) = self.state.moves.last() {
            self.take_back(latest.number);
        }
    }

    pub fn take_back(&mut self, number: u16) {
        let Some(position) = self.state.moves.iter().position(|made| made.number == number) else {
            return;
        };
        let made = self.state.moves.remove(position);
        for (unit, counter) in made.before {
            self.restore(unit, counter);
        }
        for (hex, holder) in made.captured {
            self.set_controller(hex, holder);
        }
        self.state.economy.factories.extend(made.factories);
        if let Some(activity) = made.paid {
            self.refund(made.power, activity);
        }
    }

    /// NM11. Kept here, where every question passes, so that no routine can forget it.
    pub(super) fn seal_moves_against(&mut self, decider: CountryId) {
        let mut moves = std::mem::take(&mut self.state.moves);
        for made in moves.iter_mut().filter(|made| !self.are_allies(made.power, decider)) {
            made.bar = Some(Bar::Opposed);
        }
        self.state.moves = moves;
    }
}

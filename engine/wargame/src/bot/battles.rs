//! Which attacks to make on land, and how to see them through.

use std::cmp::Reverse;

use super::outlook::{OBJECTIVE, Stance, strength};
use super::{Bot, Score};
use crate::atlas::{Hex, Kind, UnitId};
use crate::game::{Choice, Status, TABLES, Unit};
use crate::land::{Attack, Front, odds};

const DIE: Score = 6;
/// What a unit destroyed is worth, on the scale of [`Outlook::worth`](super::Outlook::worth).
const UNIT: Score = 30;
const DISORGANISED: Score = 8;
/// Targets are this far apart, so that neighbouring units gather against the same one.
const FRONTAGE: u32 = 3;
/// Units further than this many hexes from a target are not counted on.
const LONGEST_MOVE: u32 = 5;

impl Bot<'_> {
    /// What an attack on `hex` by these units can be expected to gain, by the results table.
    pub(super) fn prospects(&self, hex: Hex, units: &[Unit]) -> Score {
        let outlook = self.outlook();
        let Some(base) = units.first().map(|unit| unit.place.hex().unwrap_or(hex)) else {
            return 0;
        };
        let has_staff = units.iter().any(|unit| unit.kind() == Kind::Headquarters);
        let column = odds::column(
            self.game,
            &Attack {
                hex,
                power: self.power,
                units: units.iter().map(|unit| unit.id()).collect(),
                attack_support: self.air_support(hex),
                defence_support: 0,
                shifts: has_staff.into(),
            },
        );
        // In halves: an attacking side counts a loss as no worse than the enemy's.
        let caution = match outlook.stance(base) {
            _ if outlook.is_desperate() && outlook.worth(hex) >= OBJECTIVE => 0,
            Stance::Attack => 2,
            Stance::Manoeuvre => 3,
            Stance::Defend => 5,
            Stance::Retreat => 10,
        };
        let outcome = |die: Score| {
            let row = TABLES.land.results.iter().rfind(|row| row.from <= die + 2 * column)?;
            let won =
                outlook.worth(hex) * Score::from(row.retreat) + UNIT * Score::from(row.defender);
            let lost =
                UNIT * Score::from(row.attacker) + DISORGANISED * Score::from(row.disorganises);
            Some(won - caution * lost / 2)
        };
        (1..=DIE).filter_map(outcome).sum::<Score>() / DIE
    }

    /// The enemy-held hexes worth gathering against, each with what a point of strength earns there.
    pub(super) fn choose_targets(&self) -> Vec<(Hex, Score)> {
        let promise = |&hex: &Hex| {
            let units = self.within_reach(hex);
            (self.prospects(hex, &units), hex, strength(&units))
        };
        let mut promising: Vec<_> = self.outlook().enemies.keys().map(promise).collect();
        promising.sort_by_key(|&(gain, ..)| Reverse(gain));
        let mut targets: Vec<(Hex, Score)> = Vec::new();
        for (gain, hex, strength) in promising.into_iter().filter(|&(gain, ..)| gain > 0) {
            if targets.iter().all(|(other, _)| other.distance(hex) >= FRONTAGE) {
                targets.push((hex, 1 + 2 * gain / strength.max(1)));
            }
        }
        targets
    }

    /// The power's units that are beside `hex`, or look able to get there in this impulse.
    pub(super) fn within_reach(&self, hex: Hex) -> Vec<Unit<'_>> {
        let friends = self.outlook().friends.iter();
        let near = friends.filter(|(at, _)| at.distance(hex) <= LONGEST_MOVE);
        let placed =
            near.flat_map(|(at, units)| units.iter().map(|&unit| (at.distance(hex), unit)));
        let able = placed.filter(|&(distance, unit)| {
            let reach = if unit.is_fresh() { unit.factors().movement } else { 1 };
            distance <= reach.into()
                && !unit.is(Status::Disorganised)
                && self.game.commands(self.power, unit)
        });
        able.map(|(_, unit)| unit).collect()
    }

    /// Every unit that can joins an attack once it is declared. Then the next best one is begun.
    pub(super) fn declare_attack(&self) -> Option<Choice> {
        let attackers = |target: Hex| -> Vec<_> {
            let offers = self.question.choices().filter_map(|choice| match choice {
                Choice::Attack { unit, hex } if hex == target => Some(self.game.unit(unit)),
                _ => None,
            });
            offers.collect()
        };
        self.best(|choice| match choice {
            Choice::Attack { hex, .. } if self.game.attack_on(hex).is_some() => Some(Score::MAX),
            Choice::Attack { hex, .. } => Some(self.prospects(hex, &attackers(hex))),
            _ => None,
        })
    }

    /// What landing in an enemy hex from the sea or the air is worth: only an empty objective is.
    pub(super) fn rate_descent(&self, hex: Hex) -> Score {
        let outlook = self.outlook();
        let is_open = !outlook.enemies.contains_key(&hex) && self.game.attack_on(hex).is_none();
        if is_open { outlook.worth(hex) - OBJECTIVE } else { -OBJECTIVE }
    }

    pub(super) fn invade(&self) -> Option<Choice> {
        let best_beach = |unit: UnitId| {
            let sea = self.game.whereabouts(self.game.unit(unit)).sea()?;
            let coast = self.game.atlas.map.seas[sea].coast.iter();
            let beaches = coast.filter(|&&hex| self.game.is_hostile(hex, self.power));
            beaches.map(|&hex| self.rate_descent(hex)).max()
        };
        self.best(|choice| match choice {
            Choice::Pick { unit } => best_beach(unit),
            Choice::Invade { hex, .. } => Some(self.rate_descent(hex)),
            _ => None,
        })
    }

    /// Support is given while it can still change the odds.
    pub(super) fn support(&self, hex: Hex) -> Option<Choice> {
        let column = odds::column(self.game, self.game.attack_on(hex)?);
        let is_attacker = self.side == self.game.state.phasing;
        let helps = if is_attacker { column < TABLES.land.best_odds } else { column > 0 };
        self.best(|_| Some(helps.into()))
    }

    pub(super) fn settle_battle(&self, hex: Hex) -> Option<Choice> {
        self.best(|choice| match choice {
            Choice::Retreat { unit, hex } => self.rate_refuge(self.game.unit(unit), hex),
            Choice::Advance { unit } => self.rate_advance(self.game.unit(unit), hex),
            other => self.rate_anywhere(other),
        })
    }

    fn rate_refuge(&self, unit: Unit, hex: Hex) -> Option<Score> {
        let crowding = if self.has_room(unit, hex) { 0 } else { OBJECTIVE };
        Some(self.garrison_worth(unit, hex) - self.outlook().threat(hex, 1) - crowding)
    }

    fn rate_advance(&self, unit: Unit, hex: Hex) -> Option<Score> {
        let from = unit.place.hex().filter(|_| self.has_room(unit, hex))?;
        let is_taken = self.game.is_hostile(hex, unit.country());
        let prize = if is_taken { self.outlook().worth(hex) } else { 0 };
        let is_supplied = Front::new(self.game, unit.country()).is_supplied(hex);
        let change = self.garrison_worth(unit, hex) - self.garrison_worth(unit, from);
        Some(prize + change - if is_supplied { 0 } else { UNIT })
    }

    /// The strongest are restored first.
    pub(super) fn reorganise(&self) -> Option<Choice> {
        self.best(|choice| match choice {
            Choice::Reorganise { unit } => Some(1 + strength([&self.game.unit(unit)])),
            _ => Some(1),
        })
    }
}

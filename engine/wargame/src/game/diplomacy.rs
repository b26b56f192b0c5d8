//! Who commands whom, who is at war with whom, and who holds a hex.

use super::{Game, Unit};
use crate::atlas::{CountryId, Hex, Side};

pub(super) fn war_between(one: CountryId, other: CountryId) -> (CountryId, CountryId) {
    (one.min(other), one.max(other))
}

impl Game {
    /// The major powers of a side that are still in the game, in order.
    pub fn powers(&self, side: Side) -> Vec<CountryId> {
        let of_side = self.atlas.powers().filter(|power| power.side() == Some(side));
        of_side.map(|power| power.id).filter(|&power| self.is_standing(power)).collect()
    }

    /// Every major power still in the game, those of the side with the initiative first.
    pub fn all_powers(&self) -> Vec<CountryId> {
        let first = self.state.initiative;
        [self.powers(first), self.powers(first.enemy())].concat()
    }

    /// The power that decides for a whole side (SQ3).
    pub fn leader(&self, side: Side) -> CountryId {
        let founder = || self.atlas.powers().find(|power| power.side() == Some(side)).map(|p| p.id);
        self.powers(side).first().copied().or_else(founder).expect("each side has a major power")
    }

    /// The major power that decides for a country; `None` for a neutral minor.
    pub fn power_of(&self, country: CountryId) -> Option<CountryId> {
        let known = &self.atlas.map.countries[country];
        // A major power too is aligned while it has a collaborating government (PO3).
        let patron = self.state.aligned.get(&country).copied();
        let is_ruled = known.side().is_some() || known.sovereign() != country;
        patron.or(is_ruled.then(|| known.sovereign()))
    }

    /// The major power that decides for a unit that is in the war.
    pub fn owner(&self, unit: Unit) -> CountryId {
        self.power_of(unit.country()).unwrap_or_else(|| self.leader(self.state.phasing.enemy()))
    }

    pub fn commands(&self, power: CountryId, unit: Unit) -> bool {
        self.power_of(unit.country()) == Some(power)
    }

    pub fn side_of(&self, country: CountryId) -> Option<Side> {
        self.atlas.map.countries[self.power_of(country)?].side()
    }

    pub fn are_allies(&self, one: CountryId, other: CountryId) -> bool {
        one == other || self.side_of(one).is_some_and(|side| self.side_of(other) == Some(side))
    }

    /// A minor country shares the wars of the power that controls it.
    pub fn are_enemies(&self, one: CountryId, other: CountryId) -> bool {
        let with_power = |country| [country, self.power_of(country).unwrap_or(country)];
        let (ones, others) = (with_power(one), with_power(other));
        let at_war = |one, other| self.state.wars.contains(&war_between(one, other));
        ones[1] != others[1]
            && ones.iter().any(|&one| others.iter().any(|&other| at_war(one, other)))
            && !self.are_allies(one, other)
    }

    pub fn is_at_war(&self, power: CountryId) -> bool {
        self.state.wars.iter().any(|&(one, other)| one == power || other == power)
    }

    pub fn declare_war(&mut self, one: CountryId, other: CountryId) {
        self.state.wars.insert(war_between(one, other));
    }

    /// The country that controls a land hex.
    pub fn controller(&self, hex: Hex) -> Option<CountryId> {
        self.state.control.get(&hex).copied().or_else(|| self.atlas.first_controller(hex))
    }

    /// Changes who controls a hex, and nothing that follows from it.
    pub fn set_controller(&mut self, hex: Hex, country: CountryId) {
        if self.atlas.first_controller(hex) == Some(country) {
            self.state.control.remove(&hex);
        } else {
            self.state.control.insert(hex, country);
        }
    }

    pub fn is_friendly(&self, hex: Hex, to: CountryId) -> bool {
        self.controller(hex).is_some_and(|holder| self.are_allies(holder, to))
    }

    pub fn is_hostile(&self, hex: Hex, to: CountryId) -> bool {
        self.controller(hex).is_some_and(|holder| self.are_enemies(holder, to))
    }
}

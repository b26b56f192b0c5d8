//! Lending: an ally gets what the power itself has no use for.

use super::{Bot, Score};
use crate::atlas::{CountryId, Hex};
use crate::economy::planning::most_deliveries;
use crate::game::{Choice, Game, Place};

impl Bot<'_> {
    pub(super) fn lend(&self) -> Option<Choice> {
        self.best(|choice| match choice {
            Choice::LendResource { hex, to } => Some(self.rate_loan(hex, to)),
            Choice::LendPoint { to } => {
                Some((!self.has_units_to_buy(self.power) && self.has_units_to_buy(to)).into())
            }
            _ => None,
        })
    }

    /// How many more resources the two powers would deliver between them.
    fn rate_loan(&self, hex: Hex, ally: CountryId) -> Score {
        let delivered = |game: &Game| {
            (most_deliveries(game, self.power) + most_deliveries(game, ally)) as Score
        };
        let mut with_loan = self.game.clone();
        with_loan.state.economy.lent.insert(hex, ally);
        delivered(&with_loan) - delivered(self.game)
    }

    fn has_units_to_buy(&self, power: CountryId) -> bool {
        let game = self.game;
        game.units().any(|unit| {
            matches!(unit.place, Place::Force | Place::Repair)
                && unit.factors().cost > 0
                && game.options.admits(unit.kind())
                && game.commands(power, unit)
        })
    }
}

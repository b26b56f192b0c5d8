//! The rules of production (PR) and factories (FC), on the map of the Narrows.
//!
//! Ardia has a red and a blue factory in each of 0404 and 0503, two resources in 0303, and oil in
//! 0304. Its island, 0101, has a red factory and two resources. Belmark has a red and a blue factory
//! in each of 0603 and 0704. In the foundries, 0503, 0603, 0302 and 0902 also have a green one.

mod factories;
mod production;
mod routing;

use crate::fixture::{Position, Table, id};

impl Position {
    fn with_points(self, power: &str, points: i32) -> Self {
        self.with(|game| _ = game.state.economy.build_points.insert(id(power), points))
    }
}

impl Table {
    fn points(&self, power: &str) -> i32 {
        self.game().state.economy.points(id(power))
    }

    /// A hex's factories, as in `red, blue damaged repair`.
    fn factories(&self, hex: &str) -> String {
        let describe = |factory: &super::Factory| {
            let damaged = if factory.damaged { " damaged" } else { "" };
            let unit = factory.unit.map(|pool| format!(" {pool}")).unwrap_or_default();
            format!("{}{damaged}{unit}", factory.colour)
        };
        let factories = self.game().state.economy.factories_in(id(hex));
        factories.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

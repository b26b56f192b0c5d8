//! A game in progress, and the machinery that every rule uses. It knows no particular phase.
//!
//! [`Game`] is read by anyone. Only a [`Routine`] changes it, through a [`Play`].

mod budget;
mod decision;
mod dice;
mod diplomacy;
mod moves;
mod place;
mod play;
mod question;
mod routine;
pub mod stacking;
mod state;
mod tables;
mod units;

pub use budget::{Action, Activity, Budget};
pub use decision::{Choice, Decision};
pub use dice::Dice;
pub use moves::{Bar, Move};
pub use place::{Place, Waypoint};
pub use play::Play;
pub use question::{Question, Ruling, require};
pub use routine::{Caller, Flow, Part, Routine};
pub use state::{Outcome, State};
pub use tables::TABLES;
pub use units::{Counter, Status, Unit, Units};

use crate::atlas::{Atlas, OptionalRule, Options};
use crate::ferry::follow_orders;

/// Gives an enum the same word in messages, phases and marks as it has in JSON.
macro_rules! display_as_json {
    ($($type:ty),+) => {$(
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}
pub(crate) use display_as_json;

#[derive(Clone)]
pub struct Game {
    pub atlas: &'static Atlas,
    pub options: Options,
    pub state: State,
    pub dice: Dice,
}

impl Game {
    /// The scenario as printed, before anything is played.
    pub fn new(atlas: &'static Atlas, options: Options, seed: u64) -> Self {
        Self { atlas, options, state: State::new(atlas, options), dice: Dice::new(seed) }
    }

    pub fn has(&self, rule: OptionalRule) -> bool {
        self.options.has(rule)
    }

    /// What must be decided next; `None` once the game is over.
    pub fn question(&self) -> Option<Question> {
        let asked = self.state.stack.last()?.routine().ask(self);
        Some(follow_orders(self, asked))
    }
}

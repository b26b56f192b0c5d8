//! The naval rules, tried in the Narrows. Its five sea areas form a ring:
//! west-reach, north-sound, east-reach, holm-gulf, south-sound.
//!
//! Ardia's ports are 0101 (on west-reach), 0302 (on west-reach and north-sound), and the minor
//! ports 0205 (west-reach) and 0503 (north-sound). Its enemy is Belmark.

mod combat;
mod interception;
mod movement;
mod transport;

use super::movement::NavalMovement;
use crate::fixture::{Position, Table, id};
use crate::game::Action;

fn narrows() -> Position {
    Position::empty("skirmish")
}

/// Ardia's naval movement phase.
fn moving(position: Position, action: Action) -> Table {
    position.acting("ardia", action).begin(NavalMovement::new(id("ardia")))
}

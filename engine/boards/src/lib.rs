//! The board games bundled with Quiver, each a [`quiver_protocol::Engine`].
//!
//! This crate is internal to Quiver: reach the games through `builtin = "draughts"` and the like.
//! A game in `games` holds only its rules. `table` adds what all share: setups, saves, undo,
//! repetition, display events, the bot and mirroring.

mod board;
mod brisk;
mod games;
mod grid;
mod picture;
mod piece;
mod rules;
mod table;
mod text;
mod view;

use games::{amazons, draughts, fanorona, hanga_roa, quantum_morris};
use table::Table;

/// Russian draughts.
pub type Draughts = Table<draughts::Position<draughts::Tournament>>;

/// Russian draughts with the house rule that nobody has to begin a capture.
pub type CasualDraughts = Table<draughts::Position<draughts::Casual>>;

/// The same with a slip, for the tour: a capture does not restart the count towards a draw.
pub type CarelessDraughts = Table<draughts::Position<draughts::Careless>>;

/// Casual draughts, where a capture goes on by itself if it can go only one way.
pub type BriskDraughts = brisk::Brisk<CasualDraughts>;

/// Fanorona, on 9×5 points.
pub type Fanorona = Table<fanorona::Position>;

/// The Game of the Amazons.
pub type Amazons = Table<amazons::Position>;

/// Hanga Roa, on 9×9, 7×7 or 5×5 squares.
pub type HangaRoa = Table<hanga_roa::Position>;

/// Quantum Morris.
pub type QuantumMorris = Table<quantum_morris::Position>;

//! The rules of each game. `docs/board-games.md` gives them in words.

pub mod amazons;
pub mod draughts;
pub mod fanorona;
pub mod hanga_roa;
pub mod quantum_morris;

//! The rules of each game. The crate's README gives them in words.

pub mod amazons;
pub mod draughts;
pub mod fanorona;
pub mod hanga_roa;
pub mod quantum_morris;

//! Tests the board games through the interface that Quiver uses.

mod amazons;
mod draughts;
mod fanorona;
mod hanga_roa;
mod quantum_morris;
mod support;
mod table;

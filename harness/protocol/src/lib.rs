//! Connects a Rust game to Quiver, the regression harness for turn-based games.

//! Regression testing and bug tracking for turn-based games.

//! The bundled games.

pub mod wargame;
pub mod wargame_rules;

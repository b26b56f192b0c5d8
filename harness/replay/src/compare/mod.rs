//! Comparing observations under a project's compare rules.
//!
//! One walk serves comparing and accepting, so the two cannot disagree about what differs.

mod align;
mod change;
mod keys;
mod mask;
mod matching;
mod path;
mod rules;
mod select;
#[cfg(test)]
mod tests;
mod tolerance;
mod trail;
mod walk;

pub use align::Aligned;
pub use change::{Alteration, Change, Difference, Symptom, even_null};
pub use mask::Mask;
pub use rules::{Rules, RulesTable};
pub use tolerance::Tolerance;
pub use trail::Numbers;
pub use trail::Trail;
pub use walk::{Choice, Found};

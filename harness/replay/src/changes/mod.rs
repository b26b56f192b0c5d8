//! Changes: the differences between two lined-up runs of observations, each at the step where it is
//! born. A difference that is only carried forward is no change.

mod gap;
mod kind;
mod tally;
#[cfg(test)]
mod tests;
mod totals;
mod tracker;

pub use kind::{Kind, Manner};
pub(crate) use tally::truncate;
pub use tally::{Amount, Changes, Tally};
pub use totals::{Example, Total, Totals};
pub use tracker::Tracker;

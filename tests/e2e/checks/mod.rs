//! No check passes without checking.

pub mod conditions;
pub mod coverage;
pub mod false_passes;
pub mod misspelt_members;

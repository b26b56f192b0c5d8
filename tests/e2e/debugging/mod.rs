//! Looking into one case.

pub mod export;
pub mod r#try;

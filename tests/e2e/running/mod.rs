//! Replaying cases, and what a run reports.

pub mod bad_input;
pub mod cargo_test;
pub mod ci_outputs;
pub mod fail_fast;
pub mod flaky;
pub mod misbehaving_engines;
pub mod pages;
pub mod reply_hashes;
pub mod verdicts;

//! From a tester's file to the monthly report.

pub mod bisect;
pub mod import;
pub mod known;
mod later_steps;
pub mod ledger;
pub mod privacy;
pub mod report;
pub mod report_lists;
pub mod repro;
pub mod repro_zips;

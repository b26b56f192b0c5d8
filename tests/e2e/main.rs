//! Runs the real binary in temporary projects.

mod accept;
mod audit;
mod bad_input;
mod coverage;
mod doctor;
mod explore;
mod git;
mod init;
mod journals;
mod record;
mod shrink;
mod import;
mod ledger;
mod record;
mod report;
mod support;
mod verdicts;
mod wargame;

//! Runs the real binary in temporary projects.

mod accept;
mod audit;
mod bad_input;
mod coverage;
mod doctor;
mod explore;
mod git;
mod import;
mod init;
mod journals;
mod ledger;
mod record;
mod report;
mod shrink;
mod support;
mod tour;
mod verdicts;
mod wargame;

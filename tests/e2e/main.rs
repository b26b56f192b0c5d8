//! Runs the real binary in temporary projects.

mod accept;
mod audit;
mod bad_input;
mod bisect;
mod ci_outputs;
mod coverage;
mod doctor;
mod explore;
mod git;
mod import;
mod init;
mod journals;
mod known;
mod ledger;
mod pages;
mod record;
mod report;
mod repro;
mod repro_zips;
mod shrink;
mod support;
mod tour;
mod r#try;
mod verdicts;
mod wargame;

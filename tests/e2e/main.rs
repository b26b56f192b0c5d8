//! Runs the real binary in temporary projects.

mod accept;
mod bad_input;
mod doctor;
mod git;
mod init;
mod record;
mod support;
mod verdicts;

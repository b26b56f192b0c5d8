//! Runs the real binary in temporary projects.

mod bugs;
mod checks;
mod connecting;
mod debugging;
mod games;
mod manual;
mod running;
mod search;
mod storage;
mod support;
mod upkeep;

//! What `quiver debug` asks of an engine, through its environment.

use std::env;
use std::ffi::OsString;
use std::io;

use crate::wire::Op;

/// Names a file of requests, which leaves standard input to a debugger.
pub const REQUESTS: &str = "QUIVER_REQUESTS";
/// Names a file for the replies, which keeps them off the terminal.
pub const REPLIES: &str = "QUIVER_REPLIES";

/// One that is empty is not set.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Counts the steps of a game, and stops before the one that `QUIVER_STOP` names.
#[derive(Default)]
pub struct Stop {
    before: Option<u64>,
    waits: bool,
    step: u64,
}

impl Stop {
    pub fn from_environment() -> Self {
        Self {
            before: env::var("QUIVER_STOP").ok().and_then(|step| step.parse().ok()),
            waits: variable("QUIVER_WAIT").is_some(),
            step: 0,
        }
    }

    pub fn if_before(&mut self, op: Op) {
        match op {
            Op::Start | Op::Load => self.step = 0,
            Op::Apply | Op::Undo => self.step += 1,
            _ => return,
        }
        if self.before != Some(self.step) {
            return;
        }
        if self.waits || !is_traced() {
            eprintln!(
                "Process {} is waiting before step {}. Attach a debugger, then press Enter.",
                std::process::id(),
                self.step
            );
            let _ = io::stdin().read_line(&mut String::new());
        }
        #[cfg(target_os = "linux")]
        if is_traced() {
            use rustix::process::{Signal, getpid, kill_process};

            eprintln!("Stopped before step {}. Set a breakpoint, and continue.", self.step);
            let _ = kill_process(getpid(), Signal::TRAP);
        }
    }
}

/// Only Linux tells safe code whether a debugger is attached.
fn is_traced() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter_map(|line| line.strip_prefix("TracerPid:")).any(|id| id.trim() != "0")
}

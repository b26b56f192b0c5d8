//! Small engines that are wrong on purpose: `faulty GAME [FAULT [STEP]]`.
//!
//! Each check that quiver makes is proved by one of them. With no fault, a game is sound.

mod skirmish;
mod tamper;

use std::sync::LazyLock;

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| std::env::args().skip(1).collect());

/// Whether this process was given the fault. Several can be joined with `+`.
fn has(fault: &str) -> bool {
    ARGUMENTS.get(1).is_some_and(|faults| faults.split('+').any(|given| given == fault))
}

/// The step at which a fault strikes.
fn fault_step() -> u32 {
    ARGUMENTS.get(2).map_or(0, |step| step.parse().expect("STEP is a number"))
}

fn main() -> std::io::Result<()> {
    match ARGUMENTS[0].as_str() {
        "skirmish" => skirmish::serve(),
        other => panic!("there is no game {other:?}"),
    }
}

//! `lockstep`: each player's machine, fed the same decisions, agrees with the plain game.

use std::collections::BTreeSet;

use super::trace::{Checking, Counts, Trace, follow, logged};
use crate::Observation;
use crate::engine::Session;

/// Each name seen in `to_act`.
pub(super) fn seats(trace: &Trace) -> BTreeSet<String> {
    trace.seen.iter().flat_map(Observation::to_act).collect()
}

pub(super) fn check(
    trace: &Trace,
    seats: &BTreeSet<String>,
    sessions: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    let mut machines = Vec::new();
    for (seat, session) in seats.iter().zip(sessions) {
        let how = format!("on the machine of {seat}");
        let answer = counts.unless_refused(session.start_as(&trace.play.start, Some(seat)));
        if let Some(answer) = answer.transpose() {
            counts.compared += 1;
            logged(session, trace.at(0, &how).agrees(answer))?;
            machines.push((session, how));
        }
    }
    for step in 1..trace.seen.len() {
        for (session, how) in &mut machines {
            counts.compared += 1;
            follow(session, trace.at(step, how))?;
        }
    }
    Ok(())
}

//! `lockstep`: each player's machine, fed the same decisions, agrees with the plain game.

use std::collections::BTreeSet;

use super::trace::{Checking, Counts, Trace, logged};
use quiver_replay::Observation;
use quiver_replay::compare::Choice;
use quiver_replay::engine::{Answer, Session};
use quiver_replay::observation::is_within;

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
        let Some(answer) = answer.transpose() else {
            counts.skipped += trace.seen.len();
            continue;
        };
        counts.compared += 1;
        logged(session, agrees(trace, 0, seat, &how, answer))?;
        machines.push((session, seat, how));
    }
    for step in 1..trace.seen.len() {
        for (session, seat, how) in &mut machines {
            counts.compared += 1;
            let answer = trace.request(session, step);
            logged(session, agrees(trace, step, seat, how, answer))?;
        }
    }
    Ok(())
}

/// A machine may differ in what its seat may not know. In a game with secrets, it may also leave
/// out other players' decisions, which would give theirs away.
fn agrees(
    trace: &Trace,
    step: usize,
    seat: &str,
    how: &str,
    answer: Answer<Observation>,
) -> Checking {
    let (spot, plain, private) = (trace.at(step, how), &trace.seen[step], &trace.engine.private);
    let Some(actual) = answer.as_ref().ok().filter(|_| !private.is_empty()) else {
        return spot.agrees(answer);
    };
    let others_act = plain.to_act().iter().any(|name| name != seat);
    let expected = trace.engine.rules.merge(&plain.compared, &actual.compared, |found| {
        let pointer = found.pointer();
        let is_unlisted = others_act && is_within(&pointer, "/legal") && found.actual.is_none();
        if is_unlisted || private.hides(&pointer, seat) { Choice::Take } else { Choice::Keep }
    });
    spot.gives(&expected, answer)
}

//! `ending`: play is not caught in a few positions with no way to a result, and neither is the
//! game's own bot.

mod positions;
mod walk;

use std::sync::Arc;

use positions::{counters, distinct, position};
use quiver_replay::compare::Rules;
use quiver_replay::engine::Session;
use quiver_replay::recording::Recording;
use quiver_replay::{Engine, Failure, Observation, Result};
use walk::{FEW, GLANCE, PROOF, Playout, Prospect, Walker};

use super::choices::dead_end;
use super::trace::{Checking, Counts, Halt, Trace, logged};
use super::{Reach, has_own_bot};

pub(super) fn check(
    trace: &Trace,
    session: &mut Session,
    reach: Reach,
    counts: &mut Counts,
) -> Checking {
    if trace.failure.is_some() {
        counts.skipped += 1;
        return Ok(());
    }
    let (end, last) = (trace.steps().len(), &trace.seen[trace.steps().len()]);
    let mut walks = Vec::new();
    match (last.result(), last.legal()) {
        (Some(_), _) => counts.compared += 1,
        // Without a list of decisions, nothing shows that every way out was tried.
        (None, None) => counts.skipped += 1,
        (None, Some(_)) => walks.push((end, Walker::Thorough)),
    }
    if has_own_bot(session)? {
        let mut starts = vec![if last.result().is_some() { end / 2 } else { end }];
        starts.extend((reach == Reach::Far && starts[0] > 0).then_some(0));
        starts.retain(|&step| trace.seen[step].result().is_none());
        walks.extend(starts.into_iter().map(|step| (step, Walker::Bot)));
    }
    for (from, walker) in walks {
        let mut go = |length| -> Checking<_> {
            let mut walk = Playout::new(trace, from, walker);
            let way = walk.go(session, length);
            Ok((logged(session, way)?, walk.made.len()))
        };
        let glance = (reach == Reach::Near).then(|| go(GLANCE)).transpose()?;
        match glance
            .filter(|(way, _)| matches!(way, Prospect::Open))
            .map_or_else(|| go(PROOF), Ok)?
        {
            (Prospect::Open, decisions) => counts.compared += decisions,
            (Prospect::Unknown, _) => counts.skipped += 1,
            (Prospect::Closed(trap), decisions) => {
                counts.compared += decisions + 1;
                return Err(Halt::Failed(trap.failure));
            }
        }
    }
    Ok(())
}

/// Why a recorded game can never end, if it is caught where it stops.
pub fn endlessness(engine: &Arc<Engine>, recording: &Recording) -> Result<Option<Failure>> {
    let (mut cursor, steps) = (recording.expected.cursor(), recording.expected.steps());
    let latest = (steps / 2).max(steps.saturating_sub(2 * FEW))..steps;
    let latest = latest.map(|step| cursor.observation(step)).collect::<Result<Vec<_>>>()?;
    let Some(last) = latest.last().filter(|_| looks_caught(&engine.rules, &latest)) else {
        return Ok(None);
    };
    let session = &mut Session::new(engine);
    let walker = match last.legal() {
        Some(_) => Walker::Thorough,
        None if has_own_bot(session)? => Walker::Bot,
        None => return Ok(None),
    };
    let trace = Trace::of(session, &recording.play)?;
    if trace.failure.is_some() {
        return Ok(None);
    }
    match Playout::new(&trace, trace.steps().len(), walker).go(session, PROOF) {
        Ok(Prospect::Closed(trap)) => Ok(trap.is_at_hand.then_some(*trap.failure)),
        Err(Halt::Abort(error)) => Err(error),
        _ => Ok(None),
    }
}

/// Whether the latest positions of a game go round in circles, or end with nothing to do. It spares
/// most games the walk.
fn looks_caught(rules: &Rules, latest: &[Observation]) -> bool {
    let Some(last) = latest.last().filter(|last| last.result().is_none()) else { return false };
    let positions: Vec<_> = latest.iter().map(|seen| position(rules, &latest[0], seen)).collect();
    2 * distinct(&counters(&positions), &positions) <= positions.len()
        || dead_end(last, 0).is_some()
}

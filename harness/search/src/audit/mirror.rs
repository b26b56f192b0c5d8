//! `mirror`: mirrored decisions from the mirrored start give mirrored observations.
//!
//! Everything is mirrored by the process that plays the original game, at the position that it
//! belongs to. A start or a decision that it will not mirror leaves the rest of the play skipped.

use super::trace::{Checking, Counts, Refusals, Trace, follow, logged};
use quiver_replay::engine::{Answer, Mirror, Session, Stop};
use quiver_replay::observation::Arrival;
use quiver_replay::play::{Action, Start, Step};
use quiver_replay::{Json, Observation};

const ORIGINAL: &str = "in a game that is being mirrored";

pub(super) fn check(
    trace: &Trace,
    original: &mut Session,
    twin: &mut Session,
    counts: &mut Counts,
) -> Checking {
    counts.despite_refusals(|counts, refusals| pass(trace, original, twin, counts, refusals))
}

fn pass(
    trace: &Trace,
    original: &mut Session,
    twin: &mut Session,
    counts: &mut Counts,
    refusals: &mut Refusals,
) -> Checking {
    let before = counts.compared;
    for step in 0..trace.seen.len() {
        let mirroring = trace.at(step, "mirroring");
        let answer = if let Some(at) = step.checked_sub(1) {
            let answer = refusals.ask((step, 0), || mirror_step(original, &trace.play.steps[at]));
            let Some(mirrored) = mirroring.answer(answer)? else { break };
            follow(original, trace.at(step, ORIGINAL))?;
            twin.step(&mirrored)
        } else {
            follow(original, trace.at(step, ORIGINAL))?;
            let answer = refusals.ask((step, 0), || mirror_start(original, &trace.play.start));
            let Some(mirrored) = mirroring.answer(answer)? else { break };
            twin.start(&mirrored)
        };
        let expected = refusals.ask((step, 1), || mirror_observation(original, &trace.seen[step]));
        let swapped = trace.at(step, "with the sides swapped");
        let checked = match mirroring.answer(expected)? {
            Some(expected) => {
                counts.compared += 1;
                swapped.gives(&expected.compared, answer)
            }
            None => swapped.answer(answer).map(drop),
        };
        logged(twin, checked)?;
    }
    counts.skipped += trace.seen.len() - (counts.compared - before);
    Ok(())
}

fn mirror_start(session: &mut Session, start: &Start) -> Answer<Start> {
    match start {
        Start::Setup { setup, seed, rolls } => {
            let setup = session.mirror(Mirror::Setup, setup)?;
            Ok(Start::Setup { setup, seed: *seed, rolls: rolls.iter().cloned().collect() })
        }
        Start::Save(bytes) => {
            let text = str::from_utf8(bytes)
                .map_err(|_| Stop::Refused("only a save in UTF-8 can be mirrored".into()))?;
            let mirrored = session.mirror(Mirror::Save, &text.into())?;
            Ok(Start::Save(bytes.with_bytes(mirrored.label().as_bytes())))
        }
    }
}

fn mirror_step(session: &mut Session, step: &Step) -> Answer<Step> {
    let action = match &step.action {
        Action::Decision(decision) => Action::Decision(session.mirror(Mirror::Decision, decision)?),
        Action::Undo => Action::Undo,
    };
    // A purpose may name a side, so the mirrored game takes the faces in order.
    Ok(Step { action, rolls: step.rolls.iter().cloned().collect(), ..step.clone() })
}

fn mirror_observation(session: &mut Session, observation: &Observation) -> Answer<Observation> {
    let mirrored: Json = session.mirror(Mirror::Observation, &observation.compared)?;
    Observation::from_reply(&mirrored, Arrival::Played).map_err(|problem| {
        Stop::Crashed(format!("the engine broke the protocol: in the reply to mirror, {problem}"))
    })
}

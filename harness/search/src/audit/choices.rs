//! `choices`: there is always something to do, and what the engine lists or suggests can be played.
//!
//! These are the failures of `explore` that a plain replay would miss or mistake. A line with
//! `"bot":SEED` has the bot asked again before its decision, since asking may be what does the harm.
//! In the header, it has the bot asked at the end.

use super::trace::{Checking, Counts, Trace};
use quiver_replay::engine::{Session, Stop};
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::json::Object;
use quiver_replay::play::{Action, Step};
use quiver_replay::replay::find_broken_invariant;
use quiver_replay::{Json, Observation, Play, Result};

const BOT: &str = "bot";

/// Notes in a line or a header that the bot was asked with this seed.
pub fn note_bot(notes: &mut Object, seed: i128) {
    notes.edit([(BOT, Some(seed.into()))]);
}

/// Removes those notes from a play that does not need them.
pub fn forget_bot(play: &mut Play) {
    play.notes.edit([(BOT, None)]);
    play.steps.iter_mut().for_each(|step| step.notes.edit([(BOT, None)]));
}

/// Asks the bot at the position of a step.
pub fn ask_bot(
    session: &mut Session,
    seed: i128,
    position: &Observation,
    step: usize,
) -> Result<Result<Option<Json>, Box<Failure>>> {
    Ok(match session.suggest(seed) {
        Ok(decision) => Ok(decision),
        Err(stop) => {
            let mut failure = Failure::stopped(standing_at(position, step), stop)?;
            failure.message.insert_str(0, "asking the bot: ");
            Err(failure.with_log(session.log()).into())
        }
    })
}

/// The failure of a position that is not over and offers nothing to do.
pub fn dead_end(position: &Observation, step: usize) -> Option<Failure> {
    let is_stuck = position.result().is_none() && position.legal().is_some_and(<[_]>::is_empty);
    let message = "a dead end: the game is not over, and no decision is legal";
    is_stuck.then(|| Failure::new(Verdict::Violated, standing_at(position, step), message))
}

fn standing_at(position: &Observation, step: usize) -> Place {
    Place { step, decider: position.to_act(), ..Place::start(Some(position.phase())) }
}

pub(super) fn check(trace: &Trace, session: &mut Session, counts: &mut Counts) -> Checking {
    let play = &trace.play;
    let mut position = trace.at(0, "starting again").answer(session.start(&play.start))?;
    for step in 0..=play.steps.len() {
        counts.compared += 1;
        dead_end(&position, step).map_or(Ok(()), Err)?;
        let next = play.steps.get(step);
        let seed = next.map_or(&play.notes, |next| &next.notes).get(BOT).and_then(Json::as_integer);
        let suggested = match seed.filter(|_| position.result().is_none()) {
            Some(seed) => ask_bot(session, seed, &position, step)?.map_err(|failure| *failure)?,
            None => None,
        };
        let Some(next) = next else { break };
        match apply(trace, session, &position, next, step + 1, suggested.as_ref())? {
            Some(after) => position = after,
            None => break,
        }
    }
    Ok(())
}

/// Gives `None` where the play fails just as it does in a plain replay.
fn apply(
    trace: &Trace,
    session: &mut Session,
    position: &Observation,
    next: &Step,
    step: usize,
    suggested: Option<&Json>,
) -> Checking<Option<Observation>> {
    let place = || Place::after(position, &next.action, step);
    let failure = match (session.step(next), offer(position, &next.action, suggested)) {
        (Err(Stop::Refused(why)), Some(offer)) => {
            let message = format!("a decision that {offer} is refused: {why}");
            Failure::new(Verdict::Refused, place(), &message)
        }
        (Err(stop), _) => Failure::stopped(place(), stop)?,
        (Ok(after), _) => match find_broken_invariant(&after, &trace.engine.rules, place) {
            Some(failure) => failure,
            None => return Ok(Some(after)),
        },
    };
    if trace.failure.as_ref().is_some_and(|plain| plain.is_repeated_by(&failure)) {
        return Ok(None);
    }
    Err(failure.with_log(session.log()).into())
}

/// How the engine offered a decision, if it did.
fn offer(
    position: &Observation,
    action: &Action,
    suggested: Option<&Json>,
) -> Option<&'static str> {
    let Action::Decision(decision) = action else { return None };
    if position.legal().is_some_and(|legal| legal.contains(decision)) {
        return Some("is listed as legal");
    }
    (suggested == Some(decision)).then_some("the bot suggests")
}

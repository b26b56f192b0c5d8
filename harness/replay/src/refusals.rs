//! What a play says must be refused: a decision, an undo, or its own start.

use crate::engine::{Answer, Capability, Session, Stop};
use crate::failure::{Failure, Place, Verdict};
use crate::play::{Action, Start, Step};
use crate::{Observation, Play, Result};

/// Tries each `refuse` and `refuse_undo` line of a step. The position is reached by replay each
/// time: a refusal may spoil the game, and a save may lack the very thing that forbids the decision.
pub(crate) fn probe_refusals(
    session: &mut Session,
    play: &Play,
    step: usize,
    position: &Observation,
) -> Result<Option<Failure>> {
    let engine = session.engine().clone();
    for (action, because) in play.assertions_at(step).iter().filter_map(|it| it.refusal()) {
        let place = Place::after(position, &action, step);
        let failure = match session.restore(&play.start, &play.steps[..step]) {
            Err(stop) => Some(Failure::stopped(place, stop)?),
            Ok(again) => match engine.rules.compare(&position.compared, &again.compared) {
                difference if difference.is_empty() => probe(session, place, action, because)?,
                difference => Some(Failure::differing(Verdict::Flaky, place, difference)),
            },
        };
        if let Some(failure) = failure {
            return Ok(Some(failure.with_log(session.log())));
        }
    }
    Ok(None)
}

fn probe(
    session: &mut Session,
    place: Place,
    action: Action,
    because: &str,
) -> Result<Option<Failure>> {
    let subject = match &action {
        Action::Decision(decision) => {
            format!("a refuse line does not hold: {}", decision.canonical())
        }
        Action::Undo if !session.hello()?.can(Capability::Undo) => {
            return Ok(Some(cannot_ask(place, "a refuse_undo line", Capability::Undo)));
        }
        Action::Undo => "a refuse_undo line does not hold: the undo".to_owned(),
    };
    judge(session.step(&Step::new(action)), place, &subject, because)
}

/// Tries the start of a play whose header says why it is `refused`.
pub(crate) fn probe_start(
    session: &mut Session,
    start: &Start,
    because: &str,
) -> Result<Option<Failure>> {
    let (hello, place) = (session.hello()?, Place::start(None));
    let is_save = matches!(start, Start::Save(_));
    if is_save && !hello.can(Capability::Save) && !hello.can(Capability::Files) {
        return Ok(Some(cannot_ask(place, "`refused` in the header", Capability::Save)));
    }
    let what = if is_save { "save" } else { "setup" };
    let subject = format!("`refused` in the header does not hold: the {what}");
    let failure = judge(session.start(start), place, &subject, because)?;
    Ok(failure.map(|failure| failure.with_log(session.log())))
}

/// A session refuses by itself what the engine does not offer, which would pass for the answer.
fn cannot_ask(place: Place, line: &str, needed: Capability) -> Failure {
    let message =
        format!("{line} checks nothing: the engine does not list `{}` in `can`", needed.name());
    Failure::new(Verdict::Invalid, place, &message)
}

/// Bugs record these messages, so their wording must not change.
fn judge(
    answer: Answer<Observation>,
    place: Place,
    subject: &str,
    because: &str,
) -> Result<Option<Failure>> {
    let problem = match answer {
        Err(Stop::Refused(why)) if why.contains(because) => return Ok(None),
        Err(Stop::Refused(why)) => {
            format!("was refused because {why:?}, which does not say {because:?}")
        }
        Err(stop) => return Failure::stopped(place, stop).map(Some),
        Ok(_) => "was allowed".to_owned(),
    };
    Ok(Some(Failure::new(Verdict::Violated, place, &format!("{subject} {problem}"))))
}

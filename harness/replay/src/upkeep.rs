//! Keeping cases alive as rules and save formats move on: `cut` and `resave`.

use crate::corpus::{self, Case};
use crate::engine::{Pace, Session, Stop};
use crate::failure::{Failure, Verdict};
use crate::judge::Criteria;
use crate::play::{Play, Start};
use crate::{Project, Result, limits};

#[derive(Debug)]
pub enum Upkeep {
    /// What was done, for a person.
    Changed(String),
    Needless,
    /// Nothing was written, for this reason.
    Declined(String),
}

/// Ends a play before the decision that the rules now refuse. The expectations that remain are the
/// old ones, so a difference before the cut still has to be reviewed.
pub fn cut(project: &Project, session: &mut Session, case: &Case) -> Result<Upkeep> {
    let criteria = Criteria::of_play(&case.play)?;
    let judgement = criteria.judge(session, Pace::Ahead)?;
    let Some(failure) = judgement.failure.clone() else { return Ok(Upkeep::Needless) };
    if failure.verdict() != Verdict::Refused || failure.step == 0 {
        return Ok(Upkeep::Declined(format!("no decision is refused: {}", describe(&failure))));
    }
    if criteria.confirm(&case.engine, judgement, 1)?.verdict == Verdict::Flaky {
        return Ok(Upkeep::Declined(
            "a fresh process does not refuse it in the same way. Run `quiver audit`".into(),
        ));
    }
    let dropped = &case.play.steps[failure.step - 1..];
    // They are a person's word on the rules, and no command can give them back.
    if dropped.iter().any(|step| !step.assertions.is_empty()) {
        return Ok(Upkeep::Declined(format!(
            "cutting at step {} would lose expect or refuse lines. Move or delete them in {} first",
            failure.step,
            case.file.play_name()
        )));
    }
    let play = case.play.up_to(failure.step - 1);
    corpus::replace(
        project,
        &case.file,
        &case.play,
        &play,
        &case.expected.carried_over_to(&play)?,
    )?;
    Ok(Upkeep::Changed(format!(
        "kept {} of {} decisions ({})",
        play.steps.len(),
        case.play.steps.len(),
        describe(&failure)
    )))
}

/// Rewrites a case's save in the engine's current format, if every observation stays the same.
pub fn resave(project: &Project, session: &mut Session, case: &Case) -> Result<Upkeep> {
    let Start::Save(old) = &case.play.start else { return Ok(Upkeep::Needless) };
    if let Some(failure) = Criteria::of_case(case, None)?.judge(session, Pace::Ahead)?.failure {
        return Ok(Upkeep::Declined(format!("it must pass first: {}", describe(&failure))));
    }
    let new = match session.start(&case.play.start).and_then(|_| session.save()) {
        Ok(new) if new == *old => return Ok(Upkeep::Needless),
        Ok(new) => new,
        Err(Stop::Abort(error)) => return Err(error),
        Err(stop) => return Ok(Upkeep::Declined(format!("the engine could not save it: {stop}"))),
    };
    if new.len() > limits::FILE_BYTES {
        let limit = limits::in_mib(limits::FILE_BYTES);
        return Ok(Upkeep::Declined(format!("the new save is over the limit of {limit}")));
    }
    let change = format!("{} bytes → {}", old.len(), new.len());
    let play = Play { start: Start::Save(new), ..case.play.clone() };
    let expected = case.expected.carried_over_to(&play)?;
    if let Some(failure) =
        Criteria::of_play(&play)?.against(&expected).judge_afresh(&case.engine)?.failure
    {
        return Ok(Upkeep::Declined(format!(
            "the new save plays differently: {}",
            describe(&failure)
        )));
    }
    corpus::replace(project, &case.file, &case.play, &play, &expected)?;
    Ok(Upkeep::Changed(change))
}

fn describe(failure: &Failure) -> String {
    format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message)
}

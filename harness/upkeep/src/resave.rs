//! Keeps cases alive as the engine's save format moves on.

use quiver_replay::corpus::{self, Case};
use quiver_replay::engine::{Pace, Session, Stop};
use quiver_replay::failure::Failure;
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Play, Start};
use quiver_replay::{Project, Result, limits};

#[derive(Debug)]
pub enum Resave {
    /// What was done, for a person.
    Changed(String),
    Needless,
    /// Nothing was written, for this reason.
    Declined(String),
}

/// Rewrites a case's save in the engine's current format, if every observation stays the same.
pub fn resave(project: &Project, session: &mut Session, case: &Case) -> Result<Resave> {
    let Start::Save(old) = &case.play.start else { return Ok(Resave::Needless) };
    if let Some(failure) = Criteria::of_case(case, None)?.judge(session, Pace::Ahead)?.failure {
        return Ok(Resave::Declined(format!("it must pass first: {}", describe(&failure))));
    }
    let new = match session.start(&case.play.start).and_then(|_| session.save()) {
        Ok(new) if new == *old => return Ok(Resave::Needless),
        Ok(new) => new,
        Err(Stop::Abort(error)) => return Err(error),
        Err(stop) => return Ok(Resave::Declined(format!("the engine could not save it: {stop}"))),
    };
    if new.len() > limits::FILE_BYTES {
        let limit = limits::in_mib(limits::FILE_BYTES);
        return Ok(Resave::Declined(format!("the new save is over the limit of {limit}")));
    }
    let change = format!("{} bytes → {}", old.len(), new.len());
    let play = Play { start: Start::Save(new), ..case.play.clone() };
    let expected = case.expected.carried_over_to(&play)?;
    if let Some(failure) =
        Criteria::of_play(&play)?.against(&expected).judge_afresh(&case.engine)?.failure
    {
        return Ok(Resave::Declined(format!(
            "the new save plays differently: {}",
            describe(&failure)
        )));
    }
    corpus::replace(project, &case.file, &case.play, &play, &expected)?;
    Ok(Resave::Changed(change))
}

fn describe(failure: &Failure) -> String {
    format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message)
}

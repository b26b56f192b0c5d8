//! Keeps cases alive as the engine's save format moves on.

use quiver_replay::bugs::Bugs;
use quiver_replay::corpus::Case;
use quiver_replay::engine::{Pace, Session, Stop};
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Play, Start};
use quiver_replay::rewrite::{Basis, NewCase, Proposal};
use quiver_replay::{Failure, Problem, Result, limits};

/// A case with its save in the engine's current format, if every observation stays the same. It
/// comes with the sizes of the old save and the new.
pub fn resave(session: &mut Session, case: &Case, bugs: &Bugs) -> Result<Proposal<[usize; 2]>> {
    let declined = |why: String| Ok(Proposal::Declined(Problem::new(why)));
    // An open bug may lie in the save itself, so that stays as the tester sent it.
    let (Start::Save(old), None) = (&case.play.start, bugs.open_failure(&case.file.name)) else {
        return Ok(Proposal::Unchanged);
    };
    if case.play.refused().is_some() {
        return Ok(Proposal::Unchanged);
    }
    let criteria = match Criteria::of_case(case, None) {
        Ok(criteria) => criteria,
        Err(invalid) => return Ok(Proposal::Declined(Problem::from(&invalid))),
    };
    if let Some(failure) = criteria.judge(session, Pace::Ahead)?.failure {
        return declined(format!("it must pass first: {}", describe(&failure)));
    }
    let new = match session.start(&case.play.start).and_then(|_| session.save()) {
        Ok(new) if *new == **old => return Ok(Proposal::Unchanged),
        Ok(new) => new,
        Err(Stop::Abort(error)) => return Err(error),
        Err(stop) => return declined(format!("the engine could not save it: {stop}")),
    };
    if new.len() > limits::FILE_BYTES {
        let limit = limits::in_mib(limits::FILE_BYTES);
        return declined(format!("the new save is over the limit of {limit}"));
    }
    let sizes = [old.len(), new.len()];
    let play = Play { start: Start::Save(new), ..case.play.clone() };
    let expected = case.expected.carried_over_to(&play)?;
    let judgement = Criteria::of_play(&play)?.against(&expected).judge(session, Pace::Ahead)?;
    match judgement.failure {
        Some(failure) => {
            declined(format!("the new save plays differently: {}", describe(&failure)))
        }
        None => Ok(NewCase::new(play, expected, Basis::Played).proposed(sizes)),
    }
}

fn describe(failure: &Failure) -> String {
    format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message)
}

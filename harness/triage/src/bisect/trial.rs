//! What a case is held to at each commit.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::audit::Check;
use quiver_replay::compare::{Change, Choice};
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::judge::Criteria;
use quiver_replay::observation::is_within;
use quiver_replay::replay::Seen;
use quiver_replay::{Engine, Error, Failure, Verdict};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CommitVerdict {
    Good,
    Bad,
    /// It shows nothing either way, for this reason.
    Skipped(String),
}

pub(super) enum Test {
    /// Its invariants and assertions, and this audit. Old commits may differ in any other way.
    Alone(Option<Check>, Failure),
    Expectations(Failure),
    /// Some values at one step. Old commits may differ in all the others.
    Values {
        step: usize,
        sought: Vec<Change>,
        /// How the good commit differs there.
        harmless: Vec<Change>,
    },
}

/// What was seen of an engine, or why it showed nothing.
pub(super) type Trial<T> = Result<std::result::Result<T, String>>;

impl Test {
    pub fn apply(&self, case: &Case, engine: &Arc<Engine>) -> Result<CommitVerdict> {
        let by_signature = |sought: &Failure, found: Option<Failure>| match found {
            None => CommitVerdict::Good,
            Some(found) if found.signature == sought.signature => CommitVerdict::Bad,
            Some(found) => CommitVerdict::Skipped(describe(&found)),
        };
        let verdict = match self {
            Self::Alone(check, sought) => {
                failure_alone(case, *check, engine)?.map(|found| by_signature(sought, found))
            }
            Self::Expectations(sought) => {
                failure_compared(case, engine)?.map(|found| by_signature(sought, found))
            }
            Self::Values { step, sought, harmless } => changes_at(case, *step, sought, engine)?
                .map(|found| by_values(sought, harmless, &found)),
        };
        Ok(verdict.unwrap_or_else(CommitVerdict::Skipped))
    }
}

/// One value is enough either way, since a counter or a hash among them moves with any change.
fn by_values(sought: &[Change], harmless: &[Change], found: &[Change]) -> CommitVerdict {
    if sought.iter().any(|change| found.contains(change)) {
        return CommitVerdict::Bad;
    }
    let third_value = |change: &Change| {
        found.iter().find(|other| other.path == change.path && !harmless.contains(other))
    };
    match sought.iter().map(third_value).collect::<Option<Vec<_>>>().as_deref() {
        Some([other, ..]) => CommitVerdict::Skipped(format!("it differs in another way: {other}")),
        _ => CommitVerdict::Good,
    }
}

pub(super) fn failure_alone(
    case: &Case,
    check: Option<Check>,
    engine: &Arc<Engine>,
) -> Trial<Option<Failure>> {
    judge(Criteria::of_play(&case.play)?.under(check), check, engine)
}

pub(super) fn failure_compared(case: &Case, engine: &Arc<Engine>) -> Trial<Option<Failure>> {
    judge(Criteria::of_play(&case.play)?.against(&case.expected), None, engine)
}

fn judge(criteria: Criteria, check: Option<Check>, engine: &Arc<Engine>) -> Trial<Option<Failure>> {
    if let Some(obstacle) = obstacle(&mut Session::new(engine), check)? {
        return Ok(Err(obstacle));
    }
    Ok(match criteria.judge_afresh(engine)?.failure {
        Some(failure) if failure.verdict() == Verdict::Flaky => Err(describe(&failure)),
        failure => Ok(failure),
    })
}

/// How one step differs from its expectation at the paths of `sought`, in two fresh processes.
pub(super) fn changes_at(
    case: &Case,
    step: usize,
    sought: &[Change],
    engine: &Arc<Engine>,
) -> Trial<Vec<Change>> {
    let play = case.play.up_to(step).without_assertions();
    let expected = case.expected.cursor().observation(step)?;
    let mut seen = [Vec::new(), Vec::new()];
    for changes in &mut seen {
        let mut session = Session::new(engine);
        if let Some(obstacle) = obstacle(&mut session, None)? {
            return Ok(Err(obstacle));
        }
        let mut note = |seen: Seen| {
            if seen.step == step {
                let actual = &seen.observation.compared;
                engine.rules.merge_lined_up(&expected.compared, actual, |found| {
                    changes.push(found.change());
                    Choice::Keep
                });
            }
            Ok(())
        };
        if let Some(failure) =
            Criteria::of_play(&play)?.judge_observed(&mut session, &mut note)?.failure
        {
            return Ok(Err(describe(&failure)));
        }
    }
    let [first, second] = seen.map(|mut changes| {
        changes.retain(|change| sought.iter().any(|it| is_within(&change.path, &it.path)));
        changes
    });
    Ok(if first == second { Ok(first) } else { Err(format!("it is flaky at step {step}")) })
}

fn obstacle(session: &mut Session, check: Option<Check>) -> Result<Option<String>> {
    Ok(match session.hello() {
        Err(Error::Launch { reason, log, .. }) => {
            Some(format!("the engine will not launch: {reason}\n{log}"))
        }
        hello => {
            let hello = hello?;
            let lacking = check.and_then(Check::needs).filter(|&needed| !hello.can(needed));
            lacking.map(|_| "the engine does not offer what the audit needs".into())
        }
    })
}

pub(super) fn describe(failure: &Failure) -> String {
    format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message)
}

#[cfg(test)]
mod tests {
    use quiver_replay::Json;

    use super::*;

    fn changes(values: &[(&str, i64)]) -> Vec<Change> {
        let change = |&(path, actual): &(&str, i64)| Change {
            path: path.into(),
            expected: Some(Json::Int(0)),
            actual: Some(Json::Int(actual)),
        };
        values.iter().map(change).collect()
    }

    #[test]
    fn a_hash_decides_nothing_and_a_third_value_is_neither_good_nor_bad() {
        let (sought, harmless) = (changes(&[("/hp", 1), ("/hash", 1)]), changes(&[("/hp", 2)]));
        let verdict = |found| by_values(&sought, &harmless, &changes(found));
        assert_eq!(verdict(&[("/hp", 1), ("/hash", 7)]), CommitVerdict::Bad);
        assert_eq!(verdict(&[("/hash", 7)]), CommitVerdict::Good);
        assert_eq!(verdict(&[("/hp", 2), ("/hash", 7)]), CommitVerdict::Good);
        assert!(matches!(verdict(&[("/hp", 3), ("/hash", 7)]), CommitVerdict::Skipped(_)));
    }
}

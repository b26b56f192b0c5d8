//! The main job: replay many cases, confirm the failures, and group them by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::audit::{Auditor, Check};
use crate::corpus::{Case, CaseFile};
use crate::engine::{Pace, Session};
use crate::failure::{Failure, Place, UNKNOWN_PHASE, Verdict};
use crate::pool::{Jobs, Sessions};
use crate::replay::{Replay, Replayed};
use crate::{Error, Result};

/// How many cases of a group are run again in a fresh process. If one proves flaky, all are.
/// An engine that takes seconds to launch could not afford a launch for each of hundreds.
const CONFIRMED_PER_GROUP: usize = 4;

/// How an open bug's own case is known to fail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownFailure {
    pub bug: String,
    pub step: usize,
    /// A [`Verdict::name`].
    pub verdict: String,
    /// The audit that fails, if one does.
    pub check: Option<String>,
    /// A [`Failure::detail`].
    pub detail: String,
}

impl KnownFailure {
    pub fn describes(&self, failure: &Failure) -> bool {
        self.step == failure.step
            && self.verdict == failure.verdict().name()
            && self.check == failure.signature.check
            && self.detail == failure.detail()
    }
}

/// Known failures by the name of their case.
pub type KnownFailures = HashMap<String, KnownFailure>;

/// What became of one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    pub start_phase: String,
    /// The length of its play.
    pub decisions: usize,
    pub compared: usize,
    pub seconds: f64,
    /// Present for every verdict but `passed`.
    pub failure: Option<Failure>,
    /// The open bug whose own case this is.
    pub bug: Option<String>,
}

impl Outcome {
    /// A case of which nothing is known yet.
    pub fn new(name: &str) -> Self {
        let (name, start_phase) = (name.to_owned(), UNKNOWN_PHASE.to_owned());
        Self {
            name,
            verdict: Verdict::Passed,
            start_phase,
            decisions: 0,
            compared: 0,
            seconds: 0.0,
            failure: None,
            bug: None,
        }
    }

    /// A case whose files are missing, damaged or do not belong together.
    pub fn invalid(name: &str, error: &Error) -> Self {
        let mut failure = Failure::new(Verdict::Invalid, Place::start(None), &error.to_string());
        // Each needs its own repair, so each is a group of its own.
        failure.signature.messages = [name.to_owned()].into();
        Self::new(name).failing(failure)
    }

    pub fn failing(self, failure: Failure) -> Self {
        Self { verdict: failure.verdict(), failure: Some(failure), ..self }
    }

    pub fn engine(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// The phase that it failed in, or else started in.
    pub fn phase(&self) -> &str {
        self.failure.as_ref().map_or(&self.start_phase, |failure| &failure.phase)
    }

    /// Its failure, unless that is known.
    pub fn new_failure(&self) -> Option<&Failure> {
        self.failure.as_ref().filter(|_| self.verdict.fails_the_run())
    }
}

/// The cases that fail with one signature.
#[derive(Debug)]
pub struct Group<'a> {
    pub id: String,
    /// The one that fails soonest comes first: it is the example.
    pub cases: Vec<(&'a Outcome, &'a Failure)>,
}

/// Groups the failures that fail the run, the largest group first.
pub fn groups(outcomes: &[Outcome]) -> Vec<Group<'_>> {
    let mut by_id: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (outcome, failure) in
        outcomes.iter().filter_map(|outcome| Some((outcome, outcome.new_failure()?)))
    {
        by_id.entry(failure.signature.id()).or_default().push((outcome, failure));
    }
    let mut groups: Vec<_> = by_id.into_iter().map(|(id, cases)| Group { id, cases }).collect();
    for group in &mut groups {
        group
            .cases
            .sort_by_key(|(outcome, failure)| (failure.step, outcome.decisions, &outcome.name));
    }
    groups.sort_by_key(|group| Reverse(group.cases.len()));
    groups
}

pub struct Runner<'a> {
    pub jobs: Jobs,
    pub known: &'a KnownFailures,
    /// Hears of each case as it ends, before its failure is confirmed.
    pub on_outcome: &'a (dyn Fn(&Outcome) + Sync),
}

impl Runner<'_> {
    /// Gives an outcome for each case, in order of name.
    pub fn run(&self, cases: &[CaseFile]) -> Result<Vec<Outcome>> {
        // The longest go first, so that no worker is left with one at the end.
        let mut queue: Vec<_> = cases.iter().collect();
        queue.sort_by_cached_key(|case| Reverse(case.size()));
        let mut outcomes = self.jobs.map(&queue, |sessions, case| {
            self.run_case(sessions, case, Pace::Ahead).inspect(self.on_outcome)
        })?;
        outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        self.confirm_failures(cases, &mut outcomes)?;
        Ok(outcomes)
    }

    fn run_case(&self, sessions: &mut Sessions, file: &CaseFile, pace: Pace) -> Result<Outcome> {
        let began = Instant::now();
        let case = match file.load() {
            Ok(case) => case,
            Err(error) => return Ok(Outcome::invalid(&file.name, &error)),
        };
        let known = self.known.get(&file.name);
        if known.is_none() && case.expected.is_pending() {
            let problem = format!(
                "has no expectations yet and belongs to no open bug. Record them with `quiver add --replace {}`, or tie it to its bug with `quiver bug edit ID --case {}`",
                file.play_name(),
                file.name
            );
            return Ok(Outcome::invalid(
                &file.name,
                &Error::bad_file(file.play_name().as_ref(), None, problem),
            ));
        }
        let Replayed { compared, failure, .. } =
            match replay_case(sessions.get(&case.engine), &case, known, pace) {
                Err(error @ Error::Unreadable { .. }) => {
                    return Ok(Outcome::invalid(&file.name, &error));
                }
                replayed => replayed?,
            };
        let outcome = Outcome {
            start_phase: case
                .expected
                .phases()
                .first()
                .map_or(UNKNOWN_PHASE, String::as_str)
                .to_owned(),
            decisions: case.play.steps.len(),
            compared,
            seconds: began.elapsed().as_secs_f64(),
            bug: known.map(|known| known.bug.clone()),
            ..Outcome::new(&file.name)
        };
        Ok(judge(outcome, failure, known))
    }

    fn confirm_failures(&self, cases: &[CaseFile], outcomes: &mut [Outcome]) -> Result<()> {
        let files: HashMap<&str, &CaseFile> =
            cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let mut waiting: Vec<Vec<&CaseFile>> = groups(outcomes)
            .iter()
            .filter(|group| {
                !matches!(group.cases[0].0.verdict, Verdict::Invalid | Verdict::UnexpectedPass)
            })
            .map(|group| {
                group.cases.iter().map(|(outcome, _)| files[outcome.name.as_str()]).collect()
            })
            .collect();
        let samples = waiting
            .iter_mut()
            .map(|group| group.drain(..group.len().min(CONFIRMED_PER_GROUP)).collect());
        let samples: Vec<Vec<_>> = samples.collect();
        let flaky = self.run_again(&samples.concat(), outcomes)?;
        let suspects = samples
            .iter()
            .zip(waiting)
            .filter(|(sample, _)| sample.iter().any(|case| flaky.contains(&case.name)));
        self.run_again(&suspects.flat_map(|(_, rest)| rest).collect::<Vec<_>>(), outcomes)?;
        Ok(())
    }

    /// Runs each case in a fresh process, and names those that prove flaky.
    fn run_again(&self, cases: &[&CaseFile], outcomes: &mut [Outcome]) -> Result<Vec<String>> {
        let mut flaky = Vec::new();
        for second in self
            .jobs
            .map(cases, |_, case| self.run_case(&mut Sessions::default(), case, Pace::InTurn))?
        {
            let Ok(at) = outcomes.binary_search_by(|outcome| outcome.name.cmp(&second.name)) else {
                continue;
            };
            let outcome = &mut outcomes[at];
            let Some(first) = outcome.failure.take() else { continue };
            let failure = match second.failure {
                // Only the second run, made in turn, has a log that ends at the failing step.
                Some(again) if first.is_repeated_by(&again) => first.with_log(again.log),
                again => first.into_flaky(again.as_ref()),
            };
            if failure.verdict() == Verdict::Flaky {
                flaky.push(second.name);
            }
            (outcome.verdict, outcome.failure) = (failure.verdict(), Some(failure));
        }
        Ok(flaky)
    }
}

/// Replays a case as `run` does. An open bug's case is not held to observations of the faulty
/// game, which its fix will change, unless the divergence from them is the bug.
pub fn replay_case(
    session: &mut Session,
    case: &Case,
    known: Option<&KnownFailure>,
    pace: Pace,
) -> Result<Replayed> {
    if let Some(check) = Check::named(known.and_then(|known| known.check.as_deref()))? {
        return Auditor::new(&case.engine).replay(check, &case.play);
    }
    let replay = Replay::of(&case.play).pace(pace);
    let compares = !case.expected.is_pending()
        && known.is_none_or(|known| known.verdict == Verdict::Diverged.name());
    if compares { replay.against(&case.expected) } else { replay }.run(session)
}

fn judge(outcome: Outcome, failure: Option<Failure>, known: Option<&KnownFailure>) -> Outcome {
    match (failure, known) {
        (None, None) => outcome,
        (Some(failure), Some(known)) if known.describes(&failure) => {
            Outcome { verdict: Verdict::Known, failure: Some(failure), ..outcome }
        }
        (Some(failure), _) => outcome.failing(failure),
        (None, Some(KnownFailure { bug, step, .. })) => {
            let place = Place { step: *step, ..Place::start(Some(&outcome.start_phase)) };
            let mut failure = Failure::new(
                Verdict::UnexpectedPass,
                place,
                &format!("the case of the bug {bug} now runs to its end"),
            );
            (failure.signature.phase, failure.signature.messages) = (None, [bug.clone()].into());
            outcome.failing(failure)
        }
    }
}

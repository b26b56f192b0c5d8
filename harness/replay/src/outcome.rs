//! What became of each case of a run, and the groups that its failures form.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::corpus::Case;
use crate::failure::{Failure, Place, UNKNOWN_PHASE, Verdict};
use crate::judge::{Judgement, KnownFailure};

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

    pub fn of(case: &Case, known: Option<&KnownFailure>, judgement: Judgement) -> Self {
        let Judgement { verdict, compared, failure, .. } = judgement;
        Self {
            verdict,
            start_phase: case.expected.start_phase().to_owned(),
            decisions: case.play.steps.len(),
            compared,
            failure,
            bug: known.map(|known| known.bug.clone()),
            ..Self::new(&case.file.name)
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

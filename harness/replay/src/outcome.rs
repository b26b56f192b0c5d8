//! What became of each case of a run.

use serde::{Deserialize, Serialize};

use crate::bugs::RecordedFailure;
use crate::changes::{Kind, Manner, Tally};
use crate::corpus::Case;
use crate::failure::Signature;
use crate::failure::{Failure, Place, UNKNOWN_PHASE, Verdict};
use crate::judge::Judgement;
use crate::shapes;
use crate::words::clip;
use crate::{Error, Remedy};

/// What became of one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    pub start_phase: String,
    /// The length of its play.
    pub decisions: usize,
    pub compared: usize,
    #[serde(default, skip_serializing_if = "is_no_time")]
    pub seconds: f64,
    /// The open bug whose own case this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bug: Option<String>,
    /// The first thing wrong. Present for every verdict but `passed`. Its members are written beside
    /// the others, and must be read apart from them.
    #[serde(flatten, skip_deserializing)]
    pub failure: Option<Failure>,
    /// Each kind of change in order of birth, and then whatever stopped the play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<Tally>,
    /// For a case that is `invalid`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

/// The kind of a failure that ends its play.
fn kind_of_stop(failure: &Failure) -> Kind {
    const LONGEST: usize = 200;
    let Signature { verdict, check, symptoms, messages, .. } = &failure.signature;
    if *verdict == Verdict::Refused && check.is_none() {
        let decision = failure.decision.as_ref().map(shapes::kind);
        return Kind { path: String::new(), decision, manner: Manner::Refused };
    }
    let what: Vec<_> = symptoms.iter().map(ToString::to_string).chain(messages.clone()).collect();
    let check = check.as_ref().map(|check| format!(" ({check})")).unwrap_or_default();
    let what = clip(&what.join(", ").replace('\n', " "), LONGEST);
    Kind {
        path: String::new(),
        decision: None,
        manner: Manner::Failed(format!("{verdict}{check}: {what}")),
    }
}

fn is_no_time(seconds: &f64) -> bool {
    *seconds == 0.0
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
            kinds: Vec::new(),
            remedies: Vec::new(),
        }
    }

    pub fn of(case: &Case, known: Option<&RecordedFailure>, judgement: Judgement) -> Self {
        let Judgement { verdict, compared, failure, .. } = judgement;
        let outcome = Self {
            start_phase: case.expected.start_phase().to_owned(),
            decisions: case.play.steps.len(),
            compared,
            bug: known.map(|known| known.bug.clone()),
            ..Self::new(&case.file.name)
        };
        Self { verdict, ..failure.into_iter().fold(outcome, Self::failing) }
    }

    /// A case whose files are missing, damaged or do not belong together.
    pub fn invalid(name: &str, error: &Error) -> Self {
        let mut failure = Failure::new(Verdict::Invalid, Place::start(None), &error.to_string());
        // A file's name is no part of what is wrong with it.
        failure.signature.messages = [failure.message.replace(name, "*")].into();
        Self { remedies: error.remedies(), ..Self::new(name).failing(failure) }
    }

    pub fn failing(self, mut failure: Failure) -> Self {
        let changes = failure.later.as_mut().map(|later| std::mem::take(&mut later.changes));
        let mut kinds = changes.unwrap_or_default().kinds;
        if let Some(stop) = if kinds.is_empty() { Some(&failure) } else { failure.obstacle() } {
            kinds.push(Tally { changes: 1, ..Tally::new(kind_of_stop(stop), &stop.place(), None) });
        }
        Self { verdict: failure.verdict(), failure: Some(failure.into_shown()), kinds, ..self }
    }

    /// The same case, now that it is known to pass.
    pub fn passing(&self) -> Self {
        let (start_phase, decisions) = (self.start_phase.clone(), self.decisions);
        Self { start_phase, decisions, compared: decisions + 1, ..Self::new(&self.name) }
    }

    /// How many of its observations the engine gave, right or wrong.
    pub fn steps_reached(&self) -> usize {
        match self.failure.as_ref().map(Failure::end) {
            Some((step, verdict)) if verdict != Verdict::Diverged => step,
            _ => self.decisions + 1,
        }
    }

    /// The failure that one of its kinds stands for, unless that is a change.
    pub fn failure_of(&self, tally: &Tally) -> Option<&Failure> {
        let first = self.failure.as_ref().filter(|_| tally.kind.is_a_stop())?;
        Some(first.obstacle().filter(|it| it.step == tally.step()).unwrap_or(first))
    }

    /// The ids of its causes, in the order in which they show.
    pub fn causes(&self) -> Vec<&str> {
        let mut causes = Vec::new();
        for tally in self.kinds.iter().filter(|tally| !tally.cause.is_empty()) {
            if !causes.contains(&tally.cause.as_str()) {
                causes.push(tally.cause.as_str());
            }
        }
        causes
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

//! A failure as a bug's case records it, and what it takes to show that it has gone.

use quiver_system::private::{may_have_been, without_homes};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Spoilt;
use crate::compare::{Change, Choice, Difference, Rules};
use crate::engine::checks::Reading;
use crate::failure::Place;
use crate::play::{Action, Assertion};
use crate::{Failure, Json, Play, Verdict};

/// How a bug's own case fails, or once did. Expected files store it, so it is a format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedFailure {
    /// The bug that it counts for: of a duplicate, the original.
    #[serde(skip)]
    pub bug: String,
    pub step: usize,
    pub verdict: Verdict,
    pub phase: String,
    /// The id of its signature.
    pub signature: String,
    /// The audit that fails, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// The wrong values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// How many more there were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_changes: Option<usize>,
    /// The [`Failure::detail`] of one that has no wrong values, less any home folder or removed text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// A digest of what `changes` or `message` leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<String>,
    pub needs: Needs,
    /// Present if the engine plays on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spoilt: Option<Spoilt>,
}

/// What the failing check was made of, and must still be for a pass to show a fix.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Needs {
    /// A digest of the decisions up to the failure. A record without it has no `rest` either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisions: Option<String>,
    /// The assertions at the failing step, each as canonical JSON.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// Each as `NAME=CONDITION`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<String>,
    /// The number of the last save, undo or the like that the engine granted the audit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<usize>,
}

impl RecordedFailure {
    pub fn of(play: &Play, failure: &Failure) -> Self {
        let mut recorded = Self {
            bug: String::new(),
            step: failure.step,
            verdict: failure.verdict(),
            phase: failure.phase.clone(),
            signature: failure.signature.id(),
            check: failure.signature.check.clone(),
            changes: failure.changes.clone(),
            more_changes: Some(failure.more_changes).filter(|&count| count > 0),
            message: failure.changes.is_empty().then(|| public_detail(failure)),
            rest: failure.values(),
            needs: Needs::default(),
            spoilt: None,
        };
        let invariants = failure.invariants.iter().map(ToString::to_string).collect();
        recorded.needs = Needs { invariants, request: failure.request, ..recorded.needs_in(play) };
        recorded
    }

    pub fn is(&self, verdict: Verdict) -> bool {
        self.verdict == verdict
    }

    /// Whether an invariant or an assertion failed, in a plain replay.
    pub fn is_a_broken_rule(&self) -> bool {
        self.is(Verdict::Violated) && self.check.is_none()
    }

    pub fn describes(&self, failure: &Failure) -> bool {
        let texts = |changes: &[Change]| {
            let mut texts: Vec<_> = changes.iter().map(Change::to_string).collect();
            texts.sort();
            texts
        };
        let is_alike = match &self.message {
            Some(message) => [failure.detail(), public_detail(failure)].iter().any(|detail| {
                message == detail
                    || may_have_been(message, detail) && self.signature == failure.signature.id()
            }),
            None => {
                texts(&self.changes) == texts(&failure.changes)
                    && self.more_changes.unwrap_or(0) == failure.more_changes
            }
        };
        is_alike
            && (self.step, self.verdict) == (failure.step, failure.verdict())
            && self.check == failure.signature.check
            && (self.needs.decisions.is_none() || self.rest == failure.values())
    }

    /// Its [`Failure::detail`].
    pub fn detail(&self) -> String {
        self.message.clone().unwrap_or_else(|| {
            let difference = Difference { changes: self.changes.clone(), ..Difference::default() };
            let mut failure = Failure::differing(self.verdict, Place::start(None), difference);
            failure.more_changes = self.more_changes.unwrap_or(0);
            failure.detail()
        })
    }

    /// Whether it lists this wrong value, whatever is expected there now.
    pub fn lists(&self, change: &Change) -> bool {
        self.changes.iter().any(|own| own.path == change.path && own.actual == change.actual)
    }

    /// Whether it lists a wrong value at this path, above it or below it.
    pub fn lists_path(&self, path: &str) -> bool {
        use crate::observation::is_within;
        self.changes.iter().any(|own| is_within(&own.path, path) || is_within(path, &own.path))
    }

    /// The same, with nothing said of later steps.
    pub fn alone(&self) -> Self {
        Self { spoilt: None, ..self.clone() }
    }

    /// The first step that its case is not held to.
    pub fn end(&self) -> usize {
        match &self.spoilt {
            Some(spoilt) => self.step + 1 + spoilt.steps,
            None => self.step + usize::from(self.is(Verdict::Diverged)),
        }
    }

    /// Whether a failure of its case is the bug's doing, or comes where nothing is held to anything.
    pub(crate) fn excuses(&self, failure: &Failure) -> bool {
        let Some(spoilt) = self.spoilt.as_ref().filter(|_| failure.step >= self.step) else {
            return false;
        };
        let is_its_own = failure.step == self.step && self.is_a_broken_rule();
        failure.step >= self.end()
            || failure.verdict() == Verdict::Violated
                && (is_its_own || spoilt.has_violation(failure))
    }

    /// `expected`, with the actual values in place of those that the bug spoils at this step.
    pub fn unspoilt(&self, rules: &Rules, step: usize, expected: &Json, actual: &Json) -> Json {
        match &self.spoilt {
            Some(spoilt) if step >= self.step && !spoilt.paths.is_empty() => {
                rules.merge(expected, actual, |found| match spoilt.has_path(&found.pointer()) {
                    true => Choice::Take,
                    false => Choice::Keep,
                })
            }
            _ => expected.clone(),
        }
    }

    /// Whether it has wrong values that it does not list.
    pub fn is_abridged(&self) -> bool {
        self.more_changes.is_some() || self.is(Verdict::Diverged) && self.changes.is_empty()
    }

    /// Whether a divergence is only that the wrongly refused decision has become legal. That shows
    /// one step before the failure, and is the fix itself.
    pub fn is_mended_by(&self, play: &Play, divergence: &Failure) -> bool {
        let Some(Action::Decision(refused)) = play.action_at(self.step) else { return false };
        let changes = &divergence.changes;
        self.is(Verdict::Refused)
            && (divergence.verdict(), divergence.step + 1) == (Verdict::Diverged, self.step)
            && divergence.signature.symptoms.iter().all(|it| it.pattern.starts_with("/legal/"))
            && changes.iter().all(|change| change.expected.is_none())
            && changes.iter().any(|change| change.actual.as_ref() == Some(refused))
    }

    /// What keeps a play that passes from having made the same check. `granted` is how the engine
    /// answered the requests of its audit that it may refuse.
    pub(crate) fn missing_from(
        &self,
        play: &Play,
        reading: &Reading,
        granted: &[bool],
    ) -> Option<String> {
        let Needs { decisions, invariants, request, .. } = &self.needs;
        let is_refused = match request {
            Some(number) => granted.get(*number) != Some(&true),
            None => decisions.is_none() && granted.contains(&false),
        };
        self.missing_from_play(play)
            .or_else(|| {
                is_refused.then(|| "the engine now refuses what the audit asks of it".into())
            })
            .or_else(|| invariants.iter().find_map(|invariant| reading.doubt_about(invariant)))
    }

    pub(crate) fn missing_from_play(&self, play: &Play) -> Option<String> {
        let (step, present) = (self.step, self.needs_in(play));
        if step > play.steps.len() {
            return Some(format!("its play now ends before step {step}, which failed"));
        }
        if self.needs.decisions.is_some() && self.needs.decisions != present.decisions {
            return Some(format!("its decisions up to step {step} are not those that failed"));
        }
        let gone = self.needs.lines.iter().find(|line| !present.lines.contains(line))?;
        Some(format!("its line {gone} is gone"))
    }

    /// The start and the rolls are left out, as a rewrite may renew them.
    pub fn needs_in(&self, play: &Play) -> Needs {
        let mut digest = Xxh3::new();
        for step in play.steps.iter().take(self.step) {
            digest.update((step.action.to_json().canonical() + "\n").as_bytes());
        }
        let has_lines = self.is_a_broken_rule() && self.step <= play.steps.len();
        let lines = if has_lines { play.assertions_at(self.step) } else { &[] };
        Needs {
            decisions: Some(format!("{:016x}", digest.digest())),
            lines: lines.iter().map(|line| without_notes(line).canonical()).collect(),
            ..self.needs.clone()
        }
    }
}

/// An engine's message may quote a path from a tester's save.
fn public_detail(failure: &Failure) -> String {
    let mut public = failure.clone();
    public.message = without_homes(&failure.message);
    public.detail()
}

fn without_notes(assertion: &Assertion) -> Json {
    let mut bare = assertion.clone();
    // A wider tolerance would make it another check.
    let tolerance =
        assertion.notes.get("tolerance").filter(|_| matches!(assertion.tolerance(), Ok(Some(_))));
    bare.notes = tolerance.map(|it| ("tolerance", it.clone())).into_iter().collect();
    bare.to_line()
}

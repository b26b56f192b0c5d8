//! A failure as a bug records it, and what it takes to show that it has gone.

use std::collections::HashMap;

use xxhash_rust::xxh3::Xxh3;

use crate::checks::Reading;
use crate::compare::Change;
use crate::play::{Action, Assertion};
use crate::{Failure, Json, Play, Verdict};

// Ledgers store the needs, so how each is spelt and computed must not change.
const DECISIONS: &str = "decisions ";
const INVARIANT: &str = "invariant ";
const LINE: &str = "line ";
const REQUEST: &str = "request ";

/// How a bug's own case fails, or once did.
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
    /// A [`Failure::values`].
    pub values: Option<String>,
    /// What the failing check was made of. Empty in a record from release 0.1, which has no
    /// `values` either.
    pub needs: Vec<String>,
}

/// Known failures by the name of their case.
pub type KnownFailures = HashMap<String, KnownFailure>;

impl KnownFailure {
    pub fn of(bug: String, play: &Play, failure: &Failure) -> Self {
        let mut known = Self {
            bug,
            step: failure.step,
            verdict: failure.verdict().name().to_owned(),
            check: failure.signature.check.clone(),
            detail: failure.detail(),
            values: failure.values(),
            needs: Vec::new(),
        };
        known.needs = known.needs_in(play);
        known.needs.extend(failure.request.map(|number| format!("{REQUEST}{number}")));
        known
            .needs
            .extend(failure.invariants.iter().map(|invariant| format!("{INVARIANT}{invariant}")));
        known
    }

    /// Its needs once `was` is rewritten as `play`, with its failure at `step`. A need that `was`
    /// had already lost is not forgiven.
    pub fn needs_after(&self, was: &Play, play: &Play, step: usize) -> Vec<String> {
        let is_outside_the_play =
            |need: &String| need.starts_with(REQUEST) || need.starts_with(INVARIANT);
        let (outside, others): (Vec<_>, Vec<_>) =
            self.needs.iter().cloned().partition(is_outside_the_play);
        let held = self.needs_in(was);
        if others.is_empty() || was == play || !others.iter().all(|need| held.contains(need)) {
            return self.needs.clone();
        }
        let mut needs = Self { step, ..self.clone() }.needs_in(play);
        needs.extend(
            outside.into_iter().filter(|it| step == self.step || it.starts_with(INVARIANT)),
        );
        needs
    }

    pub fn is(&self, verdict: Verdict) -> bool {
        self.verdict == verdict.name()
    }

    pub fn describes(&self, failure: &Failure) -> bool {
        self.step == failure.step
            && self.is(failure.verdict())
            && self.check == failure.signature.check
            && self.detail == failure.detail()
            && (self.needs.is_empty() || self.values == failure.values())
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

    /// Whether the record lists this very change.
    pub fn lists(&self, change: &Change) -> bool {
        let text = change.to_string();
        self.detail.split("; ").any(|listed| listed == text) || self.detail == text
    }

    /// Whether the record lists any change at this path.
    pub fn lists_path(&self, path: &str) -> bool {
        let start = format!("{path}: ");
        self.detail.split("; ").any(|listed| listed.starts_with(&start))
    }

    /// Whether there were more changes than the record lists.
    pub fn is_abridged(&self) -> bool {
        self.detail.contains(" and more (")
    }

    /// What keeps a play that passes from having made the same check. `granted` is how the engine
    /// answered the requests of its audit that it may refuse.
    pub(super) fn missing_from(
        &self,
        play: &Play,
        reading: &Reading,
        granted: &[bool],
    ) -> Option<String> {
        let step = self.step;
        if step > play.steps.len() {
            return Some(format!("its play now ends before step {step}, which failed"));
        }
        let present = self.needs_in(play);
        let declined = "the engine now refuses what the audit asks of it";
        let missing = |need: &String| match need.split_once(' ')? {
            (_, number) if need.starts_with(REQUEST) => {
                (granted.get(number.parse::<usize>().ok()?) != Some(&true)).then(|| declined.into())
            }
            (_, invariant) if need.starts_with(INVARIANT) => reading.doubt_about(invariant),
            _ if present.contains(need) => None,
            (_, line) if need.starts_with(LINE) => Some(format!("its line {line} is gone")),
            _ => Some(format!("its decisions up to step {step} are not those that failed")),
        };
        if !self.needs.is_empty() {
            return self.needs.iter().find_map(missing);
        }
        // An older record says less, so any sign of the same counts against it.
        let was_a_line = self.detail.starts_with('/') || self.detail.starts_with("a refuse line");
        if self.is_a_broken_rule() && was_a_line && play.assertions_at(step).is_empty() {
            return Some(format!("the line that failed after step {step} is gone"));
        }
        granted.contains(&false).then(|| declined.into())
    }

    /// Whether an invariant or an assertion failed, in a plain replay.
    pub fn is_a_broken_rule(&self) -> bool {
        self.is(Verdict::Violated) && self.check.is_none()
    }

    /// The start and the rolls are left out, as `resave` and `accept` may renew them.
    fn needs_in(&self, play: &Play) -> Vec<String> {
        let mut digest = Xxh3::new();
        for step in play.steps.iter().take(self.step) {
            digest.update((step.action.to_json().canonical() + "\n").as_bytes());
        }
        let mut needs = vec![format!("{DECISIONS}{:016x}", digest.digest())];
        if self.is_a_broken_rule() && self.step <= play.steps.len() {
            let lines = play.assertions_at(self.step).iter().map(without_notes);
            needs.extend(lines.map(|line| format!("{LINE}{}", line.canonical())));
        }
        needs
    }
}

fn without_notes(assertion: &Assertion) -> Json {
    let mut bare = assertion.clone();
    // A wider tolerance would make it another check.
    let tolerance =
        assertion.notes.get("tolerance").filter(|_| matches!(assertion.tolerance(), Ok(Some(_))));
    bare.notes = tolerance.map(|it| ("tolerance", it.clone())).into_iter().collect();
    bare.to_line()
}

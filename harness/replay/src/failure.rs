//! Verdicts, failures, and what makes two failures the same.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::changes::Changes;
use crate::compare::{Aligned, Change, Difference, Numbers, Symptom, even_null};
use crate::observation::{BrokenInvariant, Observation};
pub use crate::place::{Place, UNKNOWN_PHASE};
use crate::stop::Stop;
use crate::words::reveal;
use crate::{Json, Result, limits, shapes::stored};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Diverged,
    Refused,
    Violated,
    Crashed,
    TimedOut,
    Flaky,
    Invalid,
    Known,
    UnexpectedPass,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Diverged => "diverged",
            Self::Refused => "refused",
            Self::Violated => "violated",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed-out",
            Self::Flaky => "flaky",
            Self::Invalid => "invalid",
            Self::Known => "known",
            Self::UnexpectedPass => "unexpected-pass",
        }
    }

    /// Whether something went wrong at a step of the game, and not with a case's files or its bug.
    pub fn is_of_a_step(self) -> bool {
        !matches!(self, Self::Passed | Self::Invalid | Self::UnexpectedPass)
    }

    pub fn fails_the_run(self) -> bool {
        !matches!(self, Self::Passed | Self::Known)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What makes two failures the same, for flakiness, shrinking, duplicates and bisection.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub verdict: Verdict,
    /// Absent where the phase is no part of the cause: for a new shape of state, or a start that
    /// differs before any decision is made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    /// The audit that failed, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    #[serde(rename = "causes")]
    pub symptoms: BTreeSet<Symptom>,
    /// Generalised, each once.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub messages: BTreeSet<String>,
}

impl Signature {
    /// The same on every machine. Ledgers store it, so what goes into it must not change.
    pub fn id(&self) -> String {
        let mut parts = vec![self.verdict.to_string()];
        parts.extend([&self.phase, &self.check].map(|part| part.clone().unwrap_or_default()));
        parts.extend(self.symptoms.iter().map(Symptom::to_string));
        parts.extend(self.messages.iter().cloned());
        format!("{:08x}", xxh3_64(parts.join("\0").as_bytes()) >> 32)
    }
}

/// The first thing wrong with a play.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub step: usize,
    pub phase: String,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub decision: Option<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decider: Vec<String>,
    pub message: String,
    /// The first [`limits::CHANGES`] of them.
    #[serde(default)]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub more_changes: usize,
    /// The same changes as people are shown them, where items have shifted along a list. What
    /// ledgers store is never made of these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aligned: Option<Box<Aligned>>,
    /// The `keys` rules that would fit those lists at this step.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub suggested_keys: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    pub signature: Signature,
    /// For a divergence: how the rest of the play went.
    #[serde(default, rename = "sequel", skip_serializing_if = "Option::is_none")]
    pub later: Option<LaterSteps>,
    /// The invariants of `quiver.toml` that it breaks.
    #[serde(skip)]
    pub invariants: Vec<BrokenInvariant>,
    /// A digest of the changes that are not kept.
    #[serde(skip)]
    pub unlisted: u64,
    /// Whether it is a timeout that a longer wait did not repeat.
    #[serde(skip)]
    pub is_slow: bool,
    /// For an audit: the number of the last save, undo or the like that the engine had granted.
    #[serde(skip)]
    pub request: Option<usize>,
    /// For the audit `refusal`: the forbidden decision that is to blame.
    #[serde(skip)]
    pub tried: Option<Json>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LaterSteps {
    /// Every change from the first wrong step on.
    #[serde(skip)]
    pub changes: Changes,
    /// A digest of the observations from the first wrong one on.
    pub trail: String,
    /// What the trail leaves out.
    #[serde(default, skip_serializing_if = "Numbers::is_empty")]
    pub numbers: Numbers,
    /// A later failure, which keeps the case from being accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Box<Failure>>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Failure {
    /// A failure told by its message.
    pub fn new(verdict: Verdict, place: Place, message: &str) -> Self {
        let Place { step, phase, decision, decider } = place;
        let message = message[..message.floor_char_boundary(limits::LOG_BYTES)].to_owned();
        let signature = Signature {
            verdict,
            phase: Some(phase.clone()),
            check: None,
            symptoms: BTreeSet::new(),
            messages: [stored::message(&message)].into(),
        };
        let (changes, log) = (Vec::new(), String::new());
        Self {
            step,
            phase,
            decision,
            decider,
            message,
            changes,
            more_changes: 0,
            aligned: None,
            suggested_keys: BTreeMap::new(),
            log,
            signature,
            later: None,
            invariants: Vec::new(),
            unlisted: 0,
            is_slow: false,
            request: None,
            tried: None,
        }
    }

    /// A failure told by the values that differ.
    pub fn differing(verdict: Verdict, place: Place, difference: Difference) -> Self {
        let Difference { mut changes, symptoms, aligned } = difference;
        let message = summary(aligned.as_ref().map_or(&changes, |aligned| &aligned.changes));
        let mut failure = Self::new(verdict, place, &message);
        failure.aligned = aligned.map(|Aligned { changes, keys, .. }| {
            let more_changes = changes.len().saturating_sub(limits::CHANGES);
            let changes = changes.into_iter().take(limits::CHANGES).collect();
            Box::new(Aligned { changes, more_changes, keys })
        });
        if failure.step == 0 || symptoms.iter().all(|symptom| symptom.kind.is_field()) {
            failure.signature.phase = None;
        }
        failure.signature.messages.clear();
        failure.signature.symptoms = symptoms;
        failure.more_changes = changes.len().saturating_sub(limits::CHANGES);
        let digests = changes.iter().skip(limits::CHANGES).map(|it| digest(&it.to_string()));
        failure.unlisted = digests.fold(0, u64::wrapping_add);
        changes.truncate(limits::CHANGES);
        changes.shrink_to_fit();
        Self { changes, ..failure }
    }

    /// What an observation's violations amount to, if it has any.
    pub fn of_violations(observation: &Observation, place: impl Fn() -> Place) -> Option<Self> {
        let Observation { violations, broken, .. } = observation;
        (!violations.is_empty())
            .then(|| Self { invariants: broken.clone(), ..Self::violating(place(), violations) })
    }

    /// The engine's own invariants do not hold.
    pub fn violating(place: Place, violations: &[String]) -> Self {
        let mut violations = violations.to_vec();
        violations.sort();
        let mut failure = Self::new(Verdict::Violated, place, &violations.join("\n"));
        failure.signature.messages = violations.iter().map(|text| stored::message(text)).collect();
        failure
    }

    /// The failure that a request's end amounts to, unless it is quiver that cannot go on.
    pub fn stopped(place: Place, stop: Stop) -> Result<Self> {
        Ok(match stop {
            Stop::Refused(why) => Self::new(Verdict::Refused, place, &why),
            Stop::Crashed(what) => Self::new(Verdict::Crashed, place, &what),
            Stop::TimedOut(what) => Self::new(Verdict::TimedOut, place, &what),
            Stop::Abort(error) => return Err(error),
        })
    }

    pub fn with_log(self, log: String) -> Self {
        Self { log, ..self }
    }

    pub fn verdict(&self) -> Verdict {
        self.signature.verdict
    }

    /// The changes to show, and how many more there are.
    pub fn shown(&self) -> (&[Change], usize) {
        match &self.aligned {
            Some(aligned) => (&aligned.changes, aligned.more_changes),
            None => (&self.changes, self.more_changes),
        }
    }

    /// This failure with only the changes to show. No bug may be recorded from it.
    pub fn into_shown(mut self) -> Self {
        if let Some(aligned) = self.aligned.take() {
            Aligned {
                changes: self.changes,
                more_changes: self.more_changes,
                keys: self.suggested_keys,
            } = *aligned;
        }
        self
    }

    /// For a divergence: what stops the play later.
    pub fn obstacle(&self) -> Option<&Self> {
        self.later.as_ref()?.obstacle.as_deref()
    }

    /// The step and verdict of the last thing wrong: what stops the play later, or else this.
    pub fn end(&self) -> (usize, Verdict) {
        let last = self.obstacle().unwrap_or(self);
        (last.step, last.verdict())
    }

    pub fn place(&self) -> Place {
        let (phase, decision, decider) =
            (self.phase.clone(), self.decision.clone(), self.decider.clone());
        Place { step: self.step, phase, decision, decider }
    }

    /// Whether a second run failed in the same way.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.step == other.step && self.signature == other.signature
    }

    /// This failure, which a second run did not repeat.
    pub fn into_flaky(mut self, second: Option<&Self>) -> Self {
        let second = second.map_or("passed".into(), |second| {
            format!("{} at step {}: {}", second.verdict(), second.step, second.message)
        });
        self.message =
            format!("{} at first: {}\nin a fresh process: {second}", self.verdict(), self.message);
        self.signature.verdict = Verdict::Flaky;
        Self { later: None, ..self }
    }

    /// The values or message, as an open bug records them. Unlike the signature it keeps ids and
    /// numbers, so that a bug's case failing a little differently is not taken as known.
    pub fn detail(&self) -> String {
        if self.changes.is_empty() {
            let is_timeout = self.verdict() == Verdict::TimedOut;
            return if is_timeout { stored::message } else { stored::without_places }(
                &self.message,
            );
        }
        let mut changes: Vec<_> = self.changes.iter().map(Change::to_string).collect();
        changes.sort();
        let all = changes.join("; ");
        if all.len() <= LONGEST_SUMMARY && self.more_changes == 0 {
            return all;
        }
        format!(
            "{} and more ({}, {:016x})",
            shorten(&all),
            changes.len() + self.more_changes,
            digest(&all)
        )
    }

    /// A digest of any values that [`detail`](Self::detail) leaves out. Ledgers store it.
    pub fn values(&self) -> Option<String> {
        let left_out = if self.more_changes > 0 {
            Some(self.unlisted)
        } else if self.changes.is_empty() && self.verdict() != Verdict::TimedOut {
            let whole = stored::without_source_places(&self.message);
            (whole != self.detail()).then(|| digest(&whole))
        } else {
            None
        };
        left_out.map(|digest| format!("{digest:016x}"))
    }
}

fn digest(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

const LONGEST_SUMMARY: usize = 300;

fn summary(changes: &[Change]) -> String {
    let first =
        changes.first().map(|change| reveal(&shorten(&change.to_string()))).unwrap_or_default();
    match changes.len() {
        0 | 1 => first,
        count => format!("{first}, and {} more", count - 1),
    }
}

fn shorten(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_SUMMARY);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

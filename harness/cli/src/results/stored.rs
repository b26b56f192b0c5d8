//! Results as JSON: what `run --json` prints, and what `.quiver/last-run.json` holds.

use std::collections::{BTreeMap, HashMap, HashSet};

use quiver_replay::compare::{Aligned, Change, even_null};
use quiver_replay::corpus::Shard;
use quiver_replay::failure::{Sequel, Signature};
use quiver_replay::outcome::Outcome;
use quiver_replay::{Failure, Json, Verdict};
use quiver_triage::{FixedBug, MissingCase};
use quiver_upkeep::causes::{Attribution, Cause, headline};
use serde::{Deserialize, Serialize};

use super::{Checks, Provenance, Results, advice};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    All,
    /// Without times, or logs that depend on how the work was shared out.
    Repeatable,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    quiver: u32,
    compared: usize,
    selected: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    selection: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    provenance: Option<Provenance>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    balanced: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failed_before: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missing: Vec<MissingCase>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    without_cases: Vec<String>,
    #[serde(flatten)]
    checks: Checks,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(skip_deserializing)]
    verdicts: BTreeMap<Verdict, usize>,
    #[serde(skip_deserializing)]
    load_only: usize,
    #[serde(default)]
    causes: Vec<Attribution>,
    #[serde(skip_deserializing)]
    groups: Vec<StoredGroup>,
    cases: Vec<StoredCase>,
}

#[derive(Serialize)]
struct StoredGroup {
    id: String,
    cases: usize,
    verdict: Verdict,
    cause: String,
    phases: Vec<String>,
    example: String,
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    name: String,
    verdict: Verdict,
    start_phase: String,
    decisions: usize,
    compared: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bug: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fixed_bug: Option<FixedBug>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    phase: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    decision: Option<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decider: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Change>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more_changes: Option<usize>,
    /// Present where `changes` are those of lists lined up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by_position: Option<(Vec<Change>, usize)>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    suggested_keys: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    signature: Option<Signature>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sequel: Option<Sequel>,
}

impl Stored {
    pub fn new(results: &Results, detail: Detail) -> Self {
        let groups = results.groups();
        let causes: Vec<_> = results.causes().iter().map(Cause::attribution).collect();
        let cause_of: HashMap<_, _> =
            causes.iter().flat_map(|it| it.groups.iter().map(|group| (group, &it.id))).collect();
        let examples: HashSet<&str> =
            groups.iter().map(|group| group.cases[0].0.name.as_str()).collect();
        let case = |outcome: &Outcome| {
            let mut case = StoredCase::new(outcome, results.fixed.get(&outcome.name));
            case.cause = case.group.as_ref().map(|group| cause_of[group].clone());
            if detail == Detail::Repeatable {
                case.seconds = None;
                case.log.take_if(|_| !examples.contains(outcome.name.as_str()));
            }
            case
        };
        let verdicts =
            results.outcomes.iter().map(|outcome| outcome.verdict).collect::<HashSet<_>>();
        Self {
            quiver: FORMAT,
            compared: results.compared(),
            selected: results.selected,
            selection: results.selection.clone(),
            shard: results.shard,
            provenance: results.provenance.clone(),
            balanced: results.balanced,
            left: Some(results.left).filter(|&left| left > 0),
            failed_before: results.failed_before.clone(),
            missing: results.missing.clone(),
            without_cases: results.without_cases.clone(),
            checks: results.checks.clone(),
            seconds: (detail == Detail::All).then_some(results.seconds),
            verdicts: verdicts
                .into_iter()
                .map(|verdict| (verdict, results.count(verdict)))
                .collect(),
            load_only: results.load_only(),
            cases: results.outcomes.iter().map(case).collect(),
            groups: groups
                .iter()
                .map(|group| StoredGroup {
                    id: group.id.clone(),
                    cases: group.cases.len(),
                    verdict: group.cases[0].0.verdict,
                    cause: headline(group),
                    phases: advice::phases_of(group.cases.iter().map(|case| case.1))
                        .into_iter()
                        .map(|(phase, _)| phase.to_owned())
                        .collect(),
                    example: group.cases[0].0.name.clone(),
                })
                .collect(),
            causes,
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            quiver: u32,
        }
        let unreadable =
            |error| format!("does not hold the results of a run ({error}). Run `quiver run` again");
        match serde_json::from_slice::<Version>(bytes).map_err(unreadable)?.quiver {
            ..=FORMAT => serde_json::from_slice(bytes).map_err(unreadable),
            newer => {
                Err(format!("is in format {newer}, from a newer quiver. Upgrade quiver to read it"))
            }
        }
    }
}

impl From<Stored> for Results {
    fn from(stored: Stored) -> Self {
        let fixed = stored
            .cases
            .iter()
            .filter_map(|case| Some((case.name.clone(), case.fixed_bug.clone()?)));
        Self {
            fixed: fixed.collect(),
            outcomes: stored.cases.into_iter().map(Outcome::from).collect(),
            attributions: stored.causes,
            shard: stored.shard,
            provenance: stored.provenance,
            balanced: stored.balanced,
            left: stored.left.unwrap_or_default(),
            failed_before: stored.failed_before,
            missing: stored.missing,
            without_cases: stored.without_cases,
            checks: stored.checks,
            selected: stored.selected,
            selection: stored.selection,
            seconds: stored.seconds.unwrap_or_default(),
        }
    }
}

impl StoredCase {
    fn new(outcome: &Outcome, fixed_bug: Option<&FixedBug>) -> Self {
        let failure = outcome.failure.as_ref();
        let aligned = failure.and_then(|failure| Some((failure, failure.aligned.as_ref()?)));
        Self {
            name: outcome.name.clone(),
            verdict: outcome.verdict,
            start_phase: outcome.start_phase.clone(),
            decisions: outcome.decisions,
            compared: outcome.compared,
            seconds: Some(outcome.seconds),
            bug: outcome.bug.clone(),
            fixed_bug: fixed_bug.cloned(),
            check: failure.and_then(|failure| failure.signature.check.clone()),
            step: failure.map(|failure| failure.step),
            phase: failure.map(|failure| failure.phase.clone()),
            group: outcome.new_failure().map(|failure| failure.signature.id()),
            cause: None,
            message: failure.map(|failure| failure.message.clone()),
            decision: failure.and_then(|failure| failure.decision.clone()),
            decider: failure.map(|failure| failure.decider.clone()).unwrap_or_default(),
            changes: failure.map(|failure| failure.shown().0.to_vec()),
            more_changes: failure.map(|failure| failure.shown().1).filter(|&count| count > 0),
            by_position: aligned
                .map(|(failure, _)| (failure.changes.clone(), failure.more_changes)),
            suggested_keys: aligned.map(|(_, aligned)| aligned.keys.clone()).unwrap_or_default(),
            log: failure.map(|failure| failure.log.clone()).filter(|log| !log.is_empty()),
            signature: failure.map(|failure| failure.signature.clone()),
            sequel: failure.and_then(|failure| failure.sequel.clone()),
        }
    }
}

impl From<StoredCase> for Outcome {
    fn from(case: StoredCase) -> Self {
        let (changes, more_changes) =
            (case.changes.unwrap_or_default(), case.more_changes.unwrap_or_default());
        let ((changes, more_changes), aligned) = match case.by_position {
            Some(all) => {
                (all, Some(Box::new(Aligned { changes, more_changes, keys: case.suggested_keys })))
            }
            None => ((changes, more_changes), None),
        };
        let failure = case.signature.map(|signature| Failure {
            step: case.step.unwrap_or_default(),
            phase: case.phase.unwrap_or_default(),
            decision: case.decision,
            decider: case.decider,
            message: case.message.unwrap_or_default(),
            changes,
            more_changes,
            aligned,
            log: case.log.unwrap_or_default(),
            signature,
            sequel: case.sequel,
            invariants: Vec::new(),
            unlisted: 0,
            request: None,
            tried: None,
        });
        Self {
            name: case.name,
            verdict: case.verdict,
            start_phase: case.start_phase,
            decisions: case.decisions,
            compared: case.compared,
            seconds: case.seconds.unwrap_or_default(),
            failure,
            bug: case.bug,
        }
    }
}

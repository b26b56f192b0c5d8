//! Results as JSON: what `run --json` prints, and what `.quiver/last-run.json` holds.

use std::collections::{BTreeMap, HashSet};

use quiver_replay::Verdict;
use quiver_replay::outcome::Outcome;
use quiver_triage::FixedBug;
use quiver_upkeep::causes::Cause;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use super::Results;

const FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    All,
    /// Without times, or logs that depend on how the work was shared out.
    Repeatable,
}

/// The results, with what is worked out from them for those who read the JSON.
#[derive(Serialize)]
pub(super) struct Written<'a> {
    quiver: u32,
    compared: usize,
    #[serde(flatten, serialize_with = "own_members")]
    results: &'a Results,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    verdicts: BTreeMap<Verdict, usize>,
    load_only: usize,
    causes: Vec<Cause<'a>>,
    cases: Vec<WrittenCase<'a>>,
}

#[derive(Serialize)]
struct WrittenCase<'a> {
    #[serde(flatten)]
    outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed_bug: Option<&'a FixedBug>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    causes: Vec<&'a str>,
}

fn own_members<S: Serializer>(results: &&Results, serializer: S) -> Result<S::Ok, S::Error> {
    // The derived function, and not the trait's.
    Results::serialize(results, serializer)
}

impl<'a> Written<'a> {
    pub fn new(results: &'a Results, detail: Detail) -> Self {
        let causes = results.causes();
        let examples = causes.iter().map(Cause::example);
        let examples: HashSet<_> = examples.map(|(outcome, it)| (&outcome.name, it.step)).collect();
        let case = |whole: &'a Outcome| {
            let mut outcome = whole.clone();
            if detail == Detail::Repeatable {
                outcome.seconds = 0.0;
            }
            if let (Some(failure), Detail::Repeatable) = (&mut outcome.failure, detail) {
                if !examples.contains(&(&whole.name, failure.step)) {
                    failure.log.clear();
                }
                failure
                    .later
                    .iter_mut()
                    .flat_map(|it| &mut it.obstacle)
                    .for_each(|it| it.log.clear());
            }
            let causes = whole.causes();
            WrittenCase {
                outcome,
                fixed_bug: results.fixed.get(&whole.name),
                check: whole.failure.as_ref().and_then(|it| it.signature.check.as_ref()),
                cause: causes.first().copied(),
                causes,
            }
        };
        let mut verdicts = BTreeMap::new();
        results.outcomes.iter().for_each(|it| *verdicts.entry(it.verdict).or_default() += 1);
        Self {
            quiver: FORMAT,
            compared: results.compared(),
            results,
            seconds: (detail == Detail::All).then_some(results.seconds),
            verdicts,
            load_only: results.load_only(),
            cases: results.outcomes.iter().map(case).collect(),
            causes,
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Results, String> {
    #[derive(Deserialize)]
    struct Version {
        quiver: u32,
    }
    #[derive(Deserialize)]
    struct Bugs {
        cases: Vec<BugOfCase>,
    }
    #[derive(Deserialize)]
    struct BugOfCase {
        name: String,
        fixed_bug: Option<FixedBug>,
    }
    let unreadable =
        |error| format!("does not hold the results of a run ({error}). Run `quiver run` again");
    let newer = serde_json::from_slice::<Version>(bytes).map_err(unreadable)?.quiver;
    if newer > FORMAT {
        return Err(format!(
            "is in format {newer}, from a newer quiver. Upgrade quiver to read it"
        ));
    }
    let results = Results::deserialize(&mut serde_json::Deserializer::from_slice(bytes));
    let bugs = serde_json::from_slice::<Bugs>(bytes).map_err(unreadable)?.cases.into_iter();
    let fixed = bugs.filter_map(|case| Some((case.name, case.fixed_bug?))).collect();
    Ok(Results { fixed, ..results.map_err(unreadable)? })
}

/// A case and its failure share one object. Serde's own way of reading that would round numbers.
pub(super) fn read_cases<'de, D: Deserializer<'de>>(cases: D) -> Result<Vec<Outcome>, D::Error> {
    let read = |case: Box<RawValue>| {
        let mut outcome: Outcome = serde_json::from_str(case.get())?;
        if outcome.verdict != Verdict::Passed {
            outcome.failure = Some(serde_json::from_str(case.get())?);
        }
        Ok(outcome)
    };
    let outcomes = Vec::<Box<RawValue>>::deserialize(cases)?.into_iter().map(read);
    outcomes.collect::<serde_json::Result<_>>().map_err(de::Error::custom)
}

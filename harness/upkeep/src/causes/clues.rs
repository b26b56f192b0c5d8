//! What can be said of a first wrong step: what went wrong at it, and what it was meant to do.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Ids;
use super::sample::{CASES_PER_GROUP, Sample};
use quiver_replay::compare::{Change, Choice, Rules};
use quiver_replay::outcome::{Group, Outcome};
use quiver_replay::{Failure, Json, Observation, Verdict};

/// A value that changes at more of the steps than this, such as a counter, tells nothing.
const BUSY: f64 = 0.7;
/// A setting that more of the steps have than this is no reason to join two groups.
const COMMON: f64 = 0.25;
/// The same, for a failure whose own paths say enough.
const COMMON_BESIDE_PATHS: f64 = 0.15;
/// Keeps a clue that the sample missed from outweighing all others.
const RAREST: f64 = 0.005;
/// What went wrong counts for more than where it did.
const FAULT_BONUS: f64 = 1.3;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Clue {
    pub sort: Sort,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sort {
    // What went wrong.
    /// The same dice were rolled, and showed other faces.
    Faces,
    /// A path that differs before any decision is made.
    Start,
    Path,
    /// Something below this path differs.
    Under,
    /// A kind of decision that is newly legal.
    Gained,
    /// A kind of decision that is no longer legal, or was refused.
    Lost,
    /// The phase that was reached in place of another.
    Reached,
    /// The purpose of a roll that came or went.
    Rerolled,
    Message,
    /// Busy paths alone differ, after this kind of decision.
    Busy,
    // The setting: what the step does when all is well.
    From,
    To,
    Decision,
    Roll,
    Touches,
    Offers,
}

impl Clue {
    fn new(sort: Sort, text: impl Into<String>) -> Self {
        Self { sort, text: text.into() }
    }

    pub fn is_setting(&self) -> bool {
        self.sort >= Sort::From
    }

    /// The setting in which this could go wrong.
    pub fn occasion(&self) -> Self {
        let sort = match self.sort {
            Sort::Path | Sort::Under => Sort::Touches,
            Sort::Gained | Sort::Lost => Sort::Offers,
            Sort::Reached => Sort::To,
            Sort::Rerolled => Sort::Roll,
            same => same,
        };
        Self::new(sort, &self.text)
    }

    pub fn weight(&self, sample: &Sample) -> f64 {
        -(sample.share(self) + RAREST).ln() * if self.is_setting() { 1.0 } else { FAULT_BONUS }
    }
}

/// A step as it was recorded.
pub(super) struct Step {
    pub before: Option<Observation>,
    pub decision: Option<Json>,
    pub after: Observation,
}

impl Step {
    pub fn clues(&self, rules: &Rules, ids: &Ids) -> BTreeSet<Clue> {
        const MOST_LEGAL: usize = 200;
        let mut clues: BTreeSet<_> = phases(Sort::To, self.after.phase()).collect();
        clues.extend(
            self.after.rolls().iter().map(|roll| Clue::new(Sort::Roll, purpose(roll, ids))),
        );
        let legal = self.after.legal().unwrap_or_default();
        let legal = legal.iter().step_by(legal.len().div_ceil(MOST_LEGAL).max(1));
        clues.extend(legal.map(|decision| Clue::new(Sort::Offers, ids.kind(decision))));
        clues.extend(self.decision.iter().map(|it| Clue::new(Sort::Decision, ids.kind(it))));
        if let Some(before) = &self.before {
            clues.extend(phases(Sort::From, before.phase()));
            let state = |seen: &Observation| Json::object([("state", seen.state().clone())]);
            let mut patterns = BTreeSet::new();
            rules.merge(&state(before), &state(&self.after), |found| {
                patterns.insert(ids.pattern(&found.pointer()));
                Choice::Keep
            });
            let paths = patterns.iter().flat_map(|pattern| parents(pattern).chain([&**pattern]));
            clues.extend(paths.map(|path| Clue::new(Sort::Touches, path)));
        }
        clues
    }
}

/// What most of a group's first few cases show.
pub(super) struct Evidence {
    pub cases: usize,
    pub clues: BTreeSet<Clue>,
    /// Values in the state differ, but play went the same way: same phase, same dice.
    pub is_plain: bool,
}

impl Evidence {
    pub fn of(group: &Group, sample: &Sample) -> Self {
        let has_setting = |case: &&(&Outcome, _)| sample.expected.contains_key(&case.0.name);
        let mut cases: Vec<_> =
            group.cases.iter().take(CASES_PER_GROUP).filter(has_setting).collect();
        if cases.is_empty() {
            cases.push(&group.cases[0]);
        }
        let mut counts: BTreeMap<Clue, usize> = BTreeMap::new();
        for (outcome, failure) in &cases {
            let mut clues = faults(outcome, failure, &sample.ids);
            clues.extend(sample.expected.get(&outcome.name).into_iter().flatten().cloned());
            clues.into_iter().for_each(|clue| *counts.entry(clue).or_default() += 1);
        }
        // Two cases may agree on nothing, so a tie is enough.
        let usual = counts.into_iter().filter(|(_, count)| 2 * count >= cases.len());
        let (busy, mut clues): (BTreeSet<_>, BTreeSet<_>) =
            usual.map(|(clue, _)| clue).partition(|clue| sample.share(clue) > BUSY);

        let failure = cases[0].1;
        let is_off_course =
            |change: &Change| change.path == "/phase" || change.path.starts_with("/rolls");
        let is_plain = clues.iter().any(|clue| matches!(clue.sort, Sort::Path | Sort::Start))
            && !failure.changes.iter().any(is_off_course);
        clues.retain(|clue| match clue.sort {
            Sort::Faces | Sort::Start | Sort::Path | Sort::Message => true,
            _ if is_plain => sample.share(clue) <= COMMON_BESIDE_PATHS,
            _ => !clue.is_setting() || sample.share(clue) <= COMMON,
        });
        if clues.iter().all(|clue| clue.is_setting() || clue.sort == Sort::Under) {
            clues.extend(last_resort(&busy, failure, &sample.ids));
        }
        Self { cases: group.cases.len(), clues, is_plain }
    }
}

/// A busy path joins only together with the kind of decision. Legal decisions need no more, unless
/// they follow from such a path.
fn last_resort(busy: &BTreeSet<Clue>, failure: &Failure, ids: &Ids) -> Vec<Clue> {
    let of =
        |sorts: &[Sort]| -> Vec<_> { busy.iter().filter(|it| sorts.contains(&it.sort)).collect() };
    let paths = of(&[Sort::Path]);
    if paths.is_empty() {
        let legal = of(&[Sort::Gained, Sort::Lost]).into_iter();
        return legal
            .map(|clue| Clue::new(Sort::Busy, format!("{:?} {}", clue.sort, clue.text)))
            .collect();
    }
    let kind = failure.decision.as_ref().map(|decision| ids.kind(decision)).unwrap_or_default();
    paths.into_iter().map(|clue| Clue::new(Sort::Busy, format!("{} {kind}", clue.text))).collect()
}

fn faults(outcome: &Outcome, failure: &Failure, ids: &Ids) -> BTreeSet<Clue> {
    let (changes, _) = failure.shown();
    let mut clues = BTreeSet::new();
    if changes.is_empty() {
        // A file's name is no part of what is wrong with it.
        let message = failure.message.replace(&outcome.name, "");
        let message = format!("{} {}", failure.verdict(), ids.message(&message));
        clues.insert(Clue::new(Sort::Message, message));
    }
    if let Some(decision) =
        failure.decision.as_ref().filter(|_| outcome.verdict == Verdict::Refused)
    {
        clues.insert(Clue::new(Sort::Lost, ids.kind(decision)));
    }
    // Other faces have all manner of consequences, which would only mislead.
    let first_roll = changes.iter().find(|change| change.path.starts_with("/rolls"));
    if first_roll.is_some_and(|change| is_face_alone(change, changes)) {
        return [Clue::new(Sort::Faces, "/rolls/*/value")].into();
    }
    for change in changes {
        let values = || change.expected.iter().chain(&change.actual);
        match change.path.split('/').nth(1).unwrap_or_default() {
            "legal" if change.path != "/legal" => {
                let sort = if change.actual.is_some() { Sort::Gained } else { Sort::Lost };
                clues.extend(values().map(|decision| Clue::new(sort, ids.kind(decision))));
            }
            "phase" => {
                let phase = change.actual.as_ref().map(Json::label).unwrap_or_default();
                clues.extend(phases(Sort::Reached, &phase));
            }
            "rolls" => {
                let rolls =
                    values().flat_map(|it| it.as_array().unwrap_or(std::slice::from_ref(it)));
                let named =
                    rolls.filter(|it| it.as_object().is_some() || change.path.ends_with("/for"));
                clues.extend(named.map(|roll| Clue::new(Sort::Rerolled, purpose(roll, ids))));
            }
            // These follow from anything else that differs.
            "to_act" | "result"
                if changes
                    .iter()
                    .any(|it| it.path.starts_with("/state") || it.path == "/phase") => {}
            _ => {
                let pattern = ids.pattern(&change.path);
                clues.extend(parents(&pattern).map(|parent| Clue::new(Sort::Under, parent)));
                clues.extend((failure.step == 0).then(|| Clue::new(Sort::Start, &pattern)));
                clues.insert(Clue::new(Sort::Path, pattern));
            }
        }
    }
    clues
}

/// Whether a roll shows another face, and is otherwise the one that was expected.
fn is_face_alone(change: &Change, changes: &[Change]) -> bool {
    let Some(roll) = change.path.strip_suffix("value") else { return false };
    changes.iter().filter(|other| other.path.starts_with(roll)).count() == 1
}

fn purpose(roll: &Json, ids: &Ids) -> String {
    ids.message(roll.get("for").unwrap_or(roll).as_str().unwrap_or_default())
}

/// A phase, those that it lies within, and its last part, which other phases may have too.
fn phases(sort: Sort, phase: &str) -> impl Iterator<Item = Clue> {
    let within = phase.match_indices('/').map(|(end, _)| phase[..end].to_owned());
    let last = phase.rsplit_once('/').map(|(_, last)| format!("*/{last}"));
    within.chain([phase.to_owned()]).chain(last).map(move |text| Clue::new(sort, text))
}

/// The named parts of the state that hold a path.
fn parents(pattern: &str) -> impl Iterator<Item = &str> {
    let parents = pattern.match_indices('/').skip(2).map(|(end, _)| &pattern[..end]);
    parents.filter(|parent| !parent.ends_with('*'))
}

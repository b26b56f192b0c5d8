//! Causes: the groups that one change to the game most likely produced.
//!
//! Each group has [clues](clues), each worth more the rarer it is in the [corpus](sample). Groups
//! are [joined](join) on them. It is a judgement that decides no verdict, so its recipe may change.

mod clues;
mod headline;
mod join;
mod migration;
mod movements;
mod names;
mod sample;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use clues::Evidence;
pub use headline::headline;
pub use migration::Migration;
pub use movements::{Moved, Movement};
use names::Ids;
use sample::Sample;

use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::{Group, Outcome, groups};
use quiver_replay::{Failure, Project, Verdict};

#[derive(Debug)]
pub struct Cause<'a> {
    pub id: String,
    /// What its cases have in common, in one line.
    pub shared: String,
    /// The first is the most typical, and its example is the cause's.
    pub groups: Vec<Group<'a>>,
    ids: Ids,
}

/// Which groups make a cause. Results keep this, so that a cause stays what the user was shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribution {
    pub id: String,
    #[serde(default)]
    pub cases: usize,
    pub groups: Vec<String>,
    pub shared: String,
    #[serde(default, skip_serializing_if = "Ids::is_empty")]
    ids: Ids,
}

/// Attributes the failures that `known` leaves out. Without the project, there is no corpus to tell
/// ids and rare clues by, and fewer groups may join.
pub fn attribute(
    project: Option<&Project>,
    outcomes: &[Outcome],
    known: &[Attribution],
) -> Vec<Attribution> {
    let known: HashSet<_> = known.iter().flat_map(|cause| &cause.groups).collect();
    let mut kinds: BTreeMap<_, Vec<Group>> = BTreeMap::new();
    for group in groups(outcomes).into_iter().filter(|group| !known.contains(&group.id)) {
        let (outcome, failure) = group.cases[0];
        // These verdicts have remedies of their own, and tell nothing of a change to the rules.
        let apart =
            matches!(outcome.verdict, Verdict::Flaky | Verdict::Invalid).then_some(outcome.verdict);
        let bug = outcome.bug.as_ref().filter(|_| outcome.verdict == Verdict::UnexpectedPass);
        let engine = Some(outcome.engine()).filter(|_| outcome.verdict != Verdict::Invalid);
        kinds.entry((engine, apart, bug, &failure.signature.check)).or_default().push(group);
    }
    let mut found = Vec::new();
    for ((engine, ..), groups) in kinds {
        let sample = Sample::take(project, engine, &groups);
        let evidence: Vec<_> = groups.iter().map(|group| Evidence::of(group, &sample)).collect();
        for members in join::join(&evidence, &sample) {
            let (shared, members) = headline::shared(members, &groups, &evidence, &sample);
            let members: Vec<_> = members.into_iter().map(|at| &groups[at]).collect();
            let mut ids: Vec<_> = members.iter().map(|group| group.id.as_str()).collect();
            ids.sort_unstable();
            let failures = members.iter().flat_map(|group| &group.cases).map(|case| case.1);
            found.push(Attribution {
                id: format!("{:08x}", xxh3_64(ids.join(" ").as_bytes()) >> 32),
                cases: failures.clone().count(),
                groups: members.iter().map(|group| group.id.clone()).collect(),
                shared,
                ids: sample.ids.used_by(failures),
            });
        }
    }
    found
}

/// The causes of the failures that fail the run, the largest first.
pub fn causes<'a>(outcomes: &'a [Outcome], known: &[Attribution]) -> Vec<Cause<'a>> {
    let mut groups: HashMap<_, _> =
        groups(outcomes).into_iter().map(|group| (group.id.clone(), group)).collect();
    let others = attribute(None, outcomes, known);
    let cause = |Attribution { id, groups: members, shared, ids, .. }| {
        let groups: Vec<_> = members.iter().filter_map(|id| groups.remove(id)).collect();
        (!groups.is_empty()).then_some(Cause { id, shared, groups, ids })
    };
    let mut causes: Vec<_> = known.iter().cloned().chain(others).filter_map(cause).collect();
    causes.sort_by_cached_key(|cause| (Reverse(cause.cases().count()), cause.id.clone()));
    causes
}

/// One group, to be told of as a cause is.
impl<'a> From<Group<'a>> for Cause<'a> {
    fn from(group: Group<'a>) -> Self {
        let ids = Sample::take(None, None, std::slice::from_ref(&group)).ids;
        Self { id: group.id.clone(), shared: headline(&group), groups: vec![group], ids }
    }
}

/// The cases of a cause that the engine no longer follows to their ends.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stopped {
    pub cases: usize,
    pub decisions: usize,
    /// The refused decisions, and all after them.
    pub unreached: usize,
}

impl<'a> Cause<'a> {
    pub fn cases(&self) -> impl Iterator<Item = (&'a Outcome, &'a Failure)> + Clone + '_ {
        self.groups.iter().flat_map(|group| group.cases.iter().copied())
    }

    pub fn example(&self) -> (&'a Outcome, &'a Failure) {
        self.groups[0].cases[0]
    }

    /// Whether it was made [from](From) a group, and has that group's id.
    pub fn is_one_group(&self) -> bool {
        self.id == self.groups[0].id
    }

    /// Whether its plays no longer belong to their expectations.
    pub fn is_edited_plays(&self) -> bool {
        let (outcome, failure) = self.example();
        outcome.verdict == Verdict::Invalid && failure.message.contains(CaseFile::EDITED)
    }

    pub fn stopped(&self) -> Stopped {
        let mut stopped = Stopped::default();
        for (outcome, failure) in self.cases() {
            if let (step @ 1.., Verdict::Refused) = failure.end() {
                stopped.cases += 1;
                stopped.decisions += outcome.decisions;
                stopped.unreached += (outcome.decisions + 1).saturating_sub(step);
            }
        }
        stopped
    }

    /// How the values moved at each path, the commonest path first.
    pub fn movements(&self) -> Vec<Moved<'a>> {
        movements::of(self)
    }

    /// The renamings that would explain it.
    pub fn migrations(&self) -> Vec<Migration> {
        migration::of(self)
    }

    pub fn attribution(&self) -> Attribution {
        Attribution {
            id: self.id.clone(),
            cases: self.cases().count(),
            groups: self.groups.iter().map(|group| group.id.clone()).collect(),
            shared: self.shared.clone(),
            ids: self.ids.clone(),
        }
    }
}

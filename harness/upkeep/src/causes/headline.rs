//! A group, or a cause, in one line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::clues::{Clue, Evidence, Sort};
use super::sample::Sample;
use quiver_replay::compare::{Change, Symptom, telling_order};
use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::Group;
use quiver_replay::words::{clip, reveal};
use quiver_replay::{Failure, Json, Verdict, shapes::stored};

const MOST_PARTS: usize = 3;

/// What the cases of a group have in common.
pub fn headline(group: &Group) -> String {
    let (outcome, failure) = group.cases[0];
    if outcome.verdict == Verdict::Invalid && failure.message.contains(CaseFile::EDITED) {
        return CaseFile::EDITED.to_owned();
    }
    let mut symptoms: Vec<_> = failure.signature.symptoms.iter().collect();
    symptoms.sort_by_key(|symptom| telling_order(&symptom.pattern));
    if symptoms.is_empty() {
        return failure.message.lines().next().unwrap_or_default().to_owned();
    }
    in_brief(symptoms.into_iter().map(|symptom| with_example(symptom, failure)).collect())
}

fn in_brief(mut parts: Vec<String>) -> String {
    if parts.len() > MOST_PARTS {
        let more = parts.split_off(MOST_PARTS).len();
        parts.push(format!("and {more} more"));
    }
    parts.join(", ")
}

/// A decision that is plain text may be all ids, and generalised it would say nothing.
fn with_example(symptom: &Symptom, failure: &Failure) -> String {
    let is_example = |change: &&Change| {
        let Some(item @ Json::String(_)) = item_of_legal(change) else { return false };
        let pattern =
            format!("/legal/{}", quiver_replay::json::escape_segment(&stored::value(item)));
        pattern == symptom.pattern && symptom.to_string().ends_with(verb(change))
    };
    let example = failure.changes.iter().find(is_example).filter(|_| symptom.pattern.contains('*'));
    example.map_or_else(|| reveal(&symptom.to_string()), legal_change)
}

pub(super) fn item_of_legal(change: &Change) -> Option<&Json> {
    change
        .actual
        .as_ref()
        .or(change.expected.as_ref())
        .filter(|_| change.path.starts_with("/legal/"))
}

fn legal_change(change: &Change) -> String {
    const LONGEST: usize = 100;
    let item = item_of_legal(change).map(Json::canonical).unwrap_or_default();
    format!("/legal {} decisions such as {}", verb(change), reveal(&clip(&item, LONGEST)))
}

pub(super) fn verb(change: &Change) -> &'static str {
    match (&change.expected, &change.actual) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    }
}

/// What joined groups share, and their positions with the most typical first.
pub(super) fn shared(
    mut members: Vec<usize>,
    groups: &[Group],
    evidence: &[Evidence],
    sample: &Sample,
) -> (String, Vec<usize>) {
    members.sort_unstable();
    let mut cases: BTreeMap<&Clue, usize> = BTreeMap::new();
    for group in members.iter().map(|&at| &evidence[at]) {
        group.clues.iter().for_each(|clue| *cases.entry(clue).or_default() += group.cases);
    }
    let all: usize = members.iter().map(|&at| evidence[at].cases).sum();
    // What went wrong says more than where, if nearly all the cases have it.
    let is_fault = |clue: &Clue| !clue.is_setting() && clue.sort != Sort::Under;
    let rank = |&(clue, count): &(&Clue, usize)| {
        (is_fault(clue) && 10 * count >= 9 * all, (count * count) as f64 * clue.weight(sample))
    };
    let clues = cases.iter().rev().map(|(clue, count)| (*clue, *count));
    let best = clues.max_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("weights are finite"));
    let Some((clue, count)) = best.filter(|_| members.len() > 1) else {
        return (headline(&groups[members[0]]), members);
    };
    // Of the groups that have the clue, the one with the least else shows it best.
    members.sort_by_key(|&at| {
        let has_clue = evidence[at].clues.contains(clue);
        (!has_clue, groups[at].cases[0].1.signature.symptoms.len(), Reverse(evidence[at].cases))
    });
    let text = describe(clue, &groups[members[0]], sample);
    (if 10 * count >= 9 * all { text } else { format!("mostly, {text}") }, members)
}

fn describe(Clue { sort, text }: &Clue, example: &Group, sample: &Sample) -> String {
    let (outcome, failure) = example.cases[0];
    let (changes, ids) = (failure.shown().0, &sample.ids);
    let is_legal = |change: &&Change| {
        item_of_legal(change).is_some_and(|item| ids.kind(item) == *text)
            && change.actual.is_some() == (*sort == Sort::Gained)
    };
    match sort {
        Sort::Faces => format!("{text} changed"),
        Sort::Start | Sort::Path => {
            let change = changes.iter().find(|change| ids.pattern(&change.path) == *text);
            format!("{} {}", reveal(text), change.map_or("changed", verb))
        }
        Sort::Gained | Sort::Lost => {
            changes.iter().find(is_legal).map_or_else(|| headline(example), legal_change)
        }
        Sort::Message if outcome.verdict == Verdict::Invalid => {
            headline(example).replace(&outcome.name, "*")
        }
        Sort::Message | Sort::Busy => headline(example),
        Sort::Under => format!("values under {text} changed"),
        Sort::Reached => format!("play reaches {text} instead"),
        Sort::Roll | Sort::Rerolled if text.is_empty() => {
            "play differs where dice are rolled".into()
        }
        Sort::Roll | Sort::Rerolled => format!("play differs at the rolls for {text}"),
        Sort::From => format!("play differs in {text}"),
        Sort::To => format!("play differs on the way to {text}"),
        Sort::Decision => {
            let decision = failure.decision.as_ref().map(Json::canonical).unwrap_or_default();
            format!("play differs after decisions such as {decision}")
        }
        Sort::Touches => format!("play differs at steps that change {text}"),
        Sort::Offers => format!("play differs where {text:?} should be legal"),
    }
}

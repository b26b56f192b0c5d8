//! What every output says of a group: its cause, its phases, and what to run next.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quiver_replay::Verdict;
use quiver_replay::compare::telling_order;
use quiver_replay::run::Group;

use super::Results;
use crate::terminal::{clip, shell_word};

/// The cause, in one line.
pub fn headline(group: &Group) -> String {
    const MOST_CAUSES: usize = 3;
    let failure = group.cases[0].1;
    let mut causes: Vec<_> = failure.signature.symptoms.iter().collect();
    causes.sort_by_key(|cause| telling_order(&cause.pattern));
    if causes.is_empty() {
        return failure.message.lines().next().unwrap_or_default().to_owned();
    }
    let mut parts: Vec<_> = causes.iter().take(MOST_CAUSES).map(ToString::to_string).collect();
    if causes.len() > MOST_CAUSES {
        parts.push(format!("and {} more", causes.len() - MOST_CAUSES));
    }
    parts.join(", ")
}

/// Each phase with its number of cases, the commonest first.
pub fn phases_of<'a>(group: &Group<'a>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, failure) in &group.cases {
        *counts.entry(&failure.phase).or_default() += 1;
    }
    let mut phases: Vec<_> = counts.into_iter().collect();
    phases.sort_by_key(|&(_, count)| Reverse(count));
    phases
}

/// What the ledger has to say of its cases.
pub fn bug_notes(results: &Results, group: &Group) -> Vec<String> {
    const LONGEST_TITLE: usize = 200;
    let notes = group.cases.iter().filter_map(|(outcome, _)| {
        match (results.fixed.get(&outcome.name), &outcome.bug) {
            (Some(fixed), _) => {
                let when = fixed
                    .version
                    .as_ref()
                    .map_or("closed".into(), |version| format!("fixed in {version}"));
                Some(format!(
                    "{} ({}) was {when}, and {} fails again",
                    fixed.bug,
                    clip(&fixed.title, LONGEST_TITLE),
                    outcome.name
                ))
            }
            (_, Some(bug)) if outcome.verdict != Verdict::UnexpectedPass => {
                Some(format!("{bug} is open, but records another failure of {}", outcome.name))
            }
            _ => None,
        }
    });
    notes.collect()
}

/// A command, and when to run it. An invalid case has none: its message gives the remedy.
pub fn next_command(group: &Group) -> Option<(String, &'static str)> {
    let (outcome, failure) = group.cases[0];
    let case = shell_word(&outcome.name);
    let play = shell_word(&format!("saved-games/{}.jsonl", outcome.name));
    if let Some(check) = failure.signature.check.as_ref().filter(|_| outcome.bug.is_none()) {
        let command = format!("quiver audit {case} --check {} --file-bugs", shell_word(check));
        return Some((command, "to shrink it and file a bug"));
    }
    let obstacle =
        failure.sequel.as_ref().and_then(|sequel| sequel.obstacle).map(|(_, verdict)| verdict);
    Some(match (outcome.verdict, obstacle, &outcome.bug) {
        (Verdict::Invalid, ..) => return None,
        (Verdict::UnexpectedPass, _, Some(bug)) => {
            (format!("quiver bug close {}", shell_word(bug)), "if it is fixed")
        }
        (Verdict::Flaky, ..) => (format!("quiver audit {case}"), "to find what varies"),
        (_, _, Some(bug)) => (
            format!("quiver bug edit {} --case {case}", shell_word(bug)),
            "if this is how that bug now fails",
        ),
        (Verdict::Diverged, Some(Verdict::Refused), _) => {
            (format!("quiver cut {case}"), "if the rule is meant; then run again and accept")
        }
        (Verdict::Diverged, None, _) => {
            (format!("quiver accept --group {}", group.id), "if the change is meant")
        }
        (Verdict::Refused, ..) if failure.step > 0 => {
            (format!("quiver cut {case}"), "if the rule is meant")
        }
        _ => (format!("quiver repro {play}"), "to shrink it and file a bug"),
    })
}

//! Sees when a cause is no more than a new name for a member, a phase or a decision. A migration
//! rewrites every case, so it is offered only if the whole corpus bears it out.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::changes::{Manner, Tally};
use quiver_replay::corpus;
use quiver_replay::expected::Expected;
use quiver_replay::json::pointer_segments;
use quiver_replay::observation::is_within;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Project, Verdict};
use serde::{Deserialize, Serialize};

use super::clues::Clue;
use super::survey::Survey;
use super::{Cause, respelling};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Migration {
    /// The member at a path pattern has a new name.
    Rename {
        old: String,
        new: String,
    },
    Phase {
        old: String,
        new: String,
    },
    /// An expression that respells decisions.
    Decision(String),
}

pub(super) fn of(
    project: &Project,
    cause: &Cause,
    outcomes: &[Outcome],
    survey: &Survey,
) -> Vec<Migration> {
    let mut migrations = members(cause, outcomes, survey);
    let phases = phases(cause).filter(|names| {
        !names.is_empty()
            && names
                .iter()
                .all(|(old, new)| is_renamed(project, cause, [old, new], outcomes, survey))
    });
    let phase = |(old, new): (&str, &str)| Migration::Phase { old: old.into(), new: new.into() };
    migrations.extend(phases.into_iter().flatten().map(phase));
    migrations.extend(respelling::of(project, cause, survey).map(Migration::Decision));
    migrations
}

/// Whether some step that should show this was played, and went right at `path`.
fn goes_right(clue: &Clue, path: &str, outcomes: &[Outcome], survey: &Survey) -> bool {
    survey.places(clue).iter().any(|&(case, step)| {
        let differs = |tally: &Tally| tally.kind.path == path && tally.stands_at(step);
        step < outcomes[case].steps_reached() && !outcomes[case].kinds.iter().any(differs)
    })
}

/// A member went and another came beside it, mostly with the same value.
fn members(cause: &Cause, outcomes: &[Outcome], survey: &Survey) -> Vec<Migration> {
    // By the old path: how often it went, and for each new path how often that had its value.
    let mut went: BTreeMap<&str, (usize, BTreeMap<&str, usize>)> = BTreeMap::new();
    for member in &cause.members {
        let with = |manner: Manner| {
            let tallies = member.tallies.iter().filter(move |tally| tally.kind.manner == manner);
            tallies.filter_map(|tally| {
                Some((tally.kind.path.as_str(), tally.step(), tally.example.as_ref()?))
            })
        };
        for (old, step, gone) in with(Manner::Removed) {
            let (times, heirs) = went.entry(old).or_default();
            *times += 1;
            for (new, ..) in with(Manner::Added).filter(|(_, born, come)| {
                *born == step
                    && come.actual == gone.expected
                    && parent(&come.path) == parent(&gone.path)
            }) {
                *heirs.entry(new).or_default() += 1;
            }
        }
    }
    let is_still_there = |path: &str| goes_right(&Clue::Path(path.into()), path, outcomes, survey);
    let mut pairs = Vec::new();
    for (old, (times, heirs)) in went.iter().filter(|(old, _)| !is_still_there(old)) {
        let likely =
            heirs.iter().filter(|&(new, alike)| 2 * alike > *times && !is_still_there(new));
        pairs.extend(likely.map(|(new, &alike)| (alike, strsim::jaro(old, new), *old, *new)));
    }
    // Two members that always have one value can be told apart only by their spelling.
    pairs.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let (mut taken, mut renames) = (BTreeSet::new(), BTreeMap::new());
    for (.., old, new) in pairs {
        let name =
            pointer_segments(new).and_then(|mut segments| segments.pop()).unwrap_or_default();
        let is_one_name = !name.contains('*') && !old[parent(old).len()..].contains('*');
        if is_one_name && !taken.contains(old) && !taken.contains(new) {
            taken.extend([old, new]);
            let segments = old.split('/').map(|it| if it.contains('*') { "*" } else { it });
            renames.insert(segments.collect::<Vec<_>>().join("/"), name);
        }
    }
    renames.into_iter().map(|(old, new)| Migration::Rename { old, new }).collect()
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The new name of each phase that differs, if each has only one.
fn phases<'a>(cause: &Cause<'a>) -> Option<BTreeMap<&'a str, &'a str>> {
    let mut names = BTreeMap::new();
    for (_, tally) in cause.tallies().filter(|(_, tally)| tally.kind.path == "/phase") {
        let change = tally.example.as_ref()?;
        let (mut old, mut new) =
            (change.expected.as_ref()?.as_str()?, change.actual.as_ref()?.as_str()?);
        // Subphases follow their parent.
        while let Some(((a, last), (b, same))) = old.rsplit_once('/').zip(new.rsplit_once('/'))
            && last == same
        {
            (old, new) = (a, b);
        }
        if *names.entry(old).or_insert(new) != new {
            return None;
        }
    }
    Some(names)
}

/// Whether the engine never reports the old name, and the corpus has no phase with the new one.
fn is_renamed(
    project: &Project,
    cause: &Cause,
    [old, new]: [&str; 2],
    outcomes: &[Outcome],
    survey: &Survey,
) -> bool {
    let engine = cause.example().0.engine();
    let verdicts: BTreeMap<_, _> = outcomes.iter().map(|it| (&it.name, it.verdict)).collect();
    let Ok(files) = corpus::list(project) else { return false };
    let mut old_names = BTreeSet::new();
    for file in files.iter().filter(|file| file.engine_name() == engine) {
        let Ok(expected) = Expected::read(&file.expected_path()) else { continue };
        let has_failed = verdicts.get(&file.name).is_some_and(|&it| it != Verdict::Passed);
        for phase in expected.phases() {
            if is_within(phase, new) && !is_within(new, old) || is_within(phase, old) && !has_failed
            {
                return false;
            }
            old_names.extend(is_within(phase, old).then(|| phase.clone()));
        }
    }
    !old_names.into_iter().any(|name| goes_right(&Clue::Phase(name), "/phase", outcomes, survey))
}

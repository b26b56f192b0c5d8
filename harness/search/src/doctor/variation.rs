//! What to do about the parts of a state that vary between two runs of one game.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::compare::{Change, Choice, Rules};
use quiver_replay::json::{Json, escape_segment, pointer_segments};
use quiver_replay::{Engine, Observation};

const CHANCE: &str = "If it matters to the game, make all chance come from the seed in `start`.";

pub(super) fn remedy(engine: &Engine, first: &[Observation], second: &[Observation]) -> String {
    let pairs = || first.iter().zip(second).map(|(a, b)| (&a.compared, &b.compared));
    // Ignoring a thing whose id varies would hide all damage to it.
    if let Some(path) = pairs().find_map(|(a, b)| varying_ids(&engine.rules, a, b)) {
        return format!(
            "The ids under {path} change from run to run. Ids must follow the seed: count them up from 1 in each game, or draw them from the game's own generator. No compare rule can make up for that."
        );
    }
    match suggest_rules(&engine.rules, pairs()) {
        Some(rules) => format!(
            "{CHANCE} If not, add to quiver.toml:\n  [engines.{}.compare]\n{rules}",
            engine.name
        ),
        None => CHANCE.to_owned(),
    }
}

/// The path of things that go by other ids in the second observation.
fn varying_ids(rules: &Rules, first: &Json, second: &Json) -> Option<String> {
    let changes = rules.compare(first, second).changes;
    let parent = |path: &str| path.rsplit_once('/').unwrap_or_default().0.to_owned();
    let is_member = |change: &Change| {
        let is_in_object = rules.resolve(first, &parent(&change.path)).and_then(Json::as_object);
        is_in_object.is_some() || change.expected.as_ref().and_then(Json::as_object).is_some()
    };
    let gained: BTreeSet<_> = changes
        .iter()
        .filter(|change| change.expected.is_none())
        .map(|c| parent(&c.path))
        .collect();
    changes.iter().filter(|change| change.path.starts_with("/state/")).find_map(|change| {
        let (owner, name) = change.path.rsplit_once('/')?;
        let is_renamed = change.actual.is_none() && is_member(change) && gained.contains(owner);
        // The id of one of many, not that of the game or the session.
        let is_id = matches!(&*name.to_lowercase(), "id" | "uid" | "uuid" | "guid")
            && owner.matches('/').count() > 2;
        let is_moved = || reordered_list(rules, &change.path, first, second).is_some();
        match () {
            () if is_renamed => Some(owner.to_owned()),
            () if is_id && !is_moved() => Some(parent(owner)),
            () => None,
        }
    })
}

/// Lines of a `compare` table for the parts of the state that vary.
fn suggest_rules<'a>(
    rules: &Rules,
    pairs: impl Iterator<Item = (&'a Json, &'a Json)>,
) -> Option<String> {
    let mut paths: BTreeMap<(&str, String), BTreeSet<String>> = BTreeMap::new();
    for (first, second) in pairs {
        rules.merge(first, second, |found| {
            let (pointer, pattern) = (found.pointer(), found.symptom().pattern);
            let is_whole =
                |side: Option<&Json>| matches!(side, Some(Json::Object(_) | Json::Array(_)));
            let (key, depth) = match reordered_list(rules, &pointer, first, second) {
                Some(depth) => ("unordered", depth),
                // To ignore a whole thing is to ignore whatever else goes wrong in it.
                None if is_whole(found.expected) || is_whole(found.actual) => return Choice::Keep,
                None => ("ignore", usize::MAX),
            };
            let general =
                prefix(
                    &pattern,
                    depth,
                    |segment| if segment.contains('*') { "*" } else { segment },
                );
            paths
                .entry((key, general))
                .or_default()
                .insert(prefix(&pointer, depth, |segment| segment));
            Choice::Keep
        });
    }
    let mut lists: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for ((key, general), exact) in paths {
        // A wildcard only where it stands for several paths, and never for the whole state.
        let patterns =
            if exact.len() > 1 && general != "/state/*" { [general].into() } else { exact };
        let within_state = patterns.into_iter().filter(|pattern| pattern.starts_with("/state/"));
        within_state.for_each(|pattern| drop(lists.entry(key).or_default().replace(pattern)));
    }
    let lines =
        lists.iter().map(|(key, patterns)| format!("  {key} = {:?}\n", Vec::from_iter(patterns)));
    (!lists.is_empty()).then(|| lines.collect())
}

/// The depth of a list above `pointer` that has the same items in both observations.
fn reordered_list(rules: &Rules, pointer: &str, first: &Json, second: &Json) -> Option<usize> {
    (1..pointer_segments(pointer)?.len()).rev().find(|&depth| {
        let sorted = |observation| {
            let mut items = rules
                .resolve(observation, &prefix(pointer, depth, |segment| segment))?
                .as_array()?
                .to_vec();
            items.sort();
            Some(items)
        };
        sorted(first).is_some_and(|items| Some(items) == sorted(second))
    })
}

fn prefix(pointer: &str, depth: usize, spell: impl Fn(&str) -> &str) -> String {
    let segments = pointer_segments(pointer).unwrap_or_default();
    segments
        .iter()
        .take(depth)
        .map(|segment| format!("/{}", escape_segment(spell(segment))))
        .collect()
}

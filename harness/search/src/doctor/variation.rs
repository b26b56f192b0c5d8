//! What to do about the parts of a state that vary between two runs of one game.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::compare::{Change, Choice, Found, Rules};
use quiver_replay::json::{Json, escape_segment, pointer_segments};
use quiver_replay::{Engine, Observation};

use super::clocks;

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
    let mut paths: BTreeMap<(Rule, String), BTreeSet<String>> = BTreeMap::new();
    for (first, second) in pairs {
        rules.merge(first, second, |found| {
            let (pointer, pattern) = (found.pointer(), found.symptom().pattern);
            let reordered = reordered_list(rules, &pointer, first, second);
            let depth = reordered.unwrap_or(usize::MAX);
            let general = prefix(&pattern, depth, |it| if it.contains('*') { "*" } else { it });
            let parent = pointer.rsplit_once('/').and_then(|(it, _)| rules.resolve(first, it));
            let is_row = parent.is_some_and(|parent| parent.as_array().is_some());
            let needed =
                reordered.map_or_else(|| rules_for(found, is_row), |_| vec![Rule::Unordered]);
            for rule in needed {
                // A row may be anywhere in its table tomorrow.
                let is_anywhere = is_row && matches!(rule, Rule::Mask(_));
                let exact =
                    if is_anywhere { general.clone() } else { prefix(&pointer, depth, |it| it) };
                paths.entry((rule, general.clone())).or_default().insert(exact);
            }
            Choice::Keep
        });
    }
    let mut lists: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    let mut masks: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((rule, general), exact) in paths {
        // A wildcard only where it stands for several paths, and never for the whole state.
        let patterns =
            if exact.len() > 1 && general != "/state/*" { [general].into() } else { exact };
        for path in patterns.into_iter().filter(|pattern| pattern.starts_with("/state")) {
            match &rule {
                Rule::Mask(mask) => masks.entry(path).or_default().push(toml_text(mask)),
                _ if path == "/state" => {}
                Rule::Ignore => lists.entry("ignore").or_default().extend([path]),
                Rule::Unordered => lists.entry("unordered").or_default().extend([path]),
            }
        }
    }
    let lists = lists.iter().map(|(key, paths)| format!("  {key} = {:?}\n", Vec::from_iter(paths)));
    let masks =
        masks.iter().map(|(path, masks)| format!("  mask.{path:?} = [{}]\n", masks.join(", ")));
    Some(lists.chain(masks).collect::<String>()).filter(|lines| !lines.is_empty())
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Ignore,
    Unordered,
    Mask(String),
}

/// The narrowest rules that let one change pass.
fn rules_for(found: &Found, is_row: bool) -> Vec<Rule> {
    let is_whole = |side: Option<&Json>| matches!(side, Some(Json::Object(_) | Json::Array(_)));
    let texts = found.expected.and_then(Json::as_str).zip(found.actual.and_then(Json::as_str));
    match texts.and_then(|(first, second)| clocks::varying(first, second)) {
        Some(varying) if is_row || !varying.is_whole => {
            varying.patterns.into_iter().map(Rule::Mask).collect()
        }
        // To ignore a whole thing is to ignore whatever else goes wrong in it.
        _ if is_whole(found.expected) || is_whole(found.actual) => Vec::new(),
        _ if is_row && texts.is_some() => Vec::new(),
        _ => vec![Rule::Ignore],
    }
}

/// In single quotes where TOML allows, so that backslashes stay single.
fn toml_text(text: &str) -> String {
    let is_plain = !text.contains(|c: char| c == '\'' || c.is_control());
    if is_plain { format!("'{text}'") } else { Json::from(text).to_string() }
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

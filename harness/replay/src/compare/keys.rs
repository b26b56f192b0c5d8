//! Keyed lists: their keys must be usable, and pointers name their items by key.

use std::collections::BTreeMap;

use super::Rules;
use super::rules::{ANY_SEGMENT, Scope};
use crate::json::{Json, escape_segment, pointer_segments};

/// Each item's position by its key, or what is wrong with the keys.
pub(super) fn index(items: &[Json], member: &str) -> Result<BTreeMap<String, usize>, String> {
    let mut positions = BTreeMap::new();
    for (at, item) in items.iter().enumerate() {
        let key =
            item.get(member).ok_or_else(|| format!("has an item without the key `{member}`"))?;
        if positions.insert(key.label(), at).is_some() {
            return Err(format!("has the key {key} twice"));
        }
    }
    Ok(positions)
}

/// The segment by which rules reach an item of a list.
pub(super) fn segment(scope: &Scope, at: usize, item: &Json) -> String {
    match scope.list {
        None => at.to_string(),
        Some(_) => {
            scope.key().and_then(|member| item.get(member)).map_or(ANY_SEGMENT.into(), Json::label)
        }
    }
}

impl Rules {
    /// The first keyed list whose keys are missing or repeated, described for a person.
    pub fn unusable_keys(&self, observation: &Json) -> Option<String> {
        find_unusable(&self.root(), observation)
    }

    /// The value at a JSON Pointer, in which an item of a keyed list is named by its key.
    pub fn resolve<'v>(&self, observation: &'v Json, pointer: &str) -> Option<&'v Json> {
        let (mut scope, mut value) = (self.root(), observation);
        for name in pointer_segments(pointer)? {
            value = match (value, scope.key()) {
                (Json::Array(items), Some(member)) => items
                    .iter()
                    .find(|item| item.get(member).is_some_and(|key| key.label() == name))?,
                (Json::Array(items), None) => items.get(name.parse::<usize>().ok()?)?,
                _ => value.get(&name)?,
            };
            scope = scope.enter(&name);
        }
        Some(value)
    }
}

fn find_unusable(scope: &Scope, value: &Json) -> Option<String> {
    if scope.ignored || !scope.may_reach_keys() {
        return None;
    }
    let below = |name: &str, child| {
        Some(format!("/{}{}", escape_segment(name), find_unusable(&scope.enter(name), child)?))
    };
    match value {
        Json::Object(object) => object.sorted().find_map(|(name, member)| below(name, member)),
        Json::Array(items) => match scope.key().map(|member| index(items, member)) {
            Some(Err(problem)) => Some(format!(" {problem}")),
            _ => items
                .iter()
                .enumerate()
                .find_map(|(at, item)| below(&segment(scope, at, item), item)),
        },
        _ => None,
    }
}

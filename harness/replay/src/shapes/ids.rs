//! The ids that only a game's observations reveal.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{is_id, stored, words};
use crate::Observation;
use crate::json::{Json, Object, escape_segment, pointer_segments};

/// What a project's compare rules say of ids.
pub trait IdRules {
    /// Whether the last segment of this path is one.
    fn declares_id(&self, path: &[String]) -> bool;

    /// The one by which this item of a list is matched.
    fn key_of(&self, item: &Json) -> Option<String>;
}

/// A player is an id anywhere, and is listed as `red`. Any other is one only in the object where it
/// was seen, and is listed as `companies/pennsylvania`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ids(BTreeSet<String>);

impl Ids {
    /// Those that some observations of one game reveal. A few dozen are enough.
    pub fn seen_in<'a>(
        rules: &impl IdRules,
        seen: impl IntoIterator<Item = &'a Observation>,
    ) -> Self {
        let seen: Vec<_> = seen.into_iter().collect();
        let (mut ids, mut texts) = (Self::default(), HashSet::new());
        for observation in &seen {
            observation.to_act().iter().for_each(|player| ids.add_player(player));
            gather_texts(&observation.compared, &mut texts);
        }
        seen.iter().for_each(|it| ids.learn(rules, &texts, &mut vec!["state".into()], it.state()));
        ids
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn add_player(&mut self, name: &str) {
        self.0.insert(escape_segment(name).into());
    }

    pub(super) fn is_player(&self, name: &str) -> bool {
        self.0.contains(&*escape_segment(name))
    }

    /// Learns what the `ids` rules say of one path, which may be in no observation seen so far.
    pub fn learn_declared(&mut self, rules: &impl IdRules, pointer: &str) {
        let path = pointer_segments(pointer).unwrap_or_default();
        let declared = (2..=path.len()).filter(|&end| rules.declares_id(&path[..end]));
        declared.for_each(|end| self.add_last_of(&path[..end]));
    }

    /// A path with `*` for each id.
    pub fn pattern(&self, pointer: &str) -> String {
        let mut pattern = String::with_capacity(pointer.len());
        for (parent, name) in pointer.split('/').zip(pointer.split('/').skip(1)) {
            pattern.push('/');
            match name {
                _ if pattern.len() == 1 => pattern += name,
                _ if self.0.contains(name) || self.0.contains(&entry(parent, name)) => {
                    pattern.push('*')
                }
                // `score2` and `gold2` stay apart, and so do `p1_gold` and `p1_score`.
                _ if stored::has_digit(name) && has_a_word(name) => pattern += &stored::name(name),
                _ if is_id(name) => pattern.push('*'),
                _ => pattern += name,
            }
        }
        pattern
    }

    /// A message without its ids, nor how many there were.
    pub fn message(&self, text: &str) -> String {
        let text = stored::message(text);
        let plain = words(&text).filter(|word| !is_id(word) && !self.is_player(word));
        plain.collect::<Vec<_>>().join(" ")
    }

    /// Learns from the objects in a value that lies at `path`. `texts` are the strings that the game
    /// uses as values.
    fn learn(
        &mut self,
        rules: &impl IdRules,
        texts: &HashSet<String>,
        path: &mut Vec<String>,
        of: &Json,
    ) {
        let children: Vec<(String, &Json, bool)> = match of {
            Json::Object(object) => {
                let named = object.iter().filter(|(name, _)| texts.contains(*name)).count();
                let is_roster = named >= 2 && 3 * named >= 2 * object.len();
                let is_id =
                    |name, member| is_roster && texts.contains(name) || has_twin(object, member);
                object.iter().map(|(name, it)| (name.into(), it, is_id(name, it))).collect()
            }
            Json::Array(items) => {
                let child = |item| (rules.key_of(item).unwrap_or_else(|| "*".into()), item, true);
                items.iter().map(child).collect()
            }
            _ => return,
        };
        for (name, child, is_id) in children {
            path.push(name);
            if is_id || rules.declares_id(path) {
                self.add_last_of(path);
            }
            self.learn(rules, texts, path, child);
            path.pop();
        }
    }

    fn add_last_of(&mut self, path: &[String]) {
        if let [.., parent, name] = path
            && (!is_id(name) || stored::has_digit(name) && has_a_word(name))
        {
            self.0.insert(entry(&escape_segment(parent), &escape_segment(name)));
        }
    }
}

fn entry(parent: &str, name: &str) -> String {
    format!("{}/{name}", if is_id(parent) { "*" } else { parent })
}

/// Whether a numbered name is spelt as a field is, and says more than which one it is.
fn has_a_word(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && stored::name(name).chars().any(char::is_alphabetic)
}

/// Whether another member of `object` is a record with the same names as `member`.
fn has_twin(object: &Object, member: &Json) -> bool {
    const MOST_COMPARED: usize = 32;
    let Some(record) = member.as_object().filter(|record| !record.is_empty()) else { return false };
    let others = object.iter().take(MOST_COMPARED).filter(|(_, it)| !std::ptr::eq(*it, member));
    others.filter_map(|(_, other)| other.as_object()).any(|other| other.has_same_names(record))
}

/// Adds every string in a value that could be a name.
fn gather_texts(value: &Json, texts: &mut HashSet<String>) {
    match value {
        Json::String(text) if !is_id(text) && !texts.contains(&**text) => {
            texts.insert(text.to_string());
        }
        Json::Array(items) => items.iter().for_each(|item| gather_texts(item, texts)),
        Json::Object(members) => members.iter().for_each(|(_, it)| gather_texts(it, texts)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::strategies::json;

    #[test]
    fn players_twins_and_numbered_names_are_ids_and_fields_are_not() {
        let seen = Observation::stored(json(
            r#"{"to_act":["ann"],"state":{"bank":3,"firms":{"erie":{"cash":1},"nyc":{"cash":2}}}}"#,
        ));
        let ids = Ids::seen_in(&crate::compare::Rules::default(), [&seen]);
        for (pointer, pattern) in [
            ("/state/gold/ann", "/state/gold/*"),
            ("/state/firms/erie/cash", "/state/firms/*/cash"),
            ("/state/lakes/erie", "/state/lakes/erie"),
            ("/state/units/red-inf-12/hp", "/state/units/*/hp"),
            ("/state/hand/WOOD", "/state/hand/*"),
            ("/state/P0_HAS_ROLLED", "/state/*_HAS_ROLLED"),
            ("/state/score2", "/state/score*"),
        ] {
            assert_eq!(ids.pattern(pointer), pattern);
        }
    }
}

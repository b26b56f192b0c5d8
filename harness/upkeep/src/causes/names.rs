//! Which names are ids, and what kind a decision is.
//!
//! Signatures take only numbered names for ids, since their recipe is a stored format. Here the
//! corpus shows the rest: players, companies, `A VEN`.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use quiver_replay::compare::Rules;
use quiver_replay::json::{Json, Object, escape_segment, pointer_segments};
use quiver_replay::{Failure, shapes::stored};

/// A player is an id anywhere, and is listed as `red`. Any other is one only in the object where it
/// was seen, and is listed as `companies/pennsylvania`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ids(BTreeSet<String>);

impl Ids {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_player(&mut self, name: &str) {
        self.0.insert(escape_segment(name).into());
    }

    /// Learns from the objects in a value that lies at `path`. `texts` are the strings that the game
    /// uses as values.
    pub fn learn(
        &mut self,
        rules: &Rules,
        texts: &HashSet<String>,
        path: &mut Vec<String>,
        value: &Json,
    ) {
        let children: Vec<(String, &Json, bool)> = match value {
            Json::Object(object) => {
                let named = object.iter().filter(|(name, _)| texts.contains(*name)).count();
                let is_roster = named >= 2 && 3 * named >= 2 * object.len();
                let is_id =
                    |name, member| is_roster && texts.contains(name) || has_twin(object, member);
                object.iter().map(|(name, it)| (name.into(), it, is_id(name, it))).collect()
            }
            Json::Array(items) => {
                let key = |item: &Json| {
                    rules.table().keys.values().find_map(|key| item.get(key)).map(Json::label)
                };
                let child = |item| (key(item).unwrap_or_else(|| "*".into()), item, true);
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

    /// Learns what the `ids` rules say of one path.
    pub fn learn_declared(&mut self, rules: &Rules, path: &[String]) {
        let declared = (2..=path.len()).filter(|&end| rules.declares_id(&path[..end]));
        declared.for_each(|end| self.add_last_of(&path[..end]));
    }

    fn add_last_of(&mut self, path: &[String]) {
        if let [.., parent, name] = path
            && !looks_like_data(name)
        {
            self.0.insert(entry(&escape_segment(parent), &escape_segment(name)));
        }
    }

    /// Those that the paths of these failures hold.
    pub fn used_by<'a>(&self, failures: impl Iterator<Item = &'a Failure>) -> Self {
        let mut used = BTreeSet::new();
        for change in failures.flat_map(|failure| failure.shown().0) {
            for (parent, name) in change.path.split('/').zip(change.path.split('/').skip(1)) {
                used.extend(self.0.get(name).or_else(|| self.0.get(&entry(parent, name))));
            }
        }
        Self(used.into_iter().cloned().collect())
    }

    /// A path with `*` for each id.
    pub fn pattern(&self, path: &str) -> String {
        let mut pattern = String::with_capacity(path.len());
        for (parent, name) in path.split('/').zip(path.split('/').skip(1)) {
            pattern.push('/');
            match name {
                _ if pattern.len() == 1 => pattern += name,
                _ if self.0.contains(name) || self.0.contains(&entry(parent, name)) => {
                    pattern.push('*')
                }
                // `score2` and `gold2` stay apart, as in a signature.
                _ if is_numbered_word(name) => pattern += &stored::name(name),
                _ if looks_like_data(name) => pattern.push('*'),
                _ => pattern += name,
            }
        }
        pattern
    }

    /// A message without its ids, nor how many there were.
    pub fn message(&self, text: &str) -> String {
        let text = stored::message(text);
        let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
        words.filter(|word| self.is_plain_word(word)).collect::<Vec<_>>().join(" ")
    }

    /// What sort of decision it is: `attack`, for `{"do":"attack",…}`, `{"attack":…}` or `attack u4`.
    pub fn kind(&self, decision: &Json) -> String {
        const TAGS: [&str; 8] = ["type", "do", "kind", "action", "op", "command", "order", "verb"];
        match decision {
            Json::Object(members) => {
                let tag =
                    TAGS.iter().find_map(|tag| members.get(tag).filter(|it| it.as_str().is_some()));
                let names = || members.sorted().map(|(name, _)| stored::name(name));
                tag.map_or_else(|| names().collect::<Vec<_>>().join(" "), |tag| self.kind(tag))
            }
            Json::Array(items) => items.first().map(|first| self.kind(first)).unwrap_or_default(),
            Json::String(text) => {
                let mut words =
                    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
                match words.find(|word| self.is_plain_word(word)) {
                    Some(word) => word.to_owned(),
                    None if !text.contains(' ') && !stored::has_digit(text) => text.to_string(),
                    None => String::new(),
                }
            }
            _ => String::new(),
        }
    }

    fn is_plain_word(&self, word: &str) -> bool {
        word.chars().any(char::is_alphabetic) && !looks_like_data(word) && !self.0.contains(word)
    }
}

/// The segments of a path, for [`Ids::learn`].
pub(super) fn segments(path: &str) -> Vec<String> {
    pointer_segments(path).unwrap_or_default()
}

fn entry(parent: &str, name: &str) -> String {
    format!("{}/{name}", if looks_like_data(parent) { "*" } else { parent })
}

/// Programmers do not name a field `u4`, `A VEN` or `PRR`, though they may name one `HP`.
fn looks_like_data(name: &str) -> bool {
    const SHORTEST_CODE: usize = 3;
    let is_code =
        name.len() >= SHORTEST_CODE && name.bytes().all(|b| b.is_ascii_uppercase() || b == b'&');
    is_code || name == "*" || name.contains(' ') || stored::has_digit(name)
}

fn is_numbered_word(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < name.len() && stem.bytes().all(|b| b.is_ascii_lowercase())
}

/// Whether another member of `object` is a record with the same names as `member`.
fn has_twin(object: &Object, member: &Json) -> bool {
    const MOST_COMPARED: usize = 32;
    let Some(record) = member.as_object().filter(|record| !record.is_empty()) else { return false };
    let others = object.iter().take(MOST_COMPARED).filter(|(_, it)| !std::ptr::eq(*it, member));
    others.filter_map(|(_, other)| other.as_object()).any(|other| other.has_same_names(record))
}

/// Adds every string in a value that could be a name.
pub(super) fn gather_texts(value: &Json, texts: &mut HashSet<String>) {
    match value {
        Json::String(text) if !looks_like_data(text) && !texts.contains(&**text) => {
            texts.insert(text.to_string());
        }
        Json::Array(items) => items.iter().for_each(|item| gather_texts(item, texts)),
        Json::Object(members) => members.iter().for_each(|(_, it)| gather_texts(it, texts)),
        _ => {}
    }
}

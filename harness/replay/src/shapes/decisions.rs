//! What kind a decision is.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Ids, is_id, stored, words};
use crate::Json;

/// [`Ids::kind`], where nothing is known of the game.
pub fn kind(decision: &Json) -> String {
    Ids::default().kind(decision)
}

/// A decision without its numbers and numbered ids. It is finer than its kind: `build fort` and
/// `build ship` are two forms.
pub fn form(decision: &Json) -> String {
    stored::value(decision)
}

/// A number for a decision's [`form`], for a search that sorts hundreds at every step and cannot
/// afford to spell each.
pub fn form_key(decision: &Json) -> u64 {
    let word = |text: &str| xxh3_64(if stored::has_digit(text) { b"" } else { text.as_bytes() });
    let then = |key: u64, part: u64| key.rotate_left(7) ^ part;
    match decision {
        Json::Null | Json::Int(_) | Json::Number(_) => 0,
        Json::Bool(value) => 1 + u64::from(*value),
        Json::String(text) => text.split_whitespace().map(word).fold(0, then),
        Json::Array(items) => {
            let mut last = None;
            items.iter().map(form_key).filter(|&it| last.replace(it) != Some(it)).fold(0, then)
        }
        Json::Object(members) => members.iter().fold(0, |key, (name, value)| {
            key.wrapping_add(xxh3_64_with_seed(&form_key(value).to_le_bytes(), word(name)))
        }),
    }
}

impl Ids {
    /// A decision's verb: `attack`, for `{"do":"attack",…}`, `{"attack":…}`, `["red","attack",…]`
    /// or `attack u4`. It is empty for one that is all ids and numbers, such as `e2e4`.
    pub fn kind(&self, decision: &Json) -> String {
        match decision {
            Json::Object(members) => {
                let tags = members.sorted().filter(|(_, value)| value.as_str().is_some());
                let tag = tags.filter_map(|(name, value)| Some((tag_rank(name)?, value))).min();
                let names = || members.sorted().map(|(name, _)| stored::name(name));
                tag.map_or_else(|| names().collect::<Vec<_>>().join(" "), |(_, it)| self.kind(it))
            }
            Json::Array(items) => match items.first() {
                Some(first @ (Json::Object(_) | Json::Array(_))) => self.kind(first),
                _ => self.verb(items.iter().filter_map(Json::as_str).flat_map(words)),
            },
            Json::String(text) => self.verb(words(text)),
            _ => String::new(),
        }
    }

    /// Verbs are often in capitals too, so only a short code gives way to a later word: `PRR buy`.
    fn verb<'a>(&self, words: impl Iterator<Item = &'a str>) -> String {
        const LONGEST_CODE: usize = 3;
        let words: Vec<_> =
            words.filter(|word| !stored::has_digit(word) && !self.is_player(word)).collect();
        let verb = words.iter().find(|word| word.len() > LONGEST_CODE || !is_id(word));
        verb.or(words.first()).map(|&word| word.to_owned()).unwrap_or_default()
    }
}

/// How surely a member of this name says what a decision does. The least is the surest.
fn tag_rank(name: &str) -> Option<usize> {
    const TAGS: [&str; 8] = ["type", "do", "kind", "action", "op", "command", "order", "verb"];
    const LONG_TAGS: [&str; 4] = ["actiontype", "movetype", "commandtype", "ordertype"];
    let plain = name.to_lowercase().replace(['_', '-', '$', '@'], "");
    TAGS.iter().chain(&LONG_TAGS).position(|tag| *tag == plain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::strategies::json;

    #[test]
    fn keys_are_alike_where_forms_are() {
        let decisions = [
            r#"{"move":"u4","to":[1,2]}"#,
            r#"{"to":[3,4],"move":"u9"}"#,
            r#""move a1""#,
            r#""move b2""#,
            r#""jump a1""#,
            r#"{"action":"land"}"#,
            r#"{"action":"naval"}"#,
            r#"["red","pass"]"#,
            r#"["red","roll"]"#,
        ]
        .map(json);
        for (a, b) in decisions.iter().flat_map(|a| decisions.iter().map(move |b| (a, b))) {
            assert_eq!(form_key(a) == form_key(b), form(a) == form(b), "{a} and {b}");
        }
    }

    #[test]
    fn a_kind_is_the_verb_however_the_decision_is_spelt() {
        let mut ids = Ids::default();
        ids.add_player("blue");
        for (decision, kind) in [
            (r#"{"unit":"u4","do":"attack","kind":"naval"}"#, "attack"),
            (r#"{"color":"RED","actionType":"END_TURN"}"#, "END_TURN"),
            (r#"{"to":[1,2],"move":"u4"}"#, "move to"),
            (r#"["RED","ROLL",null]"#, "ROLL"),
            (r#"["blue","pass"]"#, "pass"),
            (r#""u4 attack u9""#, "attack"),
            (r#""PRR buy 2""#, "buy"),
            (r#""DISCARD wood""#, "DISCARD"),
            (r#""END""#, "END"),
            (r#""e2e4""#, ""),
            ("7", ""),
        ] {
            assert_eq!(ids.kind(&json(decision)), kind, "{decision}");
        }
    }
}

//! What kind a decision is.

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

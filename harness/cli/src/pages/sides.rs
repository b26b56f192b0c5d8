//! A change as two values side by side, with the place where they part picked out.

use quiver_replay::Json;
use quiver_replay::compare::Change;
use quiver_replay::words::{differ_unseen, reveal};
use serde::Serialize;

use super::label;
use crate::terminal::{clip, inert_lines};

/// Characters kept on either side of the difference, and of the difference itself.
const CONTEXT: usize = 160;
const LONGEST_DIFFERENCE: usize = 400;

#[derive(Serialize)]
pub struct Sides {
    pub path: String,
    pub old: Option<Side>,
    pub new: Option<Side>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Side {
    pub before: String,
    pub differing: String,
    pub after: String,
}

impl Sides {
    pub fn of(change: &Change) -> Self {
        let values = [&change.expected, &change.actual].map(Option::as_ref);
        let [old, new] = match (values.map(|value| value.and_then(Json::as_str)), values) {
            ([Some(old), Some(new)], _)
                if old.contains('\n') && new.contains('\n') && !differ_unseen(old, new) =>
            {
                parted(old, new)
            }
            (_, [Some(old), Some(new)]) => parted(&old.canonical(), &new.canonical()),
            _ => values.map(|value| Some(Side::new("", &value?.canonical(), ""))),
        };
        Self { path: label(&reveal(&change.path)), old, new }
    }

    /// Each side, with the element that marks its difference.
    pub fn cells(&self) -> [(Option<&Side>, &'static str); 2] {
        [(self.old.as_ref(), "del"), (self.new.as_ref(), "ins")]
    }
}

impl Side {
    fn new(before: &str, differing: &str, after: &str) -> Self {
        let kept = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let ellipsis = if kept.len() < before.len() { "…" } else { "" };
        Self {
            before: format!("{ellipsis}{}", inert_lines(kept)),
            differing: inert_lines(&reveal(&clip(differing, LONGEST_DIFFERENCE))),
            after: inert_lines(&clip(after, CONTEXT)),
        }
    }
}

/// Leaves the words that two texts share at their ends unmarked.
fn parted(old: &str, new: &str) -> [Option<Side>; 2] {
    let [old, new] = [old, new].map(words);
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    [old, new].map(|words| {
        let end = words.len() - tail;
        Some(Side::new(&words[..head].concat(), &words[head..end].concat(), &words[end..].concat()))
    })
}

/// Runs of letters and digits, and each other character alone. A very long run comes in parts.
fn words(mut text: &str) -> Vec<&str> {
    const LONGEST_WORD: usize = 48;
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let letters = text.chars().take(LONGEST_WORD).take_while(|c| c.is_alphanumeric());
        let length = letters.map(char::len_utf8).sum::<usize>().max(first.len_utf8());
        let (word, rest) = text.split_at(length);
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(old: &str, new: &str) -> [String; 2] {
        let (expected, actual) = (old.parse().ok(), new.parse().ok());
        let Sides { old, new, .. } = Sides::of(&Change { path: "/".into(), expected, actual });
        [old, new].map(|side| {
            side.map(|side| format!("{}[{}]{}", side.before, side.differing, side.after))
                .unwrap_or_default()
        })
    }

    #[test]
    fn whole_words_are_marked() {
        assert_eq!(
            marked("18446744073709551615", "18446744073709551614"),
            ["[18446744073709551615]", "[18446744073709551614]"]
        );
        assert_eq!(
            marked(r#""white man""#, r#""white king""#),
            [r#""white [man]""#, r#""white [king]""#]
        );
        assert_eq!(marked(r#""~~\n..""#, r#""~~\n.#""#), ["~~\n.[.]", "~~\n.[#]"]);
        assert_eq!(marked(r#""a b""#, "\"a\u{a0}b\""), [r#""a[ ]b""#, r#""a[\u{a0}]b""#]);
        assert_eq!(marked(r#""a\nb""#, r#""a\nb\n""#), [r#""a\nb[]""#, r#""a\nb[\n]""#]);
        assert_eq!(marked("null", ""), ["[null]", ""]);
    }

    #[test]
    fn a_cut_keeps_the_difference_in_view() {
        let long = "é".repeat(5000);
        let [old, new] = marked(&format!(r#""{long} a {long}""#), &format!(r#""{long} b {long}""#));
        assert!(old.contains("é [a] é") && new.contains("é [b] é"));
        assert!(old.starts_with('…') && old.ends_with('…') && old.len() < 1000);
    }
}

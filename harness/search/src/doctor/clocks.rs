//! Regular expressions for `mask`, from two texts that differ only in a clock or the like.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Two runs differ only in their seconds, but tomorrow the date will differ too. The longest first.
const TIMESTAMPS: [&str; 6] = [
    r"\d{4}[-/.]\d\d[-/.]\d\d[T _]\d\d:\d\d:\d\d(?:[.,]\d+)?",
    r"\w{3} \w{3} +\d+ \d\d:\d\d:\d\d(?: \w+)? \d{4}",
    r"\w{3}, \d+ \w{3} \d{4} \d\d:\d\d:\d\d",
    r"\d+[-/.]\d+[-/.]\d+,? \d+:\d\d:\d\d(?: [AP]M)?",
    r"\d+:\d\d:\d\d(?:\.\d+)?",
    // Seconds or milliseconds since 1970.
    r"\b[12]\d{9}(?:\d{3}|\.\d+)?\b",
];

static SHAPES: LazyLock<[Regex; 6]> = LazyLock::new(|| TIMESTAMPS.map(compiled));
static WORD: LazyLock<Regex> = LazyLock::new(|| compiled(r"\d+\.\d+\b|\w+"));
/// A name and the punctuation after it, such as `time=`.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| compiled(r#"\b[A-Za-z_]+["']?(?: *[=:] *| )["']?$"#));

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// The parts of a text that vary.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Varying {
    pub patterns: BTreeSet<String>,
    /// Whether one of them is all of the text.
    pub is_whole: bool,
}

/// `None` unless the texts are the same but for a few words.
pub(super) fn varying(first: &str, second: &str) -> Option<Varying> {
    const MOST_PATTERNS: usize = 3;
    if !WORD.split(first).eq(WORD.split(second)) {
        return None;
    }
    let mut found = Varying { patterns: BTreeSet::new(), is_whole: false };
    for (word, other) in WORD.find_iter(first).zip(WORD.find_iter(second)) {
        if word.as_str() != other.as_str() {
            let (pattern, part) = part_around(first, word.range(), other.as_str());
            found.is_whole |= part.len() == first.len();
            found.patterns.insert(pattern);
        }
    }
    (1..=MOST_PATTERNS).contains(&found.patterns.len()).then_some(found)
}

/// A pattern for a word that varies, and how much of the text varies with it.
fn part_around(text: &str, word: Range<usize>, other: &str) -> (String, Range<usize>) {
    let before = &text[..word.start];
    let label = |at: usize| LABEL.find(&text[..at]).map(|label| regex::escape(label.as_str()));
    for shape in SHAPES.iter() {
        let overlaps = |it: &regex::Match| it.start() < word.end && word.start < it.end();
        if let Some(stamp) = shape.find_iter(text).find(overlaps) {
            return (label(stamp.start()).unwrap_or_default() + shape.as_str(), stamp.range());
        }
    }
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit() || c == '.');
    let class = if is_number(&text[word.clone()]) && is_number(other) { r"[\d.]+" } else { r"\w+" };
    // With no name to go by, only this very beginning of a row is let off.
    let lead = label(word.start).unwrap_or_else(|| format!("^{}", regex::escape(before)));
    (lead + class, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_holds_tomorrow_and_hides_nothing_else() {
        for [first, second, later] in [
            ["7 at 2031-01-02T03:04:05Z", "7 at 2031-01-02T03:04:06Z", "7 at 2032-11-12T13:14:15Z"],
            [
                "7 Thu Jan  2 03:04:05 2031",
                "7 Thu Jan  2 03:04:06 2031",
                "7 Fri Nov 12 13:14:15 2032",
            ],
            ["7 on 1/2/2031 3:04:05 AM", "7 on 1/2/2031 3:04:06 AM", "7 on 11/12/2032 1:14:15 PM"],
            ["7,0,1925089445,\"a\"", "7,0,1925089446,\"a\"", "7,0,2025089446,\"a\""],
            ["gold=7 time=9", "gold=7 time=10", "gold=7 time=0.5"],
            ["gold=7 session=a1", "gold=7 session=22", "gold=7 session=ff"],
            ["7,0,12", "7,0,13", "7,0,99"],
        ] {
            let found = varying(first, second).unwrap();
            let mask = compiled(found.patterns.first().unwrap());
            let masked = |text: &str| mask.replace_all(text, "").into_owned();
            assert!(!found.is_whole, "{first}");
            assert_eq!(masked(first), masked(later), "{mask}");
            assert_ne!(masked(first), masked(&later.replacen('7', "8", 1)), "{mask}");
        }
    }

    #[test]
    fn texts_that_differ_in_form_get_no_mask() {
        assert_eq!(varying("red wins", "a draw, at last"), None);
        assert!(varying("03:04:05", "03:04:06").unwrap().is_whole);
    }
}

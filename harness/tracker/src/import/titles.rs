//! What people write into a title besides the title: its id, and that it is fixed.

use std::collections::HashSet;

use super::{Meaning, meaning, words};

const BRACKETS: [(char, char); 6] =
    [('[', ']'), ('(', ')'), ('【', '】'), ('<', '>'), ('{', '}'), ('*', '*')];
const AFTER_A_STATUS: [&str; 5] = [": ", " - ", " – ", " — ", "! "];
const BEFORE_A_STATUS: [&str; 9] = ["\n", " - ", " – ", " — ", " -- ", " -> ", " => ", " → ", ". "];
const TICKS: [char; 4] = ['✅', '✔', '✓', '☑'];
const SEPARATORS: [char; 9] = [':', '.', ')', ']', '-', '–', '—', '：', '、'];
const LONGEST_PREFIX: usize = 12;

/// A title without the status in `[FIXED] …`, `… (fixed in 1.2)` or `… - done`, and that status.
pub fn split_status(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    let is_closing = |tag: &str| meaning::usual(tag).is_some_and(Meaning::is_closed);
    // "Invalid" and "moved" begin and end too many titles to be taken without brackets.
    let is_plain_closing = |tag: &str| {
        meaning::usual(tag)
            .is_some_and(|how| how.is_fix() || how.is_closed() && words::count(tag) > 1)
    };
    let bracketed = BRACKETS.iter().flat_map(|(open, close)| {
        let before = text.strip_prefix(*open).and_then(|rest| rest.split_once(*close));
        let after = text.strip_suffix(*close).and_then(|rest| rest.rsplit_once(*open));
        before.map(|(tag, title)| (title, tag)).into_iter().chain(after)
    });
    let is_tag = |tag: &str| is_closing(tag) || meaning::alone(tag).is_some() && is_shouted(tag);
    let bracketed = bracketed.filter(|(_, tag)| is_tag(tag));
    let leading = AFTER_A_STATUS.iter().filter_map(|mark| text.split_once(mark));
    let leading = leading.map(|(tag, title)| (title, tag)).filter(|(_, tag)| is_plain_closing(tag));
    let trailing = BEFORE_A_STATUS.iter().filter_map(|mark| text.rsplit_once(mark));
    let trailing = trailing.filter(|(_, tag)| is_plain_closing(tag));
    let shouted = [text.split_once(' ').map(|(tag, title)| (title, tag)), text.rsplit_once(' ')];
    let shouted = shouted.into_iter().flatten().filter(|(title, tag)| {
        let is_denied = words::split(title).next_back().is_some_and(|w| words::means("hedge", w));
        is_shouted(tag)
            && !is_shouted(title)
            && !is_denied
            && meaning::alone(tag).is_some_and(Meaning::is_fix)
    });
    let ticked = text.matches(TICKS).next().filter(|_| text.trim_matches(is_tick) != text);
    let ticked = ticked.map(|tick| (text, tick));

    let mut found = bracketed.chain(leading).chain(trailing).chain(shouted).chain(ticked);
    match found.find(|(title, _)| title.contains(char::is_alphanumeric)) {
        Some((title, tag)) => {
            let is_spare = |c: char| is_tick(c) || c.is_whitespace() || ":-–—".contains(c);
            (title.trim_matches(is_spare), Some(tag))
        }
        None => (text, None),
    }
}

fn is_tick(letter: char) -> bool {
    TICKS.contains(&letter) || letter == '\u{fe0f}'
}

fn is_shouted(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// The id and the rest of `B1: …`, `BUG-007 …`, `Bug #3 - …`, `#12 …` or `4. …`.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '#');
    let digits = text.find(|c: char| c.is_ascii_digit())?;
    let (prefix, number) = text.split_at(digits);
    let length = number.find(|c: char| !c.is_ascii_digit()).unwrap_or(number.len());
    let (id, after) = text.split_at(digits + length);
    let title = after.trim_start().trim_start_matches(SEPARATORS).trim_start();
    let is_parted = after.trim_start().starts_with(SEPARATORS) && title.len() + 1 < after.len()
        || after.starts_with(['：', '、'])
        || title.is_empty();
    let is_spaced = after.starts_with(' ');

    let name = prefix.trim_end_matches([' ', '#', '-', '_', '№']);
    let is_id = if name.is_empty() {
        is_parted && !title.is_empty() || prefix == "#" && (is_spaced || is_parted)
    } else if words::means("one-bug", name) {
        is_parted || is_spaced
    } else {
        // `UTF-8 breaks names`, `F5 crashes` and `P1: urgent` have none.
        let is_code = is_shouted(name) && prefix.len() <= LONGEST_PREFIX && !prefix.contains(' ');
        // By itself, `FE7` is as likely a product as a bug.
        let is_bare_code = title.is_empty() && name == prefix && !number.starts_with('0');
        is_code
            && !is_bare_code
            && !["P", "V"].contains(&name)
            && (is_parted || is_spaced && number.starts_with('0'))
    };
    is_id.then_some((id, title))
}

/// The share of the shorter title's words that are in the other, from 0 to 1.
pub fn likeness(one: &str, other: &str) -> f64 {
    let words_of = |title: &str| -> HashSet<String> {
        let telling = words::split(title).filter(|word| !words::means("filler", word));
        telling.filter(|word| !words::means("link", word)).map(words::plain).collect()
    };
    let (one, other) = (words_of(one), words_of(other));
    one.intersection(&other).count() as f64 / one.len().min(other.len()).max(1) as f64
}

//! What a status says, alone or with a remark: `Fixed in 1.2`, `Closed (duplicate)`.

use std::str::FromStr;

use super::spelling::Spelling;
use super::words::{self, STATUSES};
use crate::{Date, Resolution};

/// The most words in a status, and the most of a remark that may qualify it.
const LONGEST_PHRASE: usize = 6;

/// What a status or a resolution says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Open,
    /// With no resolution where the word does not give one.
    Closed(Option<Resolution>),
    /// The row is not to be imported.
    Skip,
}

impl Meaning {
    pub(super) fn is_closed(self) -> bool {
        matches!(self, Meaning::Closed(_))
    }

    pub(super) fn is_fix(self) -> bool {
        matches!(self, Meaning::Closed(None | Some(Resolution::Fixed)))
    }
}

impl FromStr for Meaning {
    type Err = String;

    fn from_str(text: &str) -> Result<Meaning, String> {
        match text.trim().to_lowercase().as_str() {
            "open" => Ok(Meaning::Open),
            "closed" => Ok(Meaning::Closed(None)),
            "skip" => Ok(Meaning::Skip),
            other => match other.parse() {
                Ok(resolution) => Ok(Meaning::Closed(Some(resolution))),
                Err(choices) => Err(format!("{choices}, open, closed, skip")),
            },
        }
    }
}

/// What a word or a phrase means in most lists.
pub fn alone(text: &str) -> Option<Meaning> {
    let of_trackers = || match words::of_any_tracker("status", text) {
        Some("resolved") => Some("closed"),
        status => status.or_else(|| words::of_any_tracker("resolution", text)),
    };
    STATUSES.get(text).map(|entry| entry.meaning).or_else(of_trackers)?.parse().ok()
}

/// The same for a status that may have a remark. `None` if the remark casts doubt on it.
pub fn usual(text: &str) -> Option<Meaning> {
    let (meaning, remark) = split(text)?;
    let clause = remark.split(". ").next().unwrap_or(remark);
    let qualifiers = || words::split(clause).take(LONGEST_PHRASE);
    let is_hedged = qualifiers().any(|word| words::means("hedge", word));
    let second = || {
        let rest = clause.trim_start_matches(|c: char| !c.is_alphanumeric());
        Some(split(rest.strip_prefix("as ").unwrap_or(rest))?.0)
    };
    match (meaning, second()) {
        (Meaning::Closed(None), Some(how @ Meaning::Closed(Some(_)))) if !how.is_fix() => Some(how),
        (_, second) if meaning.is_fix() => {
            let is_doubted = is_hedged || second == Some(Meaning::Open) || clause.contains('?');
            (!is_doubted).then_some(second.filter(|how| how.is_fix()).unwrap_or(meaning))
        }
        (Meaning::Open, _) if !is_hedged => {
            let tells_of_fix = qualifiers().any(|word| alone(word).is_some_and(Meaning::is_fix));
            (!tells_of_fix).then_some(meaning)
        }
        _ => Some(meaning),
    }
}

/// The longest status that a text starts with, and the remark after it.
fn split(text: &str) -> Option<(Meaning, &str)> {
    if let Some(meaning) = alone(text) {
        return Some((meaning, ""));
    }
    let end_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr() + word.len();
    let ends: Vec<usize> = words::split(text).take(LONGEST_PHRASE).map(end_of).collect();
    let (meaning, rest) =
        ends.into_iter().rev().find_map(|end| Some((alone(&text[..end])?, &text[end..])))?;
    let next = words::split(rest).next().unwrap_or_default();
    let is_joined =
        rest.strip_prefix([' ', '-']).is_some_and(|r| r.starts_with(char::is_alphabetic));
    let is_remark = !is_joined
        || words::means("link", next)
        || is_version(rest.trim())
        || alone(rest).is_some();
    is_remark.then_some((meaning, rest))
}

/// Whether a text starts like `1.2` or `v3`.
pub fn is_version(text: &str) -> bool {
    let number = text.trim_start_matches(['v', 'V']);
    let first = number.split(' ').next().unwrap_or(number);
    first.starts_with(|c: char| c.is_ascii_digit()) && (first.contains('.') || number != text)
}

/// Whether a text tells of a fix in passing: `… (should be done?)`, `This was fixed in 1.2`.
pub fn speaks_of_fix(text: &str) -> bool {
    let clauses = text.split(['\n', '.', ',', ';', ':', '(', ')', '[', ']']);
    clauses.map(|clause| words::split(clause).collect::<Vec<_>>()).any(|clause| {
        (0..clause.len()).filter(|at| words::means("fix-word", clause[*at])).any(|at| {
            let is_planned =
                clause[at.saturating_sub(2)..at].iter().any(|w| words::means("yet-to", w));
            // In "a fixed seed", the word only describes the next.
            let is_verb = clause.get(at + 1).is_none_or(|next| words::means("link", next));
            !is_planned && (at == 0 || is_verb || !clause[at].contains(char::is_lowercase))
        })
    })
}

/// The first version and the first day in remarks such as `Fixed in 1.2 on 2024-06-13`.
pub fn version_and_date<'a>(remarks: &[&'a str]) -> (Option<&'a str>, Option<Date>) {
    let has_year =
        |text: &str| words::split(text).any(|n| n.len() == 4 && n.parse::<u16>().is_ok());
    let spelling = |text: &str| Spelling::of(text).filter(|_| has_year(text));
    let (mut version, mut date) = (None, None);
    for remark in remarks {
        let pieces =
            remark.split([' ', '(', ')', '[', ']', ',', ';', ':']).filter(|p| !p.is_empty());
        let pieces: Vec<&str> =
            pieces.take(2 * LONGEST_PHRASE).map(|p| p.trim_end_matches('.')).collect();
        let is_led = |at: usize| {
            at == 0 || words::means("link", pieces[at - 1]) || alone(pieces[at - 1]).is_some()
        };
        let is_it =
            |at: &usize| is_led(*at) && is_version(pieces[*at]) && spelling(pieces[*at]).is_none();
        let own = (0..pieces.len()).find(is_it).map(|at| pieces[at]);
        let in_words =
            || spelling(remark).filter(|it| own.is_none() && matches!(it, Spelling::Plain(_)));
        let day = pieces.iter().find_map(|piece| spelling(piece)).or_else(in_words);
        (version, date) = (version.or(own), date.or(day.and_then(|day| day.beyond_doubt())));
    }
    (version, date)
}

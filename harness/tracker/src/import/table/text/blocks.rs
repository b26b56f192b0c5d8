//! A block of text as the card of a bug: its first line, and what goes on from it.

use super::inline::Inline;
use super::lines::{self, Kind, Line};
use crate::import::headings::fact_in;
use crate::import::sections::Sections;
use crate::import::table::SOURCE;
use crate::import::table::cards::Card;
use crate::import::{Meaning, Place, meaning, titles, words};

/// A title longer than this ends with its first sentence.
const LONGEST_TITLE: usize = 160;

/// Each table, and each other line with those that are indented under it or finish its sentence.
pub fn split<'a>(mut lines: &'a [Line<'a>]) -> Vec<&'a [Line<'a>]> {
    let mut blocks = Vec::new();
    while let Some(first) = lines.first() {
        let belongs = |line: &&Line| match (first.kind, line.kind) {
            (Kind::TableRow, kind) => kind == Kind::TableRow && !line.follows_blank,
            (Kind::Prose, Kind::Bullet(..)) if line.follows_blank => false,
            (_, Kind::Code) => true,
            _ => line.indent > first.indent + 1 || is_wrapped(line),
        };
        let (block, rest) = lines.split_at(1 + lines[1..].iter().take_while(belongs).count());
        blocks.push(block);
        lines = rest;
    }
    blocks
}

fn is_wrapped(line: &Line) -> bool {
    line.kind == Kind::Prose
        && !line.follows_blank
        && (line.indent > 0 || line.text.starts_with(char::is_lowercase))
        && !is_fact(line)
        && (line.text.starts_with(char::is_lowercase) || !closes(line.text))
}

/// "Fixed in 1.2".
fn closes(text: &str) -> bool {
    meaning::usual(text).is_some_and(Meaning::is_fix)
}

/// Whether a line is a part of one bug's report, such as `Steps:` or `- Status: fixed`.
pub fn is_fact(line: &Line) -> bool {
    let words = Inline::of(line.text).words;
    line.kind != Kind::Code
        && fact_in(&words).is_some_and(|(key, _)| !words::means("also-topic", key))
}

/// Whether a line is a fact that a bug has and a whole list has not.
pub fn is_detail(line: &Line) -> bool {
    let names = |key: &str| words::means("detail", key) || words::means("perhaps-fix", key);
    is_fact(line) && fact_in(&Inline::of(line.text).words).is_some_and(|(key, _)| names(key))
}

pub fn card(block: &[Line], sections: &Sections) -> Card {
    let first = &block[0];
    let is_heading = matches!(first.kind, Kind::Heading(_));
    let length = 1 + block[1..].iter().take_while(|line| !is_heading && is_wrapped(line)).count();
    let (head, body) = block.split_at(length);
    let whole = Inline::of(&head.iter().map(|line| line.text).collect::<Vec<_>>().join(" "));
    let (place, sections) = (Place::line(first.number), sections.clone());
    let mut card = Card { place, sections, is_struck: whole.is_struck(), facts: Vec::new() };

    let (text, tag) = titles::split_status(&whole.words);
    let leads = [whole.struck_lead, whole.bold_lead].map(|length| &whole.words[..length]);
    let lead = leads.into_iter().find(|lead| words::count(lead) > 2);
    let text = lead.map_or(text, |l| titles::split_status(l.trim_end_matches([':', '.', ' '])).0);
    let (id, title) = titles::split_id(text).unwrap_or(("", text));
    let (title, inner_tag) = titles::split_status(title);
    card.set("id", id);
    card.set("title", shortened(title));
    match first.kind {
        Kind::Bullet(_, Some(' ')) => card.set("done", "no"),
        Kind::Bullet(_, Some('x' | 'X' | '✓' | '✔' | '✅')) => card.set("done", "yes"),
        Kind::Bullet(_, Some(mark)) => card.set("status", &format!("[{mark}]")),
        _ => {}
    }

    let prose = body.iter().filter(|line| line.kind != Kind::Code);
    let prose: Vec<String> = prose.map(|line| Inline::of(line.text).words).collect();
    for (position, line) in prose.iter().enumerate() {
        for (key, value) in line.split(['|', '·']).filter_map(fact_in) {
            let next = prose.get(position + 1).filter(|next| fact_in(next).is_none());
            card.learn(key, next.filter(|_| value.is_empty()).map_or(value, String::as_str));
        }
    }
    let closing = || prose.iter().map(String::as_str).find(|line| closes(line));
    card.set("status", tag.or(inner_tag).or_else(closing).unwrap_or_default());
    // For a first line that is only an id.
    card.set("title", prose.first().map_or(id, |next| shortened(next)));

    let is_all_in_title = is_heading || whole.words.len() <= LONGEST_TITLE && lead.is_none();
    card.set("description", &lines::source(if is_all_in_title { body } else { block }));
    card.set(SOURCE, &lines::source(block));
    card
}

fn shortened(title: &str) -> &str {
    match title.len() > LONGEST_TITLE {
        true => title.split_once(". ").map_or(title, |(first, _)| first),
        false => title,
    }
}

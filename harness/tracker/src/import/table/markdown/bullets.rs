//! What a bullet is: a bug, a fact about the bug above, the name of a group, or part of a legend.

use std::collections::HashSet;

use super::blocks::{Block, Kind};
use super::facts::fact_in;
use crate::import::headings::field_of;
use crate::import::sections::{Role, Section};
use crate::import::{Field, Tool, classify, meaning, titles, words};

/// Bullets group others only this far in.
const DEEPEST_GROUP: usize = 3;

/// Each bullet with all that belongs to it, and each other block by itself.
pub fn parts(blocks: &[Block]) -> impl Iterator<Item = &[Block]> {
    let depth = blocks.first().map_or(0, |block| block.depth).max(1);
    blocks.chunk_by(move |last, next| match next.kind {
        Kind::Bullet(None) if next.depth == depth => last.depth >= depth && is_detail(next),
        Kind::Bullet(_) => next.depth > depth,
        _ => next.depth >= depth,
    })
}

/// `- Workaround: save first` tells of the bug above it, even if it is not indented.
fn is_detail(block: &Block) -> bool {
    let field = |key| field_of(key, Tool::List).map(|(field, _)| field);
    let fact = fact_in(&block.text.words).filter(|_| block.text.words.contains([':', '：']));
    fact.is_some_and(|(key, _)| {
        let is_part =
            matches!(field(key), Some(Field::Status | Field::Severity | Field::Description));
        (is_part || words::means("detail", key)) && !words::means("also-topic", key)
    })
}

/// Whether the bullets are the parts of one report: `- Problem: …`, `- Cause: …`.
pub fn are_one_report(blocks: &[Block]) -> bool {
    let mut bullets = blocks.iter().filter(|block| is_bullet(block, 1));
    let key = bullets.next().and_then(|first| first.text.words.split_once([':', '：']));
    key.is_some_and(|(key, _)| words::means("one-bug", key))
        && bullets.clone().any(is_detail)
        && bullets.all(|block| fact_in(&block.text.words).is_some())
}

/// Whether each bullet explains another severity or status: `- High: fix it today`.
pub fn are_legend(blocks: &[Block]) -> bool {
    let term = |block: &Block| {
        let (term, _) = block.text.words.split_once([':', '：', '=', '–', '—'])?;
        let is_term =
            |text: &str| classify::severity_named(text).is_some() || meaning::alone(text).is_some();
        (is_term(term) || words::count(term) < 3 && words::split(term).any(is_term))
            .then(|| words::plain(term))
    };
    let terms: Option<Vec<String>> =
        blocks.iter().filter(|block| is_bullet(block, 1)).map(term).collect();
    terms.is_some_and(|all| all.len() > 1 && all.iter().collect::<HashSet<_>>().len() == all.len())
}

/// Whether the first block only names the bullets under it.
pub fn is_group(blocks: &[Block], section: &Section) -> bool {
    let (first, inner) = (&blocks[0], &blocks[1..]);
    let text = first.text.words.trim();
    let bullets = || inner.iter().filter(|block| is_bullet(block, first.depth + 1));
    let has_boxes = bullets().any(|block| matches!(block.kind, Kind::Bullet(Some(_))));
    // "Naval combat" over several bullets groups them. "Game crashes" over one is a bug.
    let is_name = words::count(text) <= bullets().count().min(2)
        || section.role != Role::Topic && !words::is_sentence(text);
    matches!(first.kind, Kind::Bullet(None))
        && first.depth < DEEPEST_GROUP
        && bullets().next().is_some()
        && (has_boxes || is_name && titles::split_id(text).is_none() && !first.text.is_struck())
        && bullets().all(|block| fact_in(&block.text.words).is_none())
        && !inner.iter().any(|block| is_bullet(block, first.depth))
}

/// "None at the moment", "No known bugs".
pub fn says_none(text: &str) -> bool {
    let is_empty = |word: &str| {
        ["nothing", "filler", "no", "bugs"].iter().any(|kind| words::means(kind, word))
    };
    let opens_with_none = words::split(text).next().is_some_and(|word| words::means("none", word));
    words::split(text).all(is_empty) || opens_with_none && words::count(text) < 5
}

fn is_bullet(block: &Block, depth: usize) -> bool {
    block.depth == depth && matches!(block.kind, Kind::Bullet(_))
}

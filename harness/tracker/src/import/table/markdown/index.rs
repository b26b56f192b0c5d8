//! A document that gives each bug a section may also list them all, in a table or in bullets.
//! Those are the same bugs, and often the only place that says which are fixed.

use std::collections::HashMap;

use super::facts;
use crate::import::table::Table;
use crate::import::table::cards::Card;
use crate::import::{Notes, words};

/// Each card comes with whether it has a section of its own.
pub fn without_index(
    cards: Vec<(Card, bool)>,
    tables: &mut [Table],
    notes: &mut Notes,
) -> Vec<Card> {
    const REASON: &str = "Entries of an index were joined with the sections that they name";
    let names = |card: &Card| {
        let named = card.facts.iter().filter(|(key, _)| key == "Id" || key == "Title").take(2);
        named
            .map(|(_, name)| words::plain(name))
            .filter(|name| !name.is_empty())
            .collect::<Vec<_>>()
    };
    // `None` for a name that several sections have.
    let mut sections: HashMap<String, Option<usize>> = HashMap::new();
    for (position, (card, _)) in cards.iter().enumerate().filter(|(_, (_, own))| *own) {
        for name in names(card) {
            sections.entry(name).and_modify(|only| *only = None).or_insert(Some(position));
        }
    }
    let find = |name: &str| sections.get(&words::plain(name)).copied().flatten();

    let mut extra: HashMap<usize, Vec<(String, String)>> = HashMap::new();
    for table in tables {
        // A bare number may as well count the rows of some other table.
        let is_index = table.rows.iter().all(|row| row.filled().any(|cell| find(cell).is_some()));
        let is_telling = |cell: &&str| is_index || cell.contains(char::is_alphabetic);
        table.rows.retain(|row| {
            let Some(section) = row.filled().filter(is_telling).find_map(find) else { return true };
            let pairs = table.headings.iter().enumerate().map(|(at, key)| (key, row.cell(at)));
            let facts = pairs.filter_map(|(key, value)| facts::kept(key, value));
            extra.entry(section).or_default().extend(facts.map(|(k, v)| (k.into(), v.into())));
            if !row.struck.is_empty() {
                extra.entry(section).or_default().push(("Done".into(), "yes".into()));
            }
            notes.leave_out(&row.place, REASON);
            false
        });
    }
    let mut kept = Vec::new();
    for (position, (card, has_section)) in cards.into_iter().enumerate() {
        let is_telling = |name: &&String| name.contains(char::is_alphabetic);
        match names(&card).iter().filter(is_telling).find_map(|name| find(name)) {
            Some(section) if !has_section => {
                notes.leave_out(&card.place, REASON);
                extra.entry(section).or_default().extend(card.facts);
            }
            _ => kept.push((position, card)),
        }
    }
    let joined = kept.into_iter().map(|(position, mut card)| {
        card.facts.extend(extra.remove(&position).unwrap_or_default());
        card
    });
    joined.collect()
}

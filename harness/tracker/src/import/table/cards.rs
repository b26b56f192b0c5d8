//! Bugs kept as cards, on which each fact stands beside its name.

use std::collections::{BTreeSet, HashMap};

use super::limits::Budget;
use super::{Layout, Row, Table};
use crate::import::headings::{field_of, is_key};
use crate::import::sections::Sections;
use crate::import::{Field, ImportError, Notes, Place, Tool, meaning, words};

/// With fewer names than this down its side, a grid is an ordinary table.
const FEWEST_KEYS: usize = 3;
const ROWS_SAMPLED: usize = 200;

/// One bug's facts, each under its name.
#[derive(Default)]
pub struct Card {
    pub place: Place,
    pub facts: Vec<(String, String)>,
    pub is_struck: bool,
    pub sections: Sections,
}

/// Whether the names of facts run down the side.
pub fn are_cards(rows: &[Row]) -> bool {
    side_of(rows).is_some()
}

/// The column with the names. It is the first, or the second if the first only groups them.
fn side_of(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(ROWS_SAMPLED)];
    let first = |row: &Row| row.cells.iter().position(|cell| !cell.trim().is_empty());
    let margin = top.iter().filter_map(first).min()?;
    let counted = [margin + 1, margin].map(|side| Some((count_keys(top, side)?, side)));
    counted.into_iter().flatten().max_by_key(|(keys, _)| *keys).map(|(_, side)| side)
}

/// How many different names of facts a column has, if it is mostly a column of names.
fn count_keys(rows: &[Row], side: usize) -> Option<usize> {
    // Headings that run across a row are those of an ordinary table, whatever its bugs are called.
    let is_headings = |row: &Row| {
        row.filled().filter(|cell| is_key(cell)).count() > 2 && row.filled().all(is_key)
    };
    if rows.iter().find(|row| row.lone_cell().is_none()).is_some_and(is_headings) {
        return None;
    }
    // A column of types or of statuses also has words that could be names.
    let is_value = |first: &str| meaning::usual(first).is_some() || words::means("bug", first);
    let cells = rows.iter().map(|row| row.cell(side));
    let keys: Vec<&str> = cells.filter(|cell| is_key(cell) && !is_value(cell)).collect();
    let different = keys.iter().map(|key| words::plain(key)).collect::<BTreeSet<_>>().len();
    let is_repeated = different > 1 && keys.len() >= different * 2;
    let has_title = keys.iter().any(|key| is_title(key)) || different >= FEWEST_KEYS;
    let is_mostly_keys = keys.len() * FEWEST_KEYS > rows.len();
    ((different >= FEWEST_KEYS || is_repeated) && has_title && is_mostly_keys).then_some(different)
}

pub fn gather(rows: &[Row], notes: &mut Notes) -> Result<Table, ImportError> {
    let side = side_of(rows).unwrap_or(0);
    let is_start = |row: &Row| is_key(row.cell(side));
    let start = rows.iter().position(is_start).unwrap_or(0);
    for row in &rows[..start] {
        notes.leave_out(&row.place, "Rows above the first card were left out");
    }
    let rows = &rows[start..];
    let has_one_value = |row: &&Row| {
        let mut further =
            row.cells.iter().skip(side).filter(|cell| !cell.trim().is_empty()).skip(2).peekable();
        further.peek().is_none() || further.any(|cell| is_key(cell))
    };
    let cards = match rows.iter().filter(has_one_value).count() * 2 > rows.len() {
        true => one_under_another(rows, side),
        false => side_by_side(rows, side)?,
    };
    table_of(cards)
}

fn one_under_another(rows: &[Row], side: usize) -> Vec<Card> {
    let first_key = words::plain(rows[0].cell(side));
    let mut cards: Vec<Card> = Vec::new();
    for row in rows {
        if words::plain(row.cell(side)) == first_key {
            cards.push(blank_card(row));
        }
        let Some(card) = cards.last_mut() else { continue };
        let mut is_key_due = true;
        for (position, cell) in row.cells.iter().enumerate().skip(side) {
            let cell = cell.trim();
            if cell.is_empty() {
                continue;
            }
            if position == side || is_key_due && position > side + 1 && is_key(cell) {
                card.facts.push((cell.to_owned(), String::new()));
                is_key_due = false;
            } else if let Some((key, value)) = card.facts.last_mut() {
                value.extend([if value.is_empty() { "" } else { "\n" }, cell]);
                card.is_struck |= row.struck.contains(&position) && is_title(key);
                is_key_due = true;
            }
        }
    }
    cards
}

/// A table on its side, with a column for each bug.
fn side_by_side(rows: &[Row], side: usize) -> Result<Vec<Card>, ImportError> {
    let first_key = words::plain(rows[0].cell(side));
    let mut budget = Budget::default();
    let mut cards = Vec::new();
    for band in rows.chunk_by(|_, next| words::plain(next.cell(side)) != first_key) {
        let width = band.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        budget.spend(width.saturating_mul(band.len()))?;
        for position in side + 1..width {
            let fact = |row: &Row| (row.cell(side).to_owned(), row.cell(position).to_owned());
            let is_struck = |row: &Row| row.struck.contains(&position) && is_title(row.cell(side));
            let facts = band.iter().map(fact).collect();
            cards.push(Card {
                facts,
                is_struck: band.iter().any(is_struck),
                ..blank_card(&band[0])
            });
        }
    }
    Ok(cards)
}

fn blank_card(row: &Row) -> Card {
    Card { place: row.place.clone(), sections: row.sections.clone(), ..Card::default() }
}

fn is_title(key: &str) -> bool {
    matches!(field_of(key, Tool::List), Some((Field::Title | Field::Description, _)))
}

/// A row for each card. Of two facts with one name, the first is kept.
pub fn table_of(cards: Vec<Card>) -> Result<Table, ImportError> {
    let place = cards.first().map(|card| card.place.clone()).unwrap_or_default();
    let mut table = Table { place, layout: Layout::Gathered, ..Table::default() };
    let mut positions = HashMap::new();
    let mut budget = Budget::default();
    for card in cards {
        let mut cells: Vec<String> = Vec::new();
        for (key, value) in card.facts {
            let position = *positions.entry(words::plain(&key)).or_insert_with(|| {
                table.headings.push(key.trim_end_matches(':').to_owned());
                table.headings.len() - 1
            });
            cells.resize(cells.len().max(position + 1), String::new());
            if cells[position].is_empty() {
                cells[position] = value;
            }
        }
        budget.spend_row(cells.len())?;
        let struck = if card.is_struck { (0..cells.len()).collect() } else { Vec::new() };
        let Card { place, sections, .. } = card;
        table.rows.push(Row { place, cells, struck, colour: None, sections });
    }
    table.rows.retain(|row| !row.is_blank());
    Ok(table)
}

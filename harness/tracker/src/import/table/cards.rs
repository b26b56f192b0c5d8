//! Grids in which a bug is no row: cards with names down the side, and boards with a list in each
//! column. They are recognised so as not to be misread, and gathered for the draft.

use std::collections::BTreeSet;

use super::layout::ROWS_ABOVE_HEADINGS;
use super::limits::Budget;
use super::{Layout, Row, SOURCE, Table};
use crate::import::headings::{field_of, is_key};
use crate::import::sections::{Role, Section, Sections};
use crate::import::spelling::Spelling;
use crate::import::{Field, ImportError, Notes, Options, Place, Tool, meaning, words};

/// With fewer names than this down its side, a grid is an ordinary table.
const FEWEST_KEYS: usize = 3;

/// What a bullet, a block of text or a part of a grid says of one bug.
#[derive(Default)]
pub struct Card {
    pub place: Place,
    /// Each under its heading. Of two under one heading, the first counts.
    pub facts: Vec<(&'static str, String)>,
    pub is_struck: bool,
    pub sections: Sections,
}

impl Card {
    pub fn set(&mut self, heading: &'static str, value: &str) {
        self.facts.extend((!value.is_empty()).then(|| (heading, value.to_owned())));
    }

    /// Takes a fact such as `Severity: high`. Any other stays in the description.
    pub fn learn(&mut self, key: &str, value: &str) {
        let is_date = Spelling::of(value).is_some();
        let field = match field_of(key, Tool::List).map(|(field, _)| field) {
            None if words::means("perhaps-fix", key) => return self.set("Fix", value),
            Some(Field::Closed | Field::Done) if is_date => Field::Closed,
            Some(Field::Closed | Field::Done) => Field::Done,
            Some(Field::Fix) => return self.set("Fixed by", value),
            // "Status: 404" tells of the symptom.
            Some(Field::Status) if value.starts_with(|c: char| c.is_ascii_digit()) => return,
            Some(Field::Reported | Field::Updated) if !is_date => return,
            None | Some(Field::Description | Field::History | Field::Ignored) => return,
            Some(field) => field,
        };
        self.set(field.name(), value);
    }
}

/// A row for each card.
pub fn table_of(cards: Vec<Card>) -> Result<Table, ImportError> {
    let place = cards.first().map(|card| card.place.clone()).unwrap_or_default();
    let (mut headings, mut rows, mut budget) = (vec!["title"], Vec::new(), Budget::default());
    for Card { place, facts, is_struck, sections } in cards {
        for (heading, _) in &facts {
            headings.extend((!headings.contains(heading)).then_some(*heading));
        }
        let fact = |heading| facts.iter().find(|(key, _)| key == heading).map(|(_, v)| v.clone());
        let cells: Vec<_> = headings.iter().map(|it| fact(it).unwrap_or_default()).collect();
        budget.spend_row(cells.len())?;
        let struck = Vec::from_iter(is_struck.then_some(0));
        rows.push(Row { place, cells, struck, sections, ..Row::default() });
    }
    let headings = headings.into_iter().map(str::to_owned).collect();
    Ok(Table { headings, place, layout: Layout::Gathered, rows, ..Table::default() })
}

/// The bugs of a grid that is no table, which is always a question.
pub fn gather(rows: &[Row], options: &Options, notes: &mut Notes) -> Option<Vec<Card>> {
    let top = &rows[..rows.len().min(ROWS_ABOVE_HEADINGS)];
    let first = top.iter().position(|row| row.lone_cell().is_none())?;
    let (cards, layout) = if is_board(&top[first..], options) {
        (of_board(&rows[first], &rows[first + 1..], options), "each column is a list of its own")
    } else {
        let margin = top[first].cells.iter().position(|cell| !cell.trim().is_empty())?;
        let side = [margin, margin + 1].into_iter().find(|side| has_keys(&top[first..], *side))?;
        (of_cards(&rows[first..], side), "the names of the facts run down the side")
    };
    if !rows[first].sections.is_aside() {
        notes.ask(&rows[first].place, &format!("{layout}, so a bug is not a row"));
    }
    Some(cards).filter(|_| !rows[first].sections.is_aside())
}

fn has_keys(rows: &[Row], side: usize) -> bool {
    // Headings that run across a row are those of an ordinary table, whatever its bugs are called.
    let is_headings = rows[0].filled().count() > 2 && rows[0].filled().all(is_key);
    // A column of types or of statuses also has words that could be names.
    let is_value = |cell: &str| meaning::usual(cell).is_some() || words::means("bug", cell);
    let cells = rows.iter().map(|row| row.cell(side));
    let keys: Vec<&str> = cells.filter(|cell| is_key(cell) && !is_value(cell)).collect();
    let different = keys.iter().map(|key| words::plain(key)).collect::<BTreeSet<_>>().len();
    let is_repeated = different > 1 && keys.len() >= different * 2;
    !is_headings
        && (different >= FEWEST_KEYS || is_repeated)
        && keys.len() * FEWEST_KEYS > rows.len()
}

/// A card begins wherever the first name comes again, and each column beside the names has its own.
fn of_cards(rows: &[Row], side: usize) -> Vec<Card> {
    let first_key = rows.iter().map(|row| row.cell(side)).find(|cell| is_key(cell));
    let mut cards = Vec::new();
    for band in rows.chunk_by(|_, next| Some(next.cell(side)) != first_key) {
        for at in side + 1..band[0].cells.len().max(side + 2) {
            let (place, sections) = (band[0].place.clone(), band[0].sections.clone());
            let mut card = Card { place, sections, ..Card::default() };
            let facts = band.iter().map(|row| (row.cell(side), row.cell(at)));
            let facts: Vec<_> = facts.filter(|(_, value)| !value.is_empty()).collect();
            facts.iter().for_each(|(key, value)| card.learn(key, value));
            let text: Vec<_> = facts.iter().map(|(key, value)| format!("{key}: {value}")).collect();
            card.set("description", &text.join("\n"));
            card.set(SOURCE, &text.join("\n"));
            cards.extend((!facts.is_empty()).then_some(card));
        }
    }
    cards
}

/// Whether the first row names lists, such as "Open" and "Fixed", or "Major" and "Minor".
fn is_board(rows: &[Row], options: &Options) -> bool {
    let roles: Vec<Role> = rows[0].filled().map(|name| Section::new(name, options).role).collect();
    let is_list =
        |role: &Role| !matches!(role, Role::Topic | Role::Unclear | Role::Aside | Role::Overview);
    // Beside "Bugs", a column called "Fixed" tells of the bug in its own row.
    let is_table = roles.contains(&Role::Bugs)
        && roles.iter().any(|r| matches!(r, Role::Status(_)))
        || rows[0].filled().any(|name| options.field_of(name).is_some());
    let cells = || rows[1..].iter().flat_map(Row::filled);
    let titles = cells().filter(|cell| words::count(cell) > 1 && Spelling::of(cell).is_none());
    roles.iter().all(is_list) && !is_table && titles.count() * 3 > cells().count() * 2
}

fn of_board(names: &Row, rows: &[Row], options: &Options) -> Vec<Card> {
    let cells = rows.iter().flat_map(|row| (0..row.cells.len()).map(move |at| (row, at)));
    let cards = cells.filter(|(row, at)| !row.cell(*at).is_empty()).map(|(row, at)| Card {
        place: row.place.clone(),
        facts: ["title", SOURCE].map(|heading| (heading, row.cell(at).to_owned())).into(),
        is_struck: row.struck.contains(&at),
        sections: names.sections.with(Section::new(names.cell(at), options)),
    });
    cards.collect()
}

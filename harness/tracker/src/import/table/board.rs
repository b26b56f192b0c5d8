//! Lists that stand side by side, each in one column: "Open", "Doing" and "Fixed".

use super::cards::{self, Card};
use super::layout::ROWS_ABOVE_HEADINGS;
use super::{Row, Table};
use crate::import::sections::{Role, Section};
use crate::import::{ImportError, Options, words};

/// The position of the row that names the lists, if these rows are a board.
pub fn find(rows: &[Row], options: &Options) -> Option<usize> {
    let top = &rows[..rows.len().min(ROWS_ABOVE_HEADINGS)];
    let position = top.iter().position(|row| row.lone_cell().is_none())?;
    let names = &top[position];
    let roles: Vec<Role> = names.filled().map(|name| Section::new(name, options).role).collect();
    let is_list =
        |role: &Role| !matches!(role, Role::Topic | Role::Unclear | Role::Aside | Role::Overview);
    // Beside "Bugs", a column called "Fixed" tells of the bug in its own row.
    let is_table = roles.contains(&Role::Bugs)
        && roles.iter().any(|role| matches!(role, Role::Status(_)))
        || names.filled().any(|name| options.field_of(name).is_some());
    let has_titles = |column: usize| {
        let cells = top[position + 1..].iter().map(|row| row.cell(column));
        let (titles, others): (Vec<&str>, _) = cells
            .filter(|cell| !cell.is_empty())
            .partition(|cell| words::count(cell) > 1 && cell.starts_with(char::is_alphabetic));
        titles.len() >= others.len() && (titles.is_empty() || !names.cell(column).is_empty())
    };
    let width = top.iter().map(|row| row.cells.len()).max()?;
    (roles.iter().all(is_list) && !is_table && (0..width).all(has_titles)).then_some(position)
}

/// A bug for each cell, in the section that heads its column.
pub fn gather(names: &Row, rows: &[Row], options: &Options) -> Result<Table, ImportError> {
    let named = |name: &String| names.sections.with(Section::new(name.trim(), options));
    let columns: Vec<_> = names.cells.iter().map(named).collect();
    let cards = rows.iter().flat_map(|row| {
        let filled = (0..row.cells.len()).filter(|at| !row.cell(*at).is_empty());
        filled.map(|at| Card {
            place: row.place.clone(),
            facts: vec![("Title".to_owned(), row.cell(at).to_owned())],
            is_struck: row.struck.contains(&at),
            sections: columns.get(at).unwrap_or(&names.sections).clone(),
        })
    });
    cards::table_of(cards.collect())
}

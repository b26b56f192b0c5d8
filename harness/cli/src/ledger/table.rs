//! Bugs as a table in the terminal.

use quiver_tracker::export::Facts;

use crate::terminal::{Screen, clip};

/// One very long cell would widen every row.
const LONGEST_CELL: usize = 100;

type Column = (&'static str, fn(&Facts) -> Option<String>);

const COLUMNS: [Column; 9] = [
    ("id", |bug| Some(bug.id.to_string())),
    ("imported", |bug| bug.source.map(|source| source.id.clone()).filter(|id| !id.is_empty())),
    ("reported", |bug| bug.reported.map(String::from)),
    ("closed as", |bug| bug.resolution.map(|resolution| resolution.to_string())),
    ("severity", |bug| bug.severity.map(|severity| severity.to_string())),
    ("kind", |bug| bug.kind.map(|kind| kind.to_string())),
    ("phase", |bug| bug.phase.map(str::to_owned)),
    ("cases", |bug| (!bug.cases.is_empty()).then(|| bug.cases.len().to_string())),
    ("title", |bug| Some(bug.title.to_owned())),
];

/// A column that no bug fills is left out.
pub fn show_table(bugs: &[Facts], screen: &mut Screen) {
    let is_filled = |(_, cell): &&Column| bugs.iter().any(|bug| cell(bug).is_some());
    let columns: Vec<&Column> = COLUMNS.iter().filter(is_filled).collect();
    let headings: Vec<&str> = columns.iter().map(|(heading, _)| *heading).collect();
    let row = |bug| {
        columns.iter().map(|(_, cell)| clip(&cell(bug).unwrap_or_default(), LONGEST_CELL)).collect()
    };
    if !bugs.is_empty() {
        screen.table(&headings, headings.len(), bugs.iter().map(row));
    }
}

//! Which rows are bugs, among the legends, totals, repeated headings and feature requests.

use super::columns::Columns;
use super::error::quoted_list;
use super::table::{Row, Table};
use super::{Field, ImportError, Notes, Options, Tool, Types, words};

/// The fields of which a real row has at least one beside its title.
const SIGNS_OF_A_BUG: [Field; 4] = [Field::Status, Field::Reported, Field::Phase, Field::Labels];

pub fn bugs_among<'a>(
    rows: &[&'a Row],
    table: &Table,
    columns: &Columns,
    tool: Tool,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<&'a Row>, ImportError> {
    let mut bugs = Vec::new();
    for row in rows.iter().copied().filter(|row| !row.is_blank() && !repeats_headings(row, table)) {
        if !is_entry(row, columns) {
            notes.at(row.line, "Rows that look like remarks or totals were left out");
        } else if table.unfinished_line == Some(row.line) && tool != Tool::List {
            let problem = "the file ends in the middle of this row; export it again".to_owned();
            return Err(ImportError::BadRow { line: row.line, problem });
        } else if options.types == Types::Bugs && is_other_work(row, columns) {
            notes.at(row.line, "Features and tasks were left out; --all-types imports them");
        } else {
            bugs.push(row);
        }
    }
    if !bugs.is_empty() && bugs.iter().all(|row| columns.cell(row, Field::Title).is_none()) {
        return Err(ImportError::NoTitles(quoted_list(table.headings.iter().map(String::as_str))));
    }
    Ok(bugs)
}

/// The labels of a row. One cell may hold several.
pub fn labels<'a>(row: &'a Row, columns: &Columns) -> Vec<&'a str> {
    let labels = columns.cells(row, Field::Labels).flat_map(|cell| cell.split([',', ';', '\n']));
    labels.map(str::trim).filter(|label| !words::is_placeholder(label)).collect()
}

/// As when the pages of an export are joined.
fn repeats_headings(row: &Row, table: &Table) -> bool {
    let headings = table.headings.iter().filter(|heading| !heading.is_empty());
    row.filled().map(|cell| cell.trim_start_matches('\u{feff}').trim_matches('"')).eq(headings)
}

fn is_entry(row: &Row, columns: &Columns) -> bool {
    let has = |field| columns.value(row, field).is_some();
    let has_digits = |field| {
        columns.value(row, field).is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit()))
    };
    let is_total = row.filled().next().is_some_and(|first| words::means("total", first))
        && row
            .filled()
            .skip(1)
            .all(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '='));
    let has_signs = SIGNS_OF_A_BUG.into_iter().any(has);

    if is_total {
        false
    } else if columns.cell(row, Field::Title).is_none() {
        has_digits(Field::Id) && has_signs
    } else if columns.has(Field::Id) {
        has_digits(Field::Id) || has_signs
    } else {
        true
    }
}

fn is_other_work(row: &Row, columns: &Columns) -> bool {
    let is_other = |word: &str| words::means("other-work", word);
    let labels = labels(row, columns);
    let stated = [Field::Type, Field::Kind, Field::Severity].map(|field| columns.value(row, field));
    let is_called_a_bug =
        labels.iter().chain(stated.iter().flatten()).any(|word| words::means("bug", word));
    // "Support" or "Story" may well be a part of the game, so few labels are taken at their word.
    let is_request = |label: &&str| {
        is_other(label)
            && ["feature", "enhancement"].iter().any(|w| words::plain(label).contains(w))
    };
    stated[0].is_some_and(is_other)
        || !is_called_a_bug
            && (stated.into_iter().flatten().any(is_other) || labels.iter().any(is_request))
}

//! CSV and its relatives. The delimiter is the one under which the headings make most sense.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::layout::{self, ROWS_ABOVE_HEADINGS, find_headings};
use super::limits::{Budget, check_delimiters};
use super::{Layout, Row, Table, text};
use crate::import::headings::field_of;
use crate::import::{Field, ImportError, Notes, Options, Tool, words};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Put after the text as a row of its own. Only a quote that is never closed can swallow it.
const END_MARK: &str = "\u{4}";
const SAMPLE_BYTES: usize = 1 << 18;

pub fn read(
    text: &str,
    delimiter: u8,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Table>, ImportError> {
    check_delimiters(text, delimiter)?;
    let marked = format!("{text}\n{END_MARK}");
    let mut budget = Budget::default();
    let mut rows = Vec::new();
    for record in records(&marked, delimiter) {
        budget.spend_row(record.1.len())?;
        rows.push(to_row(record));
    }
    if let Some(last) = rows.pop().filter(|last| last.cells != [END_MARK]) {
        let problem = "a quote opens in this row and is never closed. Close it, or export the \
                       file again if it was cut short";
        return Err(ImportError::BadRow { place: last.place, problem: problem.to_owned() });
    }

    let widths: HashMap<usize, usize> =
        rows.iter().map(|row| (row.place.line, row.cells.len())).collect();
    let mut tables = layout::tables(rows, options, notes)?;
    let is_headed =
        |table: &&mut Table| matches!(table.layout, Layout::Headed | Layout::Unfamiliar);
    for table in tables.iter_mut().filter(is_headed) {
        let width = widths[&table.place.line];
        check_width(table, width, delimiter)?;
        let is_short = |row: &&Row| row.cells.len() < width && !text.ends_with(['\n', '\r']);
        table.unfinished_line = table.rows.last().filter(is_short).map(|row| row.place.line);
    }
    Ok(tables)
}

fn check_width(table: &Table, width: usize, delimiter: u8) -> Result<(), ImportError> {
    let spills = |row: &&Row| row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
    let Some(row) = table.rows.iter().find(spills) else { return Ok(()) };
    let problem = format!(
        "it has {} cells under {width} headings. Put quotes around any cell that holds a {:?}",
        row.cells.len(),
        char::from(delimiter)
    );
    Err(ImportError::BadRow { place: row.place.clone(), problem })
}

/// `None` for text that is no table. Unless its name says that it is one, known headings or rows of
/// one length must show it.
pub fn delimiter(text: &str, is_named_table: bool, options: &Options) -> Option<u8> {
    let has_markup = text::has_markup(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let judged = DELIMITERS.into_iter().filter_map(|delimiter| {
        let top = top(text, delimiter);
        let is_split = |row: &&Row| {
            row.cells.len() > 1 && (is_named_table || row.lone_cell().is_none_or(|(at, _)| at == 0))
        };
        let headings = find_headings(&top, options).filter(|(_, at)| is_split(&&top[*at]));
        let fields = headings.map_or(0, |(fields, _)| fields);
        let split: Vec<&Row> = top.iter().filter(is_split).collect();
        let is_prose = split.iter().all(|row| delimiter == b',' && row.cells[1].starts_with(' '));
        let is_even = top.iter().all(|row| row.cells.len() == top[0].cells.len());
        let is_grid = split.len() * 2 > top.len() && !is_prose && (is_even || is_named_table);
        let cells = if fields > 0 { 0 } else { top.iter().map(|row| row.cells.len()).sum() };
        let is_table = match has_markup {
            true => fields > 1 && delimiter != b'|',
            false => fields > 1 || is_grid || fields > 0 && (is_named_table || !is_prose),
        };
        is_table.then_some((fields, cells, delimiter))
    });
    let best = judged.min_by_key(|(fields, cells, _)| Reverse((*fields, *cells)));

    // "Bugs" may as well be the title of a page of free text.
    let first = text.lines().next().unwrap_or_default().trim();
    let is_headed = matches!(field_of(first, Tool::List), Some((Field::Title, _)))
        && !words::mentions("bugs", first)
        && !text
            .trim_end()
            .lines()
            .any(|line| line.trim().is_empty() || line.starts_with([' ', '\t']));
    let is_column =
        is_named_table || is_headed || options.no_headings || options.field_of(first).is_some();
    best.map(|(.., delimiter)| delimiter).or((is_column && !has_markup).then_some(b'\t'))
}

fn top(text: &str, delimiter: u8) -> Vec<Row> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    records(sample, delimiter).take(ROWS_ABOVE_HEADINGS).map(to_row).collect()
}

/// Each record with the line on which it starts.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter);
    let line_end =
        if text.trim_end_matches(['\n', '\u{4}']).contains('\n') { b'\n' } else { b'\r' };
    let (mut line, mut counted) = (1, 0);
    // Text that is already UTF-8, in rows of any length, gives the reader nothing to fail on.
    format.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        // The reader's own position lies before any blank lines, and before the LF of a CRLF.
        let after_last = record.position().map_or(counted, |position| position.byte() as usize);
        let blank = text.as_bytes()[after_last..].iter().take_while(|byte| b"\r\n".contains(byte));
        let start = after_last + blank.count();
        line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == line_end).count();
        counted = start;
        (line, record)
    })
}

fn to_row((line, record): (usize, csv::StringRecord)) -> Row {
    Row::at(line, record.iter().map(str::to_owned).collect())
}

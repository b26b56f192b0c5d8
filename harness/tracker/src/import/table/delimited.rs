//! CSV and its relatives. The delimiter is the one under which the headings make most sense.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::layout::{self, ROWS_ABOVE_HEADINGS, find_headings};
use super::limits::{Budget, check_delimiters};
use super::{Layout, Row, Table, cards, plain};
use crate::import::{ImportError, Notes, Options};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Put after the text as a row of its own. Only a quote that is never closed can swallow it.
const END_MARK: &str = "\u{4}";
const SAMPLE_BYTES: usize = 1 << 18;

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Table>, ImportError> {
    let Some(delimiter) = best_delimiter(text, options) else {
        return layout::tables(plain::rows(text, options)?, options, notes);
    };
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

/// Whether a row of headings names several fields. Bars do not count, since Markdown has them too.
pub fn has_headings(text: &str, options: &Options) -> bool {
    let fields = |delimiter| find_headings(&top(text, delimiter), options).map_or(0, |(n, _)| n);
    DELIMITERS.into_iter().any(|delimiter| delimiter != b'|' && fields(delimiter) > 1)
}

/// `None` for plain lines of text, in which a comma is only a comma.
fn best_delimiter(text: &str, options: &Options) -> Option<u8> {
    let judged = DELIMITERS.into_iter().filter_map(|delimiter| {
        let top = top(text, delimiter);
        let headings = find_headings(&top, options).filter(|(_, at)| top[*at].cells.len() > 1);
        let fields = headings.map_or(0, |(fields, _)| fields);
        let split: Vec<&Row> = top.iter().filter(|row| row.cells.len() > 1).collect();
        let is_prose = |row: &&Row| delimiter == b',' && row.cells[1].starts_with(' ');
        let is_grid = split.len() * 2 > top.len()
            && (!split.iter().all(is_prose) || split.len() == top.len() && top.len() > 2);
        let cells = if fields > 0 { 0 } else { top.iter().map(|row| row.cells.len()).sum() };
        (fields > 0 || is_grid || cards::are_cards(&top) && !split.is_empty())
            .then_some((fields, cells, delimiter))
    });
    let best = judged.min_by_key(|(fields, cells, _)| Reverse((*fields, *cells)));
    // A spreadsheet with one column quotes the cells that need it.
    let is_quoted = text.lines().any(|line| line.starts_with('"') && line.ends_with('"'));
    best.map(|(.., delimiter)| delimiter).or(is_quoted.then_some(b'\t'))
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

//! CSV and its relatives. The delimiter is the one under which the headings make most sense.

use std::cmp::Reverse;

use super::{CellBudget, ROWS_ABOVE_HEADINGS, Row, Table, find_headings};
use crate::import::{ImportError, Options};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Put after the text as a row of its own. Only a quote that is never closed can swallow it.
const END_MARK: &str = "\u{4}";
const SAMPLE_BYTES: usize = 1 << 18;

pub fn read(text: &str, options: &Options) -> Result<Table, ImportError> {
    let (_, delimiter) = best_delimiter(text, options);
    let marked = format!("{text}\n{END_MARK}");
    let mut budget = CellBudget::default();
    let mut rows = Vec::new();
    for record in records(&marked, delimiter) {
        budget.spend(record.1.len())?;
        rows.push(to_row(record));
    }
    if let Some(last) = rows.pop().filter(|last| last.cells != [END_MARK]) {
        let problem = "a quote opens in this row and is never closed. Close it, or export the \
                       file again if it was cut short";
        return Err(ImportError::BadRow { line: last.line, problem: problem.to_owned() });
    }

    let mut table = Table::under_headings(rows, options)?;
    let width = table.headings.len();
    let spills = |row: &&Row| row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
    if let Some(row) = table.rows.iter().find(spills) {
        let problem = format!(
            "it has {} cells under {width} headings. Put quotes around any cell that holds a {:?}",
            row.cells.len(),
            char::from(delimiter)
        );
        return Err(ImportError::BadRow { line: row.line, problem });
    }
    let is_short = |row: &&Row| row.cells.len() < width && !text.ends_with(['\n', '\r']);
    table.unfinished_line = table.rows.last().filter(is_short).map(|row| row.line);
    Ok(table)
}

/// How many fields the headings name under the best delimiter, and that delimiter.
pub fn best_delimiter(text: &str, options: &Options) -> (usize, u8) {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let judged = DELIMITERS.map(|delimiter| {
        let top: Vec<Row> =
            records(sample, delimiter).take(ROWS_ABOVE_HEADINGS).map(to_row).collect();
        let fields = find_headings(&top, options).map_or(0, |(fields, _)| fields);
        let cells: usize = top.iter().map(|row| row.cells.len()).sum();
        (fields, if fields > 0 { 0 } else { cells }, delimiter)
    });
    let best = judged.into_iter().min_by_key(|(fields, cells, _)| Reverse((*fields, *cells)));
    best.map_or((0, b','), |(fields, _, delimiter)| (fields, delimiter))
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
    Row { line, cells: record.iter().map(str::to_owned).collect() }
}

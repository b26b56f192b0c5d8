//! Any file as headings and rows of text, whatever its format, encoding or delimiter.

mod delimited;
mod encoding;
mod json;
mod workbook;

use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::columns::recognised_fields;
use super::error::quoted_list;
use super::{ImportError, Notes, Options};
use crate::Release;

const MEGABYTE: u64 = 1 << 20;
pub const MAX_FILE_BYTES: u64 = 128 * MEGABYTE;
/// For all the parts of a workbook together.
pub const MAX_UNPACKED_BYTES: u64 = 256 * MEGABYTE;
const MAX_CELLS: usize = 10_000_000;
/// How far down the headings are looked for.
const ROWS_ABOVE_HEADINGS: usize = 50;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OLD_EXCEL_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Debug, Default)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// The line of a last row that stops short, as in a file that was cut off.
    pub unfinished_line: Option<usize>,
    /// Those listed in Quiver's own JSON.
    pub releases: Vec<Release>,
}

#[derive(Debug, Default)]
pub struct Row {
    /// The line of the file, the row of the sheet, or the place in a JSON list.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}

impl Table {
    pub fn read(file: &Path, options: &Options, notes: &mut Notes) -> Result<Table, ImportError> {
        let bytes = read_bounded(file)?;
        if bytes.starts_with(ZIP_SIGNATURE) {
            return workbook::read(&bytes, options, notes);
        }
        if bytes.starts_with(OLD_EXCEL_SIGNATURE) {
            return Err(ImportError::Unsupported("an xls or password-protected workbook"));
        }
        let text = encoding::decode(&bytes, options, notes)?;
        let start = text.trim_start();
        if start.is_empty() {
            Err(ImportError::Empty)
        } else if json::is_json(start) {
            json::read(start, notes)
        } else if start.starts_with('<') {
            Err(ImportError::Unsupported("XML or a web page"))
        } else {
            delimited::read(&text, options)
        }
    }

    /// Takes the row that reads best as headings, and drops the titles above it.
    fn under_headings(mut rows: Vec<Row>, options: &Options) -> Result<Table, ImportError> {
        let Some((_, position)) = find_headings(&rows, options) else {
            let top = rows.iter().take(ROWS_ABOVE_HEADINGS);
            let widest = top.min_by_key(|row| Reverse(row.filled().count()));
            let widest = widest.filter(|row| !row.is_blank()).ok_or(ImportError::Empty)?;
            return Err(ImportError::NoTitles(quoted_list(widest.filled())));
        };
        let body = rows.split_off(position + 1);
        let headings = rows[position].cells.iter().map(|cell| cell.trim().to_owned()).collect();
        Ok(Table { headings, rows: body, ..Table::default() })
    }
}

/// How many fields the best row names, and its position.
fn find_headings(rows: &[Row], options: &Options) -> Option<(usize, usize)> {
    let top = rows.iter().take(ROWS_ABOVE_HEADINGS).enumerate();
    top.map(|(position, row)| (recognised_fields(&row.cells, options), position))
        .filter(|(fields, _)| *fields > 0)
        .min_by_key(|(fields, position)| (Reverse(*fields), *position))
}

/// Text in whichever encoding it was saved. `None` if it is not text.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    encoding::decode(bytes, &Options::default(), &mut Notes::default()).ok()
}

fn read_bounded(path: &Path) -> Result<Vec<u8>, ImportError> {
    let file = File::open(path).map_err(ImportError::Unreadable)?;
    let stated = file.metadata().map_err(ImportError::Unreadable)?.len();
    let mut bytes = Vec::new();
    if stated <= MAX_FILE_BYTES {
        // A pipe states no length.
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(ImportError::Unreadable)?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(too_many_bytes("its size", MAX_FILE_BYTES));
    }
    Ok(bytes)
}

fn too_many_bytes(what: &'static str, limit: u64) -> ImportError {
    ImportError::TooLarge { what, limit: format!("{} MB", limit / MEGABYTE) }
}

/// Counts cells as they are made, since a small file can describe a vast, empty grid.
#[derive(Default)]
struct CellBudget(usize);

impl CellBudget {
    fn spend(&mut self, cells: usize) -> Result<(), ImportError> {
        self.0 += cells;
        if self.0 > MAX_CELLS {
            let limit = MAX_CELLS.to_string();
            return Err(ImportError::TooLarge { what: "its number of cells", limit });
        }
        Ok(())
    }
}

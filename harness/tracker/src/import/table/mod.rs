//! Any file as tables of text, whatever its format, encoding or layout.

mod cards;
mod delimited;
mod encoding;
mod json;
mod layout;
mod limits;
mod text;
mod workbook;

use std::path::Path;

pub use layout::usual_width;
pub use limits::{MAX_FILE_BYTES, MAX_UNPACKED_BYTES};

use super::sections::Sections;
use super::{ImportError, Notes, Options, Place};
use crate::Release;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OLD_EXCEL_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const LETTERS: usize = 26;
/// The heading of a column that is made from the colours of a sheet's rows.
pub const COLOUR: &str = "(colour)";
/// The heading over the text from which a row was gathered.
pub const SOURCE: &str = "Source text";

#[derive(Debug, Default)]
pub struct Table {
    pub headings: Vec<String>,
    /// Where the headings stand, or else the first row.
    pub place: Place,
    pub layout: Layout,
    pub rows: Vec<Row>,
    /// The line of a last row that stops short, as in a file that was cut off.
    pub unfinished_line: Option<usize>,
    /// Those listed in Quiver's own JSON.
    pub releases: Vec<Release>,
}

/// How a table stood in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Headed,
    /// Its first row reads as headings, though none of them is a known one.
    Unfamiliar,
    /// Its columns are known by their letters.
    Headless,
    /// It was gathered from bullets or blocks of text, so it has no dividers or totals.
    Gathered,
}

#[derive(Debug, Default)]
pub struct Row {
    pub place: Place,
    pub cells: Vec<String>,
    /// The positions of the cells that are struck through.
    pub struck: Vec<usize>,
    /// The positions of the cells that are merged with those above, and repeat their text.
    pub merged: Vec<usize>,
    /// The fill of its longest cell, as `#rrggbb`.
    pub colour: Option<String>,
    pub sections: Sections,
}

impl Row {
    fn at(line: usize, cells: Vec<String>) -> Row {
        Row { place: Place::line(line), cells, ..Row::default() }
    }

    /// A cell without the spaces around it.
    pub fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    /// The position and the text of the only cell that is filled.
    pub fn lone_cell(&self) -> Option<(usize, &str)> {
        let position = self.cells.iter().position(|cell| !cell.trim().is_empty())?;
        self.filled().nth(1).is_none().then(|| (position, self.cell(position)))
    }
}

impl Table {
    /// The heading of a column, or its letter if it has none.
    pub fn name_of(&self, position: usize) -> String {
        match self.headings[position].as_str() {
            "" => letters(position),
            heading => heading.to_owned(),
        }
    }
}

/// A column's name in a spreadsheet: `A`, `B`, … `AA`.
pub fn letters(position: usize) -> String {
    let before = (position / LETTERS).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (position % LETTERS) as u8))
}

/// Every table in a file. There is at least one.
pub fn read(file: &Path, options: &Options, notes: &mut Notes) -> Result<Vec<Table>, ImportError> {
    let bytes = limits::read_bounded(file)?;
    let tables = if bytes.starts_with(ZIP_SIGNATURE) {
        workbook::read(&bytes, options, notes)?
    } else if bytes.starts_with(OLD_EXCEL_SIGNATURE) {
        return Err(ImportError::Unsupported("an xls or password-protected workbook"));
    } else {
        let text = encoding::decode(&bytes, options, notes)?;
        drop(bytes);
        read_text(&text, file, options, notes)?
    };
    if tables.is_empty() { Err(ImportError::Empty) } else { Ok(tables) }
}

fn read_text(
    text: &str,
    file: &Path,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Table>, ImportError> {
    let start = text.trim_start();
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if start.is_empty() {
        Err(ImportError::Empty)
    } else if ["md", "markdown"].contains(&&*ending) {
        text::read(text, options, notes)
    } else if json::is_json(start) {
        Ok(vec![json::read(start, notes)?])
    } else if start.starts_with('<') && !["<!--", "<details"].iter().any(|t| start.starts_with(t)) {
        Err(ImportError::Unsupported("XML or a web page"))
    } else {
        match delimited::delimiter(text, ["csv", "tsv"].contains(&&*ending), options) {
            Some(delimiter) => delimited::read(text, delimiter, options, notes),
            None => text::read(text, options, notes),
        }
    }
}

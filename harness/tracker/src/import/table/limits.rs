//! How much a file may hold. Each limit is checked before the memory is taken.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::import::ImportError;

pub const MEGABYTE: u64 = 1 << 20;
pub const MAX_FILE_BYTES: u64 = 128 * MEGABYTE;
/// For all the parts of a workbook together.
pub const MAX_UNPACKED_BYTES: u64 = 256 * MEGABYTE;
const MAX_CELLS: usize = 10_000_000;
const MAX_ROWS: usize = 1 << 20;

pub fn read_bounded(path: &Path) -> Result<Vec<u8>, ImportError> {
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

pub fn too_many_bytes(what: &'static str, limit: u64) -> ImportError {
    ImportError::TooLarge { what, limit: format!("{} MB", limit / MEGABYTE) }
}

/// A parser takes memory for each cell of a row before anyone can count them, so the delimiters
/// are counted first.
pub fn check_delimiters(text: &str, delimiter: u8) -> Result<(), ImportError> {
    Budget::default().spend(text.matches(char::from(delimiter)).take(MAX_CELLS + 1).count())
}

/// Counts cells and rows as they are made, since a small file can describe a vast grid.
#[derive(Default)]
pub struct Budget {
    cells: usize,
    rows: usize,
}

impl Budget {
    pub fn spend(&mut self, cells: usize) -> Result<(), ImportError> {
        self.cells = self.cells.saturating_add(cells);
        check("its number of cells", self.cells, MAX_CELLS)
    }

    pub fn spend_row(&mut self, cells: usize) -> Result<(), ImportError> {
        self.rows += 1;
        check("its number of rows", self.rows, MAX_ROWS)?;
        self.spend(cells)
    }

    /// How many cells' worth of memory a text takes. One text can fill any number of cells.
    pub fn cost_of(text: &str) -> usize {
        text.len() / size_of::<String>()
    }
}

pub fn check(what: &'static str, count: usize, limit: usize) -> Result<(), ImportError> {
    match count > limit {
        true => Err(ImportError::TooLarge { what, limit: limit.to_string() }),
        false => Ok(()),
    }
}

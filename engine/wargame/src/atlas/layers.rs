//! Reads a map's drawings: one grid of characters each for terrain, elevation, zones and ways.

use super::source::File;
use super::{DataError, Hex};

const LARGEST_SIDE: usize = u8::MAX as usize;

pub struct Layer<'a> {
    file: &'a File,
    name: &'static str,
    /// Each row's line number and characters.
    rows: Vec<(usize, Vec<char>)>,
}

impl<'a> Layer<'a> {
    /// The rows under the heading `[name]`. Spaces, blank lines and `//` comments are only layout.
    pub fn read(file: &'a File, name: &'static str) -> Result<Self, DataError> {
        let heading = format!("[{name}]");
        let lines = file.text().lines().map(|line| line.split("//").next().unwrap_or(line).trim());
        let rows: Vec<(usize, Vec<char>)> = (1..)
            .zip(lines)
            .skip_while(|(_, line)| *line != heading)
            .skip(1)
            .take_while(|(_, line)| !line.starts_with('['))
            .filter(|(_, line)| !line.is_empty())
            .map(|(number, line)| (number, line.chars().filter(|c| !c.is_whitespace()).collect()))
            .collect();
        match rows.first() {
            None => Err(file.error(heading, "this layer is missing or empty")),
            Some((_, row)) if row.len().max(rows.len()) > LARGEST_SIDE => {
                Err(file.error(heading, format!("a map has at most {LARGEST_SIDE} hexes a side")))
            }
            Some(_) => Ok(Self { file, name, rows }),
        }
    }

    /// Columns and rows.
    pub fn size(&self) -> (u8, u8) {
        (self.rows[0].1.len() as u8, self.rows.len() as u8)
    }

    pub fn require_size(&self, (columns, rows): (u8, u8)) -> Result<(), DataError> {
        if let Some((line, row)) =
            self.rows.iter().find(|(_, row)| row.len() != usize::from(columns))
        {
            let problem = format!("this row has {} hexes, but the map has {columns}", row.len());
            return Err(self.file.error(format!("line {line}, [{}]", self.name), problem));
        }
        if self.rows.len() != usize::from(rows) {
            let problem = format!("it has {} rows, but the map has {rows}", self.rows.len());
            return Err(self.file.error(format!("[{}]", self.name), problem));
        }
        Ok(())
    }

    /// What the character at `hex` means. `expected` says what would have been understood.
    pub fn decode<T>(
        &self,
        hex: Hex,
        expected: &str,
        meaning: impl FnOnce(char) -> Option<T>,
    ) -> Result<T, DataError> {
        let (line, row) = &self.rows[usize::from(hex.row)];
        let symbol = row[usize::from(hex.column)];
        meaning(symbol).ok_or_else(|| {
            let entry = format!("line {line}, [{}], hex {hex}", self.name);
            self.file.error(entry, format!("{symbol:?} is not {expected}"))
        })
    }
}

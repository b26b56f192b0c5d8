//! Workbooks: xlsx and ods.

mod ods;
mod xlsx;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use calamine::SheetVisible;

use super::limits::{Budget, MAX_UNPACKED_BYTES, too_many_bytes};
use super::{Row, Table, layout};
use crate::Remedy;
use crate::import::error::quoted_list;
use crate::import::options::is_same;
use crate::import::sections::{Section, Sections};
use crate::import::{ImportError, Notes, Options};

const WHITE: &str = "#ffffff";

/// What a cell's style says that may matter.
#[derive(Clone, Default)]
struct Look {
    is_struck: bool,
    /// As `#rrggbb`.
    fill: Option<String>,
}

/// Only the cells that are filled, since a stray one in a far corner makes a whole range enormous.
struct Sheet {
    name: String,
    is_hidden: bool,
    /// The rows and the first column of each merged cell.
    merges: Vec<(Range<usize>, usize)>,
    /// Each with the length of its longest cell.
    rows: BTreeMap<usize, (Row, usize)>,
}

impl Sheet {
    fn new(sheet: &calamine::Sheet) -> Sheet {
        let (name, is_hidden) = (sheet.name.clone(), sheet.visible != SheetVisible::Visible);
        Sheet { name, is_hidden, merges: Vec::new(), rows: BTreeMap::new() }
    }

    /// A hidden sheet is read only by its name, since its writer did not mean it to be seen.
    fn is_wanted(&self, options: &Options) -> bool {
        match options.sheets.is_empty() {
            true => !self.is_hidden || options.confidential,
            false => options.sheets.iter().any(|asked| is_same(asked, &self.name)),
        }
    }

    /// A file stores a merged cell's text only in its first row, though it stands beside them all.
    fn fill_merges(&mut self, budget: &mut Budget) -> Result<(), ImportError> {
        for (rows, column) in self.merges.iter().filter(|(rows, _)| rows.len() > 1) {
            let Some((top, _)) = self.rows.get(&rows.start) else { continue };
            let text = top.cell(*column).to_owned();
            for (_, (row, _)) in self.rows.range_mut(rows.start + 1..rows.end) {
                budget
                    .spend(1 + Budget::cost_of(&text) + column.saturating_sub(row.cells.len()))?;
                row.cells.resize(row.cells.len().max(column + 1), String::new());
                row.cells[*column].clone_from(&text);
                row.merged.push(*column);
            }
        }
        Ok(())
    }

    /// Rows and columns count from zero.
    fn put(
        &mut self,
        (row, column): (usize, usize),
        text: String,
        look: &Look,
        budget: &mut Budget,
    ) -> Result<(), ImportError> {
        if !self.rows.contains_key(&row) {
            budget.spend_row(0)?;
        }
        let (row, longest) =
            self.rows.entry(row).or_insert_with(|| (Row::at(row + 1, Vec::new()), 0));
        budget.spend(column.saturating_add(1).saturating_sub(row.cells.len()))?;
        budget.spend(Budget::cost_of(&text))?;
        if text.len() > *longest {
            *longest = text.len();
            row.colour = look.fill.clone().filter(|fill| fill != WHITE);
        }
        row.struck.extend(look.is_struck.then_some(column));
        row.cells.resize(row.cells.len().max(column + 1), String::new());
        row.cells[column] = text;
        Ok(())
    }
}

pub fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<Vec<Table>, ImportError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(bad)?;
    check_unpacked_size(&mut archive)?;
    let mut sheets = match archive.index_for_name(ods::CONTENT) {
        Some(_) => ods::sheets(bytes, &mut archive)?,
        None => xlsx::sheets(bytes, options)?,
    };
    let is_missing = |asked: &&String| !sheets.iter().any(|sheet| is_same(asked, &sheet.name));
    if let Some(asked) = options.sheets.iter().find(is_missing) {
        let sheets = quoted_list(sheets.iter().map(|sheet| sheet.name.as_str()));
        return Err(ImportError::NoSuchSheet { asked: asked.clone(), sheets });
    }
    for sheet in sheets.extract_if(.., |sheet| !sheet.is_wanted(options)) {
        let which = if sheet.is_hidden { "Hidden sheets" } else { "The other sheets" };
        notes.about(&sheet.name, &format!("{which} were left out")).remedy(Remedy::Sheet);
    }
    let mut budget = Budget::default();
    sheets.iter_mut().try_for_each(|sheet| sheet.fill_merges(&mut budget))?;
    sheets.retain(|sheet| !sheet.rows.is_empty());

    let has_several = sheets.len() > 1;
    let mut tables = Vec::new();
    for Sheet { name, rows, .. } in sheets {
        let section = Section::new(&name, options);
        let section = if options.sheets.is_empty() { section } else { section.asked_for() };
        let sections = Sections::default().with(section);
        let sheet: Option<Arc<str>> = has_several.then(|| name.into());
        let rows = rows.into_values().map(|(mut row, _)| {
            (row.place.sheet, row.sections) = (sheet.clone(), sections.clone());
            row
        });
        tables.extend(layout::tables(rows.collect(), options, notes)?);
    }
    Ok(tables)
}

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// Unpacks into nothing, because the sizes that an archive states may be false.
fn check_unpacked_size(archive: &mut Archive) -> Result<(), ImportError> {
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(bad)?;
        let size = match part.size() {
            stated if stated > left => stated,
            _ => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(bad)?,
        };
        left = (left.checked_sub(size))
            .ok_or_else(|| too_many_bytes("its unpacked size", MAX_UNPACKED_BYTES))?;
    }
    Ok(())
}

fn bad(error: impl ToString) -> ImportError {
    ImportError::BadWorkbook(error.to_string())
}

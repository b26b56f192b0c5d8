//! xlsx workbooks.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Xlsx};

use super::{CellBudget, MAX_UNPACKED_BYTES, Row, Table, find_headings, too_many_bytes};
use crate::import::error::quoted_list;
use crate::import::{ImportError, Notes, Options};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<Table, ImportError> {
    check_unpacked_size(bytes)?;
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(bad)?;
    let mut names: Vec<String> = (workbook.sheets_metadata().iter())
        .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet)
        .map(|sheet| sheet.name.clone())
        .collect();
    if let Some(asked) = &options.sheet {
        let sheets = quoted_list(names.iter().map(String::as_str));
        names.retain(|name| name.to_lowercase() == asked.to_lowercase());
        if names.is_empty() {
            return Err(ImportError::NoSuchSheet { asked: asked.clone(), sheets });
        }
    }

    let mut budget = CellBudget::default();
    let mut sheets = Vec::new();
    for name in names {
        let rows = rows_of(&mut workbook, &name, &mut budget)?;
        if !rows.is_empty() {
            let fields = find_headings(&rows, options).map_or(0, |(fields, _)| fields);
            sheets.push((fields, name, rows));
        }
    }
    sheets.sort_by_key(|(fields, ..)| Reverse(*fields));
    let mut sheets = sheets.into_iter();
    let (_, name, rows) = sheets.next().ok_or(ImportError::Empty)?;
    for (_, other, _) in sheets {
        notes.about(&other, &format!("Only the sheet {name:?} was read; --sheet picks another"));
    }
    Table::under_headings(rows, options)
}

/// Unpacks into nothing, because the sizes that an archive states may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), ImportError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(bad)?;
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

/// Reads cell by cell, since one stray cell in a far corner would make a whole range enormous.
fn rows_of(
    workbook: &mut Workbook,
    sheet: &str,
    budget: &mut CellBudget,
) -> Result<Vec<Row>, ImportError> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(bad)?;
    let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    while let Some(cell) = reader.next_cell().map_err(bad)? {
        let text = text_of(cell.get_value().clone().into());
        if text.is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        let (cells, column) = (rows.entry(row as usize + 1).or_default(), column as usize);
        // One shared text can fill any number of cells, so its length counts too.
        budget
            .spend((column + 1).saturating_sub(cells.len()) + text.len() / size_of::<String>())?;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    Ok(rows.into_iter().map(|(line, cells)| Row { line, cells }).collect())
}

fn text_of(value: Data) -> String {
    match value {
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}

fn bad(error: impl ToString) -> ImportError {
    ImportError::BadWorkbook(error.to_string())
}

//! The sheets of an xlsx workbook.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, Style, Xlsx};

use super::{Budget, Look, Sheet, bad};
use crate::import::{ImportError, Options};

/// A spreadsheet shows no more than these.
const MOST_DECIMALS: usize = 30;

/// Those that are not wanted are left empty.
pub fn sheets(bytes: &[u8], options: &Options) -> Result<Vec<Sheet>, ImportError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(bad)?;
    let of_cells = workbook.sheets_metadata().iter().filter(|s| s.typ == SheetType::WorkSheet);
    let mut sheets: Vec<Sheet> = of_cells.map(Sheet::new).collect();
    let mut budget = Budget::default();
    for sheet in sheets.iter_mut().filter(|sheet| sheet.is_wanted(options)) {
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(bad)?.into_iter();
        let down =
            merges.map(|it| (it.start.0 as usize..it.end.0 as usize + 1, it.start.1 as usize));
        sheet.merges = down.collect();
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(bad)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(bad)? {
            let style = reader.styles().get(style);
            let text = text_of(cell.get_value().clone().into(), style);
            if !text.is_empty() {
                let (row, column) = cell.get_position();
                let look = style.map(look_of).unwrap_or_default();
                sheet.put((row as usize, column as usize), text, &look, &mut budget)?;
            }
        }
    }
    Ok(sheets)
}

fn look_of(style: &Style) -> Look {
    let fill = style.fill.as_ref().filter(|fill| fill.is_visible()).and_then(|f| f.get_color());
    Look {
        is_struck: style.font.as_ref().is_some_and(|font| font.strikethrough),
        fill: fill.map(|fill| format!("#{:02x}{:02x}{:02x}", fill.red, fill.green, fill.blue)),
    }
}

fn text_of(value: Data, style: Option<&Style>) -> String {
    match (value, style.and_then(decimals_shown)) {
        (Data::DateTime(moment), _) if moment.is_datetime() => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        // Version 1.10 is the number 1.1, shown with two decimals.
        (Data::Float(number), Some(decimals)) => format!("{number:.decimals$}"),
        (other, _) => other.to_string(),
    }
}

/// For a format such as `0.00` or `#,##0.0_)`.
fn decimals_shown(style: &Style) -> Option<usize> {
    let for_positives = style.number_format.as_ref()?.format_code.split(';').next()?;
    let (_, fraction) = for_positives.split_once("0.")?;
    let after_zeros = fraction.trim_start_matches('0');
    let is_plain = !after_zeros.contains(['#', '%', 'E', 'e']);
    is_plain.then_some((fraction.len() - after_zeros.len()).min(MOST_DECIMALS))
}

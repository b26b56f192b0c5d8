//! The sheets of an ods workbook. calamine reads the values, but none of what may close a bug
//! unseen: lines through cells, fills and merges. One pass over the tags finds those.

use std::collections::HashMap;
use std::io::{BufReader, Cursor};

use calamine::{Data, Ods, Reader};
use quick_xml::events::{BytesStart, Event};

use super::{Archive, Budget, Look, Sheet, bad};
use crate::import::ImportError;

pub const CONTENT: &str = "content.xml";

/// By sheet, row and column: a cell's look, its height in rows, and its text as shown, since
/// version 1.10 is the number 1.1.
type Looks = HashMap<(usize, usize, usize), (Look, usize, String)>;

pub fn sheets(bytes: &[u8], archive: &mut Archive) -> Result<Vec<Sheet>, ImportError> {
    let (mut looks, mut budget) = (looks(archive)?, Budget::default());
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(bad)?;
    let mut sheets: Vec<Sheet> = workbook.sheets_metadata().iter().map(Sheet::new).collect();
    for (index, sheet) in sheets.iter_mut().enumerate() {
        let range = workbook.worksheet_range(&sheet.name).map_err(bad)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (row, column) = (row + top as usize, column + left as usize);
            let (look, height, shown) = looks.remove(&(index, row, column)).unwrap_or_default();
            let text = match value {
                Data::DateTimeIso(moment) => moment.split('T').next().unwrap_or(moment).to_owned(),
                Data::Float(_) if !shown.is_empty() => shown,
                other => other.to_string(),
            };
            sheet.put((row, column), text, &look, &mut budget)?;
            sheet.merges.extend((height > 1).then(|| (row..row.saturating_add(height), column)));
        }
    }
    Ok(sheets)
}

/// It also counts the cells, before calamine lays out every repeated one.
fn looks(archive: &mut Archive) -> Result<Looks, ImportError> {
    let mut xml =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name(CONTENT).map_err(bad)?));
    xml.config_mut().expand_empty_elements = true;
    let (mut looks, mut styles, mut style) = (Looks::new(), HashMap::<_, Look>::new(), None);
    let (mut sheet, mut rows, mut columns) = (0, 0..0_usize, 0..0_usize);
    let (mut budget, mut area, mut corner, mut buffer) = (Budget::default(), 0, (0, 0), Vec::new());
    loop {
        buffer.clear();
        let cell = (sheet, rows.start, columns.start);
        let tag = match xml.read_event_into(&mut buffer).map_err(bad)? {
            Event::Start(tag) => tag,
            Event::Text(text) => {
                looks.get_mut(&cell).into_iter().for_each(|it| it.2 = text.xml10_content().into());
                continue;
            }
            Event::End(tag) if tag.local_name().as_ref() == "table" => {
                (sheet, rows, area, corner) = (sheet + 1, 0..0, 0, (0, 0));
                continue;
            }
            Event::Eof => return Ok(looks),
            _ => continue,
        };
        let get = |name| attribute(&tag, name);
        let count = |name| get(name).and_then(|count| count.parse().ok()).unwrap_or(1_usize);
        let named = get("style-name").and_then(|name| styles.get(&Some(name)));
        let look = named.cloned().unwrap_or_default();
        match tag.local_name().as_ref() {
            "style" => style = get("name"),
            "text-properties" | "table-cell-properties" => {
                budget.spend_row(0)?;
                let look = styles.entry(style.clone()).or_default();
                look.is_struck |= get("text-line-through-style").is_some_and(|line| line != "none");
                let fill = get("background-color").filter(|fill| fill.starts_with('#'));
                look.fill = fill.map(|fill| fill.to_lowercase()).or(look.fill.take());
            }
            "table-row" => {
                (rows, columns) =
                    (rows.end..rows.end.saturating_add(count("number-rows-repeated")), 0..0);
            }
            "table-cell" | "covered-table-cell" => {
                columns = columns.end..columns.end.saturating_add(count("number-columns-repeated"));
                if get("value-type").is_some() {
                    corner = (rows.end, columns.end.max(corner.1));
                    let grown = corner.0.saturating_mul(corner.1);
                    budget.spend(grown.saturating_sub(std::mem::replace(&mut area, grown)))?;
                    let cell = (sheet, rows.start, columns.start);
                    looks.insert(cell, (look, count("number-rows-spanned"), String::new()));
                }
            }
            "span" => looks.get_mut(&cell).into_iter().for_each(|it| {
                it.0.is_struck |= look.is_struck && it.2.is_empty();
            }),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

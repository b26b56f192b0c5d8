//! The sheets of an ods workbook.
//!
//! calamine reads ods too, but gives neither strike-through nor a number as it is shown, and lays
//! out every repeated cell before any can be counted.

use std::collections::HashMap;
use std::io::BufReader;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Archive, Budget, Look, Sheet, bad};
use crate::import::ImportError;

pub const CONTENT: &str = "content.xml";
const STYLES: &str = "styles.xml";
const MOST_COLUMNS: usize = 1 << 14;
const MOST_SPACES: usize = 100;

#[derive(Default)]
struct Parser {
    sheets: Vec<Sheet>,
    budget: Budget,
    looks: HashMap<String, Look>,
    /// The style being defined.
    style: Option<String>,
    /// The style of each column's cells, where they name none.
    column_styles: Vec<Option<String>>,
    row: usize,
    row_repeats: usize,
    column: usize,
    /// The filled cells of this row.
    cells: Vec<Cell>,
    cell: Option<Cell>,
    is_in_paragraph: bool,
    is_in_comment: bool,
}

#[derive(Default)]
struct Cell {
    column: usize,
    repeats: usize,
    text: String,
    /// What stands for a date or a tick, whichever way it is shown.
    value: Option<String>,
    look: Look,
}

pub fn sheets(archive: &mut Archive) -> Result<Vec<Sheet>, ImportError> {
    let mut parser = Parser::default();
    for part in [STYLES, CONTENT] {
        let Some(index) = archive.index_for_name(part) else { continue };
        let mut reader = Reader::from_reader(BufReader::new(archive.by_index(index).map_err(bad)?));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(bad)? {
                Event::Start(element) => parser.start(&element)?,
                Event::End(element) => parser.end(element.local_name().as_ref())?,
                Event::Text(text) => parser.write(&text.xml10_content()),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(bad)? {
                    Some(letter) => parser.write(letter.encode_utf8(&mut [0; 4])),
                    None => parser.write(resolve_predefined_entity(&name).unwrap_or_default()),
                },
                Event::Eof => break,
                _ => {}
            }
            buffer.clear();
        }
    }
    Ok(parser.sheets)
}

impl Parser {
    fn start(&mut self, element: &BytesStart) -> Result<(), ImportError> {
        let get = |name| attribute(element, name);
        let count = |name| get(name).and_then(|count| count.parse().ok()).unwrap_or(1_usize);
        match element.local_name().as_ref() {
            "annotation" => self.is_in_comment = true,
            _ if self.is_in_comment => {}
            "style" => {
                self.budget.spend_row(0)?;
                self.style = get("name");
                let inherited = self.look(get("parent-style-name"));
                self.looks.extend(self.style.clone().map(|name| (name, inherited)));
            }
            "text-properties" | "table-cell-properties" => {
                if let Some(look) = self.style.as_ref().and_then(|name| self.looks.get_mut(name)) {
                    let line = get("text-line-through-style");
                    look.is_struck = line.map_or(look.is_struck, |line| line != "none");
                    if let Some(fill) = get("background-color") {
                        look.fill = fill.starts_with('#').then(|| fill.to_lowercase());
                    }
                }
            }
            "table" => {
                self.budget.spend_row(0)?;
                self.sheets.push(Sheet::new(get("name").unwrap_or_default()));
                (self.row, self.column_styles) = (0, Vec::new());
            }
            "table-column" => {
                let columns =
                    self.column_styles.len().saturating_add(count("number-columns-repeated"));
                let style = get("default-cell-style-name").filter(|name| name.len() < MOST_SPACES);
                self.column_styles.resize(columns.min(MOST_COLUMNS), style);
            }
            "table-row" => (self.column, self.row_repeats) = (0, count("number-rows-repeated")),
            "table-cell" | "covered-table-cell" => {
                let of_column = || self.column_styles.get(self.column).cloned().flatten();
                let day = |moment: String| moment.split('T').next().map(str::to_owned);
                self.cell = Some(Cell {
                    column: self.column,
                    repeats: count("number-columns-repeated"),
                    text: String::new(),
                    value: get("date-value").and_then(day).or_else(|| get("boolean-value")),
                    look: self.look(get("style-name").or_else(of_column)),
                });
            }
            "p" => {
                self.is_in_paragraph = true;
                self.write("\n");
            }
            "span" => {
                let is_struck = self.look(get("style-name")).is_struck;
                if let Some(cell) = self.cell.as_mut().filter(|cell| cell.text.trim().is_empty()) {
                    cell.look.is_struck |= is_struck;
                }
            }
            "s" => self.write(&" ".repeat(count("c").min(MOST_SPACES))),
            "tab" => self.write("\t"),
            "line-break" => self.write("\n"),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), ImportError> {
        match name {
            "annotation" => self.is_in_comment = false,
            _ if self.is_in_comment => {}
            "style" => self.style = None,
            "p" => self.is_in_paragraph = false,
            "table-cell" | "covered-table-cell" => {
                let Some(mut cell) = self.cell.take() else { return Ok(()) };
                self.column = self.column.saturating_add(cell.repeats);
                cell.text = cell.value.take().unwrap_or_else(|| cell.text.trim().to_owned());
                if !cell.text.is_empty() && cell.repeats > 0 && cell.column < MOST_COLUMNS {
                    self.cells.push(cell);
                }
            }
            "table-row" => self.end_row()?,
            _ => {}
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), ImportError> {
        let rows = self.row..self.row.saturating_add(self.row_repeats).min(u32::MAX as usize);
        self.row = rows.end;
        let Some(sheet) = self.sheets.last_mut() else { return Ok(()) };
        for cell in self.cells.drain(..) {
            for row in rows.clone() {
                for column in cell.column..cell.column.saturating_add(cell.repeats) {
                    sheet.put((row, column), cell.text.clone(), &cell.look, &mut self.budget)?;
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if let Some(cell) =
            self.cell.as_mut().filter(|_| self.is_in_paragraph && !self.is_in_comment)
        {
            cell.text.push_str(text);
        }
    }

    fn look(&self, style: Option<String>) -> Look {
        style.and_then(|name| self.looks.get(&name)).cloned().unwrap_or_default()
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = element.attributes().flatten();
    let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

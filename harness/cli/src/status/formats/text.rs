//! Plain text, for a terminal or an e-mail.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use crate::status::document::{Align, Document, Group, List, Section, Table};

pub fn render(document: &Document) -> String {
    let mut blocks = vec![underlined(&document.title, "="), document.summary.join("\n")];
    blocks.extend(document.breakdowns.iter().flat_map(section));
    blocks.extend(document.prose.clone());
    blocks.extend(document.sections_without_charts().flat_map(section));
    paragraphs(blocks)
}

fn section(section: &Section) -> Vec<String> {
    let mut blocks = Vec::from_iter(section.title().map(|heading| underlined(heading, "-")));
    blocks.push(section.sentences.join("\n"));
    blocks.extend(section.table.as_ref().map(aligned));
    blocks.extend(section.lists.iter().map(list));
    blocks
}

fn list(List { heading, groups }: &List) -> String {
    let mut lines = Vec::from_iter(heading.clone());
    let margin = if heading.is_some() { "  " } else { "" };
    for Group { name, entries, .. } in groups {
        lines.extend(name.iter().map(|name| format!("{margin}{name}")));
        let indent = if name.is_some() { "  " } else { "" };
        lines.extend(entries.iter().map(|entry| {
            let (id, date, title) = (entry.id, &entry.date, &entry.title);
            format!("{margin}{indent}{id}  {date:10}  {title}{}", entry.in_brackets())
        }));
    }
    lines.join("\n")
}

/// The blocks that are not empty, with a blank line between each two.
pub(super) fn paragraphs(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// A table for a fixed-width font.
pub(super) fn aligned(table: &Table) -> String {
    let mut builder = Builder::new();
    builder.push_record(table.columns.iter().map(|column| column.heading.as_str()));
    for row in &table.rows {
        let mut cells = row.cells.clone();
        cells[0].insert_str(0, &"  ".repeat(row.depth));
        builder.push_record(cells);
    }
    let mut grid = builder.build();
    grid.with(Style::empty()).with(Padding::new(0, 2, 0, 0));
    for (index, _) in table.columns.iter().enumerate().filter(|(_, c)| c.align == Align::Right) {
        grid.modify(Columns::one(index), Alignment::right());
    }
    grid.to_string().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn underlined(heading: &str, rule: &str) -> String {
    format!("{heading}\n{}", rule.repeat(heading.chars().count()))
}

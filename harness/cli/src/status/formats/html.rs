//! One self-contained page, with no script.

use anyhow::Result;
use askama::Template;

use super::prose;
use crate::pages::Page;
use crate::status::charts::{self, Chart};
use crate::status::document::{Align, Document, Drawing, Row, Section, Table};

const STYLE: &str = include_str!("../../../templates/status/page.css");
/// `page.css` has a class for each depth up to this.
const DEEPEST_INDENT: usize = 4;
/// More bugs than this are slow to lay out all at once.
const MANY_BUGS: usize = 500;

#[derive(Template)]
#[template(path = "status/body.html")]
struct Body<'a> {
    document: &'a Document,
    prose: Option<String>,
}

#[derive(Template)]
#[template(path = "status/section.html")]
struct SectionView<'a> {
    section: &'a Section,
    /// `None` if the table draws the figures itself.
    chart: Option<&'a Chart>,
    highest: usize,
    has_many: bool,
}

pub fn render(document: &Document) -> Result<String> {
    let body = Body { document, prose: document.prose.as_deref().map(prose::to_html) }.render()?;
    Page { title: &document.title, body: &body, styles: &[STYLE, charts::STYLE], scripts: &[] }
        .render()
}

impl<'a> SectionView<'a> {
    fn of(section: &'a Section) -> Self {
        let is_drawn = section.table.as_ref().is_some_and(|table| table.drawing != Drawing::None);
        let rows = section.table.iter().flat_map(|table| &table.rows);
        let highest = rows.flat_map(|row| &row.counts).copied().max().unwrap_or(0);
        let groups = section.lists.iter().flat_map(|list| &list.groups);
        let has_many = groups.map(|group| group.entries.len()).sum::<usize>() > MANY_BUGS;
        Self { section, chart: section.chart.as_ref().filter(|_| !is_drawn), highest, has_many }
    }

    /// In hundredths of the longest.
    fn bar(&self, row: &Row) -> String {
        format!("{:.1}", 100.0 * row.counts[0] as f64 / self.highest.max(1) as f64)
    }

    fn cell_class(&self, table: &Table, row: &Row, column: &usize) -> String {
        match (table.drawing, table.columns[*column].align) {
            (Drawing::Shades, _) => {
                format!("number shade-{}", charts::shade(row.counts[column - 1], self.highest))
            }
            (_, Align::Right) => "number".to_owned(),
            (_, Align::Left) => "words".to_owned(),
        }
    }
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-")
}

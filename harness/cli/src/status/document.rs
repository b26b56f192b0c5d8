//! A report before it has a format. All its text is plain, and has yet to be escaped.

use quiver_tracker::phase::lineage;

use super::charts::Chart;
use crate::terminal::{clip, inert};

/// One very long cell would widen every row of a table in text.
const LONGEST_CELL: usize = 160;

pub struct Document {
    pub title: String,
    /// The figures that a page shows large: each a number and what it counts.
    pub headlines: Vec<(usize, &'static str)>,
    pub summary: Vec<String>,
    /// In Markdown.
    pub prose: Option<String>,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    /// Empty for a section that is the whole document.
    pub heading: &'static str,
    pub sentences: Vec<String>,
    pub chart: Option<Chart>,
    pub table: Option<Table>,
    pub lists: Vec<List>,
    pub need: Need,
}

/// Lines of text in groups, such as a release's fixes by phase.
pub struct List {
    pub heading: Option<String>,
    /// A lone group may have no name.
    pub groups: Vec<(Option<String>, Vec<String>)>,
}

/// Whether a section says anything that the others do not, once its chart is gone.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Need {
    #[default]
    Always,
    WithCharts,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub struct Column {
    pub heading: String,
    pub align: Align,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

pub struct Row {
    /// How far the first cell is indented, for a phase within a phase.
    pub depth: usize,
    pub cells: Vec<String>,
}

impl Document {
    pub fn sections_without_charts(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.need == Need::Always)
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.sections.iter().filter_map(|section| section.chart.as_ref())
    }
}

impl Section {
    pub fn title(&self) -> Option<&'static str> {
        Some(self.heading).filter(|heading| !heading.is_empty())
    }
}

impl Table {
    /// `None` if there are no rows.
    pub fn of(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Option<Table> {
        let rows: Vec<Row> = rows.into_iter().collect();
        (!rows.is_empty()).then(|| Table { columns: columns.into_iter().collect(), rows })
    }
}

impl Column {
    pub fn of_text(heading: &str) -> Column {
        Column { heading: heading.to_owned(), align: Align::Left }
    }

    pub fn of_numbers(heading: &str) -> Column {
        Column { heading: heading.to_owned(), align: Align::Right }
    }
}

impl Row {
    pub fn of(cells: impl IntoIterator<Item = String>) -> Row {
        Row {
            depth: 0,
            cells: cells.into_iter().map(|cell| inert(&clip(&cell, LONGEST_CELL))).collect(),
        }
    }

    /// Starts with the last name of a phase, indented beneath its parent.
    pub fn of_phase(phase: &str, counts: impl IntoIterator<Item = usize>) -> Row {
        let name = phase.rsplit('/').next().unwrap_or(phase).to_owned();
        let cells = [name].into_iter().chain(counts.into_iter().map(|count| count.to_string()));
        Row { depth: lineage(phase).count() - 1, ..Row::of(cells) }
    }
}

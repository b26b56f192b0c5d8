//! A report before it has a format. All its text is plain, and has yet to be escaped.

use quiver_tracker::BugId;
use quiver_tracker::phase::lineage;

use super::charts::Chart;
use crate::terminal::{clip, inert};

/// One very long cell would widen every row of a table in text.
const LONGEST_CELL: usize = 160;

#[derive(Default)]
pub struct Document {
    pub title: String,
    /// The figures that a page shows large: each a number and what it counts.
    pub headlines: Vec<(usize, &'static str)>,
    pub summary: Vec<String>,
    /// The sections that a page sets side by side, beneath the summary.
    pub breakdowns: Vec<Section>,
    /// In Markdown. It follows the breakdowns.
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

/// Bugs in groups, such as a release's fixes by phase.
pub struct List {
    pub heading: Option<String>,
    pub groups: Vec<Group>,
}

pub struct Group {
    /// A lone group may have none.
    pub name: Option<String>,
    /// What a row of a table links to.
    pub anchor: Option<String>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub id: BugId,
    pub date: String,
    pub title: String,
    /// It may be empty.
    pub remarks: String,
    pub is_grave: bool,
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
    pub drawing: Drawing,
}

/// What a page draws within a table, in place of the section's chart. Unlike a chart, a table can
/// be searched, and can run on over several sheets of paper.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drawing {
    None,
    /// A bar for each row's count.
    Bars,
    /// A shade for the count of each cell after the first.
    Shades,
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

#[derive(Default)]
pub struct Row {
    /// How far the first cell is indented, for a phase within a phase.
    pub depth: usize,
    pub cells: Vec<String>,
    /// For the table's [`Drawing`].
    pub counts: Vec<usize>,
    /// The anchor of the bugs that it counts.
    pub link: Option<String>,
}

impl Document {
    pub fn all_sections(&self) -> impl Iterator<Item = &Section> {
        self.breakdowns.iter().chain(&self.sections)
    }

    pub fn sections_without_charts(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.need == Need::Always)
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.all_sections().filter_map(|section| section.chart.as_ref())
    }
}

impl Section {
    pub fn title(&self) -> Option<&'static str> {
        Some(self.heading).filter(|heading| !heading.is_empty())
    }
}

impl List {
    /// Without its empty groups, and `None` if there are no others.
    pub fn of(heading: Option<String>, groups: impl Iterator<Item = Group>) -> Option<List> {
        let groups: Vec<Group> = groups.filter(|group| !group.entries.is_empty()).collect();
        (!groups.is_empty()).then_some(List { heading, groups })
    }
}

impl Entry {
    /// The remarks as they follow the title in a line of text.
    pub fn in_brackets(&self) -> String {
        if self.remarks.is_empty() { String::new() } else { format!(" ({})", self.remarks) }
    }
}

impl Table {
    /// `None` if there are no rows.
    pub fn of(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Row>,
        drawing: Drawing,
    ) -> Option<Table> {
        let rows: Vec<Row> = rows.into_iter().collect();
        (!rows.is_empty()).then(|| Table { columns: columns.into_iter().collect(), rows, drawing })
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
        let cells = cells.into_iter().map(|cell| inert(&clip(&cell, LONGEST_CELL)));
        Row { cells: cells.collect(), ..Row::default() }
    }

    /// Starts with the last name of a phase, indented beneath its parent.
    pub fn of_phase(phase: &str, figures: impl IntoIterator<Item = String>) -> Row {
        let name = phase.rsplit('/').next().unwrap_or(phase).to_owned();
        Row { depth: lineage(phase).count() - 1, ..Row::of([name].into_iter().chain(figures)) }
    }
}

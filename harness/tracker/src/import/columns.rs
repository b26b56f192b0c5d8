//! Which column holds which fact: as the user says, as the headings say, or as the cells show.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::Contents;
use super::error::quoted_list;
use super::headings::{Rank, field_of};
use super::options::is_same;
use super::table::{Layout, Row, Table, letters};
use super::{Field, ImportError, Notes, Options, Tool, words};
use crate::Remedy;

/// A table of versions and dates with more columns than this is a bug list that lacks its titles.
const WIDEST_RELEASE_LIST: usize = 4;

/// For each field, the positions of its columns. Jira repeats a heading for each of its values.
pub struct Columns(BTreeMap<Field, Vec<usize>>);

/// The columns that the user names with this heading, or else with this letter.
pub fn named(table: &Table, name: &str) -> Vec<usize> {
    let all = 0..table.headings.len();
    let headed: Vec<usize> = all.clone().filter(|at| is_same(name, &table.headings[*at])).collect();
    if headed.is_empty() { all.filter(|at| is_same(name, &letters(*at))).collect() } else { headed }
}

impl Columns {
    pub fn of(table: &Table, tool: Tool, options: &Options) -> Columns {
        let mut given: BTreeMap<Field, Vec<usize>> = BTreeMap::new();
        for (field, name) in &options.columns {
            let positions = named(table, name);
            // Another sheet may be the one that has the heading.
            if !positions.is_empty() || name.is_empty() {
                given.entry(*field).or_default().extend(positions);
            }
        }
        let taken: BTreeSet<usize> = given.values().flatten().copied().collect();
        let mut columns = Columns::by_headings(table, tool, &taken);
        for field in given.keys() {
            let displaced = columns.0.remove(field);
            let displaced =
                displaced.filter(|_| given[field].is_empty() || *field == Field::Ignored);
            columns.0.entry(Field::Ignored).or_default().extend(displaced.unwrap_or_default());
        }
        for (field, positions) in &given {
            columns.0.entry(*field).or_default().extend(positions);
        }
        columns.0.retain(|_, positions| !positions.is_empty());
        if !columns.is_release_list(table) && !columns.has(Field::History) {
            columns.find_title(table);
            if tool == Tool::List {
                columns.add_by_contents(table, |field| !given.contains_key(&field));
            }
        }
        columns
    }

    fn by_headings(table: &Table, tool: Tool, taken: &BTreeSet<usize>) -> Columns {
        let is_ours = table.headings.iter().any(|heading| heading == crate::export::HISTORY);
        let mut candidates: BTreeMap<Field, Vec<_>> = BTreeMap::new();
        for (position, heading) in table.headings.iter().enumerate() {
            let known = field_of(heading, tool).filter(|_| !taken.contains(&position));
            // A tracker has many columns, and those that matter have their exact names.
            let is_exact = |rank: &Rank| matches!(rank, Rank::OfThisTracker | Rank::Listed(_));
            let Some((field, rank)) = known.filter(|(_, r)| tool == Tool::List || is_exact(r))
            else {
                continue;
            };
            let contents = Contents::of(table, position);
            let Some(field) = (if is_ours { Some(field) } else { contents.refine(field, heading) })
            else {
                continue;
            };
            // "Status" may be nearly empty, or tell of a test, beside a "State" that tells of the bug.
            let known =
                if field == Field::Status && tool == Tool::List { contents.statuses() } else { 0 };
            let merit = (contents.is_empty(), usize::MAX - known, rank);
            let is_also_read =
                matches!(field, Field::Labels | Field::Ignored | Field::Confidential)
                    || known > 0 && contents.are_statuses();
            candidates.entry(field).or_default().push((merit, position, is_also_read));
        }
        let chosen = candidates.into_iter().map(|(field, mut candidates)| {
            candidates.sort_unstable();
            let best = candidates[0].0;
            candidates.retain(|(merit, _, is_also_read)| *merit == best || *is_also_read);
            (field, candidates.into_iter().map(|(_, position, _)| position).collect())
        });
        Columns(chosen.collect())
    }

    /// With no column of titles, the descriptions serve, or else the first column of sentences.
    fn find_title(&mut self, table: &Table) {
        let is_blank = |at: &usize| Contents::of(table, *at).is_empty();
        let is_stand_in = self.positions(Field::Title).iter().all(is_blank)
            && !self.positions(Field::Description).iter().all(is_blank);
        if self.has(Field::Title) && !is_stand_in || table.layout == Layout::Unfamiliar {
            return;
        }
        let described = self.positions(Field::Description).first().copied();
        let is_remarks = described.is_none_or(|at| words::means("remarks", &table.headings[at]));
        let is_alone = table.headings.len() == 1 && table.layout == Layout::Headless;
        let prose =
            self.unread(table).find(|at| is_alone || Contents::of(table, *at).are_sentences());
        match prose.filter(|at| is_remarks && described.is_none_or(|other| *at < other)) {
            Some(position) => drop(self.0.insert(Field::Title, vec![position])),
            None => {
                let descriptions = self.0.remove(&Field::Description);
                self.0.extend(descriptions.map(|positions| (Field::Title, positions)));
            }
        }
    }

    fn add_by_contents(&mut self, table: &Table, may_add: impl Fn(Field) -> bool) {
        let is_blank = |at: &usize| Contents::of(table, *at).is_empty();
        // "Notes" may hold nothing but "done".
        let notes = self.positions(Field::Description).iter().copied();
        for position in self.unread(table).chain(notes).collect::<Vec<_>>() {
            let heading = &table.headings[position];
            let Some(field) = Contents::of(table, position).suggest(heading) else { continue };
            let is_stray_number =
                field == Field::Id && self.positions(Field::Title) < &[position][..];
            if may_add(field) && !is_stray_number && self.positions(field).iter().all(is_blank) {
                self.0.insert(field, vec![position]);
            }
        }
    }

    /// Whether it has versions and dates, and nothing that only bugs have.
    pub fn has_releases(&self) -> bool {
        (self.has(Field::FoundIn) || self.has(Field::Milestone))
            && self.has(Field::Reported)
            && !self.has(Field::Id)
            && !self.has(Field::Status)
    }

    /// Whether it has so little else that it cannot be meant as a list of bugs.
    pub fn is_release_list(&self, table: &Table) -> bool {
        self.has_releases()
            && !self.has(Field::Title)
            && table.headings.iter().filter(|heading| !heading.is_empty()).count()
                <= WIDEST_RELEASE_LIST
            && self
                .heading(table, Field::Description)
                .is_none_or(|h| words::plain(h).contains("note"))
    }

    pub fn has(&self, field: Field) -> bool {
        self.0.contains_key(&field)
    }

    pub fn fields(&self) -> usize {
        self.0.keys().filter(|field| **field != Field::Ignored).count()
    }

    pub fn positions(&self, field: Field) -> &[usize] {
        self.0.get(&field).map_or(&[], Vec::as_slice)
    }

    /// The columns that give no field, and that the user has not set aside.
    pub fn unread(&self, table: &Table) -> impl Iterator<Item = usize> + use<> {
        let read: BTreeSet<usize> = self.0.values().flatten().copied().collect();
        (0..table.headings.len()).filter(move |position| !read.contains(position))
    }

    pub fn heading<'a>(&self, table: &'a Table, field: Field) -> Option<&'a str> {
        Some(&table.headings[*self.positions(field).first()?])
    }

    pub fn headings(&self, table: &Table) -> Vec<(Field, String)> {
        let read = self.0.iter().filter(|(field, _)| **field != Field::Ignored);
        let pairs = read.flat_map(|(field, positions)| {
            positions.iter().map(|position| (*field, table.name_of(*position)))
        });
        pairs.collect()
    }

    /// A field's cells that are not blank, trimmed. That also drops the space or tab that
    /// Bugzilla and MantisBT put before anything like a formula.
    pub fn cells<'a>(&self, row: &'a Row, field: Field) -> impl Iterator<Item = &'a str> {
        let cells = self.positions(field).iter().map(|position| unwrapped(row.cell(*position)));
        cells.filter(|cell| !cell.is_empty())
    }

    pub fn cell<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        self.cells(row, field).next()
    }

    /// A field's cell as it stands, if it has a column.
    pub fn raw<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        Some(row.cells.get(*self.positions(field).first()?).map_or("", String::as_str))
    }

    /// A field's cell, unless it is blank or a placeholder.
    pub fn value<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        self.cells(row, field).find(|cell| !words::is_placeholder(cell))
    }

    pub fn is_struck(&self, row: &Row) -> bool {
        self.positions(Field::Title).iter().any(|position| row.struck.contains(position))
    }

    /// Says which columns were read by their cells alone, and which went unread.
    pub fn note_choices(&self, table: &Table, tool: Tool, options: &Options, notes: &mut Notes) {
        for field in [Field::Title, Field::Status, Field::Done, Field::Type] {
            let Some(&position) = self.positions(field).first() else { continue };
            let is_given = options.columns.iter().any(|(given, _)| *given == field);
            let by_heading = field_of(&table.headings[position], tool).map(|(field, _)| field);
            if !is_given
                && (by_heading.is_none() || field == Field::Status && by_heading != Some(field))
            {
                let remark =
                    format!("Judging by its cells, the field {field} was taken from the column");
                notes.about(&table.name_of(position), &remark);
            }
        }
        let is_used =
            |at: &usize| !table.headings[*at].is_empty() || !Contents::of(table, *at).is_empty();
        for position in self.unread(table).filter(is_used) {
            let note = notes.about(&table.name_of(position), "These columns were not read");
            note.remedy(Remedy::ReadColumn);
        }
    }
}

/// Refuses a column that the user names and that no table has.
pub fn check_given(tables: &[Table], options: &Options) -> Result<(), ImportError> {
    let is_missing = |name: &&String| tables.iter().all(|table| named(table, name).is_empty());
    let mut names = options.columns.iter().map(|(_, name)| name).filter(|name| !name.is_empty());
    let Some(asked) = names.find(is_missing) else { return Ok(()) };
    let all = tables.iter().flat_map(|table| (0..table.headings.len()).map(|at| table.name_of(at)));
    let all: Vec<String> = all.collect();
    let headings = quoted_list(all.iter().map(String::as_str));
    Err(ImportError::NoSuchColumn { asked: asked.clone(), headings })
}

/// Spreadsheets are given `="007"` to keep the zeros.
fn unwrapped(cell: &str) -> &str {
    let inside = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(cell)
}

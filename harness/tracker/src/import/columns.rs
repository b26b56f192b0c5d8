//! Which column holds which fact, judged by the headings and, where they are vague, by the cells.

use std::collections::{BTreeMap, BTreeSet};

use super::error::quoted_list;
use super::spelling::Spelling;
use super::table::{Row, Table};
use super::words::{self, COLUMNS};
use super::{ImportError, Notes, Options, Tool};
use crate::vocabulary::named_enum;

named_enum! {
    /// A fact that a column can hold.
    Field {
        Id = "id",
        Title = "title",
        Description = "description",
        Status = "status",
        StatusCategory = "status-category",
        Done = "done",
        Resolution = "resolution",
        Reported = "reported" | "created" | "opened",
        Closed = "closed",
        Updated = "updated",
        Phase = "phase",
        Labels = "labels",
        Type = "type",
        Kind = "kind",
        Severity = "severity",
        Reporter = "reporter",
        FoundIn = "found-in",
        FixedIn = "fixed-in",
        Milestone = "milestone",
        DuplicateOf = "duplicate-of",
        History = "history",
    }
}

const LONGEST_HEADING: usize = 100;
/// A table of versions and dates with more columns than this is a bug list that lacks its titles.
const WIDEST_RELEASE_LIST: usize = 4;

/// For each field, the positions of its columns. Jira repeats a heading for each of its values.
pub struct Columns(BTreeMap<Field, Vec<usize>>);

/// How many different fields these headings name.
pub fn recognised_fields(headings: &[String], options: &Options) -> usize {
    let fields = headings.iter().filter_map(|heading| {
        let given = options.columns.iter().find(|(_, name)| is_named(heading, name));
        given.map(|(field, _)| *field).or_else(|| Some(field_of(heading)?.0))
    });
    fields.collect::<BTreeSet<_>>().len()
}

impl Columns {
    pub fn of(table: &Table, options: &Options) -> Result<Columns, ImportError> {
        let all_headings = || quoted_list(table.headings.iter().map(String::as_str));
        let mut given: BTreeMap<Field, Vec<usize>> = BTreeMap::new();
        for (field, name) in &options.columns {
            let named = (0..table.headings.len()).filter(|at| is_named(&table.headings[*at], name));
            let named: Vec<usize> = named.collect();
            if named.is_empty() && !name.is_empty() {
                return Err(ImportError::NoSuchColumn {
                    asked: name.clone(),
                    headings: all_headings(),
                });
            }
            given.entry(*field).or_default().extend(named);
        }

        let taken: BTreeSet<usize> = given.values().flatten().copied().collect();
        let mut columns = Columns::recognised(table, &taken);
        columns.0.extend(given);
        columns.0.retain(|_, positions| !positions.is_empty());
        if columns.is_release_list(table) {
            return Ok(columns);
        }
        if !columns.has(Field::Title) {
            let descriptions = columns.0.remove(&Field::Description);
            let descriptions = descriptions.ok_or_else(|| ImportError::NoTitles(all_headings()))?;
            columns.0.insert(Field::Title, descriptions);
        }
        Ok(columns)
    }

    fn recognised(table: &Table, taken: &BTreeSet<usize>) -> Columns {
        let is_ours = table.headings.iter().any(|heading| heading == crate::export::HISTORY);
        let mut candidates: BTreeMap<Field, Vec<_>> = BTreeMap::new();
        for (position, heading) in table.headings.iter().enumerate() {
            if let Some((field, rank)) = field_of(heading).filter(|_| !taken.contains(&position)) {
                let cells = table.rows.iter().filter_map(|row| row.cells.get(position));
                let cells: Vec<&str> =
                    cells.map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
                let merit = (cells.is_empty(), rank);
                let field = if is_ours { Some(field) } else { by_contents(field, heading, &cells) };
                if let Some(field) = field {
                    candidates.entry(field).or_default().push((merit, position));
                }
            }
        }
        let chosen = candidates.into_iter().map(|(field, mut candidates)| {
            candidates.sort_unstable();
            let best = candidates[0].0;
            candidates.retain(|(merit, _)| *merit == best || field == Field::Labels);
            (field, candidates.into_iter().map(|(_, position)| position).collect())
        });
        Columns(chosen.collect())
    }

    /// Some of Redmine's translations call its target version plainly "Version".
    pub fn meant_by(mut self, tool: Tool, table: &Table) -> Columns {
        let heading = self.heading(table, Field::FoundIn).unwrap_or_default();
        if tool == Tool::Redmine && words::means("redmine-target-version", heading) {
            let positions = self.0.remove(&Field::FoundIn).unwrap_or_default();
            self.0.entry(Field::Milestone).or_insert(positions);
        }
        self
    }

    pub fn is_release_list(&self, table: &Table) -> bool {
        let is_about_bugs = [Field::Title, Field::Id, Field::Status].iter().any(|f| self.has(*f));
        (self.has(Field::FoundIn) || self.has(Field::Milestone))
            && self.has(Field::Reported)
            && !is_about_bugs
            && table.headings.iter().filter(|heading| !heading.is_empty()).count()
                <= WIDEST_RELEASE_LIST
            && self
                .heading(table, Field::Description)
                .is_none_or(|h| words::plain(h).contains("note"))
    }

    pub fn has(&self, field: Field) -> bool {
        self.0.contains_key(&field)
    }

    pub fn heading<'a>(&self, table: &'a Table, field: Field) -> Option<&'a str> {
        Some(&table.headings[self.0.get(&field)?[0]])
    }

    pub fn headings(&self, table: &Table) -> Vec<(Field, String)> {
        let pairs = self.0.iter().flat_map(|(field, positions)| {
            positions.iter().map(|position| (*field, table.headings[*position].clone()))
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.dedup();
        pairs
    }

    /// A field's cells that are not blank, trimmed. That also drops the space or tab that
    /// Bugzilla and MantisBT put before anything like a formula.
    pub fn cells<'a>(&self, row: &'a Row, field: Field) -> impl Iterator<Item = &'a str> {
        let cells = self.0.get(&field).into_iter().flatten().filter_map(|at| row.cells.get(*at));
        cells.map(|cell| unwrapped(cell.trim())).filter(|cell| !cell.is_empty())
    }

    pub fn cell<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        self.cells(row, field).next()
    }

    /// A field's cell as it stands, if it has a column.
    pub fn raw<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        Some(row.cells.get(self.0.get(&field)?[0]).map_or("", String::as_str))
    }

    /// A field's cell, unless it is blank or a placeholder.
    pub fn value<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        self.cells(row, field).find(|cell| !words::is_placeholder(cell))
    }

    /// Says which facts the file lacks, and which of its columns went unread.
    pub fn note_gaps(&self, table: &Table, tool: Tool, notes: &mut Notes) {
        if !self.has(Field::Reported) {
            notes.say(&format!(
                "No column gives the date first reported, so it stays unknown. {}",
                tool.how_to_add_dates()
            ));
        }
        if !self.has(Field::Id) {
            notes.say(
                "No column gives an id, so a row whose title changes will import as a new bug",
            );
        }
        if !self.has(Field::Phase) && !self.has(Field::Labels) {
            notes.say(
                "No column gives the phase, so it stays unknown; --column phase=HEADING names one",
            );
        }
        let read: BTreeSet<usize> = self.0.values().flatten().copied().collect();
        let unread = table.headings.iter().enumerate().filter(|(at, _)| !read.contains(at));
        for (_, heading) in unread.filter(|(_, heading)| !heading.is_empty()) {
            notes.about(heading, "These columns were not read; --column FIELD=HEADING reads one");
        }
    }
}

/// The field and the rank of a heading, which may end in a remark: `Created (UTC)`.
fn field_of(heading: &str) -> Option<(Field, usize)> {
    if heading.len() > LONGEST_HEADING {
        return None;
    }
    let entry = COLUMNS.get(heading).or_else(|| COLUMNS.get(heading.split_once(['(', '['])?.0))?;
    Some((entry.meaning.parse().ok()?, entry.rank))
}

/// "Bug" may head numbers, and "Fixed" may head ticks. Most cells decide, since a column may also
/// hold remarks.
fn by_contents(field: Field, heading: &str, cells: &[&str]) -> Option<Field> {
    let most =
        |test: fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len();
    let is_number = |cell: &str| cell.chars().all(|c| c.is_ascii_digit() || c == '#');
    let is_tick = |cell: &str| words::means("yes", cell) || words::means("no", cell);
    let is_date = |cell: &str| Spelling::of(cell).is_some();
    match field {
        Field::Title if most(is_number) => Some(Field::Id),
        Field::Closed if most(is_tick) => Some(Field::Done),
        Field::Done if most(is_date) => Some(Field::Closed),
        // GitHub's "comments" is a count.
        Field::Description if most(is_number) => None,
        // Trac's "time" is the whole date in a query, but only the time of day in a report.
        Field::Reported if words::plain(heading) == "time" && !most(is_date) => None,
        _ => Some(field),
    }
}

fn is_named(heading: &str, name: &str) -> bool {
    !name.is_empty() && heading.trim().to_lowercase() == name.trim().to_lowercase()
}

/// Spreadsheets are given `="007"` to keep the zeros.
fn unwrapped(cell: &str) -> &str {
    let inside = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(cell)
}

//! One row as the facts of a bug.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::days::Days;
use super::error::quoted_list;
use super::status::{self, StatusReader};
use super::table::Row;
use super::{Field, ImportError, Meaning, Notes, Options, Phases, Tool, rows};
use crate::{Date, Details, Kind, Ledger, Releases, Resolution, Severity, Source, spreadsheet};

const NO_TITLE: &str = "(no title)";
/// Bugzilla writes this for a backslash.
const WIDE_BACKSLASH: char = '\u{ff3c}';

pub struct Record {
    pub line: usize,
    /// Empty in a list that has no ids.
    pub id: String,
    pub details: Details,
    pub state: State,
    pub updated: Option<Date>,
}

pub enum State {
    Unstated,
    Open,
    Closed(Closure),
}

/// As much as the row says of a closing.
pub struct Closure {
    pub resolution: Option<Resolution>,
    pub date: Option<Date>,
    pub version: Option<String>,
    /// The id, in the same list, of the bug that this one duplicates.
    pub original: Option<String>,
}

impl Record {
    pub fn title(&self) -> &str {
        self.details.title.as_deref().unwrap_or_default()
    }
}

pub struct RecordReader<'a> {
    columns: &'a Columns,
    tool: Tool,
    statuses: StatusReader<'a>,
    days: Days,
    phases: Phases,
    releases: &'a Releases,
}

impl<'a> RecordReader<'a> {
    pub fn new(
        ledger: &'a Ledger,
        columns: &'a Columns,
        tool: Tool,
        options: &'a Options,
        rows: &[&Row],
        notes: &mut Notes,
    ) -> Result<RecordReader<'a>, ImportError> {
        let of_bugs = ledger.bugs().filter_map(|bug| bug.phase.as_deref());
        Ok(RecordReader {
            columns,
            tool,
            statuses: StatusReader { columns, tool, options },
            days: Days::settle(rows, columns, tool, options, notes)?,
            phases: Phases::new(options.phases.iter().map(String::as_str).chain(of_bugs)),
            releases: ledger.releases(),
        })
    }

    pub fn read(&self, rows: &[&Row], notes: &mut Notes) -> Result<Vec<Record>, ImportError> {
        let mut records = Vec::with_capacity(rows.len());
        let mut unknown = BTreeSet::new();
        for row in rows {
            match self.statuses.read(row, notes) {
                Ok(Some(Meaning::Skip)) => {
                    notes.at(row.line, "Rows were skipped as --status asked")
                }
                Ok(meaning) => records.push(self.record(row, meaning, notes)),
                Err(word) => drop(unknown.insert(word)),
            }
        }
        match unknown.first() {
            None => Ok(records),
            Some(example) => Err(ImportError::UnknownStatuses {
                example: example.escape_debug().to_string(),
                statuses: quoted_list(unknown),
            }),
        }
    }

    fn record(&self, row: &Row, meaning: Option<Meaning>, notes: &mut Notes) -> Record {
        let mut labels = rows::labels(row, self.columns);
        let (title, description) = self.title_and_description(row, notes);
        let details = Details {
            title: Some(title),
            description,
            phase: self.phase(row, &mut labels, notes),
            kind: self.kind(row, &labels, notes),
            severity: self.severity(row, &labels, notes),
            reporter: self.text(row, Field::Reporter),
            found_in: self.text(row, Field::FoundIn),
            reported: self.date(row, Field::Reported),
            labels: Some(labels.iter().map(|label| (*label).to_owned()).collect())
                .filter(|_| self.columns.has(Field::Labels)),
            source: None,
        };
        match details.reported {
            None if self.columns.has(Field::Reported) => {
                notes.at(row.line, "The date first reported is blank, and stays unknown");
            }
            Some(date) if date > self.days.tomorrow => {
                notes.at(row.line, "These bugs are dated in the future, and count only from then");
            }
            _ => {}
        }
        let state = match meaning {
            Some(Meaning::Closed(how)) => State::Closed(self.closure(row, how, &labels, notes)),
            Some(_) if self.date(row, Field::Closed).is_some() => {
                notes.at(row.line, "Open bugs with a close date, as after a reopening, stay open");
                State::Open
            }
            Some(_) => State::Open,
            None => State::Unstated,
        };
        let id =
            Source::plain_id(self.columns.value(row, Field::Id).unwrap_or_default()).to_owned();
        Record { line: row.line, id, details, state, updated: self.date(row, Field::Updated) }
    }

    fn title_and_description(&self, row: &Row, notes: &mut Notes) -> (String, Option<String>) {
        let description =
            self.columns.cell(row, Field::Description).map(|cell| self.restored(cell));
        let Some(title) = self.columns.cell(row, Field::Title).map(|cell| self.restored(cell))
        else {
            notes.at(row.line, &format!("Rows with no title were given {NO_TITLE:?}"));
            return (NO_TITLE.to_owned(), description);
        };
        match title.split_once('\n') {
            Some((first, _)) if description.is_none() => (first.trim().to_owned(), Some(title)),
            _ => (title.replace('\n', " "), description),
        }
    }

    /// A column of phases is believed. A label must name a phase that the project knows.
    fn phase(&self, row: &Row, labels: &mut Vec<&str>, notes: &mut Notes) -> Option<String> {
        if let Some(text) = self.text(row, Field::Phase) {
            let known = self.phases.named(&text).map(str::to_owned);
            return known.or_else(|| {
                let phase = Phases::spelled(&text);
                notes.about(&phase, "These phases are new to the project, and were kept");
                Some(phase)
            });
        }
        let named = labels
            .iter()
            .enumerate()
            .filter_map(|(at, label)| Some((at, self.phases.named(label)?)));
        let named: Vec<(usize, &str)> = named.collect();
        let deepest = named.iter().rev().max_by_key(|(_, phase)| phase.matches('/').count());
        let Some(&(position, phase)) = deepest else {
            let remark = "The phase stays unknown where no label names one that the project knows. \
                          --column phase=HEADING takes a column as it is. The labels";
            labels.iter().for_each(|label| notes.about(label, remark));
            if labels.is_empty()
                && (self.columns.has(Field::Phase) || self.columns.has(Field::Labels))
            {
                notes.at(row.line, "The phase is blank, and stays unknown");
            }
            return None;
        };
        if named.iter().any(|(_, other)| !crate::phase::is_within(phase, other)) {
            notes.at(
                row.line,
                "Where labels name several phases, the first of the deepest was taken",
            );
        }
        labels.remove(position);
        Some(phase.to_owned())
    }

    fn kind(&self, row: &Row, labels: &[&str], notes: &mut Notes) -> Option<Kind> {
        let stated =
            [Field::Kind, Field::Type, Field::Severity].map(|f| self.columns.value(row, f));
        let mut words = stated.iter().flatten().chain(labels);
        let kind = words.find_map(|word| unscoped(word).parse().ok());
        if let (None, Some(word)) = (kind, stated[0]) {
            notes
                .about(word, "These kinds are not crash, wrong-rule or cosmetic, and stay unknown");
        }
        kind
    }

    fn severity(&self, row: &Row, labels: &[&str], notes: &mut Notes) -> Option<Severity> {
        let Some(word) = self.columns.value(row, Field::Severity) else {
            let is_scale = |label: &&&str| {
                ["severity", "priority"].iter().any(|scale| label.to_lowercase().starts_with(scale))
            };
            return labels.iter().filter(is_scale).find_map(|label| unscoped(label).parse().ok());
        };
        // MantisBT ranks "crash" among its severities.
        let severity =
            word.parse().ok().or((word.parse() == Ok(Kind::Crash)).then_some(Severity::Critical));
        if severity.is_none() {
            notes.about(
                word,
                "These severities are not low, medium, high or critical, and stay unknown",
            );
        }
        severity
    }

    fn closure(
        &self,
        row: &Row,
        how: Option<Resolution>,
        labels: &[&str],
        notes: &mut Notes,
    ) -> Closure {
        let original = self.columns.value(row, Field::DuplicateOf).map(Source::plain_id);
        // GitHub and GitLab call almost every closing "completed", and leave the rest to labels.
        let by_label = labels.iter().find_map(|label| match status::usual(unscoped(label))? {
            Meaning::Closed(Some(how)) if how != Resolution::Fixed => Some(how),
            _ => None,
        });
        let by_label = by_label.filter(|_| matches!(self.tool, Tool::GitHub | Tool::GitLab));
        let resolution = by_label.or(how).or(original.map(|_| Resolution::Duplicate));

        let date = self.date(row, Field::Closed);
        if date.is_some() && date < self.date(row, Field::Reported) {
            notes.at(row.line, "These bugs are closed before they are reported; check their dates");
        }
        let is_fix = resolution.is_none_or(|how| how == Resolution::Fixed);
        let milestone = || self.milestone(row, notes).filter(|_| is_fix);
        let version = self.earliest_version(row).or_else(milestone);
        Closure { resolution, date, version, original: original.map(str::to_owned) }
    }

    /// Jira may list several versions for one fix.
    fn earliest_version(&self, row: &Row) -> Option<String> {
        self.columns.value(row, Field::FixedIn)?;
        let versions = self.columns.cells(row, Field::FixedIn).flat_map(|cell| cell.split(", "));
        let released = |version: &&str| self.releases.get(version).map(|release| release.date);
        let earliest =
            versions.min_by_key(|version| (released(version).is_none(), released(version)));
        earliest.map(|version| self.restored(version))
    }

    /// A milestone may as well be "Backlog" or "Sprint 3".
    fn milestone(&self, row: &Row, notes: &mut Notes) -> Option<String> {
        let name = self.text(row, Field::Milestone)?;
        let number = name.trim_start_matches(['v', 'V']);
        let is_version = number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.');
        (is_version || self.releases.get(&name).is_some()).then(|| {
            notes
                .about(&name, "These milestones were taken as the versions that carry their fixes");
            name
        })
    }

    fn date(&self, row: &Row, field: Field) -> Option<Date> {
        self.days.get(row, self.columns, field)
    }

    fn text(&self, row: &Row, field: Field) -> Option<String> {
        self.columns.value(row, field).map(|cell| self.restored(cell))
    }

    /// A text as it was before the export altered it.
    fn restored(&self, cell: &str) -> String {
        let text = spreadsheet::unguarded(cell).replace("\r\n", "\n").replace('\r', "\n");
        if self.tool == Tool::Bugzilla { text.replace(WIDE_BACKSLASH, "\\") } else { text }
    }
}

/// `high`, from `severity::high` or `priority/high`.
fn unscoped(label: &str) -> &str {
    label.rsplit([':', '/']).next().unwrap_or(label)
}

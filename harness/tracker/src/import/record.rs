//! One row as the facts of a bug.

use std::hash::{DefaultHasher, Hash, Hasher};

use quiver_system::private::without_homes;

use super::classify::{Classifier, unscoped};
use super::columns::Columns;
use super::days::Days;
use super::lists::List;
use super::status::StatusReader;
use super::table::Row;
use super::{Field, Meaning, Notes, Options, Phases, Place, Tool};
use super::{meaning, words};
use crate::{Date, Details, Releases, Resolution, Source, spreadsheet};

const NO_TITLE: &str = "(no title)";
/// Bugzilla writes this for a backslash.
const WIDE_BACKSLASH: char = '\u{ff3c}';

pub struct Record {
    pub place: Place,
    /// Empty in a list that has no ids.
    pub id: String,
    pub details: Details,
    pub state: State,
    pub updated: Option<Date>,
    /// Of all its cells and sections, read or not.
    pub digest: u64,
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

/// The records of every list, but for the rows whose status is in question.
pub fn read_all(
    lists: &[List],
    phases: &Phases,
    releases: &Releases,
    options: &Options,
    notes: &mut Notes,
) -> Vec<Record> {
    let days = &Days::settle(lists, options, notes);
    let mut records = Vec::new();
    for list in lists {
        let (columns, tool) = (&list.columns, list.tool);
        let (statuses, classifier) =
            (StatusReader::new(list, options), Classifier { columns, tool, phases });
        let reader = RecordReader { columns, tool, statuses, days, classifier, releases };
        for row in &list.table.rows {
            match reader.statuses.read(row, notes) {
                Ok(Some(Meaning::Skip)) => {
                    _ = notes.leave_out(&row.place, "Rows were skipped, as asked")
                }
                Ok(meaning) => records.push(reader.record(row, meaning, notes)),
                Err(_) => {}
            }
        }
    }
    records
}

struct RecordReader<'a> {
    columns: &'a Columns,
    tool: Tool,
    statuses: StatusReader<'a>,
    days: &'a Days,
    classifier: Classifier<'a>,
    releases: &'a Releases,
}

impl RecordReader<'_> {
    fn record(&self, row: &Row, meaning: Option<Meaning>, notes: &mut Notes) -> Record {
        let mut labels = self.classifier.labels(row);
        let (title, description) = self.title_and_description(row, notes);
        let details = Details {
            title: Some(title),
            description,
            phase: self.classifier.phase(row, &mut labels, notes),
            kind: self.classifier.kind(row, &labels, notes),
            severity: self.classifier.severity(row, &labels, notes),
            reporter: self.text(row, Field::Reporter),
            found_in: self.text(row, Field::FoundIn),
            reported: self.date(row, Field::Reported),
            labels: Some(labels.iter().map(|label| (*label).to_owned()).collect())
                .filter(|_| self.columns.has(Field::Labels)),
            source: None,
        };
        match details.reported {
            None if self.columns.has(Field::Reported) => {
                notes.at(&row.place, "The date first reported is blank, and stays unknown");
            }
            Some(date) if date > self.days.tomorrow => {
                notes
                    .at(&row.place, "These bugs are dated in the future, and count only from then");
            }
            _ => {}
        }
        let state = match meaning {
            Some(Meaning::Closed(how)) => State::Closed(self.closure(row, how, &labels, notes)),
            Some(_) if self.date(row, Field::Closed).is_some() => {
                notes
                    .at(&row.place, "Open bugs with a close date, as after a reopening, stay open");
                State::Open
            }
            Some(_) => State::Open,
            None => State::Unstated,
        };
        let id = self.id(row, Field::Id).unwrap_or_default();
        if id.is_empty() && self.columns.has(Field::Id) {
            notes.at(&row.place, "Rows with no id are known by their titles");
        }
        let mut digest = DefaultHasher::new();
        let sections = row.sections.innermost_first().map(|section| &*section.name);
        row.filled().chain(sections).for_each(|text| text.hash(&mut digest));
        (!row.struck.is_empty()).hash(&mut digest);
        let (place, updated) = (row.place.clone(), self.date(row, Field::Updated));
        Record { place, id, details, state, updated, digest: digest.finish() }
    }

    fn title_and_description(&self, row: &Row, notes: &mut Notes) -> (String, Option<String>) {
        let description =
            self.columns.cell(row, Field::Description).map(|cell| self.restored(cell));
        let untagged = self.statuses.tag(row).map(|(title, _)| title);
        let title = untagged.or(self.columns.cell(row, Field::Title));
        let (title, description) = match (title, description) {
            (Some(title), description) => (self.restored(title), description),
            (None, Some(description)) if self.tool == Tool::List => (description, None),
            (None, description) => {
                notes.at(&row.place, &format!("Rows with no title were given {NO_TITLE:?}"));
                return (NO_TITLE.to_owned(), description);
            }
        };
        match title.split_once('\n') {
            Some((first, _)) if description.is_none() => (first.trim().to_owned(), Some(title)),
            _ => (title.replace('\n', " "), description),
        }
    }

    fn closure(
        &self,
        row: &Row,
        how: Option<Resolution>,
        labels: &[&str],
        notes: &mut Notes,
    ) -> Closure {
        let original = self.id(row, Field::DuplicateOf);
        // GitHub and GitLab call almost every closing "completed", and leave the rest to labels.
        let by_label = labels.iter().find_map(|label| match meaning::usual(unscoped(label))? {
            Meaning::Closed(Some(how)) if how != Resolution::Fixed => Some(how),
            _ => None,
        });
        let by_label = by_label.filter(|_| matches!(self.tool, Tool::GitHub | Tool::GitLab));
        let resolution = by_label.or(how).or(original.as_ref().map(|_| Resolution::Duplicate));

        let (version, date) = meaning::version_and_date(&self.statuses.remarks(row));
        let date = self.date(row, Field::Closed).or(date);
        if date.is_some() && date < self.date(row, Field::Reported) {
            notes.at(
                &row.place,
                "These bugs are closed before they are reported; check their dates",
            );
        }
        let is_fix = resolution.is_none_or(|how| how == Resolution::Fixed);
        let remarked = version.filter(|_| is_fix).map(str::to_owned);
        let milestone = || self.milestone(row, notes).filter(|_| is_fix);
        let version = self.earliest_version(row).or(remarked).or_else(milestone);
        Closure { resolution, date, version, original }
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

    /// An id as it was before a spreadsheet made `7.0` or `7E+00` of it.
    fn id(&self, row: &Row, field: Field) -> Option<String> {
        let id: String = self.columns.value(row, field)?.chars().map(words::narrow).collect();
        let is_reformatted =
            id.ends_with(".0") || id.ends_with(".00") || id.to_lowercase().contains("e+");
        let whole = id.parse::<f64>().ok().filter(|number| is_reformatted && number.fract() == 0.0);
        Some(whole.map_or_else(|| Source::plain_id(&id).to_owned(), |number| number.to_string()))
    }

    fn date(&self, row: &Row, field: Field) -> Option<Date> {
        self.days.get(row, self.columns, field)
    }

    fn text(&self, row: &Row, field: Field) -> Option<String> {
        self.columns.value(row, field).map(|cell| self.restored(cell))
    }

    /// A text as it was before the export altered it, but for anyone's home folder.
    fn restored(&self, cell: &str) -> String {
        let text = spreadsheet::unguarded(cell).replace("\r\n", "\n").replace('\r', "\n");
        let is_widened = self.tool == Tool::Bugzilla;
        without_homes(&if is_widened { text.replace(WIDE_BACKSLASH, "\\") } else { text })
    }
}

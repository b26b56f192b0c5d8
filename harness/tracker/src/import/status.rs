//! Whether a row is open or closed, and how it was closed.
//!
//! The row's own word comes first: its status, a tick, or a line through it. Then comes the section
//! that it lies in, and last what its other cells imply.

use super::columns::Columns;
use super::contents::tick;
use super::lists::List;
use super::sections::Role;
use super::spelling::Spelling;
use super::table::Row;
use super::{BLANK, Field, Meaning, Notes, Options, Tool, meaning, titles, words};
use crate::Remedy;

const CLOSED: Meaning = Meaning::Closed(None);

/// A word that only the user can explain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unknown<'a> {
    /// A status, a resolution, or a sheet or section.
    pub what: &'static str,
    pub word: &'a str,
}

/// `None` where nothing is said.
type Reading<'r> = Result<Option<Meaning>, Unknown<'r>>;

pub struct StatusReader<'a> {
    columns: &'a Columns,
    tool: Tool,
    options: &'a Options,
    /// Whether the list marks its closed rows, so that one with no mark is open.
    has_marks: bool,
}

impl<'a> StatusReader<'a> {
    pub fn new(list: &'a List, options: &'a Options) -> StatusReader<'a> {
        let List { table, columns, tool } = list;
        let mut reader = StatusReader { columns, tool: *tool, options, has_marks: false };
        reader.has_marks = columns.has(Field::Done)
            || table.rows.iter().any(|row| columns.is_struck(row) || reader.tag(row).is_some());
        reader
    }

    pub fn read<'r>(&self, row: &'r Row, notes: &mut Notes) -> Reading<'r> {
        let resolution = self.columns.value(row, Field::Resolution);
        let how = resolution.map(|word| self.resolution(word).ok_or(word));
        let stated = match (self.stated(row, notes), how) {
            // A project's own status is explained by a resolution, but never by the lack of one.
            (Err(Unknown { word: status, .. }), Some(Ok(Meaning::Closed(_)))) => {
                notes.about(status, "These statuses were read as closed, having a resolution");
                Some(CLOSED)
            }
            (Err(Unknown { word: status, .. }), Some(Ok(Meaning::Open))) => {
                notes.about(status, "These statuses were read as open, as their resolution says");
                Some(Meaning::Open)
            }
            (stated, _) => stated?,
        };
        let mut meaning = self.with_marks(row, stated, notes)?;
        if meaning == Some(Meaning::Open) && matches!(of_section(row), Ok(Some(Meaning::Closed(_))))
        {
            notes.at(
                &row.place,
                "Rows that say they are open stay open, though they stand among closed ones",
            );
        }
        if meaning.is_none() {
            meaning = of_section(row)?.or_else(|| self.implied(row, how, notes));
            if meaning.is_none_or(|meaning| meaning == Meaning::Open) && !self.is_stated(row) {
                meaning = self.options.meaning_of(BLANK).or(meaning);
            }
        }
        match (meaning, how) {
            _ if of_section(row) == Ok(Some(Meaning::Skip)) => Ok(Some(Meaning::Skip)),
            (Some(Meaning::Closed(_)), Some(Ok(Meaning::Skip))) => Ok(Some(Meaning::Skip)),
            (Some(CLOSED), Some(Err(word))) if self.is_prose(word) => Ok(meaning),
            (Some(CLOSED), Some(Err(word))) => self
                .options
                .meaning_of_others()
                .map(Some)
                .ok_or(Unknown { what: "resolution", word }),
            (Some(CLOSED), Some(Ok(how @ Meaning::Closed(_)))) => Ok(Some(how)),
            (Some(CLOSED), Some(Ok(Meaning::Open))) => {
                let remark =
                    "Bugs whose status is closed and whose resolution is open count as fixed";
                notes.at(&row.place, remark);
                Ok(meaning)
            }
            _ => Ok(meaning),
        }
    }

    /// Whether anything calls the row open or closed, so that it is not open merely by default.
    pub fn is_told(&self, row: &Row) -> bool {
        self.is_stated(row) || self.options.meaning_of(BLANK).is_some()
    }

    fn is_stated(&self, row: &Row) -> bool {
        let own = [Field::Status, Field::StatusCategory, Field::Done, Field::Open];
        own.into_iter().any(|field| self.columns.value(row, field).is_some())
            || row.sections.innermost_first().any(|section| section.tells_of_rows())
    }

    /// The status that is written into the title, in a row that has no other.
    pub fn tag<'r>(&self, row: &'r Row) -> Option<(&'r str, &'r str)> {
        let is_by_hand =
            self.tool == Tool::List && self.columns.value(row, Field::Status).is_none();
        let (title, tag) =
            titles::split_status(self.columns.cell(row, Field::Title).filter(|_| is_by_hand)?);
        Some((title, tag?))
    }

    /// The texts that may say in which version, or on which day, the row was closed.
    pub fn remarks<'r>(&self, row: &'r Row) -> Vec<&'r str> {
        let own = [Field::Status, Field::Done].map(|field| self.columns.value(row, field));
        // Within "Fixed", a section may be named for the version alone.
        let is_closing = |role| matches!(role, Role::Status(Meaning::Closed(_)) | Role::Unclear);
        let outside = row.sections.outermost_first().take_while(|s| !is_closing(s.role)).count();
        let sections = row.sections.innermost_first().take(row.sections.len() - outside);
        let own = own.into_iter().chain([self.tag(row).map(|(_, tag)| tag)]).flatten();
        own.chain(sections.map(|section| &*section.name))
            .filter(|t| t.contains(char::is_numeric))
            .collect()
    }

    /// A status that sounds closed, in a Jira category that is not.
    pub fn overruled<'r>(&self, row: &'r Row) -> Option<&'r str> {
        let status = self.columns.value(row, Field::Status)?;
        let is_overruled = self.category(row) == Some(Meaning::Open)
            && meaning::usual(status).is_some_and(Meaning::is_closed);
        (is_overruled && self.options.meaning_of(status).is_none()).then_some(status)
    }

    /// What the status columns say.
    fn stated<'r>(&self, row: &'r Row, notes: &mut Notes) -> Reading<'r> {
        let Some(status) = self.columns.value(row, Field::Status) else {
            return Ok(self.category(row));
        };
        if let Some(meaning) = self.options.meaning_of(status) {
            return Ok(Some(meaning));
        }
        let of_tracker = words::of_tracker(self.tool, "status", status);
        // Redmine's "Resolved" awaits the reporter's word, and is not among its closed statuses.
        if of_tracker == Some("resolved") {
            let remark = "Redmine counts this status as open";
            notes.about(status, remark).remedy(Remedy::Explain(vec![status.to_owned()]));
            return Ok(Some(Meaning::Open));
        }
        if self.overruled(row).is_some() {
            let remark = "These statuses sound closed, but their status category is not, so they \
                          were read as open";
            notes.about(status, remark).remedy(Remedy::Explain(vec![status.to_owned()]));
        }
        let by_name = of_tracker.and_then(|name| name.parse().ok()).or_else(|| self.usual(status));
        let mut others = self.columns.cells(row, Field::Status).filter_map(|s| self.usual(s));
        if by_name.is_some_and(|first| others.any(|other| other.is_closed() != first.is_closed())) {
            let question = notes.ask(&row.place, "the columns of statuses disagree");
            question.remedy(Remedy::Column(Field::Status, None));
        }
        match (self.category(row), by_name) {
            (Some(Meaning::Closed(_)), Some(how @ Meaning::Closed(_))) => Ok(Some(how)),
            (category, _) => {
                let meaning = category.or(by_name).or_else(|| self.options.meaning_of_others());
                meaning.map(Some).ok_or(Unknown { what: "status", word: status })
            }
        }
    }

    fn usual(&self, status: &str) -> Option<Meaning> {
        match self.tool == Tool::List && words::means("put-off", status) {
            true => Some(Meaning::Open),
            false => meaning::usual(status),
        }
    }

    fn resolution(&self, word: &str) -> Option<Meaning> {
        let of_tracker = || words::of_tracker(self.tool, "resolution", word)?.parse().ok();
        self.options.meaning_of(word).or_else(of_tracker).or_else(|| meaning::usual(word))
    }

    fn category(&self, row: &Row) -> Option<Meaning> {
        meaning::usual(self.columns.value(row, Field::StatusCategory)?)
    }

    /// People tick a bug off and leave its status as it was, far more often than the other way.
    fn with_marks<'r>(
        &self,
        row: &'r Row,
        stated: Option<Meaning>,
        notes: &mut Notes,
    ) -> Reading<'r> {
        let is_struck = self.columns.is_struck(row);
        let ticked =
            if stated.is_some() { self.ticked(row).unwrap_or(None) } else { self.ticked(row)? };
        let tagged = self.tag(row).and_then(|(_, tag)| self.usual(tag));
        let marks = [tagged, ticked, is_struck.then_some(CLOSED)];
        let closing = marks.into_iter().flatten().find(|mark| mark.is_closed());
        let status = self.columns.value(row, Field::Status).unwrap_or_default();
        let may_close =
            (self.tool == Tool::List || is_struck) && !words::mentions("reopened", status);
        Ok(match (stated, closing) {
            (Some(Meaning::Open), Some(_)) if may_close => {
                let remark = "Rows that are ticked or struck through are closed, though their status is open";
                notes.at(&row.place, remark);
                closing
            }
            (None, Some(_)) => {
                if is_struck {
                    notes.at(&row.place, "Rows that are struck through are closed");
                } else if tagged.is_some() {
                    notes.at(&row.place, "Rows whose titles say so are closed");
                }
                closing
            }
            _ => stated.or(tagged).or(ticked),
        })
    }

    /// What a column of yes and no says.
    fn ticked<'r>(&self, row: &'r Row) -> Reading<'r> {
        let as_meaning = |is_done| if is_done { CLOSED } else { Meaning::Open };
        let (cell, yes_closes) = match self.columns.value(row, Field::Done) {
            Some(cell) => (cell, true),
            None => match self.columns.value(row, Field::Open) {
                Some(cell) => (cell, false),
                None => return Ok(None),
            },
        };
        let is_dated = || Spelling::of(cell).is_some() || meaning::is_version(cell);
        let meaning = (self.options.meaning_of(cell))
            .or_else(|| tick(cell).map(|is_yes| as_meaning(is_yes == yes_closes)))
            .or_else(|| self.usual(cell))
            .or_else(|| is_dated().then(|| as_meaning(yes_closes)))
            .or_else(|| self.options.meaning_of_others());
        meaning.map(Some).ok_or(Unknown { what: "status", word: cell })
    }

    /// What the other columns suggest, for a row with no status.
    fn implied(
        &self,
        row: &Row,
        resolution: Option<Result<Meaning, &str>>,
        notes: &mut Notes,
    ) -> Option<Meaning> {
        // In a tracker, a fix version is often only a plan.
        let signs = [Field::Closed, Field::Resolution, Field::Fix, Field::FixedIn];
        let signs = if self.tool == Tool::List { &signs[..] } else { &signs[..3] };
        if !signs.iter().any(|field| self.columns.has(*field)) {
            if !self.has_marks {
                notes.say("Rows with no status were left as they were, and new ones are open");
            }
            return self.has_marks.then_some(Meaning::Open);
        }
        notes.say(
            "Rows with no status are closed if they show a closing or a fix, and otherwise open",
        );
        let shows_fix =
            |cell| tick(cell) != Some(false) && meaning::usual(cell) != Some(Meaning::Open);
        let is_closed = resolution != Some(Ok(Meaning::Open))
            && signs.iter().any(|field| self.columns.value(row, *field).is_some_and(shows_fix));
        Some(if is_closed { CLOSED } else { Meaning::Open })
    }

    /// In a hand-kept list, "Resolution" may head sentences on what was done.
    fn is_prose(&self, resolution: &str) -> bool {
        self.tool == Tool::List && words::is_sentence(resolution)
    }
}

/// What the nearest sheet, section or divider that speaks of statuses says.
fn of_section(row: &Row) -> Reading<'_> {
    let is_closed = |role| matches!(role, Role::Status(Meaning::Closed(_)));
    let is_within_closed = row.sections.innermost_first().any(|section| is_closed(section.role));
    let said = row.sections.innermost_first().find_map(|section| match section.role {
        Role::Status(meaning) => Some(Ok(meaning)),
        Role::Plans => Some(Ok(Meaning::Open)),
        Role::Unclear if !is_within_closed => {
            Some(Err(Unknown { what: "sheet or section", word: &section.name }))
        }
        _ => None,
    });
    said.transpose()
}

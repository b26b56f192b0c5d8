//! Whether a row is open or closed, and how it was closed.

use std::str::FromStr;

use super::columns::Columns;
use super::table::Row;
use super::words::{self, STATUSES};
use super::{Field, Notes, Options, Tool};
use crate::Resolution;

/// What a status or a resolution says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Open,
    /// With no resolution where the word does not give one.
    Closed(Option<Resolution>),
    /// The row is not to be imported.
    Skip,
}

impl FromStr for Meaning {
    type Err = String;

    fn from_str(text: &str) -> Result<Meaning, String> {
        match text.trim().to_lowercase().as_str() {
            "open" => Ok(Meaning::Open),
            "closed" => Ok(Meaning::Closed(None)),
            "skip" => Ok(Meaning::Skip),
            other => match other.parse() {
                Ok(resolution) => Ok(Meaning::Closed(Some(resolution))),
                Err(choices) => Err(format!("{choices}, open, closed, skip")),
            },
        }
    }
}

pub struct StatusReader<'a> {
    pub columns: &'a Columns,
    pub tool: Tool,
    pub options: &'a Options,
}

impl StatusReader<'_> {
    /// `None` where the row says nothing of its status. The error is a word that needs explaining.
    pub fn read<'r>(&self, row: &'r Row, notes: &mut Notes) -> Result<Option<Meaning>, &'r str> {
        let resolution = self.columns.value(row, Field::Resolution);
        let how = resolution.map(|word| self.given(word).or_else(|| usual(word)).ok_or(word));
        let stated = match (self.stated(row, notes), how) {
            // A project's own status is explained by a resolution, but never by the lack of one.
            (Err(status), Some(Ok(Meaning::Closed(_)))) => {
                notes.about(status, "These statuses were read as closed, having a resolution");
                Some(Meaning::Closed(None))
            }
            (Err(status), Some(Ok(Meaning::Open))) => {
                notes.about(status, "These statuses were read as open, as their resolution says");
                Some(Meaning::Open)
            }
            (stated, _) => stated?.or_else(|| self.implied(row, how, notes)),
        };
        match (stated, how) {
            (Some(Meaning::Closed(_)), Some(Ok(Meaning::Skip))) => Ok(Some(Meaning::Skip)),
            (Some(Meaning::Closed(None)), Some(Err(word))) if self.is_prose(word) => Ok(stated),
            (Some(Meaning::Closed(None)), Some(Err(word))) => Err(word),
            (Some(Meaning::Closed(None)), Some(Ok(how @ Meaning::Closed(_)))) => Ok(Some(how)),
            _ => Ok(stated),
        }
    }

    /// What the status columns say.
    fn stated<'r>(&self, row: &'r Row, notes: &mut Notes) -> Result<Option<Meaning>, &'r str> {
        let Some(status) = self.columns.value(row, Field::Status) else {
            return self.category(row).map_or_else(|| self.tick(row), |meaning| Ok(Some(meaning)));
        };
        if let Some(meaning) = self.given(status) {
            return Ok(Some(meaning));
        }
        if self.tool == Tool::Redmine && words::means("redmine-resolved", status) {
            let remark = "Redmine counts this status as open; --status NAME=fixed changes that";
            notes.about(status, remark);
            return Ok(Some(Meaning::Open));
        }
        match (self.category(row), usual(status)) {
            (Some(Meaning::Closed(_)), Some(how @ Meaning::Closed(_))) => Ok(Some(how)),
            (category, by_name) => category.or(by_name).map(Some).ok_or(status),
        }
    }

    fn category(&self, row: &Row) -> Option<Meaning> {
        usual(self.columns.value(row, Field::StatusCategory)?)
    }

    /// A column of yes and no.
    fn tick<'r>(&self, row: &'r Row) -> Result<Option<Meaning>, &'r str> {
        match self.columns.value(row, Field::Done) {
            Some(tick) if words::means("yes", tick) => Ok(Some(Meaning::Closed(None))),
            Some(tick) if words::means("no", tick) => Ok(Some(Meaning::Open)),
            Some(other) => self.given(other).or_else(|| usual(other)).map(Some).ok_or(other),
            None => Ok(self.columns.has(Field::Done).then_some(Meaning::Open)),
        }
    }

    /// What the other columns suggest, for a row with no status.
    fn implied(
        &self,
        row: &Row,
        resolution: Option<Result<Meaning, &str>>,
        notes: &mut Notes,
    ) -> Option<Meaning> {
        // In a tracker, a fix version is often only a plan.
        let signs = [Field::Closed, Field::Resolution, Field::FixedIn];
        let signs = if self.tool == Tool::List { &signs[..] } else { &signs[..2] };
        if !signs.iter().any(|field| self.columns.has(*field)) {
            notes.say("Rows with no status were left as they were, and new ones are open");
            return None;
        }
        notes.say(
            "Rows with no status are closed if they show a closing or a fix, and otherwise open",
        );
        let is_closed = resolution != Some(Ok(Meaning::Open))
            && signs.iter().any(|field| self.columns.value(row, *field).is_some());
        Some(if is_closed { Meaning::Closed(None) } else { Meaning::Open })
    }

    fn given(&self, word: &str) -> Option<Meaning> {
        let is_same = |name: &str| name.trim().to_lowercase() == word.to_lowercase();
        self.options.statuses.iter().rfind(|(name, _)| is_same(name)).map(|(_, meaning)| *meaning)
    }

    /// In a hand-kept list, "Resolution" may head sentences on what was done.
    fn is_prose(&self, resolution: &str) -> bool {
        const LONGEST_TERM: usize = 3;
        self.tool == Tool::List && resolution.split_whitespace().count() > LONGEST_TERM
    }
}

/// What a word means in most trackers. A status may bring its resolution: `Closed (duplicate)`.
pub fn usual(word: &str) -> Option<Meaning> {
    let alone = |word| STATUSES.get(word)?.meaning.parse().ok();
    alone(word).or_else(|| {
        let (status, resolution) = word.split_once(|letter: char| !letter.is_alphanumeric())?;
        match (alone(status)?, alone(resolution)?) {
            (Meaning::Closed(None), how @ Meaning::Closed(_)) => Some(how),
            _ => None,
        }
    })
}

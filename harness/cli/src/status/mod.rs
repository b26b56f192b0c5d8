//! The status report, and the notes of a release.
//!
//! The figures become one [`Document`] of sentences, tables and charts, and each format for people
//! only lays that out. So the formats cannot disagree, and each escapes text in one place.

mod charts;
mod compose;
pub mod destination;
mod document;
pub mod formats;
mod wording;

use quiver_tracker::Date;
use quiver_tracker::figures::{Figures, ReleaseNotes};
use serde::Serialize;

use destination::Subject;
use document::Document;
use formats::data::{self, Data};

/// Everything that a report is made from.
pub struct Report<'a> {
    pub figures: Figures<'a>,
    pub today: Date,
    pub coverage: Coverage,
    /// The author's own words, in Markdown.
    pub prose: Option<String>,
}

impl Subject for Report<'_> {
    fn document(&self, most_listed: Option<usize>) -> Document {
        compose::report(self, most_listed)
    }

    fn data(&self) -> impl Serialize {
        Data::of(self)
    }

    fn csv(&self) -> String {
        Data::of(self).to_csv()
    }
}

impl Subject for ReleaseNotes<'_> {
    fn document(&self, most_listed: Option<usize>) -> Document {
        compose::release_notes(self, most_listed.unwrap_or(usize::MAX))
    }

    fn data(&self) -> impl Serialize {
        self
    }

    fn csv(&self) -> String {
        data::release_notes_csv(self)
    }
}

/// How many cases reach each phase today.
#[derive(Default)]
pub struct Coverage {
    pub phases: Vec<PhaseCoverage>,
    /// The outermost phases. A game may have a hundred within them, which is too many to read.
    pub outermost: Vec<PhaseCoverage>,
    /// Sentences on any figures that are missing.
    pub remarks: Vec<String>,
}

#[derive(Serialize)]
pub struct PhaseCoverage {
    pub engine: String,
    pub phase: String,
    pub starts: usize,
    pub visits: usize,
}

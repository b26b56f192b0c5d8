//! What an import assumed, left out or has to ask, gathered so that each remark is made once.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::error::{listed, quoted};
use crate::Remedy;

/// Fewer lines in a row than this are listed one by one.
const SHORTEST_RANGE: usize = 4;

/// Where in a file a row stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// Only in a workbook with several sheets.
    pub sheet: Option<Arc<str>>,
    /// The line of the file, the row of the sheet, or the place in a JSON list.
    pub line: usize,
}

/// A remark or a question. It displays with its lines and values, and without its remedies.
#[derive(Clone, Debug, Default)]
pub struct Note {
    pub remark: String,
    pub places: BTreeSet<Place>,
    values: BTreeSet<String>,
    pub remedies: Vec<Remedy>,
    purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Purpose {
    #[default]
    Remark,
    LeftOut,
    Question,
}

#[derive(Default)]
pub struct Notes {
    notes: Vec<Note>,
    positions: HashMap<String, usize>,
}

impl Notes {
    /// A remark on the whole file.
    pub fn say(&mut self, remark: &str) -> &mut Note {
        let position = self.positions.get(remark).copied().unwrap_or_else(|| {
            self.positions.insert(remark.to_owned(), self.notes.len());
            self.notes.push(Note { remark: remark.to_owned(), ..Note::default() });
            self.notes.len() - 1
        });
        &mut self.notes[position]
    }

    /// A remark that ends with the lines it applies to.
    pub fn at(&mut self, place: &Place, remark: &str) -> &mut Note {
        let note = self.say(remark);
        note.places.insert(place.clone());
        note
    }

    /// A remark that ends with the values it applies to.
    pub fn about(&mut self, value: &str, remark: &str) -> &mut Note {
        let note = self.say(remark);
        note.values.insert(quoted(value));
        note
    }

    /// Accounts for a row that becomes no bug.
    pub fn leave_out(&mut self, place: &Place, reason: &str) -> &mut Note {
        let note = self.at(place, reason);
        note.purpose = Purpose::LeftOut;
        note
    }

    /// Stops the import, though only once the whole file has been read for further questions.
    pub fn ask(&mut self, place: &Place, question: &str) -> &mut Note {
        let note = self.at(place, question);
        note.purpose = Purpose::Question;
        note
    }

    pub fn questions(&self) -> Vec<Note> {
        self.notes.iter().filter(|note| note.purpose == Purpose::Question).cloned().collect()
    }

    pub fn finish(self) -> Vec<Note> {
        self.notes
    }
}

impl Note {
    /// Whether its places are rows that became no bug.
    pub fn is_left_out(&self) -> bool {
        self.purpose == Purpose::LeftOut
    }

    pub(super) fn remedy(&mut self, remedy: Remedy) -> &mut Note {
        if !self.remedies.contains(&remedy) {
            self.remedies.push(remedy);
        }
        self
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<&Place> = self.places.iter().collect();
        let sheets = places.chunk_by(|one, next| one.sheet == next.sheet).map(lines_of_sheet);
        let values = Some(listed(self.values.iter().cloned().collect())).filter(|v| !v.is_empty());
        let details = sheets.chain(values).collect::<Vec<_>>().join("; ");
        match self.purpose {
            Purpose::Question => write!(f, "{details}: {}", self.remark),
            _ if details.is_empty() => f.write_str(&self.remark),
            _ => write!(f, "{}: {details}", self.remark),
        }
    }
}

impl Place {
    pub(super) fn line(line: usize) -> Place {
        Place { sheet: None, line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&lines_of_sheet(&[self]))
    }
}

fn lines_of_sheet(places: &[&Place]) -> String {
    let runs = places.chunk_by(|one, next| one.line + 1 == next.line).flat_map(|run| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => {
            vec![format!("{} to {}", first.line, last.line)]
        }
        _ => run.iter().map(|place| place.line.to_string()).collect(),
    });
    let noun = if places.len() == 1 { "line" } else { "lines" };
    let sheet = places[0].sheet.as_ref().map(|name| format!(" of {}", quoted(name)));
    format!("{noun} {}{}", listed(runs.collect()), sheet.unwrap_or_default())
}

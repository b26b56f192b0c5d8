//! What an import assumed or left out, gathered so that each remark is made once.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Place;
use super::error::{listed, quoted};

/// Fewer lines in a row than this are listed one by one.
const SHORTEST_RANGE: usize = 4;

#[derive(Default)]
pub struct Notes {
    notes: Vec<Note>,
    left_out: Vec<LeftOut>,
}

/// Rows that became no bug, for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    pub reason: String,
    pub rows: Vec<Place>,
}

#[derive(Default)]
struct Note {
    remark: String,
    places: BTreeSet<Place>,
    values: BTreeSet<String>,
}

impl Notes {
    /// A remark on the whole file.
    pub fn say(&mut self, remark: &str) {
        self.note(remark);
    }

    /// A remark that ends with the lines it applies to.
    pub fn at(&mut self, place: &Place, remark: &str) {
        self.note(remark).places.insert(place.clone());
    }

    /// A remark that ends with the values it applies to.
    pub fn about(&mut self, value: &str, remark: &str) {
        self.note(remark).values.insert(quoted(value));
    }

    /// Accounts for a row that becomes no bug.
    pub fn leave_out(&mut self, place: &Place, reason: &str) {
        self.at(place, reason);
        let rows = vec![place.clone()];
        match self.left_out.iter_mut().rfind(|group| group.reason == reason) {
            Some(group) => group.rows.extend(rows),
            None => self.left_out.push(LeftOut { reason: reason.to_owned(), rows }),
        }
    }

    /// The sentences for people, which name only the first few lines, and every row left out.
    pub fn finish(self) -> (Vec<String>, Vec<LeftOut>) {
        (self.notes.into_iter().map(Note::into_sentence).collect(), self.left_out)
    }

    fn note(&mut self, remark: &str) -> &mut Note {
        let known = self.notes.iter().rposition(|note| note.remark == remark);
        let position = known.unwrap_or_else(|| {
            self.notes.push(Note { remark: remark.to_owned(), ..Note::default() });
            self.notes.len() - 1
        });
        &mut self.notes[position]
    }
}

impl Note {
    fn into_sentence(self) -> String {
        let Note { remark, places, values } = self;
        let places: Vec<Place> = places.into_iter().collect();
        let sheets = places.chunk_by(|one, next| one.sheet == next.sheet).map(lines_of_sheet);
        let mut lists: Vec<String> = sheets.collect();
        lists.extend((!values.is_empty()).then(|| listed(values.into_iter().collect())));
        match lists.is_empty() {
            true => format!("{remark}."),
            false => format!("{remark}: {}.", lists.join("; ")),
        }
    }
}

fn lines_of_sheet(places: &[Place]) -> String {
    let runs = places.chunk_by(|one, next| one.line + 1 == next.line).flat_map(|run| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => {
            vec![format!("{} to {}", first.line, last.line)]
        }
        _ => run.iter().map(|place| place.line.to_string()).collect(),
    });
    let noun = if places.len() == 1 { "line" } else { "lines" };
    format!("{noun} {}{}", listed(runs.collect()), places[0].of_sheet())
}

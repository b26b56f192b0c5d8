//! What an import assumed or left out, gathered so that each remark is made once.

use std::collections::BTreeSet;

use super::error::{listed, quoted};

#[derive(Default)]
pub struct Notes(Vec<Note>);

#[derive(Default)]
struct Note {
    remark: String,
    lines: BTreeSet<usize>,
    values: BTreeSet<String>,
}

impl Notes {
    /// A remark on the whole file.
    pub fn say(&mut self, remark: &str) {
        self.note(remark);
    }

    /// A remark that ends with the lines it applies to.
    pub fn at(&mut self, line: usize, remark: &str) {
        self.note(remark).lines.insert(line);
    }

    /// A remark that ends with the values it applies to.
    pub fn about(&mut self, value: &str, remark: &str) {
        self.note(remark).values.insert(quoted(value));
    }

    pub fn into_sentences(self) -> Vec<String> {
        self.0.into_iter().map(Note::into_sentence).collect()
    }

    fn note(&mut self, remark: &str) -> &mut Note {
        let position = self.0.iter().position(|note| note.remark == remark).unwrap_or_else(|| {
            self.0.push(Note { remark: remark.to_owned(), ..Note::default() });
            self.0.len() - 1
        });
        &mut self.0[position]
    }
}

impl Note {
    fn into_sentence(self) -> String {
        let Note { remark, lines, values } = self;
        let numbers = listed(lines.iter().map(usize::to_string).collect());
        match lines.len() {
            0 if values.is_empty() => format!("{remark}."),
            0 => format!("{remark}: {}.", listed(values.into_iter().collect())),
            1 => format!("{remark}: line {numbers}."),
            _ => format!("{remark}: lines {numbers}."),
        }
    }
}

//! What a person can tell the importer where a file does not speak for itself.

use super::{DateOrder, Field, Meaning, Tool, words};

/// Among the statuses, stands for a row that has none.
pub const BLANK: &str = "(blank)";
/// Among the statuses, stands for every word that has no other meaning.
const ANY_OTHER: &str = "*";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The phases that the project knows. A label becomes a bug's phase only if it names one.
    pub phases: Vec<String>,
    /// The heading or the letter of the column that gives a field. An empty one leaves it out.
    pub columns: Vec<(Field, String)>,
    /// What a status, a resolution, or the name of a sheet or a section means.
    pub statuses: Vec<(String, Meaning)>,
    pub date_order: Option<DateOrder>,
    pub encoding: Option<String>,
    /// The only sheets to read. With none, every sheet is considered.
    pub sheets: Vec<String>,
    /// The first row is a bug like the others.
    pub no_headings: bool,
    pub tool: Option<Tool>,
    /// Keeps apart two lists that use the same ids. The default is the tool's name.
    pub source: Option<String>,
    pub types: Types,
    /// Takes the issues that are marked confidential too.
    pub confidential: bool,
}

/// Which rows to take from a list that mixes bugs with features and tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Types {
    #[default]
    Bugs,
    All,
}

impl Options {
    pub(super) fn meaning_of(&self, word: &str) -> Option<Meaning> {
        self.statuses.iter().rfind(|(name, _)| is_same(name, word)).map(|(_, meaning)| *meaning)
    }

    pub(super) fn meaning_of_others(&self) -> Option<Meaning> {
        self.meaning_of(ANY_OTHER)
    }

    pub(super) fn names_phase(&self, text: &str) -> bool {
        let mut names = self.phases.iter().flat_map(|phase| phase.split('/'));
        names.any(|name| words::plain(name) == words::plain(text))
    }

    pub(super) fn field_of(&self, heading: &str) -> Option<Field> {
        self.columns.iter().find(|(_, name)| is_same(name, heading)).map(|(field, _)| *field)
    }
}

/// Whether what was typed is this text of a file, in which a line may break.
pub(super) fn is_same(typed: &str, text: &str) -> bool {
    let tidy = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        words.join(" ").to_lowercase().chars().map(words::narrow).collect::<String>()
    };
    !typed.trim().is_empty() && tidy(typed) == tidy(text)
}

//! What a person can tell the importer where a file does not speak for itself.

use super::{DateOrder, Field, Meaning, Tool};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The phases that the project knows. A label becomes a bug's phase only if it names one.
    pub phases: Vec<String>,
    /// The heading that gives a field. An empty heading leaves the field out.
    pub columns: Vec<(Field, String)>,
    /// What a status or a resolution means.
    pub statuses: Vec<(String, Meaning)>,
    pub date_order: Option<DateOrder>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub tool: Option<Tool>,
    /// Keeps apart two lists that use the same ids. The default is the tool's name.
    pub source: Option<String>,
    pub types: Types,
}

/// Which rows to take from a list that mixes bugs with features and tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Types {
    #[default]
    Bugs,
    All,
}

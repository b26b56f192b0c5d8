//! Where in a file a row stands.

use std::fmt;
use std::sync::Arc;

use super::error::quoted;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    /// Only in a workbook with several sheets.
    pub sheet: Option<Arc<str>>,
    /// The line of the file, the row of the sheet, or the place in a JSON list.
    pub line: usize,
}

impl Place {
    pub(super) fn line(line: usize) -> Place {
        Place { sheet: None, line }
    }

    /// What follows the number of a line.
    pub(super) fn of_sheet(&self) -> String {
        self.sheet.as_ref().map(|name| format!(" of {}", quoted(name))).unwrap_or_default()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}{}", self.line, self.of_sheet())
    }
}

//! Why a file could not be imported, and what to do about it.

use super::{Note, Place};
use crate::Remedy;

const MOST_LISTED: usize = 12;
const LONGEST_QUOTED: usize = 60;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read it: {0}")]
    Unreadable(std::io::Error),
    #[error("it is empty; export the bugs again")]
    Empty,
    #[error("{what} is over the limit of {limit}; export fewer bugs or columns at a time")]
    TooLarge { what: &'static str, limit: String },
    #[error("it is {0}, which quiver does not import; save or export it as CSV, xlsx, ods or JSON")]
    Unsupported(&'static str),
    #[error("it is not a whole xlsx or ods workbook ({0}); save it again, or as CSV")]
    BadWorkbook(String),
    #[error("it has no sheet named {asked:?}, only {sheets}")]
    NoSuchSheet { asked: String, sheets: String },
    #[error("{0:?} is not an encoding")]
    NoSuchEncoding(String),
    #[error("line {line} is not valid {encoding}; mend that line, unless the encoding is another")]
    BadEncoding { encoding: &'static str, line: usize },
    #[error("it is not text; unless it is UTF-16, save it as CSV, xlsx, ods or JSON")]
    NotText,
    #[error("it is not whole JSON ({0}); export it again")]
    BadJson(serde_json::Error),
    #[error("it is JSON, but holds no list of bugs")]
    NotAList,
    #[error("it is not a list of releases; give it just the columns `version` and `date`")]
    NotReleases,
    #[error("it was written by a newer quiver (format {0}); upgrade quiver to import it")]
    Newer(u64),
    #[error("{place}: {problem}")]
    BadRow { place: Place, problem: String },
    #[error("no bugs were found in it; give each bug a bullet (`- `) or a row of a table")]
    NoBugs,
    #[error("no column has the heading or the letter {asked:?}; the headings are {headings}")]
    NoSuchColumn { asked: String, headings: String },
    /// Everything that the file leaves in doubt. A hand-kept list comes with a draft, as CSV.
    #[error("it cannot be read without guessing")]
    Questions { questions: Vec<Note>, draft: Option<String> },
    #[error(
        "its ids are those of bugs already imported from {source_name:?}, but the bugs differ: \
         {id} was {was:?} and is now {now:?}"
    )]
    AnotherList { source_name: String, id: String, was: String, now: String },
    #[error(transparent)]
    Ledger(#[from] crate::Error),
}

impl ImportError {
    /// Questions have remedies of their own.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NoSuchEncoding(_) => Some(Remedy::Encoding(&["utf-8", "windows-1252"])),
            Self::BadEncoding { .. } => Some(Remedy::Encoding(&[])),
            Self::NotText => Some(Remedy::Encoding(&["utf-16le", "utf-16be"])),
            Self::NotAList => Some(Remedy::ExportHelp),
            Self::AnotherList { source_name, .. } => Some(Remedy::Source(source_name.clone())),
            Self::Ledger(error) => error.remedy(),
            _ => None,
        }
    }
}

/// The first few texts, quoted and cut to a length that suits a message.
pub(super) fn quoted_list<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    listed(texts.into_iter().map(quoted).collect())
}

pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTED) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(super) fn listed(items: Vec<String>) -> String {
    let shown = items[..items.len().min(MOST_LISTED)].join(", ");
    match items.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

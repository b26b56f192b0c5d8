//! Why a file could not be imported, and what to do about it.

use super::Place;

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
    #[error("it has no sheet named {asked:?}; give --sheet one of {sheets}")]
    NoSuchSheet { asked: String, sheets: String },
    #[error("{0:?} is not an encoding; give --encoding a name such as utf-8 or windows-1252")]
    NoSuchEncoding(String),
    #[error(
        "line {line} is not valid {encoding}. Mend that line, or name the file's encoding with \
         --encoding"
    )]
    BadEncoding { encoding: &'static str, line: usize },
    #[error(
        "it is not text. If it is UTF-16, give --encoding utf-16le or --encoding utf-16be; \
         otherwise save it as CSV, xlsx, ods or JSON"
    )]
    NotText,
    #[error("it is not whole JSON ({0}); export it again")]
    BadJson(serde_json::Error),
    #[error(
        "it is JSON, but holds no list of bugs; `quiver bug import --help` shows how to export one"
    )]
    NotAList,
    #[error("it is not a list of releases; give it just the columns `version` and `date`")]
    NotReleases,
    #[error("it was written by a newer quiver (format {0}); upgrade quiver to import it")]
    Newer(u64),
    #[error("{place}: {problem}")]
    BadRow { place: Place, problem: String },
    #[error(
        "no bugs were found in it. In Markdown, give each bug a bullet (`- `), a heading or a row \
         of a table"
    )]
    NoBugs,
    #[error(
        "no column is known to hold the bugs' titles. If {place} has the headings ({headings}), \
         name the right one with --column title=HEADING. If it is a bug, give --no-headings, and \
         name any column by its letter, as in --column title=B"
    )]
    NoTitles { place: Place, headings: String },
    #[error("the column {0} has no titles in it; name the right one with --column title=HEADING")]
    BlankTitles(String),
    #[error("no column is headed {asked:?}; give --column one of {headings}, or a column's letter")]
    NoSuchColumn { asked: String, headings: String },
    /// What the file leaves in doubt, each with the flags that settle it.
    #[error("{0}")]
    Unexplained(String),
    #[error(
        "{place}: the date {text:?} is ambiguous, and no other date in the file settles the \
         order of its parts. Give {flags}"
    )]
    AmbiguousDates { place: Place, text: String, flags: String },
    #[error(
        "its ids are those of bugs already imported from {source_name:?}, but the bugs differ: \
         {id} was {was:?} and is now {now:?}. If this is another list, give it a name with \
         --source NAME; if it is the same one and its ids were used again, give \
         --source {source_name}. Either way the earlier bugs are kept"
    )]
    AnotherList { source_name: String, id: String, was: String, now: String },
    #[error(transparent)]
    Ledger(#[from] crate::Error),
}

pub(super) const MOST_LISTED: usize = 12;
const LONGEST_QUOTED: usize = 60;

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

/// A flag with a value from a file, quoted so that it can be pasted into a shell.
pub(super) fn flag(name: &str, value: &str) -> String {
    let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
    match value.contains(['"', '$', '`', '\\', '!']) {
        true => format!("--{name} '{}'", value.replace('\'', r"'\''")),
        false => format!("--{name} \"{value}\""),
    }
}

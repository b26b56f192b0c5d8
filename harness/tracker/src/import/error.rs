//! Why a file could not be imported, and what to do about it.

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read it: {0}")]
    Unreadable(std::io::Error),
    #[error("it is empty; export the bugs again")]
    Empty,
    #[error("{what} is over the limit of {limit}; export fewer bugs or columns at a time")]
    TooLarge { what: &'static str, limit: String },
    #[error("it is {0}, which quiver does not import; save or export it as CSV, xlsx or JSON")]
    Unsupported(&'static str),
    #[error("it is not a whole xlsx workbook ({0}); save it again, as xlsx or CSV")]
    BadWorkbook(String),
    #[error("it has no sheet named {asked:?}; give --sheet one of {sheets}")]
    NoSuchSheet { asked: String, sheets: String },
    #[error("{0:?} is not an encoding; give --encoding a name such as utf-8 or windows-1252")]
    NoSuchEncoding(String),
    #[error("it is not valid {0}; name its encoding with --encoding, or save it as UTF-8")]
    BadEncoding(&'static str),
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
    #[error("line {line}: {problem}")]
    BadRow { line: usize, problem: String },
    #[error(
        "no column holds the bugs' titles. The headings seem to be {0}; name the right one, as in \
         --column title=HEADING"
    )]
    NoTitles(String),
    #[error("no column is headed {asked:?}; give --column one of {headings}")]
    NoSuchColumn { asked: String, headings: String },
    #[error(
        "cannot tell what these statuses or resolutions mean: {statuses}. Say so for each, as in \
         --status \"{example}=open\"; the meanings are open, fixed, wont-fix, not-a-bug, \
         cannot-reproduce, duplicate and skip"
    )]
    UnknownStatuses { statuses: String, example: String },
    #[error(
        "line {line}: the date {text:?} is ambiguous, and no other date in the file settles the \
         order of its parts. Give {flags}"
    )]
    AmbiguousDates { line: usize, text: String, flags: String },
    #[error(
        "its ids are those of bugs already imported from {source_name:?}, but the bugs differ: \
         {id} was {was:?} and is now {now:?}. If this is another list, give it a name with \
         --source NAME; if it is the same one, give --source {source_name}"
    )]
    AnotherList { source_name: String, id: String, was: String, now: String },
    #[error(transparent)]
    Ledger(#[from] crate::Error),
}

const MOST_LISTED: usize = 12;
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

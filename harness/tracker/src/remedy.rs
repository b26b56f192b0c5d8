//! What a person can do about the ledger or an import. The command line words it.

use crate::BugId;
use crate::import::{DateOrder, Field, Tool};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Say that a column holds a field: this one, or one that the person picks.
    Column(Field, Option<String>),
    /// Name a column and its field.
    ReadColumn,
    /// Import without this field.
    LeaveOut(Field),
    /// Say what each of these statuses, resolutions, sheets or sections means.
    Explain(Vec<String>),
    /// Say that the rows with no status are open.
    BlankIsOpen,
    /// Choose one of these orders of day, month and year.
    Dates(Vec<DateOrder>),
    /// Say that the first row is a bug.
    NoHeadings,
    /// Name the sheets to read.
    Sheet,
    /// Name the encoding: one of these, if there are any.
    Encoding(&'static [&'static str]),
    /// Name the list, either anew or as the one that was imported under this name.
    Source(String),
    /// Import features and tasks too.
    AllTypes,
    /// Import confidential issues too.
    Confidential,
    /// Say that this tracker's export was not cut short.
    Whole(Tool),
    /// Read how to export from a tracker.
    ExportHelp,
    ListBugs,
    Show(BugId),
    Close(BugId),
    Reopen(BugId),
    /// Change a bug's facts in the ledger.
    Edit,
    /// Join two bugs that are one.
    Duplicate,
    /// Give a listed release another date.
    ReplaceRelease,
}

//! Bringing in other trackers' exports, hand-kept lists and Quiver's own exports.
//!
//! Every file takes one path: bytes → tables → lists → records → events.
//! A row that leaves it on the way is named in a note, and what cannot be told is asked.
//!
//! What is known about a
//! tracker lies in the word lists and in a few rules, so a new layout seldom needs new code.

mod classify;
mod columns;
mod contents;
mod days;
mod doubts;
mod error;
mod headings;
mod lists;
mod matching;
mod meaning;
mod merge;
mod notes;
mod options;
mod phases;
mod place;
mod record;
mod releases;
mod restore;
mod rows;
mod sections;
mod spelling;
mod status;
mod table;
mod titles;
mod tool;
mod words;

use std::collections::BTreeSet;
use std::path::Path;

pub use days::DateOrder;
pub use error::ImportError;
pub use headings::Field;
pub use meaning::Meaning;
pub use notes::LeftOut;
pub use options::{Options, Types};
pub use phases::Phases;
pub use place::Place;
pub use table::{MAX_FILE_BYTES, MAX_UNPACKED_BYTES};
pub use tool::Tool;

use crate::{BugId, Writer};
use lists::List;
use notes::Notes;

/// What an import did, or would do.
#[derive(Clone, Debug)]
pub struct Summary {
    pub tool: Tool,
    /// Which heading gave each field.
    pub columns: Vec<(Field, String)>,
    /// How many of the file's bugs it calls open, and how many closed.
    pub open: usize,
    pub closed: usize,
    pub added: Vec<BugId>,
    pub updated: Vec<BugId>,
    pub unchanged: usize,
    pub releases_added: usize,
    /// Everything that was assumed, estimated, left out or left unknown.
    pub notes: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

/// Stages the file's news in the writer, which the caller commits, or drops for a dry run or after
/// an error.
pub fn import(writer: &mut Writer, file: &Path, options: &Options) -> Result<Summary, ImportError> {
    let mut notes = Notes::default();
    let tables = table::read(file, options, &mut notes)?;
    columns::check_given(&tables, options)?;
    let lists: Vec<List> = tables.into_iter().map(|table| List::new(table, options)).collect();
    let releases_before = writer.ledger().releases().all().len();

    let is_releases = |list: &&List| list.columns.has_releases();
    let mut summary = if lists.iter().all(|list| list.tool == Tool::ReleaseList) {
        let list = lists.iter().find(is_releases).ok_or(ImportError::NotReleases)?;
        for other in lists.iter().filter(|other| other.table.place != list.table.place) {
            notes.at(&other.table.place, "Only one table of releases was read, and not those from");
        }
        releases::add(writer, list, options, &mut notes)?;
        Summary::of(std::slice::from_ref(list))
    } else {
        let lists = lists::choose(lists, options, &mut notes)?;
        add_bugs(writer, lists, options, &mut notes)?
    };
    summary.releases_added = writer.ledger().releases().all().len() - releases_before;
    (summary.notes, summary.left_out) = notes.finish();
    Ok(summary)
}

fn add_bugs(
    writer: &mut Writer,
    mut lists: Vec<List>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Summary, ImportError> {
    let mut summary = Summary::of(&lists);
    if lists.iter().all(|list| list.table.rows.is_empty()) {
        notes.say("The file lists nothing under its headings");
    }
    for List { table, columns, tool } in &mut lists {
        let has_history = |row: &mut table::Row| columns.cell(row, Field::History).is_some();
        let exported: Vec<_> = table.rows.extract_if(.., has_history).collect();
        restore::restore(writer, table, columns, &exported, &mut summary, notes)?;
        // Rows added to an export in a spreadsheet are kept by hand.
        if *tool == Tool::Quiver {
            *tool = Tool::List;
        }
    }
    lists.retain(|list| !list.table.rows.is_empty());
    if let Some(tool) = lists.first().map(|list| list.tool) {
        lists.iter().try_for_each(doubts::about_layout)?;
        rows::keep_bugs(&mut lists, options, notes)?;
        let records = record::read_all(writer.ledger(), &lists, options, notes)?;
        merge::merge(writer, records, tool, options, &mut summary, notes)?;
        lists::note_gaps(&lists, tool, notes);
        for List { table, columns, tool } in &lists {
            columns.note_choices(table, *tool, options, notes);
        }
    }
    Ok(summary)
}

impl Summary {
    fn of(lists: &[List]) -> Summary {
        let mut seen = BTreeSet::new();
        let columns = lists.iter().flat_map(|list| list.columns.headings(&list.table));
        let columns = columns.filter(|column| seen.insert(column.clone())).collect();
        Summary {
            tool: lists[0].tool,
            columns,
            open: 0,
            closed: 0,
            added: Vec::new(),
            updated: Vec::new(),
            unchanged: 0,
            releases_added: 0,
            notes: Vec::new(),
            left_out: Vec::new(),
        }
    }
}

//! Bringing in other trackers' exports, hand-kept lists and Quiver's own exports.
//!
//! Every file takes one path: bytes → tables → lists → records → events. A bug is a row or a
//! bullet. Whatever leaves the path is named in a note. Whatever would have to be guessed is a
//! question, and a file with any question imports nothing.

mod classify;
mod columns;
mod contents;
mod days;
mod doubts;
mod draft;
mod error;
mod headings;
mod lists;
mod matching;
mod meaning;
mod merge;
mod notes;
mod options;
mod phases;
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
pub use notes::{Note, Place};
pub use options::{BLANK, Options, Types};
pub use phases::Phases;
pub use table::{MAX_FILE_BYTES, MAX_UNPACKED_BYTES};
pub use tool::Tool;

use crate::{BugId, Remedy, Writer};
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
    pub notes: Vec<Note>,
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
        releases::add(writer, list, options, &mut notes);
        stop_for_questions(&notes, |_| None)?;
        Summary::of(std::slice::from_ref(list))
    } else {
        let lists = lists::choose(lists, options, &mut notes);
        add_bugs(writer, lists, options, &mut notes)?
    };
    summary.releases_added = writer.ledger().releases().all().len() - releases_before;
    summary.notes = notes.finish();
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
    lists.iter().for_each(|list| doubts::about_layout(list, options, notes));
    rows::keep_bugs(&mut lists, options, notes)?;
    lists.iter().for_each(|list| doubts::about_statuses(list, options, notes));

    let of_bugs = writer.ledger().bugs().filter_map(|bug| bug.phase.as_deref());
    let phases = Phases::new(options.phases.iter().map(String::as_str).chain(of_bugs));
    let records = record::read_all(&lists, &phases, writer.ledger().releases(), options, notes);
    stop_for_questions(notes, |questions| {
        (summary.tool == Tool::List).then(|| draft::of(&lists, &phases, questions, options))
    })?;

    if let Some(tool) = lists.first().map(|list| list.tool) {
        merge::merge(writer, records, tool, options, &mut summary, notes)?;
        lists::note_gaps(&lists, tool, notes);
        for List { table, columns, tool } in &lists {
            columns.note_choices(table, *tool, options, notes);
        }
    }
    Ok(summary)
}

fn stop_for_questions(
    notes: &Notes,
    draft: impl FnOnce(&[Note]) -> Option<String>,
) -> Result<(), ImportError> {
    let questions = notes.questions();
    if questions.is_empty() {
        return Ok(());
    }
    // A draft would have the same dates.
    let is_about_dates = |question: &Note| {
        matches!(question.remedies.first(), Some(Remedy::Dates(_) | Remedy::LeaveOut(_)))
    };
    let draft = if questions.iter().all(is_about_dates) { None } else { draft(&questions) };
    Err(ImportError::Questions { questions, draft })
}

impl Summary {
    fn of(lists: &[List]) -> Summary {
        let mut seen = BTreeSet::new();
        let columns = lists.iter().flat_map(|list| list.columns.headings(&list.table));
        let columns = columns.filter(|column| seen.insert(column.clone())).collect();
        let tool = lists.first().map_or(Tool::List, |list| list.tool);
        let (open, closed, unchanged, releases_added, added, updated, notes) = Default::default();
        Summary { tool, columns, open, closed, added, updated, unchanged, releases_added, notes }
    }
}

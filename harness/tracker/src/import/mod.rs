//! Bringing in other trackers' exports, hand-kept lists and Quiver's own exports.
//!
//! Every file takes one path: bytes → table → columns → records → events. What is known about a
//! tracker lies in the word lists and in a few rules, so a new layout seldom needs new code.

mod classify;
mod columns;
mod days;
mod error;
mod matching;
mod merge;
mod notes;
mod options;
mod phases;
mod record;
mod restore;
mod rows;
mod spelling;
mod status;
mod table;
mod tool;
mod words;

use std::path::Path;

pub use columns::Field;
pub use days::DateOrder;
pub use error::ImportError;
pub use options::{Options, Types};
pub use phases::Phases;
pub use status::Meaning;
pub use table::{MAX_FILE_BYTES, MAX_UNPACKED_BYTES, decode_text};
pub use tool::Tool;

use crate::{BugId, Date, Writer};
use columns::Columns;
use days::Days;
use notes::Notes;
use record::RecordReader;
use table::Table;

/// What an import did, or would do.
#[derive(Clone, Debug)]
pub struct Summary {
    pub tool: Tool,
    /// Which heading gave each field.
    pub columns: Vec<(Field, String)>,
    pub added: Vec<BugId>,
    pub updated: Vec<BugId>,
    pub unchanged: usize,
    pub releases_added: usize,
    /// Everything that was assumed, estimated, left out or left unknown.
    pub notes: Vec<String>,
}

/// Stages the file's news in the writer, which the caller commits, or drops for a dry run or after
/// an error.
pub fn import(writer: &mut Writer, file: &Path, options: &Options) -> Result<Summary, ImportError> {
    let mut notes = Notes::default();
    let table = Table::read(file, options, &mut notes)?;
    let columns = Columns::of(&table, options)?;
    let tool = options.tool.unwrap_or_else(|| Tool::recognise(&table, &columns));
    let columns = columns.meant_by(tool, &table);
    if table.rows.iter().all(|row| row.is_blank()) {
        notes.say("The file lists nothing under its headings");
    }
    let mut summary = Summary {
        tool,
        columns: columns.headings(&table),
        added: Vec::new(),
        updated: Vec::new(),
        unchanged: 0,
        releases_added: 0,
        notes: Vec::new(),
    };
    let releases_before = writer.ledger().releases().all().len();

    if tool == Tool::ReleaseList {
        add_releases(writer, &table, &columns, options, &mut notes)?;
    } else {
        let (exported, foreign): (Vec<_>, Vec<_>) =
            table.rows.iter().partition(|row| columns.cell(row, Field::History).is_some());
        restore::restore(writer, &table, &columns, &exported, &mut summary, &mut notes)?;
        if !foreign.is_empty() {
            // Rows added to an export in a spreadsheet are kept by hand.
            let tool = if tool == Tool::Quiver { Tool::List } else { tool };
            let rows = rows::bugs_among(&foreign, &table, &columns, tool, options, &mut notes)?;
            let reader =
                RecordReader::new(writer.ledger(), &columns, tool, options, &rows, &mut notes)?;
            let records = reader.read(&rows, &mut notes)?;
            merge::merge(writer, records, tool, options, &mut summary, &mut notes)?;
            columns.note_gaps(&table, tool, &mut notes);
        }
    }
    summary.releases_added = writer.ledger().releases().all().len() - releases_before;
    summary.notes = notes.into_sentences();
    Ok(summary)
}

fn add_releases(
    writer: &mut Writer,
    table: &Table,
    columns: &Columns,
    options: &Options,
    notes: &mut Notes,
) -> Result<(), ImportError> {
    if !columns.is_release_list(table) {
        return Err(ImportError::NotReleases);
    }
    let rows: Vec<_> = table.rows.iter().filter(|row| !row.is_blank()).collect();
    let days = Days::settle(&rows, columns, Tool::ReleaseList, options, notes)?;
    let mut releases: Vec<(&str, Date)> = Vec::new();
    for row in rows {
        let version = columns.value(row, Field::FoundIn).or(columns.value(row, Field::Milestone));
        match (version, days.get(row, columns, Field::Reported)) {
            (Some(version), Some(date)) => releases.push((version, date)),
            _ => notes.at(row.line, "Rows without both a version and a date were left out"),
        }
    }
    // In a list that runs from the newest down, so do the releases of one day.
    if releases.first().map(|(_, date)| date) > releases.last().map(|(_, date)| date) {
        releases.reverse();
    }
    for (version, date) in releases {
        match writer.ledger().releases().get(version) {
            Some(known) if known.date == date => {}
            Some(_) => {
                notes.about(version, "Releases already listed took the file's date");
                writer.replace_release(version, Some(date))?;
            }
            None => writer.add_release(version, Some(date))?,
        }
    }
    Ok(())
}

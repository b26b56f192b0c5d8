//! Quiver's own exports: each row carries its bug's events, so nothing is lost on the way back.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::table::{Row, Table};
use super::{Field, ImportError, Notes, Summary};
use crate::export::{History, printable};
use crate::ledger::{Entries, FORMAT_VERSION};
use crate::{Bug, BugId, Closing, Details, Ledger, Remedy, Resolution, Writer, spreadsheet};

pub fn restore(
    writer: &mut Writer,
    table: &Table,
    columns: &Columns,
    rows: &[Row],
    summary: &mut Summary,
    notes: &mut Notes,
) -> Result<(), ImportError> {
    let mut entries = Entries { events: Vec::new(), releases: table.releases.clone() };
    let mut ids = Vec::new();
    let mut seen = BTreeSet::new();
    for row in rows {
        let (id, history) = history_of(row, columns)?;
        if !seen.insert(id) {
            let problem = "it repeats an earlier row's history. For a new bug, empty that cell";
            return Err(ImportError::BadRow {
                place: row.place.clone(),
                problem: problem.to_owned(),
            });
        }
        ids.push(id);
        entries.events.extend(history.events);
        entries.releases.extend(history.releases);
    }
    let exported = Ledger::from_entries(entries);
    writer.insert_releases(exported.releases().all());

    for (row, bug) in rows.iter().zip(ids.iter().filter_map(|id| exported.get(*id))) {
        let known = writer.ledger().get(bug.id).map(|known| known.events.clone());
        let is_new = |event: &&_| known.as_ref().is_none_or(|known| !known.contains(event));
        bug.events.iter().filter(is_new).for_each(|event| writer.insert(event.clone()));
        apply_edits(writer, bug, &Cells { row, columns })?;
        note_unread_edits(&exported, bug, &Cells { row, columns }, notes);

        let events = writer.ledger().get(bug.id).map_or(0, |bug| bug.events.len());
        *(if bug.is_open() { &mut summary.open } else { &mut summary.closed }) += 1;
        match known {
            None => summary.added.push(bug.id),
            Some(known) if known.len() == events => summary.unchanged += 1,
            Some(_) => summary.updated.push(bug.id),
        }
    }
    Ok(())
}

fn history_of(row: &Row, columns: &Columns) -> Result<(BugId, History), ImportError> {
    let cell = columns.cell(row, Field::History).unwrap_or_default();
    let damaged = |cause: String| ImportError::BadRow {
        place: row.place.clone(),
        problem: format!("its history is damaged ({cause}); export the bugs again"),
    };
    let value: serde_json::Value =
        serde_json::from_str(cell).map_err(|e| damaged(e.to_string()))?;
    if let Some(version) = value["quiver"].as_u64().filter(|version| *version > FORMAT_VERSION) {
        return Err(ImportError::Newer(version));
    }
    let history: History = serde_json::from_value(value).map_err(|e| damaged(e.to_string()))?;
    let id = history.events.first().ok_or_else(|| damaged("it has no events".to_owned()))?.bug;
    Ok((id, history))
}

struct Cells<'a> {
    row: &'a Row,
    columns: &'a Columns,
}

impl Cells<'_> {
    /// The cell's text, if someone has changed it from what was exported.
    fn edited(&self, field: Field, exported: Option<&str>) -> Option<String> {
        let tidy = |text: &str| {
            let text = printable(text);
            text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace()).trim_end().to_owned()
        };
        let cell = self.columns.raw(self.row, field)?;
        (tidy(cell) != tidy(exported.unwrap_or_default()))
            .then(|| spreadsheet::unguarded(cell.trim()).to_owned())
    }

    fn edited_word<T: std::str::FromStr<Err = String>>(
        &self,
        field: Field,
        exported: Option<&str>,
    ) -> Result<Option<T>, ImportError> {
        let word = self.edited(field, exported).filter(|word| !word.is_empty());
        let bad = |problem| ImportError::BadRow { place: self.row.place.clone(), problem };
        word.map(|word| word.parse().map_err(bad)).transpose()
    }
}

/// Carries over what was changed in a spreadsheet after the export.
fn apply_edits(writer: &mut Writer, exported: &Bug, cells: &Cells) -> Result<(), ImportError> {
    let details = Details {
        title: cells.edited(Field::Title, Some(&exported.title)),
        description: cells.edited(Field::Description, exported.description.as_deref()),
        phase: cells.edited(Field::Phase, exported.phase.as_deref()),
        reporter: cells.edited(Field::Reporter, exported.reporter.as_deref()),
        found_in: cells.edited(Field::FoundIn, exported.found_in.as_deref()),
        kind: cells.edited_word(Field::Kind, exported.kind.map(|kind| kind.name()))?,
        severity: cells
            .edited_word(Field::Severity, exported.severity.map(|level| level.name()))?,
        ..Details::default()
    };
    writer.edit(exported.id, details)?;

    let is_open = writer.ledger().get(exported.id).is_some_and(Bug::is_open);
    match cells.edited_word(Field::Status, Some(exported.status()))? {
        Some(super::Meaning::Open) => writer.reopen(exported.id, None, None)?,
        Some(super::Meaning::Closed(how)) if is_open => {
            let how = how.or(cells.edited_word(Field::Resolution, None)?);
            let version = cells.edited(Field::FixedIn, None);
            let closing = Closing { version, ..Closing::new(how.unwrap_or(Resolution::Fixed)) };
            writer.close(exported.id, closing, cells.edited_word(Field::Closed, None)?)?;
        }
        _ => {}
    }
    Ok(())
}

/// Spreadsheets rewrite dates and versions by themselves, so there the history is believed.
fn note_unread_edits(exported: &Ledger, bug: &Bug, cells: &Cells, notes: &mut Notes) {
    let mut facts = vec![(Field::Reported, bug.reported.map(String::from))];
    if let Some(closing) = bug.closing() {
        facts.push((Field::Closed, bug.closed_on().map(String::from)));
        facts.push((Field::FixedIn, exported.fixed_in(bug).map(str::to_owned)));
        facts.push((Field::Resolution, Some(closing.resolution.to_string())));
    }
    if facts.iter().any(|(field, value)| cells.edited(*field, value.as_deref()).is_some()) {
        let remark = "Changes to dates and closings were not read";
        notes.at(&cells.row.place, remark).remedy(Remedy::Edit);
    }
}

//! A list that cannot be read without guessing, as a plain table to be corrected and imported.

use std::collections::BTreeMap;

use super::lists::List;
use super::status::StatusReader;
use super::table::{Row, SOURCE};
use super::{Field, Meaning, Note, Notes, Options, Phases, Place, meaning};
use crate::{Resolution, spreadsheet};

/// Copied as they stand, where a list has them.
const FACTS: [Field; 13] = [
    Field::Id,
    Field::Description,
    Field::Reported,
    Field::Closed,
    Field::Updated,
    Field::Labels,
    Field::Type,
    Field::Kind,
    Field::Severity,
    Field::Reporter,
    Field::FoundIn,
    Field::FixedIn,
    Field::DuplicateOf,
];
/// `columns.txt` has an import pass over these.
const HELPS: [&str; 3] = ["To check", "Source line", SOURCE];

/// CSV with a byte-order mark, without which Excel garbles accents.
pub fn of(lists: &[List], phases: &Phases, questions: &[Note], options: &Options) -> String {
    let mut asked: BTreeMap<&Place, Vec<&str>> = BTreeMap::new();
    for question in questions {
        question.places.iter().for_each(|at| asked.entry(at).or_default().push(&question.remark));
    }
    let is_held = |field: &Field| lists.iter().any(|list| list.columns.has(*field));
    let facts: Vec<Field> = FACTS.into_iter().filter(is_held).collect();
    let names = facts.iter().map(|field| field.name());
    let headings = ["title", "status", "phase"].into_iter().chain(names).chain(HELPS);
    let mut rows = vec![headings.map(str::to_owned).collect::<Vec<_>>()];

    for list in lists {
        let (columns, statuses) = (&list.columns, StatusReader::new(list, options));
        for row in &list.table.rows {
            let Some(status) = status_of(&statuses, row) else { continue };
            let untagged = statuses.tag(row).map(|(title, _)| title);
            let longest = || row.filled().max_by_key(|cell| cell.len());
            let title = untagged.or(columns.cell(row, Field::Title)).or_else(longest);
            let section = || row.sections.innermost_first().find_map(|s| phases.named(&s.name));
            let phase = columns.value(row, Field::Phase).or_else(section);

            let own = [title, Some(&status), phase].map(|c| c.unwrap_or_default().to_owned());
            let copied = |field: &Field| columns.cells(row, *field).collect::<Vec<_>>().join(", ");
            let question = asked.get(&row.place).map(|all| all.join("; ")).unwrap_or_default();
            let helps = [question, row.place.to_string(), source_of(list, row)];
            let cells = own.into_iter().chain(facts.iter().map(copied)).chain(helps);
            rows.push(cells.map(|cell| spreadsheet::guarded(&cell).into_owned()).collect());
        }
    }
    format!("\u{feff}{}", spreadsheet::to_csv(rows))
}

/// A word that nothing explains stays, so that importing the draft asks again.
fn status_of(statuses: &StatusReader, row: &Row) -> Option<String> {
    Some(match statuses.read(row, &mut Notes::default()) {
        Ok(Some(Meaning::Skip)) => return None,
        Ok(Some(Meaning::Closed(how))) => {
            let (version, date) = meaning::version_and_date(&statuses.remarks(row));
            let version = version.map(|version| format!(" in {version}")).unwrap_or_default();
            let date = date.map(|date| format!(" on {date}")).unwrap_or_default();
            format!("{}{version}{date}", how.unwrap_or(Resolution::Fixed))
        }
        Ok(_) => "open".to_owned(),
        Err(unknown) => unknown.word.to_owned(),
    })
}

fn source_of(List { table, .. }: &List, row: &Row) -> String {
    if let Some(position) = table.headings.iter().position(|heading| heading == SOURCE) {
        return row.cell(position).to_owned();
    }
    let filled = (0..table.headings.len()).filter(|at| !row.cell(*at).is_empty());
    let lines = filled.map(|at| format!("{}: {}", table.name_of(at), row.cell(at)));
    lines.collect::<Vec<_>>().join("\n")
}

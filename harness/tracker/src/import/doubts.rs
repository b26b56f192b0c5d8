//! What an import stops to ask. Each question gives the flags for every answer, and picks none.

use std::collections::{BTreeMap, HashSet};

use super::contents::{Contents, tick};
use super::error::{flag, listed, quoted};
use super::headings::field_of;
use super::lists::List;
use super::status::{StatusReader, Unknown};
use super::table::{COLOUR, Layout, Row};
use super::{Field, ImportError, Meaning, Options, Place, Tool, meaning, words};

const MEANINGS: &str = "open, fixed, wont-fix, not-a-bug, cannot-reproduce, duplicate or skip";

/// Asks about the words that nothing explains, each with the first place that has it.
pub fn about_words(unknown: &BTreeMap<Unknown, &Place>) -> Result<(), ImportError> {
    if unknown.is_empty() {
        return Ok(());
    }
    let (mut named, mut flags) = (Vec::new(), Vec::new());
    for (unknown, place) in unknown {
        let (what, word) = match unknown {
            Unknown::Status(word) => ("the status", word),
            Unknown::Resolution(word) => ("the resolution", word),
            Unknown::Section(word) => ("the sheet or section", word),
        };
        named.push(format!("{what} {} ({place})", quoted(word)));
        flags.push(flag("status", &format!("{word}=MEANING")));
    }
    flags.truncate(super::error::MOST_LISTED);
    let rest = match unknown.keys().filter(|word| matches!(word, Unknown::Status(_))).count() {
        ..3 => "",
        _ => ". --status \"*=MEANING\" covers all the statuses that you do not name",
    };
    Err(ImportError::Unexplained(format!(
        "cannot tell what is meant by {}. Give {}, where MEANING is {MEANINGS}{rest}",
        listed(named),
        flags.join(" ")
    )))
}

/// For a list in which every bug would be open: asks about whatever might have said otherwise.
pub fn about_open_list(list: &List, options: &Options) -> Result<(), ImportError> {
    let statuses = StatusReader::new(list, options);
    let overruled = list.table.rows.iter().find_map(|row| Some((statuses.overruled(row)?, row)));
    let question = match overruled {
        Some((status, row)) => Some(format!(
            "the status {} ({}) sounds closed while its status category is not. Give {}, where \
             MEANING is {MEANINGS}",
            quoted(status),
            row.place,
            flag("status", &format!("{status}=MEANING"))
        )),
        None if list.tool == Tool::List => {
            let notes = list.columns.positions(Field::Description).iter().copied();
            let notes = notes.filter(|_| list.table.layout != Layout::Gathered);
            let ignored = list.columns.positions(Field::Ignored);
            let mut unread = list.columns.unread(&list.table).chain(notes);
            unread.find_map(|at| about_column(list, at).filter(|_| !ignored.contains(&at)))
        }
        None => None,
    };
    question.map_or(Ok(()), |question| {
        Err(ImportError::Unexplained(format!("every bug would be open, but {question}")))
    })
}

/// Refuses a sheet on which two lists seem to stand side by side.
pub fn about_layout(list: &List) -> Result<(), ImportError> {
    about_second_list(list)?;
    let named: Vec<&String> = list.table.headings.iter().filter(|text| !text.is_empty()).collect();
    let mut seen = HashSet::new();
    let repeated: HashSet<_> = named.iter().filter(|heading| !seen.insert(**heading)).collect();
    if list.tool != Tool::List || repeated.len() * 2 < seen.len().max(3) {
        return Ok(());
    }
    let problem = "its headings repeat, as if two tables stood side by side. Put one under the \
                   other, or on a sheet of its own";
    Err(ImportError::BadRow { place: list.table.place.clone(), problem: problem.to_owned() })
}

/// A column of sentences that goes on where the titles have stopped is hardly about them.
fn about_second_list(List { table, columns, .. }: &List) -> Result<(), ImportError> {
    let untitled = || table.rows.iter().filter(|row| columns.cell(row, Field::Title).is_none());
    let stray = columns.unread(table).filter(|_| columns.fields() == 1).find_map(|at| {
        let row = untitled().find(|row| words::is_sentence(row.cell(at)))?;
        Contents::of(table, at).are_sentences().then_some((table.name_of(at), row))
    });
    let Some((name, row)) = stray else { return Ok(()) };
    let problem = format!(
        "the column {} has text beside no title, as if two lists stood side by side. If it holds \
         more bugs, move them under the others. If not, give {}",
        quoted(&name),
        flag("column", &format!("ignore={name}"))
    );
    Err(ImportError::BadRow { place: row.place.clone(), problem })
}

/// Asks about a sheet of sentences that has neither headings nor a name to say what they are.
pub fn about_sheet(name: &str) -> ImportError {
    ImportError::Unexplained(format!(
        "the sheet {} has no headings, and may hold more bugs. Give {}, where MEANING is {MEANINGS}",
        quoted(name),
        flag("status", &format!("{name}=MEANING"))
    ))
}

fn about_column(list: &List, position: usize) -> Option<String> {
    let List { table, columns, .. } = list;
    let (name, heading) = (table.name_of(position), table.headings[position].as_str());
    let contents = Contents::of(table, position);
    let first = |test: &dyn Fn(&str) -> bool| -> Option<&Row> {
        let is_stated = |cell| !words::is_placeholder(cell) && test(cell);
        table.rows.iter().find(|row| is_stated(row.cell(position)))
    };
    let has = |field| table.rows.iter().any(|row| columns.value(row, field).is_some());
    let has_status = has(Field::Status) || has(Field::Done) || has(Field::Open);
    let is_called_open = |row: &Row| {
        row.sections
            .innermost_first()
            .any(|s| s.tells_of_rows() || words::mentions("known", &s.name))
    };
    let is_unsaid = !has_status && !table.rows.iter().all(is_called_open);
    let title = columns.heading(table, Field::Title).unwrap_or_default();
    let is_foreign = table.layout == Layout::Unfamiliar
        || field_of(title, Tool::List).is_none() && (columns.fields() <= 2 || !title.is_ascii());
    let column = |field: &str| flag("column", &format!("{field}={name}"));
    let as_statuses = format!("If it holds statuses, give {}", column("status"));
    let speaks_of_fix = words::means("perhaps-fix", heading)
        || words::split(heading).any(|word| meaning::alone(word).is_some_and(Meaning::is_fix));
    let says_closed = |cell: &str| meaning::usual(cell).is_some_and(Meaning::is_closed);

    let (row, answers) = if words::means("other-question", heading) {
        return None;
    } else if heading == COLOUR {
        let answers = format!("If the colours are statuses, give {}", column("status"));
        (first(&|_| is_unsaid)?, answers)
    } else if contents.are_ticks() {
        let (done, open) = (column("done"), column("open"));
        let is_said = has_status && first(&|cell| tick(cell) == Some(true)).is_none();
        (
            first(&|_| !is_said)?,
            format!("If yes means closed, give {done}. If it means open, give {open}"),
        )
    } else if speaks_of_fix && is_unsaid {
        (first(&|_| true)?, format!("If it is filled once a bug is fixed, give {}", column("fix")))
    } else if is_foreign && is_unsaid && contents.are_choices() {
        (first(&|_| true)?, as_statuses)
    } else {
        (first(&|cell| says_closed(cell) && (!has_status || contents.are_statuses()))?, as_statuses)
    };
    Some(format!(
        "the column {} may say which are fixed: {} has {}. {answers}. If it says nothing of that, \
         give {}",
        quoted(&name),
        row.place,
        quoted(row.cell(position)),
        column("ignore")
    ))
}

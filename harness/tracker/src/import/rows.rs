//! Which rows of a list are bugs, among the dividers, legends, totals and feature requests.

use std::collections::HashSet;

use super::columns::Columns;
use super::error::quoted;
use super::lists::List;
use super::sections::{Role, Section};
use super::table::{Layout, Row, usual_width};
use super::{Field, ImportError, Notes, Options, Tool, Types, words};

/// The fields of which a real row has at least one beside its title.
const SIGNS_OF_A_BUG: [Field; 4] = [Field::Status, Field::Reported, Field::Phase, Field::Labels];

/// Leaves only the bugs in each list, and accounts for the other rows.
pub fn keep_bugs(
    lists: &mut [List],
    options: &Options,
    notes: &mut Notes,
) -> Result<(), ImportError> {
    if let [List { table, columns, .. }] = lists {
        let has = |field| table.rows.iter().any(|row| columns.cell(row, field).is_some());
        if has(Field::Id) && !has(Field::Title) {
            let heading = table.name_of(columns.positions(Field::Title)[0]);
            return Err(ImportError::BlankTitles(quoted(&heading)));
        }
    }
    for list in lists.iter_mut() {
        keep_entries(list, options, notes)?;
    }
    if options.types == Types::All {
        return Ok(());
    }
    let sections = lists
        .iter()
        .flat_map(|list| &list.table.rows)
        .flat_map(|row| row.sections.innermost_first());
    let for_bugs: HashSet<String> =
        sections.filter(|s| s.is_for_bugs()).map(|s| s.name.clone()).collect();
    for List { table, columns, .. } in lists {
        table.rows.retain(|row| {
            let is_other = is_other_work(row, columns, &for_bugs);
            if is_other {
                notes.leave_out(
                    &row.place,
                    "Features and tasks were left out; --all-types imports them",
                );
            }
            !is_other
        });
    }
    Ok(())
}

fn keep_entries(list: &mut List, options: &Options, notes: &mut Notes) -> Result<(), ImportError> {
    let List { table, columns, tool } = list;
    let rows = std::mem::take(&mut table.rows);
    let width = usual_width(&rows);
    let margin = rows
        .iter()
        .filter_map(|row| (0..row.cells.len()).find(|at| !row.cell(*at).is_empty()))
        .min();
    let is_gathered = table.layout == Layout::Gathered;

    // Where a bug's text runs on over several rows, a row with no number is never a new bug.
    let last_numbered = rows.iter().rposition(|row| columns.cell(row, Field::Id).is_some());
    let runs_on = rows[..last_numbered.unwrap_or(0)].iter().any(|row| {
        row.lone_cell().is_some() && columns.cell(row, Field::Title).is_some_and(words::is_sentence)
    });

    let mut under = None;
    let mut rows = rows.into_iter().peekable();
    while let Some(mut row) = rows.next() {
        if table.unfinished_line == Some(row.place.line) && *tool != Tool::List {
            let problem = "the file ends in the middle of this row; export it again".to_owned();
            return Err(ImportError::BadRow { place: row.place, problem });
        }
        let is_in_place =
            |at: usize| Some(at) == margin || columns.positions(Field::Title).contains(&at);
        let follows_bug =
            table.rows.last().is_some_and(|last| last.place.line + 1 == row.place.line);
        let lone = row.lone_cell().filter(|(at, _)| is_in_place(*at) && !is_gathered);
        let heads_rows = width > 2 && rows.peek().is_some_and(|next| next.filled().count() > 2);
        let is_title = columns.cell(&row, Field::Title).is_some();
        let section = lone.map(|(_, text)| Section::new(text, options));
        let is_divider = |section: &Section| {
            section.is_divider() || heads_rows && (!is_title || words::count(&section.name) < 3)
        };
        if let Some(section) = section
            .filter(is_divider)
            .filter(|s| s.name.contains(char::is_alphabetic) || s.name.contains('.'))
        {
            if words::means("detail", &section.name) && section.name.ends_with(':') && !runs_on {
                let problem = format!(
                    "{} heads a part of one bug's report, and its rows are not bugs. Give each bug \
                     one row, or put each part's name beside its text",
                    quoted(&section.name)
                );
                return Err(ImportError::BadRow { place: row.place, problem });
            }
            notes.leave_out(&row.place, "Rows that divide the list are not bugs");
            under = Some(row.sections.with(section));
            continue;
        }
        let is_step = width > 2 && table.rows.last().is_some_and(|bug| is_later_step(&row, bug));
        if is_gathered && is_title || !is_step && is_entry(&row, columns, follows_bug && !runs_on) {
            row.sections = under.clone().unwrap_or(row.sections);
            table.rows.push(row);
        } else if !is_title && columns.value(&row, Field::Status).is_some() {
            notes.leave_out(&row.place, "Rows with a status but no title were left out");
        } else {
            notes.leave_out(&row.place, "Rows that look like remarks or totals were left out");
        }
    }
    Ok(())
}

/// The labels of a row. One cell may hold several.
pub fn labels<'a>(row: &'a Row, columns: &Columns) -> Vec<&'a str> {
    let labels = columns.cells(row, Field::Labels).flat_map(|cell| cell.split([',', ';', '\n']));
    labels.map(str::trim).filter(|label| !words::is_placeholder(label)).collect()
}

fn is_entry(row: &Row, columns: &Columns, follows_bug: bool) -> bool {
    let has = |field| columns.value(row, field).is_some();
    let has_number =
        columns.value(row, Field::Id).is_some_and(|id| id.contains(|c: char| c.is_ascii_digit()));
    let first = row.filled().next().unwrap_or_default();
    let is_sum = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || c == '=');
    let is_total = words::split(first).next().is_some_and(|word| words::means("total", word))
        && !words::is_sentence(first)
        || words::means("total", first);

    match columns.cell(row, Field::Title) {
        _ if is_total && row.filled().skip(1).all(is_sum) => false,
        // A sheet may have its numbers and a first status filled in ahead.
        None => {
            let has_facts = [Field::Description, Field::Reported, Field::Phase, Field::Labels];
            has_number && has_facts.into_iter().any(has)
                || has(Field::Description) && SIGNS_OF_A_BUG.into_iter().any(has)
        }
        Some(title) if is_drawing(title) && row.lone_cell().is_some() => false,
        Some(title) if is_note(title) && row.lone_cell().is_some() => false,
        // A remark on the bug above.
        Some(title)
            if title.starts_with('(') && title.ends_with(')') && follows_bug && !has_number =>
        {
            false
        }
        Some(_) if !columns.has(Field::Id) || has_number => true,
        // A bug that was jotted down at the end, and has yet to be given its number.
        Some(title) if row.lone_cell().is_some() => {
            follows_bug && words::is_sentence(title) && !title.contains('=')
        }
        Some(_) => {
            !has(Field::Id) || SIGNS_OF_A_BUG.into_iter().any(has) || row.filled().count() > 2
        }
    }
}

/// Whether a row only goes on with the numbered steps that the bug above it began.
fn is_later_step(row: &Row, bug: &Row) -> bool {
    row.lone_cell().is_some_and(|(at, text)| {
        words::item_number(bug.cell(at)) == Some(1) && words::item_number(text) > Some(1)
    })
}

/// A rule across the page, or a line of a picture made of signs.
fn is_drawing(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
    let signs = text.chars().filter(|c| !c.is_whitespace()).count() - letters;
    letters == 0
        || signs > 2 * letters && words::split(text).all(|word| word.chars().nth(1).is_none())
}

/// "Note: these are from the last build".
fn is_note(text: &str) -> bool {
    let name = text.split_once(": ").map_or("", |(name, _)| name);
    words::count(name) < 3
        && words::split(name).next_back().is_some_and(|w| words::means("note", w))
}

/// `for_bugs` has the names of the file's sections that are meant for bugs.
fn is_other_work(row: &Row, columns: &Columns, for_bugs: &HashSet<String>) -> bool {
    let is_other = |word: &str| {
        words::means("other-work", word)
            || words::of_any_tracker("type", word) == Some("other-work")
            || words::of_any_tracker("severity", word) == Some("feature")
    };
    let labels = labels(row, columns);
    let stated = [Field::Type, Field::Kind, Field::Severity].map(|field| columns.value(row, field));
    let is_called_a_bug =
        labels.iter().chain(stated.iter().flatten()).any(|word| words::means("bug", word));
    // "Support" or "Story" may well be a part of the game, so few labels are taken at their word.
    let is_request = |label: &&str| {
        is_other(label)
            && ["feature", "enhancement"].iter().any(|w| words::plain(label).contains(w))
    };
    let is_in_other_section = match row.sections.kind().map(|section| section.role) {
        Some(Role::OtherWork) => true,
        Some(Role::Plans) => {
            for_bugs.iter().any(|name| row.sections.innermost_first().all(|s| s.name != *name))
        }
        _ => false,
    };
    stated[0].is_some_and(is_other)
        || !is_called_a_bug
            && (stated.into_iter().flatten().any(is_other)
                || labels.iter().any(is_request)
                || columns.value(row, Field::Status).as_ref().is_some_and(is_request)
                || is_in_other_section)
}

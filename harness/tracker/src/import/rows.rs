//! Which rows of a list are bugs, among the dividers, totals, feature requests and private issues.

use std::collections::HashSet;

use super::columns::Columns;
use super::contents::tick;
use super::headings::fact_in;
use super::lists::List;
use super::sections::{Role, Section};
use super::table::{Layout, Row, usual_width};
use super::{Field, ImportError, Notes, Options, Tool, Types, classify, words};
use crate::Remedy;

/// The fields of which a real row has at least one beside its title.
const SIGNS_OF_A_BUG: [Field; 4] = [Field::Status, Field::Reported, Field::Phase, Field::Labels];

enum Reading {
    Bug,
    /// A bug, or more of the bug above.
    Unclear,
    /// More of the bug above, as its merged cells show.
    More,
    Remark,
}

/// Leaves only the bugs in each list, and accounts for the other rows.
pub fn keep_bugs(
    lists: &mut [List],
    options: &Options,
    notes: &mut Notes,
) -> Result<(), ImportError> {
    let rows = lists.iter().flat_map(|list| &list.table.rows);
    let sections = rows.flat_map(|row| row.sections.innermost_first());
    let mut for_bugs: HashSet<String> =
        sections.filter(|s| s.is_for_bugs()).map(|s| s.name.clone()).collect();
    for list in lists.iter_mut() {
        let List { table, tool, .. } = &*list;
        if let Some(line) = table.unfinished_line.filter(|_| *tool != Tool::List) {
            let problem = "the file ends in the middle of this row; export it again".to_owned();
            return Err(ImportError::BadRow { place: super::Place::line(line), problem });
        }
        if Some(table.rows.len()) == tool.profile().rows_at_most && options.tool.is_none() {
            let question = "the export ends just where this tracker cuts exports short. Export the \
                            issues in smaller parts, and import those together";
            notes
                .ask(&table.rows[table.rows.len() - 1].place, question)
                .remedy(Remedy::Whole(*tool));
        }
        if list.table.layout != Layout::Gathered && list.columns.has(Field::Title) {
            keep_entries(list, options, &mut for_bugs, notes);
        }
    }
    for List { table, columns, .. } in lists {
        table.rows.retain(|row| {
            let (reason, remedy) = if !options.confidential && is_confidential(row, columns) {
                ("Confidential issues were left out", Remedy::Confidential)
            } else if options.types == Types::Bugs && is_other_work(row, columns, &for_bugs) {
                ("Features and tasks were left out", Remedy::AllTypes)
            } else {
                return true;
            };
            notes.leave_out(&row.place, reason).remedy(remedy);
            false
        });
    }
    Ok(())
}

fn keep_entries(
    List { table, columns, .. }: &mut List,
    options: &Options,
    for_bugs: &mut HashSet<String>,
    notes: &mut Notes,
) {
    let rows = std::mem::take(&mut table.rows);
    let width = usual_width(&rows);
    let first_filled = |row: &Row| (0..row.cells.len()).find(|at| !row.cell(*at).is_empty());
    let margin = rows.iter().filter_map(first_filled).min();

    let is_name = |text: &str| words::count(text) < 3 && text.contains(char::is_alphabetic);

    let (mut under, mut last_line) = (None, 0);
    let mut rows = rows.into_iter().peekable();
    while let Some(mut row) = rows.next() {
        let is_title = columns.cell(&row, Field::Title).is_some();
        let lone = row.lone_cell().filter(|(at, _)| is_title || Some(*at) == margin);
        let heads_rows = width > 2 && rows.peek().is_some_and(|next| next.filled().count() > 2);
        let is_divider = |section: &Section| {
            (section.is_divider()
                || heads_rows && (!is_title || options.names_phase(&section.name)))
                && section.name.contains(|c: char| c.is_alphabetic() || c == '.')
                && !words::means("detail", &section.name)
                && row.merged.is_empty()
        };
        if let Some(section) = lone.map(|(_, text)| Section::new(text, options)).filter(is_divider)
        {
            notes.leave_out(&row.place, "Rows that divide the list are not bugs");
            for_bugs.extend(section.is_for_bugs().then(|| section.name.clone()));
            under = Some(row.sections.with(section));
            continue;
        }
        if let Some((_, name)) = lone.filter(|(_, text)| is_title && heads_rows && is_name(text)) {
            let question = notes.ask(&row.place, "this may be a bug, or the name of those below");
            question.remedy(Remedy::Explain(vec![name.to_owned()]));
        }
        row.sections = under.clone().unwrap_or(row.sections);
        let above = table.rows.last().filter(|_| last_line + 1 == row.place.line);
        match read(&row, above, columns, width) {
            Reading::Bug => {}
            Reading::Unclear => {
                _ = notes.ask(&row.place, "this may be a bug, or more of the one above")
            }
            Reading::More => {
                notes.leave_out(&row.place, "Rows that go on with the bug above were joined to it");
                last_line = row.place.line;
                table.rows.last_mut().into_iter().for_each(|bug| join(bug, &row, columns));
                continue;
            }
            Reading::Remark => {
                notes.leave_out(&row.place, "Remarks, totals and rows with no title were left out");
                continue;
            }
        }
        last_line = row.place.line;
        table.rows.push(row);
    }
}

/// `above` is the bug in the row just before, and `width` the usual number of filled cells.
fn read(row: &Row, above: Option<&Row>, columns: &Columns, width: usize) -> Reading {
    let has = |field| columns.value(row, field).is_some();
    let is_merged = |field| columns.positions(field).iter().any(|at| row.merged.contains(at));
    let has_number = columns.value(row, Field::Id).is_some_and(|id| id.contains(char::is_numeric));
    let first = row.filled().next().unwrap_or_default();
    let is_sum = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || c == '=');
    let is_total = words::split(first).next().is_some_and(|word| words::means("total", word))
        && !words::is_sentence(first)
        && row.filled().skip(1).all(is_sum);
    let is_later_step = row.lone_cell().zip(above).is_some_and(|((at, text), bug)| {
        width > 2
            && words::item_number(bug.cell(at)).is_some()
            && words::item_number(text) > Some(1)
    });
    let bug_if = |is_bug| if is_bug { Reading::Bug } else { Reading::Remark };

    match columns.cell(row, Field::Title) {
        _ if is_merged(Field::Title) && (is_merged(Field::Id) || !has_number) => Reading::More,
        None if is_merged(Field::Id) => Reading::More,
        _ if is_later_step => Reading::More,
        _ if is_total => Reading::Remark,
        // "Steps:" heads the rows of one report, though they may look like numbered bugs.
        None if row.lone_cell().is_some() && words::means("detail", first) => Reading::Unclear,
        // A sheet may have its numbers and a first status filled in ahead.
        None => bug_if(
            has_number && (has(Field::Description) || SIGNS_OF_A_BUG[1..].iter().any(|f| has(*f)))
                || has(Field::Description) && SIGNS_OF_A_BUG.into_iter().any(has),
        ),
        Some(_) if has_number => Reading::Bug,
        Some(title) if above.is_some() && title.starts_with('(') && title.ends_with(')') => {
            Reading::Unclear
        }
        Some(title) if row.lone_cell().is_some() => {
            let is_note =
                title.split_once(": ").is_some_and(|(name, _)| words::means("note", name));
            let is_below_list = columns.has(Field::Id) && above.is_none();
            if is_note || is_below_list || !title.contains(char::is_alphanumeric) {
                Reading::Remark
            } else if columns.has(Field::Id) || fact_in(title).is_some() {
                Reading::Unclear
            } else {
                Reading::Bug
            }
        }
        Some(_) => bug_if(
            !has(Field::Id) || SIGNS_OF_A_BUG.into_iter().any(has) || row.filled().count() > 2,
        ),
    }
}

/// The description grows by the row's own, and blank cells take what the row has.
fn join(bug: &mut Row, row: &Row, columns: &Columns) {
    bug.cells.resize(bug.cells.len().max(row.cells.len()), String::new());
    for at in (0..row.cells.len()).filter(|at| !row.merged.contains(at)) {
        if bug.cell(at).is_empty() {
            bug.cells[at] = row.cell(at).to_owned();
        } else if columns.positions(Field::Description).contains(&at) && !row.cell(at).is_empty() {
            bug.cells[at].extend(["\n", row.cell(at)]);
        }
    }
}

/// The labels of a row. One cell may hold several.
pub fn labels<'a>(row: &'a Row, columns: &Columns) -> Vec<&'a str> {
    let labels = columns.cells(row, Field::Labels).flat_map(|cell| cell.split([',', ';', '\n']));
    labels.map(str::trim).filter(|label| !words::is_placeholder(label)).collect()
}

/// Any mark that is not known to mean "public" counts, since Jira's levels have names of their own.
fn is_confidential(row: &Row, columns: &Columns) -> bool {
    let is_public = |mark: &str| {
        words::is_placeholder(mark) || tick(mark) == Some(false) || words::means("public", mark)
    };
    !columns.cells(row, Field::Confidential).all(is_public)
        || labels(row, columns).iter().any(|l| words::means("confidential", classify::unscoped(l)))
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

//! What a table leaves in doubt. Each question gives the remedy for every answer, and picks none.

use std::collections::{BTreeMap, HashSet};

use super::contents::{Contents, tick};
use super::error::{listed, quoted, quoted_list};
use super::headings::field_of;
use super::lists::List;
use super::status::StatusReader;
use super::table::{COLOUR, Layout, Row, usual_width};
use super::{Field, Meaning, Notes, Options, Tool, meaning, words};
use crate::Remedy;

/// Asks where the bugs are, if the table does not show it.
pub fn about_layout(List { table, columns, tool }: &List, options: &Options, notes: &mut Notes) {
    let has = |field| table.rows.iter().any(|row| columns.cell(row, field).is_some());
    let name_titles = Remedy::Column(Field::Title, None);
    let mut seen = HashSet::new();
    let named = table.headings.iter().filter(|heading| !heading.is_empty());
    let repeated: HashSet<_> = named.filter(|heading| !seen.insert(*heading)).collect();

    if table.layout == Layout::Headless && usual_width(&table.rows) == 1 && !options.no_headings {
        let question = "this is text with no headings, in which a bug may take several rows";
        notes.ask(&table.place, question).remedy(Remedy::NoHeadings);
    } else if !columns.has(Field::Title) {
        let first = table.rows.first().filter(|_| table.layout == Layout::Headless);
        let cells = first.map_or(&table.headings, |row| &row.cells).iter().map(|cell| cell.trim());
        let cells = quoted_list(cells.filter(|cell| !cell.is_empty()));
        let question = format!("none of {cells} is known to head the bugs' titles");
        notes.ask(&table.place, &question).remedy(name_titles).remedy(Remedy::NoHeadings);
    } else if has(Field::Id) && !has(Field::Title) && table.place.sheet.is_none() {
        let name = quoted(&table.name_of(columns.positions(Field::Title)[0]));
        notes.ask(&table.place, &format!("the column {name} has no titles")).remedy(name_titles);
    } else if *tool == Tool::List && repeated.len() * 2 >= seen.len().max(3) {
        let question = "the headings repeat, as if two tables stood side by side; put one under \
                        the other";
        notes.ask(&table.place, question);
    } else if columns.fields() == 1 {
        // A column of sentences that goes on where the titles have stopped is hardly about them.
        let untitled = || table.rows.iter().filter(|row| columns.cell(row, Field::Title).is_none());
        for at in columns.unread(table).filter(|at| Contents::of(table, *at).are_sentences()) {
            let Some(row) = untitled().find(|row| words::is_sentence(row.cell(at))) else {
                continue;
            };
            let name = table.name_of(at);
            let question = format!(
                "the column {} has text beside no title, as if two lists stood side by side",
                quoted(&name)
            );
            notes.ask(&row.place, &question).remedy(Remedy::Column(Field::Ignored, Some(name)));
        }
    }
}

/// Asks about every word that nothing explains, and whatever may close a bug unseen.
pub fn about_statuses(list: &List, options: &Options, notes: &mut Notes) {
    let List { table, columns, tool } = list;
    let (statuses, mut scratch) = (StatusReader::new(list, options), Notes::default());
    let (mut unknown, mut is_any_closed) = (BTreeMap::<_, Vec<&Row>>::new(), false);
    let mut unsaid = Vec::new();
    for row in &table.rows {
        match statuses.read(row, &mut scratch) {
            Ok(Some(Meaning::Closed(_))) => is_any_closed = true,
            Ok(_) if !statuses.is_told(row) => unsaid.push(row),
            Ok(_) => {}
            Err(word) => unknown.entry(word).or_default().push(row),
        }
    }
    if !unknown.is_empty() {
        let named = unknown.keys().map(|it| format!("the {} {}", it.what, quoted(it.word)));
        let question = format!("cannot tell what is meant by {}", listed(named.collect()));
        let words = Remedy::Explain(unknown.keys().map(|it| it.word.to_owned()).collect());
        for row in unknown.values().flatten() {
            notes.ask(&row.place, &question);
        }
        notes.say(&question).remedy(words);
    }
    for row in table.rows.iter().filter(|_| !is_any_closed) {
        if let Some(status) = statuses.overruled(row) {
            let question =
                format!("the status {} sounds closed, but its category is not", quoted(status));
            notes.ask(&row.place, &question).remedy(Remedy::Explain(vec![status.to_owned()]));
        }
    }
    if *tool != Tool::List {
        return;
    }
    let remarks = columns.positions(Field::Description).iter().copied();
    let remarks = remarks.filter(|_| table.layout != Layout::Gathered);
    let has_status = list.has_statuses();
    let mut is_asked = false;
    for at in columns.unread(table).chain(remarks).filter(|_| !is_any_closed || !has_status) {
        if !columns.positions(Field::Ignored).contains(&at) {
            // Where some rows are marked as closed, a "Solution" beside the others is only a plan.
            if is_any_closed
                && words::means("perhaps-fix", &table.headings[at])
                && !Contents::of(table, at).are_ticks()
            {
                continue;
            }
            is_asked |= about_column(list, at, !unsaid.is_empty() && !has_status, notes).is_some();
        }
    }
    if !is_asked {
        about_blanks(list, &unsaid, notes);
    }
}

/// Rows that nothing calls open or closed are open, unless there is a sign that they may not be.
fn about_blanks(List { table, columns, .. }: &List, unsaid: &[&Row], notes: &mut Notes) {
    let stated = || table.rows.iter().filter_map(|row| columns.value(row, Field::Status));
    // Where a column only ever says "done", a blank is how the list says "open".
    let marks_closed =
        stated().next().is_some() && stated().all(|s| meaning::usual(s) != Some(Meaning::Open));
    let is_mostly_blank = columns.has(Field::Status)
        && table.layout != Layout::Gathered
        && unsaid.len() * 2 > table.rows.len()
        && !marks_closed
        && ![Field::Done, Field::Closed].into_iter().any(|field| columns.has(field));
    for row in unsaid {
        let texts = [Field::Title, Field::Description].map(|field| columns.cell(row, field));
        let question = if is_mostly_blank {
            "most statuses are blank, as where cells were merged or formulas not worked out"
        } else if texts.into_iter().flatten().any(meaning::speaks_of_fix) {
            "the text speaks of a fix, but no status says whether the bug is closed"
        } else {
            continue;
        };
        notes.ask(&row.place, question).remedy(Remedy::BlankIsOpen);
    }
}

/// `is_unsaid` holds for a list that has no column of statuses, and rows that nothing speaks for.
fn about_column(list: &List, position: usize, is_unsaid: bool, notes: &mut Notes) -> Option<()> {
    let List { table, columns, .. } = list;
    let (name, heading) = (table.name_of(position), table.headings[position].as_str());
    let contents = Contents::of(table, position);
    let first = |test: &dyn Fn(&str) -> bool| {
        let is_stated = |cell| !words::is_placeholder(cell) && test(cell);
        table.rows.iter().find(|row| is_stated(row.cell(position)))
    };
    let title = columns.heading(table, Field::Title).unwrap_or_default();
    let is_foreign = table.layout == Layout::Unfamiliar
        || field_of(title, Tool::List).is_none() && (columns.fields() <= 2 || !title.is_ascii());
    let names_fix = words::means("perhaps-fix", heading)
        || words::split(heading).any(|word| meaning::alone(word).is_some_and(Meaning::is_fix));
    let says_closed = |cell: &str| meaning::usual(cell).is_some_and(Meaning::is_closed);

    let (row, fields): (_, &[Field]) = if words::means("other-question", heading) {
        return None;
    } else if heading == COLOUR || is_foreign && contents.are_choices() && !contents.are_ticks() {
        (first(&|_| is_unsaid)?, &[Field::Status])
    } else if contents.are_ticks() {
        let is_asked = |cell: &str| is_unsaid || list.has_statuses() && tick(cell) == Some(true);
        (first(&is_asked)?, &[Field::Done, Field::Open])
    } else if names_fix && is_unsaid {
        (first(&|_| true)?, &[Field::Fix])
    } else {
        let is_asked = |cell: &str| says_closed(cell) && (is_unsaid || contents.are_statuses());
        (first(&is_asked)?, &[Field::Status])
    };
    let (column, example) = (quoted(&name), quoted(row.cell(position)));
    let question = format!("the column {column} may say which bugs are fixed, as by {example}");
    for field in fields.iter().chain(&[Field::Ignored]) {
        notes.ask(&row.place, &question).remedy(Remedy::Column(*field, Some(name.clone())));
    }
    Some(())
}

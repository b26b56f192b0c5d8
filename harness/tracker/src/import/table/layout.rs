//! Finding the tables in a grid of cells: where headings stand, and whether there are any.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::limits::Budget;
use super::{COLOUR, Layout, Row, Table, cards};
use crate::import::headings::field_of;
use crate::import::sections::Section;
use crate::import::spelling::Spelling;
use crate::import::{Field, ImportError, Notes, Options, Tool, meaning, words};

/// How far down the first headings are looked for.
pub const ROWS_ABOVE_HEADINGS: usize = 50;
/// A row that names this many fields is the headings, whatever else is in it.
const FIELDS_BEYOND_DOUBT: usize = 3;

/// The tables among the rows of a sheet or of a delimited file.
pub fn tables(
    mut rows: Vec<Row>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Table>, ImportError> {
    rows.retain(|row| !row.is_blank());
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let mut tables = if options.no_headings {
        vec![headless(rows)]
    } else if let Some(cards) = cards::gather(&rows, options, notes) {
        vec![cards::table_of(cards)?]
    } else if let Some((_, position)) = find_headings(&rows, options) {
        headed(rows, position, options, notes)
    } else {
        vec![without_known_headings(rows, options, notes)]
    };
    tables.iter_mut().try_for_each(|table| add_colours(table, options))?;
    Ok(tables)
}

/// How many fields the first headings name, and their position.
pub fn find_headings(rows: &[Row], options: &Options) -> Option<(usize, usize)> {
    let top = &rows[..rows.len().min(ROWS_ABOVE_HEADINGS)];
    let width = usual_width(top);
    let scored = top.iter().enumerate().filter_map(|(position, row)| {
        let fields = fields_named(row, options)?;
        let is_given = row.filled().any(|cell| options.field_of(cell).is_some());
        let is_title_of_sheet = row
            .lone_cell()
            .is_some_and(|(_, text)| width > 2 || width > 1 && words::means("detail", text));
        let is_within_list = fields == 1 && follows_bugs(top, position);
        (is_given || !is_title_of_sheet && !is_within_list).then_some((fields, position))
    });
    let rank = |&(fields, at): &(usize, usize)| {
        (Reverse(fields), top[at].lone_cell().is_some() && width > 1, at)
    };
    let best = scored.min_by_key(rank)?;
    // The best may head a later table.
    let first = top[..best.1].iter().position(|row| starts_table(row, options));
    Some((best.0, first.unwrap_or(best.1)))
}

/// Whether the sentences above a row such as "Notes" are the list, and not a preface to it.
fn follows_bugs(rows: &[Row], position: usize) -> bool {
    let sentences = |rows: &[Row]| rows.iter().filter(|row| row.filled().any(is_statement)).count();
    let (above, below) = (sentences(&rows[..position]), sentences(&rows[position + 1..]));
    let is_remarks = rows[position].lone_cell().is_some_and(|(_, c)| words::means("remarks", c));
    above > 2 && above > below || above > 0 && is_remarks
}

/// How many different fields a row names. `None` if it reads as a bug and not as headings.
fn fields_named(row: &Row, options: &Options) -> Option<usize> {
    let field = |cell| options.field_of(cell).or_else(|| Some(field_of(cell, Tool::List)?.0));
    let named: Vec<(Field, &str)> =
        row.filled().filter_map(|cell| Some((field(cell)?, cell))).collect();
    let fields = named.iter().map(|(field, _)| field).collect::<BTreeSet<_>>().len();
    // "Fixed" and "Bug" may be headings, or the status and the type of a bug.
    let sure = named.iter().filter(|(_, cell)| meaning::usual(cell).is_none()).count();
    let others = || row.filled().filter(|cell| field(cell).is_none());
    let is_headings = sure >= FIELDS_BEYOND_DOUBT
        || row.filled().any(|cell| options.field_of(cell).is_some())
        || sure == 2 && !others().any(is_figure)
        || sure == 1 && !others().any(|cell| is_figure(cell) || is_statement(cell));
    is_headings.then_some(fields)
}

fn is_figure(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() || Spelling::of(cell).is_some()
}

/// A heading may be as long as a sentence if it asks something or explains itself.
fn is_statement(cell: &str) -> bool {
    let heading = cell.split('(').find(|part| !part.is_empty()).unwrap_or(cell);
    words::is_sentence(heading) && !cell.ends_with(['?', ':']) && !words::means("detail", heading)
}

/// Whether a row is so plainly headings that it ends the table above it.
fn starts_table(row: &Row, options: &Options) -> bool {
    if row.filled().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit())) {
        return false;
    }
    let field = |cell| options.field_of(cell).or_else(|| Some(field_of(cell, Tool::List)?.0));
    let fields: Vec<Field> = row.filled().filter_map(field).collect();
    fields.iter().any(|field| matches!(field, Field::Title | Field::Description))
        && fields.len() * 2 > row.filled().count()
        && fields.len() > 1
        && fields_named(row, options).is_some()
        && row.filled().filter(|cell| meaning::usual(cell).is_none()).count() > 1
        && !row.filled().any(|cell| field(cell).is_none() && is_statement(cell))
}

fn headed(mut rows: Vec<Row>, first: usize, options: &Options, notes: &mut Notes) -> Vec<Table> {
    let body = rows.split_off(first + 1);
    let mut table = under(rows.pop().expect("the headings are among the rows"));
    let mut above = rows;
    let mut tables = Vec::new();
    for row in body {
        if repeats_headings(&row, &table) {
            continue;
        }
        if !starts_table(&row, options) {
            table.rows.push(row);
            continue;
        }
        let name = table.rows.pop_if(|last| last.lone_cell().is_some_and(|(_, t)| is_name(t)));
        tables.push((std::mem::replace(&mut above, Vec::from_iter(name)), table));
        table = under(row);
    }
    tables.push((above, table));

    let named = tables.into_iter().map(|(above, mut table)| {
        // The title of a table says what its rows are. A legend of several lines does not.
        let titles = above.iter().filter_map(|row| Some(Section::new(row.lone_cell()?.1, options)));
        let mut telling = titles.filter(Section::tells_of_rows);
        if let (Some(section), None) = (telling.next(), telling.next()) {
            let sections = table.rows.first().map(|row| row.sections.with(section));
            table
                .rows
                .iter_mut()
                .for_each(|row| row.sections = sections.clone().unwrap_or_default());
        }
        leave_out_titles(&above, notes);
        table
    });
    named.collect()
}

fn is_name(text: &str) -> bool {
    !words::is_sentence(text) || meaning::usual(text).is_some()
}

/// As when the pages of an export are joined.
fn repeats_headings(row: &Row, table: &Table) -> bool {
    let cells = (0..row.cells.len().max(table.headings.len())).map(|at| {
        let heading = table.headings.get(at).map_or("", String::as_str);
        (row.cell(at).trim_start_matches('\u{feff}').trim_matches('"'), heading)
    });
    cells.into_iter().all(|(cell, heading)| cell == heading)
}

fn under(headings: Row) -> Table {
    let texts = headings.cells.iter().map(|cell| cell.trim().to_owned());
    Table { headings: texts.collect(), place: headings.place, ..Table::default() }
}

fn headless(rows: Vec<Row>) -> Table {
    Table { place: rows[0].place.clone(), layout: Layout::Headless, rows, ..Table::default() }
}

/// The first full row is a bug if it holds what no heading would.
fn without_known_headings(mut rows: Vec<Row>, options: &Options, notes: &mut Notes) -> Table {
    let width = usual_width(&rows);
    let is_full = |row: &Row| row.filled().count() * 2 > width;
    let first = rows.iter().position(is_full).unwrap_or(0);
    let is_divider =
        |cell| meaning::usual(cell).is_some() || Section::new(cell, options).is_divider();
    let is_section = width == 1 && rows[first].filled().all(is_divider);
    if is_section || rows[first].filled().any(|cell| is_figure(cell) || is_statement(cell)) {
        return headless(rows);
    }
    let body = rows.split_off(first + 1);
    let headings = rows.pop().expect("the headings are among the rows");
    leave_out_titles(&rows, notes);
    Table { rows: body, layout: Layout::Unfamiliar, ..under(headings) }
}

fn leave_out_titles(rows: &[Row], notes: &mut Notes) {
    for row in rows {
        notes.leave_out(&row.place, "Rows above the headings were left out");
    }
}

/// The median number of filled cells in a row.
pub fn usual_width(rows: &[Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.filled().count()).collect();
    widths.retain(|width| *width > 0);
    widths.sort_unstable();
    widths.get(widths.len() / 2).copied().unwrap_or(0)
}

/// Gives every column a place among the headings, and makes one more of the rows' colours, which
/// may be all that says what is fixed.
fn add_colours(table: &mut Table, options: &Options) -> Result<(), ImportError> {
    let filled = |row: &Row| row.cells.iter().rposition(|cell| !cell.trim().is_empty());
    let widest = table.rows.iter().filter_map(filled).max().map_or(0, |last| last + 1);
    let width = table.headings.len().max(widest);
    table.headings.resize(width, String::new());

    let is_plain = table.rows.windows(2).all(|pair| pair[0].colour == pair[1].colour);
    let is_banded =
        table.rows.len() > 4 && table.rows.windows(3).all(|rows| rows[0].colour == rows[2].colour);
    if !is_plain && !is_banded {
        Budget::default().spend(width.saturating_mul(table.rows.len()))?;
        table.headings.push(COLOUR.to_owned());
        // Among full rows, one with a single cell is a divider, and its colour says nothing.
        let is_narrow = usual_width(&table.rows) == 1;
        for row in table.rows.iter_mut().filter(|row| is_narrow || row.lone_cell().is_none()) {
            if !row.lone_cell().is_some_and(|(_, t)| Section::new(t, options).is_divider()) {
                row.cells.resize(width, String::new());
                row.cells.extend(row.colour.clone());
            }
        }
    }
    Ok(())
}

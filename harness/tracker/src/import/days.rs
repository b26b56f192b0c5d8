//! The order of day and month, which is settled for a whole column and never for one cell.

use std::collections::BTreeMap;

use super::columns::Columns;
use super::contents::tick;
use super::error::quoted;
use super::lists::List;
use super::meaning;
use super::spelling::{Spelling, has_offset};
use super::table::Row;
use super::{Field, Notes, Options, Place};
use crate::vocabulary::named_enum;
use crate::{Date, Remedy};

named_enum! {
    /// The order of the parts in a date such as 03/04/05.
    DateOrder {
        DayFirst = "day-first" | "dmy",
        MonthFirst = "month-first" | "mdy",
        YearFirst = "year-first" | "ymd",
    }
}

pub const ORDERS: [DateOrder; 3] =
    [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
const DATE_FIELDS: [Field; 3] = [Field::Reported, Field::Closed, Field::Updated];

/// The order that holds in each column of dates.
pub struct Days {
    orders: BTreeMap<Field, DateOrder>,
    /// The latest day that any time zone has reached.
    pub tomorrow: Date,
}

struct Cell<'a> {
    place: &'a Place,
    text: &'a str,
    spelling: Spelling,
}

impl Days {
    pub fn settle(lists: &[List], options: &Options, notes: &mut Notes) -> Days {
        let mut possible = BTreeMap::new();
        for field in DATE_FIELDS {
            let cells = cells_of(lists, field, notes);
            if cells.iter().any(|cell| has_offset(cell.text)) {
                notes.say("Times with a zone keep the day as written, which in UTC may be another");
            }
            possible
                .insert(field, (orders_that_fit(&cells, field, options.date_order, notes), cells));
        }
        // One program wrote all the columns, so one that is plain speaks for the others.
        let fits_all = |order: &DateOrder| possible.values().all(|(fit, _)| fit.contains(order));
        let shared: Vec<DateOrder> = ORDERS.into_iter().filter(fits_all).collect();

        let mut settled = BTreeMap::new();
        for (field, (own, cells)) in &possible {
            let orders = if shared.is_empty() { own } else { &shared };
            settled.insert(*field, choose(orders, cells, notes));
        }
        Days { orders: settled, tomorrow: Date::today().plus_days(1) }
    }

    pub fn get(&self, row: &Row, columns: &Columns, field: Field) -> Option<Date> {
        Spelling::of(columns.value(row, field)?)?.read(self.orders[&field])
    }
}

fn cells_of<'a>(lists: &'a [List], field: Field, notes: &mut Notes) -> Vec<Cell<'a>> {
    let filled = lists.iter().flat_map(|List { table, columns, .. }| {
        table.rows.iter().filter_map(move |row| Some((&row.place, columns.value(row, field)?)))
    });
    // A column of close dates may say "Open" or "yes" where it has none, and a formula gives 0.
    let is_word = |text: &str| {
        text == "0"
            || field == Field::Closed && (tick(text).is_some() || meaning::alone(text).is_some())
    };
    let (mut cells, mut example) = (Vec::new(), None);
    for (place, text) in filled.filter(|(_, text)| !is_word(text)) {
        match Spelling::of(text).filter(Spelling::is_a_day) {
            Some(spelling) => cells.push(Cell { place, text, spelling }),
            None => {
                let example = quoted(example.get_or_insert(text));
                let question = format!("{example} is not a date; write it like 2011-03-31");
                notes.ask(place, &question).remedy(Remedy::LeaveOut(field));
            }
        }
    }
    cells
}

fn orders_that_fit(
    cells: &[Cell],
    field: Field,
    given: Option<DateOrder>,
    notes: &mut Notes,
) -> Vec<DateOrder> {
    let this_year = Date::today().plus_days(1).year();
    let mut orders = given.map_or(ORDERS.to_vec(), |order| vec![order]);
    let mut witness = "that you gave".to_owned();
    for Cell { place, text, spelling } in cells {
        let fits = |order: &DateOrder| match given {
            Some(_) => spelling.read(*order).is_some(),
            None => spelling.is_plausible(*order, this_year),
        };
        let fitting: Vec<DateOrder> = orders.iter().copied().filter(fits).collect();
        let text = quoted(text);
        if fitting.is_empty() && orders == ORDERS {
            let question = format!("cannot tell the year in {text}");
            notes.ask(place, &question).remedy(Remedy::Dates(orders));
            return vec![DateOrder::DayFirst];
        } else if fitting.is_empty() {
            let question = format!(
                "the date {text} does not have its day and month in the order {witness}; write \
                 the whole column one way, best like 2011-03-31"
            );
            notes.ask(place, &question).remedy(Remedy::LeaveOut(field));
            break;
        } else if fitting.len() < orders.len() {
            (orders, witness) = (fitting, format!("of {text} on {place}"));
        }
    }
    orders
}

fn choose(orders: &[DateOrder], cells: &[Cell], notes: &mut Notes) -> DateOrder {
    let is_in_doubt = |cell: &&Cell| {
        orders.iter().any(|order| cell.spelling.read(*order) != cell.spelling.read(orders[0]))
    };
    let Some(cell) = cells.iter().find(is_in_doubt) else { return orders[0] };
    // Nobody puts the month first between dots.
    let is_dotted = cell.text.chars().find(|c| !c.is_ascii_digit()) == Some('.');
    let note = match is_dotted && orders[0] == DateOrder::DayFirst {
        true => notes.say("Dotted dates were read day-first, as is the custom"),
        false => {
            let text = quoted(cell.text);
            notes.ask(
                cell.place,
                &format!("the date {text} is ambiguous, and no other settles its order"),
            )
        }
    };
    note.remedy(Remedy::Dates(orders.to_vec()));
    orders[0]
}

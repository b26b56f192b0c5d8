//! The order of day and month, which is settled for a whole column and never for one cell.

use std::collections::BTreeMap;

use super::columns::Columns;
use super::contents::tick;
use super::error::quoted;
use super::lists::List;
use super::meaning;
use super::spelling::{Spelling, has_offset};
use super::table::Row;
use super::{Field, ImportError, Notes, Options, Place};
use crate::Date;
use crate::vocabulary::named_enum;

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
    pub fn settle(
        lists: &[List],
        options: &Options,
        notes: &mut Notes,
    ) -> Result<Days, ImportError> {
        let mut possible = BTreeMap::new();
        for field in DATE_FIELDS {
            let cells = cells_of(lists, field)?;
            if cells.iter().any(|cell| has_offset(cell.text)) {
                notes.say("Times with a zone keep the day as written, which in UTC may be another");
            }
            possible.insert(field, (orders_that_fit(&cells, options.date_order)?, cells));
        }
        // One program wrote all the columns, so one that is plain speaks for the others.
        let fits_all = |order: &DateOrder| possible.values().all(|(fit, _)| fit.contains(order));
        let shared: Vec<DateOrder> = ORDERS.into_iter().filter(fits_all).collect();

        let mut settled = BTreeMap::new();
        for (field, (own, cells)) in &possible {
            let orders = if shared.is_empty() { own } else { &shared };
            settled.insert(*field, choose(orders, cells, notes)?);
        }
        Ok(Days { orders: settled, tomorrow: Date::today().plus_days(1) })
    }

    pub fn get(&self, row: &Row, columns: &Columns, field: Field) -> Option<Date> {
        Spelling::of(columns.value(row, field)?)?.read(self.orders[&field])
    }
}

fn cells_of(lists: &[List], field: Field) -> Result<Vec<Cell<'_>>, ImportError> {
    let filled = lists.iter().flat_map(|List { table, columns, .. }| {
        table.rows.iter().filter_map(move |row| Some((&row.place, columns.value(row, field)?)))
    });
    // A column of close dates may say "Open" or "yes" where it has none, and a formula gives 0.
    let is_word = |text: &str| {
        text == "0"
            || field == Field::Closed && (tick(text).is_some() || meaning::alone(text).is_some())
    };
    let cells = filled.filter(|(_, text)| !is_word(text)).map(|(place, text)| {
        let spelling = Spelling::of(text).filter(Spelling::is_a_day).ok_or_else(|| {
            let problem = format!(
                "{} is not a date. Write it like 2011-03-31, or leave the column out with \
                 --column {field}=",
                quoted(text)
            );
            ImportError::BadRow { place: place.clone(), problem }
        })?;
        Ok(Cell { place, text, spelling })
    });
    cells.collect()
}

fn orders_that_fit(
    cells: &[Cell],
    given: Option<DateOrder>,
) -> Result<Vec<DateOrder>, ImportError> {
    let this_year = Date::today().plus_days(1).year();
    let mut orders = given.map_or(ORDERS.to_vec(), |order| vec![order]);
    let mut witness = "--dates".to_owned();
    for cell in cells {
        let before = orders.len();
        orders.retain(|order| match given {
            Some(_) => cell.spelling.read(*order).is_some(),
            None => cell.spelling.is_plausible(*order, this_year),
        });
        if orders.is_empty() {
            let problem = if before == ORDERS.len() {
                format!(
                    "cannot tell the year in {}; give its order with --dates",
                    quoted(cell.text)
                )
            } else {
                format!(
                    "the date {} does not have its day and month in the order of {witness}. \
                     Write the whole column one way, best like 2011-03-31",
                    quoted(cell.text)
                )
            };
            return Err(ImportError::BadRow { place: cell.place.clone(), problem });
        }
        if orders.len() < before {
            witness = format!("{} on {}", quoted(cell.text), cell.place);
        }
    }
    Ok(orders)
}

fn choose(
    orders: &[DateOrder],
    cells: &[Cell],
    notes: &mut Notes,
) -> Result<DateOrder, ImportError> {
    let is_in_doubt = |cell: &&Cell| {
        orders.iter().any(|order| cell.spelling.read(*order) != cell.spelling.read(orders[0]))
    };
    let Some(cell) = cells.iter().find(is_in_doubt) else { return Ok(orders[0]) };
    match customary_order(cell.text).filter(|order| orders.contains(order)) {
        Some(order) => {
            notes.say(&format!(
                "Dates were read {order}, as is the custom for their form; --dates changes that"
            ));
            Ok(order)
        }
        None => {
            let flags: Vec<String> =
                orders.iter().map(|order| format!("--dates {order}")).collect();
            let (text, flags) = (cell.text.to_owned(), flags.join(" or "));
            Err(ImportError::AmbiguousDates { place: cell.place.clone(), text, flags })
        }
    }
}

/// Nobody puts the month first between dots.
fn customary_order(text: &str) -> Option<DateOrder> {
    let separator = text.chars().find(|c| !c.is_ascii_digit())?;
    (separator == '.').then_some(DateOrder::DayFirst)
}

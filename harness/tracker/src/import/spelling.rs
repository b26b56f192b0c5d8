//! One date as people and programs spell it. It keeps the day as written, whatever its time zone.

use super::days::{DateOrder, ORDERS};
use super::words::{MONTHS, narrow};
use crate::Date;

/// Two-digit years from this one up are of the twentieth century.
const CENTURY_PIVOT: u32 = 70;
/// The number by which spreadsheets know 1970-01-01.
const SERIAL_OF_EPOCH: i64 = 25_569;
const SECONDS_A_DAY: i64 = 86_400;

/// What one cell says before the order of its column is known.
pub enum Spelling {
    Plain(Date),
    Numbers { parts: [u32; 3], separator: char },
}

impl Spelling {
    pub fn of(text: &str) -> Option<Spelling> {
        let text: &str = &text.chars().map(narrow).collect::<String>();
        if let Some(date) = counted(text) {
            return Some(Spelling::Plain(date));
        }
        let text = without_time(text);
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
        let numbers: Vec<u32> = numbers.map(str::parse).collect::<Result<_, _>>().ok()?;
        // The last such word, because Spanish and French Tuesdays look like March.
        let words = text.rsplit(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1);
        let month = words.filter_map(|word| MONTHS.complete(word)?.parse().ok()).next();

        let plain = |year, month, day| day_of(year, month, day).map(Spelling::Plain);
        match (month, numbers.as_slice()) {
            (Some(month), &[year @ (100..), day, ..] | &[day, year, ..]) => plain(year, month, day),
            (None, &[year @ (100..), month, day, ..]) => plain(year, month, day),
            (None, &[year, month, day, ..]) if text.contains('年') => plain(year, month, day),
            (None, &[day, month, year, ..]) if text.contains('月') => plain(year, month, day),
            (None, &[first, second, third, ..]) => {
                let separator = text.chars().find(|c| "/-.".contains(*c))?;
                Some(Spelling::Numbers { parts: [first, second, third], separator })
            }
            _ => None,
        }
    }

    pub fn read(&self, order: DateOrder) -> Option<Date> {
        match (self, order) {
            (Spelling::Plain(date), _) => Some(*date),
            (&Spelling::Numbers { parts: [day, month, year], .. }, DateOrder::DayFirst)
            | (&Spelling::Numbers { parts: [month, day, year], .. }, DateOrder::MonthFirst)
            | (&Spelling::Numbers { parts: [year, month, day], .. }, DateOrder::YearFirst) => {
                day_of(year, month, day)
            }
        }
    }

    pub fn is_a_day(&self) -> bool {
        ORDERS.iter().any(|order| self.read(*order).is_some())
    }

    /// The day, if every order that gives one gives the same.
    pub fn beyond_doubt(&self) -> Option<Date> {
        let mut days = ORDERS.iter().filter_map(|order| self.read(*order));
        days.next().filter(|first| days.all(|day| day == *first))
    }

    /// A short year that lands in the future is more likely a day, and one comes first only
    /// between dashes.
    pub fn is_plausible(&self, order: DateOrder, this_year: i32) -> bool {
        self.read(order).is_some_and(|date| match self {
            Spelling::Numbers { parts: [_, _, 0..100], separator } => {
                date.year() <= this_year && (order != DateOrder::YearFirst || *separator == '-')
            }
            _ => true,
        })
    }
}

fn day_of(year: u32, month: u32, day: u32) -> Option<Date> {
    let century = match year {
        ..CENTURY_PIVOT => 2000,
        CENTURY_PIVOT..100 => 1900,
        _ => 0,
    };
    Date::new(i32::try_from(year + century).ok()?, month, day)
}

/// A date written as one number: a spreadsheet's serial, `20110331`, or Unix time in seconds,
/// milliseconds or (in Trac) microseconds.
fn counted(text: &str) -> Option<Date> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
        return None;
    }
    let number = |digits: &str| digits.parse::<i64>().ok();
    let days = match whole.len() {
        5 => number(whole)? - SERIAL_OF_EPOCH,
        8 => return format!("{}-{}-{}", &whole[..4], &whole[4..6], &whole[6..]).parse().ok(),
        10 | 13 | 16 => number(&whole[..10])? / SECONDS_A_DAY,
        _ => return None,
    };
    // Through text, so that the limits on the year apply.
    Date::new(1970, 1, 1)?.plus_days(days).to_string().parse().ok()
}

/// Drops a time of day, with any zone joined to it, from wherever it stands.
fn without_time(text: &str) -> String {
    let Some((before, after)) = text.split_once(':') else { return text.to_owned() };
    let before = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let after = after.trim_start_matches(|c: char| c.is_ascii_digit() || ":.Z+-".contains(c));
    format!("{before} {after}")
}

/// Whether a time of day names a zone other than UTC.
pub fn has_offset(text: &str) -> bool {
    let zone = text.split_once(':').and_then(|(_, time)| time.rsplit_once(['+', '-']));
    zone.is_some_and(|(_, hours)| hours.contains(|digit| ('1'..='9').contains(&digit)))
}

//! Dates, counts and shares as a report writes them.

use quiver_tracker::figures::{Age, Period};
use quiver_tracker::{Date, Month};

const ABBREVIATION: usize = 3;

/// `1 bug`, `2 bugs`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// `+3`, `-3`, `0`.
pub fn signed(change: i64) -> String {
    if change == 0 { "0".to_owned() } else { format!("{change:+}") }
}

/// `3 March 2011`.
pub fn day(date: Date) -> String {
    format!("{} {}", date.day(), month(date.month()))
}

/// `3 Mar`.
pub fn short_day(date: Date) -> String {
    format!("{} {}", date.day(), short_month(date.month()))
}

/// `March 2011`.
pub fn month(month: Month) -> String {
    format!("{} {}", month.name(), month.year())
}

/// `Mar`.
pub fn short_month(month: Month) -> &'static str {
    &month.name()[..ABBREVIATION]
}

pub fn period(period: Period) -> String {
    period.month().map_or_else(|| format!("{} to {}", day(period.from), day(period.to)), month)
}

/// A run of years or months: `January to May 2011`.
pub fn ages(first: Age, last: Age) -> String {
    match (first, last) {
        _ if first == last => age(first),
        (Age::Month(from), Age::Month(to)) if from.year() == to.year() => {
            format!("{} to {}", from.name(), month(to))
        }
        _ => format!("{} to {}", age(first), age(last)),
    }
}

/// `Jan–May`.
pub fn short_ages(first: Age, last: Age) -> String {
    if first == last {
        short_age(first)
    } else {
        format!("{}–{}", short_age(first), short_age(last))
    }
}

fn age(age: Age) -> String {
    match age {
        Age::Month(first_reported) => month(first_reported),
        other => other.to_string(),
    }
}

/// Short enough to head a column of numbers.
pub fn short_age(age: Age) -> String {
    match age {
        Age::Month(month) => short_month(month).to_owned(),
        Age::Year(year) => year.to_string(),
        Age::Unknown => age.to_string(),
    }
}

/// To the nearest per cent, but never none for some, nor all for most.
pub fn share(part: usize, whole: usize) -> String {
    match (part * 100 + whole / 2).checked_div(whole).unwrap_or(0) {
        0 if part > 0 => "<1%".to_owned(),
        100 if part < whole => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

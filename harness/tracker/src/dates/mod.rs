//! Days and months. This is the only module that knows of chrono.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, Local, Months, NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};

const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// A year outside these is a slip of the keyboard, and would stretch every chart over centuries.
const YEARS: std::ops::RangeInclusive<i32> = 1970..=2199;

/// A calendar day, written as in ISO 8601.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Date(NaiveDate);

impl Date {
    /// `None` if there is no such day.
    pub fn new(year: i32, month: u32, day: u32) -> Option<Date> {
        NaiveDate::from_ymd_opt(year, month, day).filter(|_| YEARS.contains(&year)).map(Date)
    }

    /// Today on this machine's calendar.
    pub fn today() -> Date {
        Date(Local::now().date_naive())
    }

    pub fn year(self) -> i32 {
        self.0.year()
    }

    pub fn day(self) -> u32 {
        self.0.day()
    }

    pub fn month(self) -> Month {
        Month(self.plus_days(1 - i64::from(self.day())))
    }

    pub fn plus_days(self, days: i64) -> Date {
        Date(self.0 + TimeDelta::days(days))
    }

    pub fn days_since(self, earlier: Date) -> i64 {
        (self.0 - earlier.0).num_days()
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Date, String> {
        let parse = || {
            let (year, rest) = text.trim().split_once('-')?;
            let (month, day) = rest.split_once('-')?;
            Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
        };
        parse().ok_or_else(|| format!("{text:?} is not a day; write it like 2011-03-31"))
    }
}

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Date, String> {
        text.parse()
    }
}

impl From<Date> for String {
    fn from(date: Date) -> String {
        date.to_string()
    }
}

/// A calendar month, written `2011-03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "String")]
pub struct Month(Date);

impl Month {
    pub fn first_day(self) -> Date {
        self.0
    }

    pub fn last_day(self) -> Date {
        self.next().first_day().plus_days(-1)
    }

    pub fn year(self) -> i32 {
        self.0.year()
    }

    /// From 1 for January.
    pub fn number(self) -> u32 {
        self.0.0.month()
    }

    pub fn name(self) -> &'static str {
        MONTH_NAMES[self.0.0.month0() as usize]
    }

    pub fn next(self) -> Month {
        Month(Date(self.0.0 + Months::new(1)))
    }

    pub fn previous(self) -> Month {
        self.0.plus_days(-1).month()
    }

    /// This month and each later one up to and including `last`.
    pub fn through(self, last: Month) -> impl Iterator<Item = Month> {
        std::iter::successors(Some(self), |month| Some(month.next()))
            .take_while(move |month| *month <= last)
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}", self.year(), self.number())
    }
}

impl FromStr for Month {
    type Err = String;

    fn from_str(text: &str) -> Result<Month, String> {
        let first_day = format!("{}-01", text.trim()).parse();
        first_day.map(Month).map_err(|_| format!("{text:?} is not a month; write it like 2011-03"))
    }
}

impl From<Month> for String {
    fn from(month: Month) -> String {
        month.to_string()
    }
}

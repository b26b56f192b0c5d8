//! Open bugs by phase, by date first reported, and by both.

use std::collections::HashMap;
use std::fmt;

use super::timeline::Timeline;
use super::{Flow, Period};
use crate::phase::{UNKNOWN, lineage};
use crate::{Bug, Date, Month};

/// When a bug was first reported: a whole year, or a month of the period's last year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Year(i32),
    Month(Month),
    Unknown,
}

impl Age {
    fn of(reported: Option<Date>, period: Period) -> Age {
        match reported {
            Some(date) if date.year() < period.to.year() => Age::Year(date.year()),
            Some(date) => Age::Month(date.month()),
            None => Age::Unknown,
        }
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Age::Year(year) => year.fmt(f),
            Age::Month(month) => month.fmt(f),
            Age::Unknown => f.write_str(UNKNOWN),
        }
    }
}

#[derive(Debug)]
pub struct AgeRow {
    pub age: Age,
    pub open: usize,
}

/// A phase's counts, which include those of the phases within it.
#[derive(Debug)]
pub struct PhaseRow {
    /// The whole path, or `unknown`.
    pub phase: String,
    pub open: usize,
    pub flow: Flow,
    /// In step with the rows by date first reported.
    pub open_by_age: Vec<usize>,
}

/// `open` is sorted, oldest first. Years and months with no bugs are listed too.
pub(super) fn by_first_reported(open: &[&Bug], period: Period) -> Vec<AgeRow> {
    let this_year = period.to.year();
    let first_year = open.first().and_then(|bug| bug.reported).map_or(this_year, Date::year);
    let january = Date::new(this_year, 1, 1).unwrap_or(period.to).month();
    let has_undated = open.last().is_some_and(|bug| bug.reported.is_none());

    let ages = (first_year..this_year).map(Age::Year);
    let ages = ages.chain(january.through(period.to.month()).map(Age::Month));
    let ages = ages.chain(has_undated.then_some(Age::Unknown));
    let mut rows: Vec<AgeRow> = ages.map(|age| AgeRow { age, open: 0 }).collect();
    for bug in open {
        let position = position_of(bug, &rows, period);
        rows[position].open += 1;
    }
    rows
}

/// Every phase with open bugs or with events in the period, each followed by those within it.
pub(super) fn by_phase(
    timelines: &[Timeline],
    period: Period,
    ages: &[AgeRow],
    order: &OrderOfPlay,
) -> Vec<PhaseRow> {
    let mut rows: HashMap<&str, PhaseRow> = HashMap::new();
    for timeline in timelines {
        let age =
            timeline.is_open_after(period.to).then(|| position_of(timeline.bug, ages, period));
        if age.is_none() && timeline.during(period).next().is_none() {
            continue;
        }
        for phase in lineage(timeline.bug.phase.as_deref().unwrap_or(UNKNOWN)) {
            let row = rows.entry(phase).or_insert_with(|| PhaseRow {
                phase: phase.to_owned(),
                open: 0,
                flow: Flow::default(),
                open_by_age: vec![0; ages.len()],
            });
            row.flow.add(timeline, period);
            if let Some(age) = age {
                row.open += 1;
                row.open_by_age[age] += 1;
            }
        }
    }

    let mut rows: Vec<(&str, PhaseRow)> = rows.into_iter().collect();
    rows.sort_by_cached_key(|(phase, _)| order.place(Some(phase)));
    rows.into_iter().map(|(_, row)| row).collect()
}

/// Sorts phases as they are played, each before those within it. The project's own come first,
/// then any others by name, and last `unknown`.
pub(super) struct OrderOfPlay<'a>(HashMap<&'a str, usize>);

impl<'a> OrderOfPlay<'a> {
    pub fn new(known: &'a [String]) -> Self {
        let mut ranks = HashMap::new();
        for (rank, phase) in known.iter().flat_map(|phase| lineage(phase)).enumerate() {
            ranks.entry(phase).or_insert(rank);
        }
        OrderOfPlay(ranks)
    }

    pub fn place<'p>(&self, phase: Option<&'p str>) -> Vec<(bool, usize, &'p str)> {
        let rank = |phase: &str| self.0.get(phase).copied().unwrap_or(usize::MAX);
        lineage(phase.unwrap_or(UNKNOWN)).map(|step| (step == UNKNOWN, rank(step), step)).collect()
    }
}

fn position_of(open_bug: &Bug, rows: &[AgeRow], period: Period) -> usize {
    let age = Age::of(open_bug.reported, period);
    rows.partition_point(|row| row.age < age)
}

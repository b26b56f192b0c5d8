//! Fixes by release and by month.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::Period;
use super::breakdown::OrderOfPlay;
use super::notes::{self, ReleaseNotes};
use super::timeline::{Movement, Step, Timeline};
use crate::{Date, Ledger, Month, Release, Releases};

const MONTHS_SHOWN: usize = 12;

#[derive(Debug)]
pub struct Fixes<'a> {
    /// The period's releases. Each has all its fixes, whenever they were made.
    pub releases: Vec<ReleaseRow>,
    /// The fixes that no release had carried by the period's end.
    pub awaiting_release: usize,
    /// The period's fixes in versions that are not on the release list.
    pub in_unlisted_versions: BTreeMap<String, usize>,
    /// The bugs behind the three figures above, and the period's other fixes, by version. Those
    /// awaiting a release are last.
    pub notes: Vec<ReleaseNotes<'a>>,
    /// `None` if nothing was fixed in an earlier month.
    pub earlier_average: Option<Average>,
    /// The period's months and those just before, up to its last day.
    pub by_month: Vec<MonthRow>,
    /// The period's months alone, each cut to the days that are within it.
    pub by_own_month: Vec<MonthRow>,
}

#[derive(Debug, Serialize)]
pub struct ReleaseRow {
    pub version: String,
    pub date: Date,
    pub fixes: usize,
}

/// Over every month from that of the first fix to the last one before the period.
#[derive(Debug, Serialize)]
pub struct Average {
    pub fixed_per_month: f64,
    pub months: usize,
}

#[derive(Debug, Serialize)]
pub struct MonthRow {
    pub month: Month,
    pub opened: usize,
    pub fixed: usize,
}

/// Every release, earliest first.
pub fn fixes_by_release(ledger: &Ledger) -> Vec<ReleaseRow> {
    release_rows(&Timeline::of_all(ledger), ledger.releases())
}

impl<'a> Fixes<'a> {
    pub(super) fn of(
        timelines: &[Timeline<'a>],
        releases: &'a Releases,
        period: Period,
        order: &OrderOfPlay,
    ) -> Self {
        let notes = notes_of(timelines, releases, period, order);
        let unlisted = notes.iter().filter(|notes| notes.date.is_none());
        let mut rows = release_rows(timelines, releases);
        rows.retain(|row| period.contains(row.date));
        let months = every_month(timelines, period, None);
        Fixes {
            releases: rows,
            awaiting_release: notes.iter().find(|it| it.version.is_none()).map_or(0, |it| it.fixes),
            in_unlisted_versions: unlisted
                .filter_map(|notes| Some((notes.version?.to_owned(), notes.fixes)))
                .collect(),
            notes,
            earlier_average: average_before(&months, period.from.month()),
            by_month: latest(months, period),
            by_own_month: every_month(timelines, period, Some(period.from)),
        }
    }
}

fn notes_of<'a>(
    timelines: &[Timeline<'a>],
    releases: &'a Releases,
    period: Period,
    order: &OrderOfPlay,
) -> Vec<ReleaseNotes<'a>> {
    // In a project that lists no releases, every fix ever made would wait for one.
    let awaited_since = releases.all().is_empty().then_some(period.from);
    let version_of = |step: &Step<'a>| {
        let version = step.version(releases);
        let fixed_on = step.day.filter(|day| step.movement == Movement::Fixed && *day <= period.to);
        let is_new = fixed_on >= Some(period.from);
        let waiting = (fixed_on.is_some() && fixed_on >= awaited_since).then_some(None);
        match version.map(|version| releases.get(version)) {
            None => waiting,
            Some(Some(release)) if release.date > period.to => waiting,
            Some(Some(release)) if period.contains(release.date) => Some(version),
            Some(_) => is_new.then_some(version),
        }
    };
    let mut all: Vec<_> =
        notes::by_version(timelines, releases, order, version_of).into_values().collect();
    all.sort_by_key(|notes| {
        let number = notes.version.and_then(|version| releases.get(version)).map(|r| r.number);
        (notes.version.is_none(), notes.date.is_none(), notes.date, number, notes.version)
    });
    all
}

fn release_rows(timelines: &[Timeline], releases: &Releases) -> Vec<ReleaseRow> {
    let mut fixes: HashMap<&str, usize> = HashMap::new();
    let steps = timelines.iter().flat_map(|timeline| &timeline.steps);
    for version in steps.filter_map(|step| step.version(releases)) {
        *fixes.entry(version).or_default() += 1;
    }
    let row = |release: &Release| ReleaseRow {
        version: release.version.clone(),
        date: release.date,
        fixes: fixes.get(release.version.as_str()).copied().unwrap_or(0),
    };
    releases.all().iter().map(row).collect()
}

/// From a day, or else from the first month in which anything happened, to the period's end.
fn every_month(timelines: &[Timeline], period: Period, since: Option<Date>) -> Vec<MonthRow> {
    let steps = timelines.iter().flat_map(|timeline| &timeline.steps);
    let dated = steps.filter_map(|step| Some((step.day?, step.movement)));
    let mut counts: BTreeMap<Month, (usize, usize)> =
        BTreeMap::from([(period.from.month(), (0, 0))]);
    for (day, movement) in dated.filter(|(day, _)| since <= Some(*day) && *day <= period.to) {
        let (opened, fixed) = counts.entry(day.month()).or_default();
        *opened += usize::from(movement == Movement::Opened);
        *fixed += usize::from(movement == Movement::Fixed);
    }
    let first = counts.keys().next().copied().unwrap_or(period.from.month());
    let row = |month| {
        let (opened, fixed) = counts.get(&month).copied().unwrap_or_default();
        MonthRow { month, opened, fixed }
    };
    first.through(period.to.month()).map(row).collect()
}

fn average_before(months: &[MonthRow], end: Month) -> Option<Average> {
    let since_first_fix = months.iter().skip_while(|row| row.fixed == 0);
    let earlier: Vec<usize> =
        since_first_fix.take_while(|row| row.month < end).map(|row| row.fixed).collect();
    let total: usize = earlier.iter().sum();
    let months = earlier.len();
    (months > 0).then(|| Average { fixed_per_month: total as f64 / months as f64, months })
}

fn latest(mut months: Vec<MonthRow>, period: Period) -> Vec<MonthRow> {
    let before_period = months.partition_point(|row| row.month < period.from.month());
    months.split_off(before_period.min(months.len().saturating_sub(MONTHS_SHOWN)))
}

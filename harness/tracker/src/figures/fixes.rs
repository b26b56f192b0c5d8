//! Fixes by release and by month.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::Period;
use super::notes::{self, ReleaseNotes};
use super::timeline::{Movement, Step, Timeline};
use crate::{Date, Ledger, Month, Release, Releases};

const MONTHS_SHOWN: usize = 12;

#[derive(Debug)]
pub struct Fixes<'a> {
    /// The period's releases. Each has all its fixes, whenever they were made.
    pub releases: Vec<ReleaseRow>,
    /// The period's fixes that no release had carried by its end.
    pub awaiting_release: usize,
    /// The period's fixes in versions that are not on the release list.
    pub in_unlisted_versions: BTreeMap<String, usize>,
    /// The bugs behind the three figures above, by version. Those awaiting a release are last.
    pub notes: Vec<ReleaseNotes<'a>>,
    /// `None` if nothing was fixed in an earlier month.
    pub earlier_average: Option<Average>,
    /// The period's months and those just before, up to its last day.
    pub by_month: Vec<MonthRow>,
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
        phases: &[String],
    ) -> Self {
        let mut in_unlisted_versions = BTreeMap::new();
        let mut awaiting_release = 0;
        let steps = timelines.iter().flat_map(|timeline| timeline.during(period));
        for fix in steps.filter(|step| step.movement == Movement::Fixed) {
            match fix.version(releases).map(|version| (version, releases.get(version))) {
                Some((_, Some(release))) if release.date <= period.to => {}
                Some((version, None)) => {
                    *in_unlisted_versions.entry(version.to_owned()).or_default() += 1
                }
                _ => awaiting_release += 1,
            }
        }
        let mut rows = release_rows(timelines, releases);
        rows.retain(|row| period.contains(row.date));
        let months = every_month(timelines, period);
        Fixes {
            releases: rows,
            awaiting_release,
            in_unlisted_versions,
            notes: notes_of(timelines, releases, period, phases),
            earlier_average: average_before(&months, period.from.month()),
            by_month: latest(months, period),
        }
    }
}

fn notes_of<'a>(
    timelines: &[Timeline<'a>],
    releases: &'a Releases,
    period: Period,
    phases: &[String],
) -> Vec<ReleaseNotes<'a>> {
    let version_of = |step: &Step<'a>| {
        let version = step.version(releases);
        let is_new =
            step.movement == Movement::Fixed && step.day.is_some_and(|day| period.contains(day));
        match version.and_then(|version| releases.get(version)) {
            Some(release) if release.date > period.to => is_new.then_some(None),
            Some(release) => period.contains(release.date).then_some(version),
            None => is_new.then_some(version),
        }
    };
    let mut all: Vec<_> =
        notes::by_version(timelines, releases, phases, version_of).into_values().collect();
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

/// From the first month in which anything happened to the period's end.
fn every_month(timelines: &[Timeline], period: Period) -> Vec<MonthRow> {
    let steps = timelines.iter().flat_map(|timeline| &timeline.steps);
    let dated = steps.filter_map(|step| Some((step.day?, step.movement)));
    let mut counts: BTreeMap<Month, (usize, usize)> =
        BTreeMap::from([(period.from.month(), (0, 0))]);
    for (day, movement) in dated.filter(|(day, _)| *day <= period.to) {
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

//! What each release fixed, bug by bug.

use std::collections::HashMap;

use serde::Serialize;

use super::breakdown::OrderOfPlay;
use super::lists::ListedBug;
use super::timeline::{Movement, Step, Timeline};
use crate::{Date, Ledger, Releases};

/// The fixes that one version carries, by phase in order of play and then by date.
#[derive(Debug, Serialize)]
pub struct ReleaseNotes<'a> {
    /// `None` for the fixes that await the next release.
    pub version: Option<&'a str>,
    /// `None` for a version that is not on the release list.
    pub date: Option<Date>,
    /// A bug that was fixed twice for this version counts twice, and is listed once.
    pub fixes: usize,
    pub bugs: Vec<FixedBug<'a>>,
}

#[derive(Debug, Serialize)]
pub struct FixedBug<'a> {
    #[serde(flatten)]
    pub bug: ListedBug<'a>,
    pub fixed_on: Option<Date>,
    /// It had been fixed before, and came back.
    pub fixed_before: bool,
    /// This fix did not hold.
    pub reopened_since: bool,
}

impl<'a> ReleaseNotes<'a> {
    /// For a version, or else for the next release. `None` if no release and no fix has that
    /// version. `phases` are those the project knows, in order of play.
    pub fn of(ledger: &'a Ledger, version: Option<&'a str>, phases: &[String]) -> Option<Self> {
        let releases = ledger.releases();
        let is_carried = |step: &Step<'a>| {
            let is_fix = version.is_some() || step.movement == Movement::Fixed;
            (is_fix && step.version(releases) == version).then_some(version)
        };
        let order = OrderOfPlay::new(phases);
        let mut all = by_version(&Timeline::of_all(ledger), releases, &order, is_carried);
        let is_known = version.is_none_or(|version| releases.get(version).is_some());
        all.remove(&version).or_else(|| is_known.then(|| ReleaseNotes::empty(version, releases)))
    }

    fn empty(version: Option<&'a str>, releases: &Releases) -> Self {
        let date = version.and_then(|version| releases.get(version)).map(|release| release.date);
        ReleaseNotes { version, date, fixes: 0, bugs: Vec::new() }
    }
}

/// `version_of` gives the notes that a step belongs in, if any.
pub(super) fn by_version<'a>(
    timelines: &[Timeline<'a>],
    releases: &Releases,
    order: &OrderOfPlay,
    version_of: impl Fn(&Step<'a>) -> Option<Option<&'a str>>,
) -> HashMap<Option<&'a str>, ReleaseNotes<'a>> {
    let mut all = HashMap::new();
    for Timeline { bug, steps } in timelines {
        let mut fixed_before = false;
        for (position, step) in steps.iter().enumerate() {
            if let Some(version) = version_of(step) {
                let notes =
                    all.entry(version).or_insert_with(|| ReleaseNotes::empty(version, releases));
                notes.fixes += 1;
                notes.bugs.pop_if(|last| last.bug.id == bug.id);
                notes.bugs.push(FixedBug {
                    bug: ListedBug::of(bug),
                    fixed_on: step.day.filter(|_| step.movement == Movement::Fixed),
                    fixed_before,
                    reopened_since: position + 1 < steps.len(),
                });
            }
            fixed_before |= step.movement == Movement::Fixed;
        }
    }
    for notes in all.values_mut() {
        notes
            .bugs
            .sort_by_cached_key(|fix| (order.place(fix.bug.phase), fix.fixed_on, fix.bug.title));
    }
    all
}

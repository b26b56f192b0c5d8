//! The bugs behind the counts, so that whoever reported one can find what became of it.

use serde::Serialize;

use super::Period;
use super::breakdown::OrderOfPlay;
use super::timeline::{Movement, Timeline};
use crate::{Bug, BugId, Closing, Date, Kind, Ledger, Resolution, Severity};

/// What a report publishes of a bug.
#[derive(Debug, Serialize)]
pub struct ListedBug<'a> {
    pub id: BugId,
    pub title: &'a str,
    pub phase: Option<&'a str>,
    pub reported: Option<Date>,
    pub kind: Option<Kind>,
    pub severity: Option<Severity>,
    /// A name, and never an e-mail address.
    pub reporter: Option<&'a str>,
    /// Its id in the tracker or list that it was imported from.
    pub imported_id: Option<&'a str>,
}

#[derive(Debug, Serialize)]
pub struct OpenBug<'a> {
    #[serde(flatten)]
    pub bug: ListedBug<'a>,
    /// The latest such day, up to the period's end.
    pub reopened_on: Option<Date>,
}

/// A closing that is not counted as a fix.
#[derive(Debug, Serialize)]
pub struct OtherOutcome<'a> {
    #[serde(flatten)]
    pub bug: ListedBug<'a>,
    /// `Fixed` only for a fix on an unknown day.
    pub resolution: Resolution,
    pub closed_on: Option<Date>,
    pub duplicate_of: Option<BugId>,
}

impl<'a> ListedBug<'a> {
    pub(super) fn of(bug: &'a Bug) -> Self {
        ListedBug {
            id: bug.id,
            title: &bug.title,
            phase: bug.phase.as_deref(),
            reported: bug.reported,
            kind: bug.kind,
            severity: bug.severity,
            reporter: bug.reporter.as_deref().and_then(without_address),
            imported_id: bug.source.as_ref().map(|source| &*source.id).filter(|id| !id.is_empty()),
        }
    }
}

/// Trackers name people by their e-mail addresses, and a report is published.
fn without_address(reporter: &str) -> Option<&str> {
    let reporter = reporter.trim().trim_start_matches(['@', '<']);
    let name = match reporter.split_once('@') {
        Some((start, _)) => start.rsplit_once([' ', '<', '(']).map_or(start, |(name, _)| name),
        None => reporter,
    };
    Some(name.trim_matches([' ', '"', ','])).filter(|name| !name.is_empty())
}

/// By phase in order of play, then oldest first.
pub(super) fn open_bugs<'a>(
    timelines: &[Timeline<'a>],
    period: Period,
    order: &OrderOfPlay,
) -> Vec<OpenBug<'a>> {
    let open = timelines.iter().filter_map(|timeline| {
        let latest = timeline.latest_by(period.to).filter(|step| step.movement.leaves_open())?;
        let reopened_on = latest.day.filter(|_| latest.movement == Movement::Reopened);
        Some(OpenBug { bug: ListedBug::of(timeline.bug), reopened_on })
    });
    let mut open: Vec<_> = open.collect();
    open.sort_by_cached_key(|open| (order.place(open.bug.phase), open.bug.reported));
    open
}

/// By resolution, then by date.
pub(super) fn other_outcomes<'a>(
    ledger: &'a Ledger,
    timelines: &[Timeline<'a>],
    period: Period,
) -> Vec<OtherOutcome<'a>> {
    let outcome = |bug: &'a Bug, closing: &Closing, closed_on| OtherOutcome {
        bug: ListedBug::of(bug),
        resolution: closing.resolution,
        closed_on,
        duplicate_of: closing.original,
    };
    let mut outcomes = Vec::new();
    for timeline in timelines {
        for step in timeline.during(period) {
            let closed_on = match step.movement {
                Movement::ClosedOtherwise => step.day,
                Movement::ClosedUndated => None,
                _ => continue,
            };
            outcomes.extend(step.closing.map(|closing| outcome(timeline.bug, closing, closed_on)));
        }
    }
    for bug in ledger.bugs().filter(|bug| bug.is_duplicate() && was_open_during(bug, period)) {
        outcomes.extend(bug.closing().map(|closing| outcome(bug, closing, bug.closed_on())));
    }
    outcomes.sort_by_key(|outcome| (outcome.resolution, outcome.closed_on));
    outcomes
}

/// A duplicate is in no other list, even in the months before it was found to be one.
fn was_open_during(closed: &Bug, period: Period) -> bool {
    closed.reported <= Some(period.to)
        && closed.closed_on().max(closed.reported) >= Some(period.from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reporter_is_named_without_an_address() {
        for (reporter, name) in [
            ("Ana Silva", Some("Ana Silva")),
            ("@ana", Some("ana")),
            ("ana@example.com", Some("ana")),
            ("<ana@example.com>", Some("ana")),
            ("\"Ana Silva\" <a.silva@example.com>", Some("Ana Silva")),
            ("Ana (a.silva@example.com)", Some("Ana")),
            ("@", None),
        ] {
            assert_eq!(without_address(reporter), name);
        }
    }
}

//! The figures of a status report, for any period.
//!
//! They use all that is known today: a bug since found to be a duplicate counts nowhere, even in
//! months that are past.

mod breakdown;
mod fixes;
mod lists;
mod notes;
mod timeline;

use std::collections::BTreeMap;

pub use breakdown::{Age, AgeRow, PhaseRow};
pub use fixes::{Average, Fixes, MonthRow, ReleaseRow, fixes_by_release};
pub use lists::{ListedBug, OpenBug, OtherOutcome};
pub use notes::{FixedBug, ReleaseNotes};

use crate::{Bug, Change, Date, Kind, Ledger, Month};
use breakdown::OrderOfPlay;
use timeline::{Movement, Timeline};

/// From the start of one day to the end of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn of_month(month: Month) -> Period {
        Period { from: month.first_day(), to: month.last_day() }
    }

    /// The month that this period covers exactly.
    pub fn month(self) -> Option<Month> {
        Some(self.from.month()).filter(|month| Period::of_month(*month) == self)
    }

    /// How many months it has, if it is made of whole ones.
    pub fn whole_months(self) -> Option<usize> {
        let (first, last) = (self.from.month(), self.to.month());
        let is_whole = self.from == first.first_day() && self.to == last.last_day();
        is_whole.then(|| first.through(last).count())
    }

    pub fn contains(self, date: Date) -> bool {
        (self.from..=self.to).contains(&date)
    }
}

#[derive(Debug)]
pub struct Figures<'a> {
    pub period: Period,
    /// At the end of the period.
    pub open: usize,
    /// At the end of the day before the period.
    pub open_before: usize,
    /// The lowest count at the end of a day, and the first day with it.
    pub low: (Date, usize),
    /// The count at the end of the first day, of the last, and of each day that moved a bug.
    pub open_by_day: Vec<(Date, usize)>,
    pub flow: Flow,
    pub by_phase: Vec<PhaseRow>,
    pub by_first_reported: Vec<AgeRow>,
    pub fixes: Fixes<'a>,
    /// Open bugs with a case that has been seen to fail.
    pub reproduced: usize,
    pub open_bugs: Vec<OpenBug<'a>>,
    pub other_outcomes: Vec<OtherOutcome<'a>>,
}

/// What happened during the period.
#[derive(Debug, Default)]
pub struct Flow {
    pub opened: usize,
    pub reopened: usize,
    /// A bug that is reopened and fixed again counts each time.
    pub fixed: usize,
    /// The different bugs among those fixes.
    pub bugs_fixed: usize,
    pub closed_otherwise: usize,
    /// Closed on an unknown day, and so taken off the count on the day they were opened.
    pub closed_undated: usize,
    /// Closings whose date is a tracker's last edit.
    pub estimated: usize,
    pub crashes_reported: usize,
    pub crashes_fixed: usize,
}

impl<'a> Figures<'a> {
    /// `phases` are those the project knows, in order of play.
    pub fn of(ledger: &'a Ledger, period: Period, phases: &[String]) -> Figures<'a> {
        let timelines = Timeline::of_all(ledger);
        let still_open = timelines.iter().filter(|timeline| timeline.is_open_after(period.to));
        let mut open: Vec<&Bug> = still_open.map(|timeline| timeline.bug).collect();
        open.sort_by_key(|bug| (bug.reported.is_none(), bug.reported));

        let (open_before, open_by_day) = count_by_day(&timelines, period);
        let low = open_by_day.iter().copied().min_by_key(|(_, open)| *open);
        let by_first_reported = breakdown::by_first_reported(&open, period);
        let order = OrderOfPlay::new(phases);
        Figures {
            period,
            open: open.len(),
            open_before,
            low: low.unwrap_or((period.from, open_before)),
            open_by_day,
            flow: Flow::of(&timelines, period),
            by_phase: breakdown::by_phase(&timelines, period, &by_first_reported, &order),
            by_first_reported,
            fixes: Fixes::of(&timelines, ledger.releases(), period, &order),
            reproduced: open.iter().filter(|bug| was_reproduced(bug, period.to)).count(),
            open_bugs: lists::open_bugs(&timelines, period, &order),
            other_outcomes: lists::other_outcomes(ledger, &timelines, period),
        }
    }
}

impl Flow {
    fn of(timelines: &[Timeline], period: Period) -> Flow {
        let mut flow = Flow::default();
        timelines.iter().for_each(|timeline| flow.add(timeline, period));
        flow
    }

    fn add(&mut self, timeline: &Timeline, period: Period) {
        let crashes = usize::from(timeline.bug.kind == Some(Kind::Crash));
        self.bugs_fixed += usize::from(timeline.fixes_during(period) > 0);
        for step in timeline.during(period) {
            match step.movement {
                Movement::Opened => {
                    self.opened += 1;
                    self.crashes_reported += crashes;
                }
                Movement::Reopened => self.reopened += 1,
                Movement::Fixed => {
                    self.fixed += 1;
                    self.crashes_fixed += crashes;
                }
                Movement::ClosedOtherwise => self.closed_otherwise += 1,
                Movement::ClosedUndated => self.closed_undated += 1,
            }
            self.estimated += usize::from(step.closing.is_some_and(|closing| closing.estimated));
        }
    }

    /// How far it moved the count of open bugs.
    pub fn change(&self) -> i64 {
        let closed = self.fixed + self.closed_otherwise + self.closed_undated;
        (self.opened + self.reopened) as i64 - closed as i64
    }
}

fn count_by_day(timelines: &[Timeline], period: Period) -> (usize, Vec<(Date, usize)>) {
    let eve = period.from.plus_days(-1);
    let before = timelines.iter().filter(|timeline| timeline.is_open_after(eve)).count();
    let mut changes = BTreeMap::from([(period.from, 0), (period.to, 0)]);
    for step in timelines.iter().flat_map(|timeline| timeline.during(period)) {
        let change = if step.movement.leaves_open() { 1 } else { -1 };
        *changes.entry(step.day.unwrap_or(period.from)).or_default() += change;
    }
    let counts = changes.into_iter().scan(before, |open, (day, change)| {
        *open = open.saturating_add_signed(change);
        Some((day, *open))
    });
    (before, counts.collect())
}

/// A case recorded after the period does not count in it.
fn was_reproduced(bug: &Bug, by: Date) -> bool {
    let pins = bug
        .events
        .iter()
        .filter(|event| matches!(event.change, Change::Linked { failure: Some(_), .. }));
    bug.is_reproduced() && pins.filter_map(|event| event.date).min() <= Some(by)
}

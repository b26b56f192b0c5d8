//! The days on which a bug joined and left the count of open bugs.

use super::Period;
use crate::{Bug, Closing, Date, Ledger, Releases, Resolution};

pub struct Timeline<'a> {
    pub bug: &'a Bug,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    /// Never before the step before. `None` is before any day: a bug with no date counts as open
    /// from the beginning.
    pub day: Option<Date>,
    pub movement: Movement,
    pub closing: Option<&'a Closing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Movement {
    Opened,
    Reopened,
    Fixed,
    ClosedOtherwise,
    ClosedUndated,
}

impl Movement {
    pub fn leaves_open(self) -> bool {
        matches!(self, Movement::Opened | Movement::Reopened)
    }
}

impl<'a> Step<'a> {
    /// The version that carries this step's fix, if it is a fix and the version is known.
    pub fn version(&self, releases: &'a Releases) -> Option<&'a str> {
        releases.version_of(self.closing?, self.day.filter(|_| self.movement == Movement::Fixed))
    }
}

impl<'a> Timeline<'a> {
    /// Duplicates count nowhere, and so have none.
    pub fn of_all(ledger: &'a Ledger) -> Vec<Timeline<'a>> {
        ledger.bugs().filter(|bug| !bug.is_duplicate()).map(Timeline::of).collect()
    }

    fn of(bug: &'a Bug) -> Timeline<'a> {
        let mut day = bug.reported;
        let mut steps = vec![Step { day, movement: Movement::Opened, closing: None }];
        for change in &bug.status_changes {
            day = day.max(change.date);
            let movement = match &change.closing {
                None => Movement::Reopened,
                Some(_) if change.date.is_none() => Movement::ClosedUndated,
                Some(closing) if closing.resolution == Resolution::Fixed => Movement::Fixed,
                Some(_) => Movement::ClosedOtherwise,
            };
            steps.push(Step { day, movement, closing: change.closing.as_ref() });
        }
        Timeline { bug, steps }
    }

    /// The step that decides how it stands at the end of a day.
    pub fn latest_by(&self, day: Date) -> Option<&Step<'a>> {
        self.steps.iter().rfind(|step| step.day <= Some(day))
    }

    pub fn is_open_after(&self, day: Date) -> bool {
        self.latest_by(day).is_some_and(|step| step.movement.leaves_open())
    }

    pub fn during(&self, period: Period) -> impl Iterator<Item = &Step<'a>> {
        self.steps.iter().filter(move |step| step.day.is_some_and(|day| period.contains(day)))
    }

    pub fn fixes_during(&self, period: Period) -> usize {
        self.during(period).filter(|step| step.movement == Movement::Fixed).count()
    }
}

//! Bounds what a run keeps of each failure, so that thousands of them fit in memory and in a file.

use crate::changes::truncate;
use crate::compare::Change;
use crate::outcome::Outcome;
use crate::{Failure, limits};

/// For a whole run. Up to 1,200 cases, each may keep all of its [`limits::CHANGES`].
const CHANGES: usize = 120_000;
const KINDS: usize = 200_000;
const VALUE_BYTES: usize = 48 << 20;
const LOG_BYTES: usize = 12 << 20;
/// What is kept of a value that does not fit.
const QUOTED: usize = 100;

/// What one case may keep. It depends on the number of cases alone, and so not on their order.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    changes: usize,
    kinds: usize,
    value_bytes: usize,
    log_bytes: usize,
}

impl Allowance {
    pub fn among(cases: usize) -> Self {
        let share = |whole: usize, least: usize| (whole / cases.max(1)).max(least);
        Self {
            changes: share(CHANGES, 5).min(limits::CHANGES),
            kinds: share(KINDS, 30),
            value_bytes: share(VALUE_BYTES, 1024),
            log_bytes: share(LOG_BYTES, 256),
        }
    }

    /// `review --full` shows what is cut here, by replaying the case.
    pub fn apply(self, outcome: &mut Outcome) {
        let stop = outcome.kinds.pop_if(|tally| tally.kind.is_a_stop());
        truncate(&mut outcome.kinds, self.kinds);
        outcome.kinds.extend(stop);
        self.shorten(outcome.kinds.iter_mut().filter_map(|tally| tally.example.as_mut()));
        outcome.failure.iter_mut().for_each(|failure| self.trim(failure));
    }

    fn trim(self, failure: &mut Failure) {
        failure.more_changes += failure.changes.len().saturating_sub(self.changes);
        failure.changes.truncate(self.changes);
        failure.changes.shrink_to_fit();
        self.shorten(failure.changes.iter_mut());
        let start =
            failure.log.ceil_char_boundary(failure.log.len().saturating_sub(self.log_bytes));
        failure.log = failure.log[start..].to_owned();
        if let Some(obstacle) = failure.later.as_mut().and_then(|it| it.obstacle.as_mut()) {
            self.trim(obstacle);
        }
    }

    fn shorten<'a>(self, changes: impl Iterator<Item = &'a mut Change>) {
        let mut left = self.value_bytes;
        for change in changes {
            let values = change.expected.iter().chain(&change.actual);
            match left.checked_sub(values.map(|value| value.canonical().len()).sum()) {
                Some(rest) => left = rest,
                None => change.shorten(QUOTED),
            }
        }
    }
}

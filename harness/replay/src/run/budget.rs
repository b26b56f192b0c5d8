//! Bounds what a run keeps of each failure, so that thousands of them fit in memory and in a file.

use crate::compare::Change;
use crate::words::clip;
use crate::{Failure, limits};

/// For a whole run. Up to 1,200 cases, each may keep all of its [`limits::CHANGES`].
const CHANGES: usize = 120_000;
const VALUE_BYTES: usize = 48 << 20;
const LOG_BYTES: usize = 12 << 20;

/// What one case may keep. It depends on the number of cases alone, and so not on their order.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    changes: usize,
    value_bytes: usize,
    log_bytes: usize,
}

impl Budget {
    pub fn among(cases: usize) -> Self {
        let share = |whole: usize, least: usize| (whole / cases.max(1)).max(least);
        Self {
            changes: share(CHANGES, 5).min(limits::CHANGES),
            value_bytes: share(VALUE_BYTES, 1024),
            log_bytes: share(LOG_BYTES, 256),
        }
    }

    /// `review --full` shows what is cut here, by replaying the case.
    pub fn apply(self, failure: &mut Failure) {
        self.trim(&mut failure.changes, &mut failure.more_changes);
        if let Some(aligned) = &mut failure.aligned {
            self.trim(&mut aligned.changes, &mut aligned.more_changes);
        }
        let start =
            failure.log.ceil_char_boundary(failure.log.len().saturating_sub(self.log_bytes));
        failure.log = failure.log[start..].to_owned();
    }

    fn trim(self, changes: &mut Vec<Change>, more: &mut usize) {
        const QUOTED: usize = 200;
        *more += changes.len().saturating_sub(self.changes);
        changes.truncate(self.changes);
        changes.shrink_to_fit();
        let mut left = self.value_bytes;
        let values = changes.iter_mut().flat_map(|it| [&mut it.expected, &mut it.actual]);
        for value in values.flatten() {
            let text = value.canonical();
            match left.checked_sub(text.len()) {
                Some(rest) => left = rest,
                None if text.len() <= QUOTED => {}
                None => {
                    *value =
                        format!("({} bytes) {}", text.len(), clip(&text, QUOTED)).as_str().into()
                }
            }
        }
    }
}

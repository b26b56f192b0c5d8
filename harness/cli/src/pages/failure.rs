//! One failure: what was decided, expected beside actual, and the engine's log.

use askama::Template;
use quiver_replay::{Failure, Verdict};

use super::label;
use super::sides::Sides;
use crate::terminal::{Tone, inert_lines, plural};

const MOST_CHANGES: usize = 25;
const BRIEF_CHANGES: usize = 3;

#[derive(Template)]
#[template(path = "pages/failure.html")]
pub struct FailureView {
    message: String,
    changes: Vec<Sides>,
    /// How many of them are shown without a click.
    open_changes: usize,
    more_changes: usize,
    later: Option<(usize, Verdict)>,
    log: String,
}

impl FailureView {
    /// For a cause's card, whose commands must not be pushed out of sight.
    pub fn brief(failure: &Failure) -> Self {
        Self { open_changes: BRIEF_CHANGES, ..Self::of(failure) }
    }

    fn tables(&self) -> impl Iterator<Item = &[Sides]> {
        let (open, folded) = self.changes.split_at(self.open_changes.min(self.changes.len()));
        [open, folded].into_iter().filter(|changes| !changes.is_empty())
    }

    pub fn of(failure: &Failure) -> Self {
        let (all, more) = failure.shown();
        let changes: Vec<_> = all.iter().take(MOST_CHANGES).map(Sides::of).collect();
        // The message of a divergence only repeats its first change.
        let message = if failure.verdict() == Verdict::Diverged { "" } else { &failure.message };
        Self {
            message: inert_lines(message),
            more_changes: all.len() - changes.len() + more,
            changes,
            open_changes: MOST_CHANGES,
            later: failure.obstacle().map(Failure::end),
            log: inert_lines(console::strip_ansi_codes(&failure.log).trim_end()),
        }
    }
}

/// The verdict, with the audit that gave it.
pub fn verdict_with_check(verdict: Verdict, failure: Option<&Failure>) -> String {
    match failure.and_then(|failure| failure.signature.check.as_deref()) {
        Some(check) => format!("{verdict} ({})", label(check)),
        None => verdict.to_string(),
    }
}

/// The class that gives a verdict its colour and its sign.
pub fn tone(verdict: Verdict) -> &'static str {
    match Tone::of(verdict) {
        Tone::Good => "good",
        Tone::Warning => "warning",
        _ => "bad",
    }
}

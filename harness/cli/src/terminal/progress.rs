//! A progress bar on standard error, shown only to a person.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use quiver_replay::outcome::Outcome;

use super::inert;
use super::screen::wants_plain;

pub struct Progress {
    bar: ProgressBar,
    failed: AtomicUsize,
}

impl Progress {
    /// The bar goes when this is dropped.
    pub fn new(doing: &'static str, total: usize) -> Self {
        let is_shown = std::io::stdout().is_terminal() && !wants_plain();
        let bar = if is_shown { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
        let style =
            ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {wide_msg}");
        let style = style.expect("the template is well formed");
        let bar = bar.with_style(style).with_prefix(doing).with_finish(ProgressFinish::AndClear);
        Self { bar, failed: AtomicUsize::new(0) }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }

    pub fn set(&self, done: usize) {
        self.bar.set_position(done as u64);
    }

    /// Advances by one case, and counts it if it failed.
    pub fn count(&self, outcome: &Outcome) {
        self.advance();
        if outcome.verdict.fails_the_run() {
            self.count_failure();
        }
    }

    pub fn count_failure(&self) {
        self.say(&format!("{} failed", self.failed.fetch_add(1, Ordering::Relaxed) + 1));
    }

    /// Sets the text beside the bar.
    pub fn say(&self, text: &str) {
        self.bar.set_message(inert(text));
    }
}

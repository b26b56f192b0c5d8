//! What `explore` and `repro` share: the flags that give a destination, and the progress bar.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use quiver_replay::condition::Condition;
use quiver_replay::expression::Expression;
use quiver_search::explore::{self, Stage};

use crate::terminal::{Progress, plural, thousands};

const PERCENT: usize = 100;

/// The command's own flags can name these as the group `destination`.
#[derive(clap::Args)]
#[group(skip)]
pub struct DestinationArgs {
    /// Search for a step that matches: a path pattern and a value, or a jq expression
    #[arg(long, value_name = "CONDITION", group = "destination")]
    pub until: Option<Condition>,
    /// With --until, a jq expression for a number that falls on the way there
    #[arg(long, value_name = "EXPR", requires = "until", allow_hyphen_values = true)]
    pub toward: Option<Expression>,
    /// Search for the decisions that lead to this later save
    #[arg(long, value_name = "SAVE", group = "destination")]
    pub reaches: Option<PathBuf>,
}

/// A seed that is short enough to type again.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(0) >> 33
}

pub fn search_bar(doing: &'static str) -> Progress {
    Progress::new(doing, PERCENT)
}

pub fn show_progress(bar: &Progress, progress: &explore::Progress) {
    bar.set((progress.spent * PERCENT as f64) as usize);
    bar.say(&match progress.stage {
        Stage::ReadingCorpus => "reading the corpus".into(),
        Stage::Recording => "recording new cases".into(),
        Stage::Shrinking => "shrinking what was found".into(),
        Stage::Searching => format!(
            "{} decisions, {}, {}, {}",
            thousands(progress.decisions),
            plural(progress.phases, "phase"),
            plural(progress.marks, "mark"),
            plural(progress.failures, "failure")
        ),
    });
}

//! `quiver bug list`

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use quiver_tracker::export::Facts;
use quiver_tracker::import::Phases;
use quiver_tracker::{Bug, BugId, Date, Kind, Ledger, Severity, phase};
use serde::Serialize;

use crate::context::Context;
use crate::ledger::{release_notes, show_table};
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural, warn};

const AGE_UNITS: [(char, i64); 4] = [('d', 1), ('w', 7), ('m', 30), ('y', 365)];

/// List bugs, oldest first
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug list --phase naval-combat --older-than 6m --sort severity

An AGE is a number of days, or a number followed by w, m or y.")]
pub struct Args {
    /// Words that must all be in the title, description, labels, reporter or imported id
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Another way to give the words
    #[arg(long, value_name = "WORDS")]
    text: Vec<String>,
    /// Include closed bugs
    #[arg(long, conflicts_with = "status")]
    all: bool,
    /// Which bugs to list [default: open]
    #[arg(long)]
    status: Option<Status>,
    /// Only bugs with a fix in this version, even if they were reopened since
    #[arg(long, value_name = "VERSION")]
    fixed_in: Option<String>,
    /// Only bugs in this phase or one within it; `unknown` for those with none
    #[arg(long)]
    phase: Option<String>,
    /// Only this kind: crash, wrong-rule or cosmetic
    #[arg(long)]
    kind: Option<Kind>,
    /// Only this severity or worse: low, medium, high or critical
    #[arg(long)]
    severity: Option<Severity>,
    /// Only bugs first reported at least this long ago
    #[arg(long, value_name = "AGE", value_parser = days)]
    older_than: Option<i64>,
    /// Only bugs first reported less than this long ago
    #[arg(long, value_name = "AGE", value_parser = days)]
    newer_than: Option<i64>,
    /// The order of the list
    #[arg(long, default_value = "age")]
    sort: Order,
    /// List at most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Status {
    Open,
    Closed,
    All,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    /// Oldest first
    Age,
    /// Newest first
    Newest,
    /// Worst first, and the oldest first among equals
    Severity,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let ledger = Ledger::read(&context.project()?.root)?;
        let phases = Phases::new(ledger.bugs().filter_map(|bug| bug.phase.as_deref()));
        let asked =
            self.phase.iter().flat_map(|typed| phases.candidates(typed).iter().chain([typed]));
        let asked: Vec<&String> = asked.collect();
        for (title, bug) in ledger.lost_in_merges() {
            warn(format_args!(
                "a merge hid the imported bug {title:?} behind {}. Import its file again, with \
                 --source and a name for it",
                bug.id
            ));
        }
        let notes =
            self.fixed_in.as_deref().map(|version| release_notes(&ledger, Some(version), &[]));
        let fixed: Option<HashSet<BugId>> =
            notes.transpose()?.map(|notes| notes.bugs.iter().map(|fix| fix.bug.id).collect());
        let today = Date::today();
        let mut bugs: Vec<&Bug> =
            ledger.bugs().filter(|bug| self.admits(bug, &asked, today)).collect();
        bugs.retain(|bug| fixed.as_ref().is_none_or(|fixed| fixed.contains(&bug.id)));
        bugs.sort_by_key(|bug| (bug.reported.is_none(), bug.reported));
        match self.sort {
            Order::Age => {}
            Order::Newest => bugs.sort_by_key(|bug| Reverse(bug.reported)),
            Order::Severity => bugs.sort_by_key(|bug| Reverse(bug.severity)),
        }
        let shown = bugs.iter().take(self.limit.unwrap_or(usize::MAX));
        let bugs = shown.map(|bug| Facts::of(bug, &ledger)).collect();
        context.finish(&Listed { bugs, in_ledger: ledger.bugs().len() })
    }

    fn admits(&self, bug: &Bug, phases: &[&String], today: Date) -> bool {
        let has_status = match self.status {
            None => self.all || self.fixed_in.is_some() || bug.is_open(),
            Some(Status::Open) => bug.is_open(),
            Some(Status::Closed) => !bug.is_open(),
            Some(Status::All) => true,
        };
        let age = bug.reported.map(|reported| today.days_since(reported));
        let its_phase = bug.phase.as_deref().unwrap_or(phase::UNKNOWN);
        has_status
            && (phases.is_empty() || phases.iter().any(|asked| phase::is_within(its_phase, asked)))
            && self.kind.is_none_or(|kind| bug.kind == Some(kind))
            && bug.severity >= self.severity
            && self.older_than.is_none_or(|days| age.is_some_and(|age| age >= days))
            && self.newer_than.is_none_or(|days| age.is_some_and(|age| age < days))
            && self.words.iter().chain(&self.text).all(|word| mentions(bug, &word.to_lowercase()))
    }
}

fn mentions(bug: &Bug, word: &str) -> bool {
    let source_id = bug.source.as_ref().map(|source| &source.id);
    let texts = [Some(&bug.title), bug.description.as_ref(), bug.reporter.as_ref(), source_id];
    texts.into_iter().flatten().chain(&bug.labels).any(|text| text.to_lowercase().contains(word))
}

fn days(age: &str) -> Result<i64, String> {
    let with_unit =
        AGE_UNITS.iter().find_map(|(unit, days)| Some((age.strip_suffix(*unit)?, *days)));
    let (number, unit) = with_unit.unwrap_or((age, 1));
    let number: u32 = number.trim().parse().map_err(|_| "write it like 30, 2w, 6m or 1y")?;
    Ok(i64::from(number) * unit)
}

#[derive(Serialize)]
struct Listed<'a> {
    bugs: Vec<Facts<'a>>,
    #[serde(skip)]
    in_ledger: usize,
}

impl Report for Listed<'_> {
    fn show(&self, screen: &mut Screen) {
        if self.in_ledger == 0 {
            return screen
                .line("The ledger is empty. `quiver bug new` or `quiver bug import` adds bugs.");
        }
        show_table(&self.bugs, screen);
        screen.toned(
            Tone::Faint,
            format_args!("{} of {}.", self.bugs.len(), plural(self.in_ledger, "bug")),
        );
    }
}

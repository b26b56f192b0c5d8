//! `quiver repro`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use quiver_search::explore::{Audits, Explorer};
use quiver_search::shrink::Budget;
use quiver_tracker::{Date, Details, Kind, Severity};
use quiver_triage::Tie;
use quiver_triage::repro::{Aim, Entry, Repro, Reproduction, Search, Searched, Skipped};

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::searching::{DestinationArgs, new_seed, search_bar, show_progress};
use crate::terminal::{
    Length, Screen, Tone, plural, shell_word, show_changes, show_failure, show_filed, tell_filed,
    warn,
};

/// Turn a tester's journal, save or zip into a bug with a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver repro crash.zip --reporter Ana
  quiver repro turn12.sav --title 'Cargo stays aboard in port'
  quiver repro turn12.sav --until 'not /state/units/fleet2' --title 'The fleet vanishes'

Exits 0 if the file fails when replayed. If it does not, the bug and the save are still filed, as
not yet reproduced, and the exit code is 1: go on with `quiver try`.")]
pub struct Args {
    /// A journal, a bare save, a zip of them, or a case of the corpus
    file: PathBuf,
    /// What goes wrong, in a few words [default: from the failure]
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What happens, and what should [default: the notes in the zip]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// Who reported it [default: the journal's `reporter`]
    #[arg(long, value_name = "NAME")]
    reporter: Option<String>,
    /// The version in which it was found [default: the journal's `version`]
    #[arg(long, value_name = "VERSION")]
    found_in: Option<String>,
    /// The day it was reported, such as 2011-03-04 [default: today]
    #[arg(long, value_name = "DATE")]
    reported: Option<Date>,
    /// low, medium, high or critical
    #[arg(long)]
    severity: Option<Severity>,
    /// crash, wrong-rule or cosmetic [default: from the failure]
    #[arg(long)]
    kind: Option<Kind>,
    /// Add it to this bug, whatever its signature
    #[arg(long, value_name = "ID")]
    bug: Option<String>,
    /// The time to spend on shrinking each play, and on a search [default: 30, and 60]
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Playing on from the file")]
struct SearchArgs {
    #[command(flatten)]
    destination: DestinationArgs,
    /// Search for any failure
    #[arg(long, group = "destination")]
    explore: bool,
    /// Search for this many decisions, not for a time. With --seed, the result is repeatable
    #[arg(long, value_name = "N", requires = "destination")]
    decisions: Option<NonZeroUsize>,
    /// [default: a new one]
    #[arg(long, value_name = "S", requires = "destination")]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: JobsArg,
}

impl SearchArgs {
    fn aim(&self) -> Option<Aim<'_>> {
        let DestinationArgs { until, toward, reaches } = &self.destination;
        let until = until.as_ref().map(|condition| Aim::Until(condition, toward.as_ref()));
        until.or(reaches.as_deref().map(Aim::Reaches)).or(self.explore.then_some(Aim::AnyFailure))
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let is_titled = self.title.is_some();
        let details = Details {
            title: self.title,
            description: self.description,
            reporter: self.reporter,
            found_in: self.found_in,
            reported: self.reported,
            severity: self.severity,
            kind: self.kind,
            ..Details::default()
        };
        let progress = search_bar("reproducing");
        let time =
            |default| Budget::Time(Duration::from_secs(self.seconds.unwrap_or(default).into()));
        let explorer = Explorer {
            jobs: self.search.jobs.jobs(),
            budget: self.search.decisions.map_or(time(60), |count| Budget::Decisions(count.get())),
            seed: self.search.seed.unwrap_or_else(new_seed),
            audits: Audits::NONE,
            on_progress: &|searched| show_progress(&progress, searched),
        };
        let repro = Repro {
            project: &project,
            file: &self.file,
            details,
            bug: self.bug.as_deref(),
            budget: time(30),
            search: self.search.aim().map(|aim| Search { explorer, aim }),
            engine_for: &|named| context.engine_for(&project, named),
            on_work: &|work| progress.say(work),
        };
        let reproduction = repro.run()?;
        drop(progress);
        reproduction.warnings.iter().for_each(warn);
        reproduction.search.iter().flat_map(|search| &search.warnings).for_each(warn);
        reproduction.entries.iter().for_each(|entry| tell_filed(&entry.filed));
        for Entry { failure, filed, .. } in &reproduction.entries {
            if !is_titled && failure.is_none() && filed.tie == Tie::Opened {
                warn(format_args!(
                    "the title only names the file. To say what is wrong: quiver bug edit {} --title TEXT",
                    filed.bug
                ));
            }
        }
        context.finish(&reproduction)
    }
}

impl Report for Reproduction {
    fn show(&self, screen: &mut Screen) {
        self.search.iter().for_each(|search| show_search(screen, search));
        for Skipped { file, reason } in &self.skipped {
            let mut lines = reason.lines();
            let first = lines.next().unwrap_or_default();
            screen.toned(Tone::Faint, format_args!("Not filed, {file}: {first}"));
            // An engine's long message ends with its cause, and ours with what to do.
            lines.next_back().inspect(|last| screen.toned(Tone::Faint, format_args!("  {last}")));
        }
        for (at, entry) in self.entries.iter().enumerate() {
            if at > 0 || !self.skipped.is_empty() {
                screen.blank();
            }
            show_entry(screen, entry);
        }
        if !self.stored.is_empty() {
            screen.blank();
            screen
                .line("Stored from the tester's files. `quiver bug redact TEXT` takes a text out.");
        }
        for (name, text) in &self.stored {
            screen.block(&format!("  {name:<11} "), text);
        }
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(!self.entries.iter().any(|entry| entry.reproduced))
    }
}

fn show_entry(screen: &mut Screen, entry: &Entry) {
    match &entry.failure {
        Some(failure) => show_failure(screen, &entry.file, &failure.whole),
        None => screen.line(format_args!("Nothing fails in {}.", entry.file)),
    }
    let step = entry.failure.as_ref().map_or(0, |failure| failure.whole.step);
    if let Some(decisions) = entry.decisions.filter(|&decisions| decisions < step) {
        screen.line(format_args!("Shrunk to {}.", plural(decisions, "decision")));
    }
    show_filed(screen, &entry.filed);
    if entry.files.len() > 1 {
        screen.toned(Tone::Faint, format_args!("Filed from {}", entry.files.join(", ")));
    }
    let case = entry.filed.cases.first().map(|case| shell_word(case));
    let (tone, advice) = match (entry.reproduced, case) {
        (true, _) => (
            Tone::Good,
            format!("Reproduced. Once it is fixed: quiver bug close {}", entry.filed.bug),
        ),
        (false, _) if entry.failure.as_ref().is_some_and(|it| it.whole.is_slow) => {
            (Tone::Warning, "Not reproduced: the step is slow, but it does not hang.".into())
        }
        (false, Some(case)) if entry.failure.is_some() => (
            Tone::Warning,
            format!("Not reproduced every time. To find what varies: quiver audit {case}"),
        ),
        (false, Some(case)) => {
            let advice =
                format!("Not yet reproduced. To say what the rules demand: quiver try {case}");
            screen.toned(Tone::Warning, advice);
            (
                Tone::Plain,
                format!("To search for a later step: quiver repro {case} --until CONDITION"),
            )
        }
        (false, None) => {
            (Tone::Warning, "Not yet reproduced. To find what varies: quiver doctor".into())
        }
    };
    screen.toned(tone, advice);
}

fn show_search(screen: &mut Screen, search: &Searched) {
    let Searched { reached, seed, decisions, differences, other_failures, .. } = search;
    let (tone, verdict) =
        if *reached { (Tone::Plain, "Found") } else { (Tone::Warning, "Not found") };
    if *decisions > 0 {
        let decisions = plural(*decisions, "decision");
        screen.toned(tone, format_args!("{verdict} by a search of {decisions}, with seed {seed}."));
    } else if *reached {
        screen.line("No search was needed.");
    } else {
        screen.toned(tone, "Not found: no decision could be tried.");
    }
    if !differences.is_empty() {
        screen.line("From the nearest position to the later save:");
        show_changes(screen, differences, 0, Length::Brief);
    }
    for failure in other_failures {
        screen.line(format_args!(
            "Also met, and not filed: {}",
            failure.lines().next().unwrap_or_default()
        ));
    }
}

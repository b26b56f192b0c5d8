//! `quiver repro`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use quiver_replay::shrink::Budget;
use quiver_tracker::{Date, Details, Kind, Severity};
use quiver_triage::repro::{Entry, Repro, Reproduction, Skipped};

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{
    Progress, Screen, Tone, plural, shell_word, show_failure, show_filed, tell_filed, warn,
};

/// Turn a tester's journal, save or zip into a bug with a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver repro crash.zip --reporter Ana
  quiver repro turn12.sav --title 'Cargo stays aboard in port'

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
    #[arg(long, value_name = "DATE", visible_alias = "date")]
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
    /// The time to spend on shrinking each play
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u32,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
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
        let progress = Progress::new("reproducing", 1);
        let repro = Repro {
            project: &project,
            file: &self.file,
            details,
            bug: self.bug.as_deref(),
            budget: Budget::Time(Duration::from_secs(self.seconds.into())),
            engine_for: &|named| context.engine_for(&project, named),
            on_work: &|work| progress.say(work),
        };
        let reproduction = repro.run()?;
        drop(progress);
        reproduction.warnings.iter().for_each(warn);
        reproduction.entries.iter().for_each(|entry| tell_filed(&entry.filed));
        context.finish(&reproduction)
    }
}

impl Report for Reproduction {
    fn show(&self, screen: &mut Screen) {
        for Skipped { file, reason } in &self.skipped {
            let reason = reason.lines().next().unwrap_or_default();
            screen.toned(Tone::Faint, format_args!("Not filed, {file}: {reason}"));
        }
        for (at, entry) in self.entries.iter().enumerate() {
            if at > 0 || !self.skipped.is_empty() {
                screen.blank();
            }
            show_entry(screen, entry);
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
    let case = entry.filed.cases.first().map(|case| shell_word(case));
    let (tone, advice) = match (entry.reproduced, case) {
        (true, _) => (
            Tone::Good,
            format!("Reproduced. Once it is fixed: quiver bug close {}", entry.filed.bug),
        ),
        (false, Some(case)) if entry.failure.is_some() => (
            Tone::Warning,
            format!("Not reproduced every time. To find what varies: quiver audit {case}"),
        ),
        (false, Some(case)) => (
            Tone::Warning,
            format!("Not yet reproduced. To say what the rules demand: quiver try {case}"),
        ),
        (false, None) => {
            (Tone::Warning, "Not yet reproduced. To find what varies: quiver doctor".into())
        }
    };
    screen.toned(tone, advice);
}

//! `quiver bug redact`

use anyhow::Result;
use quiver_triage::redaction::{Redaction, redact};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural};

/// Remove a text for good from the ledger and case headers
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug redact 'ana@example.org' --dry-run

Each text becomes [removed], in every bug's history too. `quiver restore` cannot take this back, and
forgets the command before it. Commits that you have already made still hold the text.

Exits 1 if a text remains in a save, a decision or a name, and 3 if it is nowhere.")]
pub struct Args {
    /// Exactly as it is stored, in the same case
    #[arg(value_name = "TEXT", required = true)]
    texts: Vec<String>,
    /// Show where it is, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Redacted {
    dry_run: bool,
    #[serde(flatten)]
    redaction: Redaction,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let redaction = redact(&context.project()?, &self.texts, self.dry_run)?;
        context.finish(&Redacted { dry_run: self.dry_run, redaction })
    }
}

impl Report for Redacted {
    fn show(&self, screen: &mut Screen) {
        let Redaction { files, cases, remaining } = &self.redaction;
        if self.exit() == Exit::Nothing {
            return screen.line("No bug or case holds that text. Capitals count.");
        }
        let verb = if self.dry_run { "Would remove" } else { "Removed" };
        let counts = [plural(files.len(), "file"), plural(cases.len(), "case")].join(" and ");
        screen.line(format_args!("{verb} it from {counts}."));
        files.iter().chain(cases).for_each(|name| screen.line(format_args!("  {name}")));
        if !remaining.is_empty() {
            screen.toned(
                Tone::Warning,
                "These may still hold it, in a save, a decision or a name. Edit or delete them:",
            );
            remaining.iter().for_each(|name| screen.line(format_args!("  {name}")));
        }
        screen.line("Earlier commits, and reports already posted, still hold it.");
    }

    fn exit(&self) -> Exit {
        let Redaction { files, cases, remaining } = &self.redaction;
        match files.len() + cases.len() + remaining.len() {
            0 => Exit::Nothing,
            _ => Exit::failed_if(!remaining.is_empty()),
        }
    }
}

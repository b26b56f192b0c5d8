//! `quiver bug`: the ledger.

mod close;
mod edit;
mod export;
mod import;
mod list;
mod redact;
mod reopen;
mod show;

use anyhow::Result;
use quiver_tracker::BugId;
use quiver_tracker::export::Facts;
use quiver_triage::bugs::Update;
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, tell_inspection, warn};

/// Keep the ledger of bugs
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug new 'Cargo stays aboard in port' --phase naval-movement
  quiver bug list

An ID is a bug's id, the start of it, or the id that it was imported with.")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(edit::NewArgs),
    List(list::Args),
    Show(show::Args),
    Edit(edit::Args),
    Close(close::Args),
    Reopen(reopen::Args),
    Duplicate(reopen::DuplicateArgs),
    Import(import::Args),
    Export(export::Args),
    Redact(redact::Args),
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        match self.command {
            Command::New(args) => args.run(context),
            Command::List(args) => args.run(context),
            Command::Show(args) => args.run(context),
            Command::Edit(args) => args.run(context),
            Command::Close(args) => args.run(context),
            Command::Reopen(args) => args.run(context),
            Command::Duplicate(args) => args.run(context),
            Command::Import(args) => args.run(context),
            Command::Export(args) => args.run(context),
            Command::Redact(args) => args.run(context),
        }
    }
}

/// Says what became of a bug and its cases.
fn finish(context: &Context, update: &Update, verb: &str) -> Result<Exit> {
    context.finish(&Changed::new(update, verb)?)
}

impl<'a> Changed<'a> {
    fn new(update: &'a Update, verb: &'a str) -> Result<Self> {
        let Update { bug, changed, ledger, cases, warnings } = update;
        cases.iter().for_each(tell_inspection);
        warnings.iter().for_each(warn);
        let facts = Facts::of(ledger.find(bug.as_str())?, ledger);
        Ok(Self { verb, bug: *bug, changed: *changed, verified: None, facts })
    }
}

#[derive(Serialize)]
struct Changed<'a> {
    #[serde(skip)]
    verb: &'a str,
    bug: BugId,
    changed: bool,
    /// For a bug that has just been closed as fixed: whether a case that had shown it now passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
    #[serde(flatten)]
    facts: Facts<'a>,
}

impl Report for Changed<'_> {
    fn show(&self, screen: &mut Screen) {
        let verb = if self.changed { self.verb } else { "Nothing to change in" };
        screen.line(format_args!("{verb} {}: {}", self.bug, self.facts.title));
        if let Some(closing) = show::closing(&self.facts) {
            screen.line(format_args!("It is {closing}."));
        }
        if self.verified == Some(false) {
            screen.line("The fix is not verified: no case has ever reproduced this bug.");
        }
    }
}

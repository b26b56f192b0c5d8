//! `quiver restore`

use anyhow::Result;
use quiver_replay::rewrite::{Restored, restore};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural};

/// Put back the files that the last change to cases replaced
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver restore

Takes back the last accept, add --replace, bug close, cut, migrate, repair, resave, split or try.
A case that has been changed since is left as it is, and the exit code is 1.")]
pub struct Args {
    /// Say what would be put back, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let restored = restore(&context.project()?, self.dry_run)?;
        context.finish(&Summary { dry_run: self.dry_run, restored })
    }
}

#[derive(Serialize)]
struct Summary {
    dry_run: bool,
    #[serde(flatten)]
    restored: Option<Restored>,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        const MOST_NAMED: usize = 20;
        let Some(Restored { rewrite, restored, ledger, changed_since }) = &self.restored else {
            return screen.line("There is nothing to restore.");
        };
        let verb = if self.dry_run { "Would restore" } else { "Restored" };
        let (cases, ledger) =
            (plural(restored.len(), "case"), if *ledger { " and the ledger" } else { "" });
        screen.line(format_args!("{verb} {cases}{ledger}, as before {rewrite}."));
        if !changed_since.is_empty() {
            let files = plural(changed_since.len(), "file");
            screen
                .toned(Tone::Bad, format_args!("Left as it is, since {files} changed afterwards:"));
            changed_since
                .iter()
                .take(MOST_NAMED)
                .for_each(|file| screen.line(format_args!("  {file}")));
        }
    }

    fn exit(&self) -> Exit {
        self.restored
            .as_ref()
            .map_or(Exit::Nothing, |it| Exit::failed_if(!it.changed_since.is_empty()))
    }
}

//! `quiver release`: the versions sent to testers.

use std::path::PathBuf;

use anyhow::Result;
use quiver_tracker::figures::{ReleaseRow, fixes_by_release};
use quiver_tracker::import::{DateOrder, Options, Tool};
use quiver_tracker::{Date, Ledger};
use quiver_triage::ledger_writer;
use serde::Serialize;

use crate::context::Context;
use crate::ledger::{Mode, import_files, release_notes};
use crate::output::{Exit, Report};
use crate::phases::{self, Wait};
use crate::status::destination::Destination;
use crate::terminal::Screen;

/// Keep the list of versions sent to testers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver release add 8.00.03\n  quiver release list")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add a release, which carries the fixes made since the last one
    #[command(after_help = "Example:\n  quiver release add 8.00.03 --date 2011-03-07")]
    Add {
        /// Any text. Releases are ordered by date, and then as they were added
        version: String,
        /// The day it went out [default: today]
        #[arg(long)]
        date: Option<Date>,
        /// Change the date of a release that is already listed
        #[arg(long, requires = "date")]
        replace: bool,
    },
    /// List the releases, with the fixes that each carries
    #[command(after_help = "Example:\n  quiver release list")]
    List,
    /// Say what a release fixed, by phase
    #[command(after_help = "Example:\n  quiver release notes 8.00.03 --format bbcode")]
    Notes {
        /// [default: the fixes that await the next release]
        version: Option<String>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Add the releases in a CSV, xlsx or ods file with the columns `version` and `date`
    #[command(after_help = "Example:\n  quiver release import releases.csv")]
    Import {
        /// The list of releases
        file: PathBuf,
        /// The order within dates such as 03/04/2024: day-first, month-first or year-first
        #[arg(long, value_name = "ORDER")]
        dates: Option<DateOrder>,
        /// Show what would change, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        match self.command {
            Command::Add { version, date, replace } => {
                let mut writer = ledger_writer(&project)?;
                match replace {
                    true => writer.replace_release(&version, date)?,
                    false => writer.add_release(&version, date)?,
                }
                let mut releases = fixes_by_release(&writer.commit()?).into_iter();
                let added = releases.find(|release| release.version == version.trim());
                context.finish(&Added(added.expect("the release was just added")))
            }
            Command::List => context
                .finish(&Listed { releases: fixes_by_release(&Ledger::read(&project.root)?) }),
            Command::Notes { version, destination } => {
                let ledger = Ledger::read(&project.root)?;
                let engines = phases::of_engines(context, &project, Wait::Briefly)?;
                let phases = phases::in_order_of_play(&engines);
                destination.send(context, &release_notes(&ledger, version.as_deref(), &phases)?)
            }
            Command::Import { file, dates, dry_run } => {
                let options = Options {
                    date_order: dates,
                    tool: Some(Tool::ReleaseList),
                    ..Options::default()
                };
                let mode = if dry_run { Mode::Preview } else { Mode::Store };
                import_files(context, &project, &[file], &options, mode)
            }
        }
    }
}

#[derive(Serialize)]
struct Added(ReleaseRow);

impl Report for Added {
    fn show(&self, screen: &mut Screen) {
        let ReleaseRow { version, date, fixes } = &self.0;
        let noun = if *fixes == 1 { "fix" } else { "fixes" };
        screen.line(format_args!("Released {version} on {date}, with {fixes} {noun}."));
    }
}

#[derive(Serialize)]
struct Listed {
    releases: Vec<ReleaseRow>,
}

impl Report for Listed {
    fn show(&self, screen: &mut Screen) {
        if self.releases.is_empty() {
            return screen.line("There are no releases. `quiver release add VERSION` adds one.");
        }
        let row = |row: &ReleaseRow| {
            vec![row.version.clone(), row.date.to_string(), row.fixes.to_string()]
        };
        screen.table(&["version", "date", "fixes"], 2, self.releases.iter().map(row));
    }
}

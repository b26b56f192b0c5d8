//! `quiver release`: the versions sent to testers.

use std::path::PathBuf;

use anyhow::Result;
use quiver_tracker::figures::{ReleaseRow, fixes_by_release};
use quiver_tracker::import::{DateOrder, Options, Tool};
use quiver_tracker::{Date, Ledger};
use serde::Serialize;

use super::bug::{Mode, import_files, writer};
use crate::context::Context;
use crate::output::{Exit, Report};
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
    /// Add the releases in a CSV or xlsx file with the columns `version` and `date`
    #[command(after_help = "Example:\n  quiver release import releases.csv")]
    Import {
        /// The list of releases
        file: PathBuf,
        /// The order within dates such as 03/04/2024: day-first, month-first or year-first
        #[arg(long, value_name = "ORDER")]
        dates: Option<DateOrder>,
    },
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        match self.command {
            Command::Add { version, date, replace } => {
                let mut writer = writer(&project)?;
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
            Command::Import { file, dates } => {
                let options = Options {
                    date_order: dates,
                    tool: Some(Tool::ReleaseList),
                    ..Options::default()
                };
                import_files(context, &project, &[file], &options, Mode::Store)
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

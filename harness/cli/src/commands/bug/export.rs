//! `quiver bug export`

use std::path::PathBuf;

use anyhow::{Result, bail};
use quiver_tracker::{Ledger, export};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report, write_report};
use crate::status::destination::print_document;
use crate::terminal::{Screen, plural};

/// Write every bug as CSV or JSON, which `bug import` reads back without loss
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug export --out bugs.csv")]
pub struct Args {
    /// [default: json for a file that ends in .json, or with --json; otherwise csv]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Csv,
    Json,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let ledger = Ledger::read(&context.project()?.root)?;
        let suggests_json = match &self.out {
            Some(file) => {
                file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
            }
            None => context.json,
        };
        let format = self.format.unwrap_or(if suggests_json { Format::Json } else { Format::Csv });
        let text = match format {
            Format::Csv => export::to_csv(&ledger),
            Format::Json => export::to_json(&ledger),
        };
        match self.out {
            Some(file) => {
                write_report(&file, text)?;
                context.finish(&Exported { file, bugs: ledger.bugs().len() })
            }
            None if context.json && format == Format::Csv => {
                bail!("--json leaves no room for CSV on standard output. Add --out FILE")
            }
            None => print_document(&text),
        }
    }
}

#[derive(Serialize)]
struct Exported {
    file: PathBuf,
    bugs: usize,
}

impl Report for Exported {
    fn show(&self, screen: &mut Screen) {
        screen.line(format_args!("Wrote {} to {}.", plural(self.bugs, "bug"), self.file.display()));
    }
}

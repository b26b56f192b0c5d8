//! `quiver report`

mod coverage;
mod destination;
mod notes;

use std::path::PathBuf;

use anyhow::{Result, bail};
use quiver_tracker::figures::{Figures, Period};
use quiver_tracker::{Date, Ledger, Month, export};

pub use destination::print_document;

use crate::context::Context;
use crate::output::{Exit, print_json, write_file};
use crate::phases::{self, Wait};
use crate::status::Report;
use crate::status::formats::data::Data;
use crate::status::formats::{bbcode, html, markdown, text};
use crate::terminal::Screen;
use notes::Notes;

/// Write the status report for a month or any range of days
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver report --month 2011-03
  quiver report --month 2011-03 --out reports/status/2011-03.md --charts

Your own words go in reports/status/2011-03.notes.md, which a report reads and never writes.")]
pub struct Args {
    /// The month [default: this one]
    #[arg(long, value_name = "YYYY-MM", conflicts_with_all = ["from", "to"])]
    month: Option<Month>,
    /// The first day of a range, such as 2011-01-01
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// The last day of the range [default: today]
    #[arg(long, value_name = "DATE", requires = "from")]
    to: Option<Date>,
    /// [default: that of the ending of --out, or else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the charts as SVG files beside a Markdown report, and show them in it
    #[arg(long, requires = "out")]
    charts: bool,
    /// A Markdown file of your own words [default: reports/status/PERIOD.notes.md, if there is one]
    #[arg(long, value_name = "FILE")]
    notes: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    #[value(name = "md", alias = "markdown")]
    Markdown,
    Bbcode,
    Html,
    Csv,
    Json,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (period, format) = (self.period()?, self.format()?);
        let project = context.project()?;
        let notes = Notes::find(&project, period, self.notes.as_deref())?;
        let (ledger, engines) = std::thread::scope(|scope| {
            let ledger = scope.spawn(|| Ledger::read(&project.root));
            let engines = phases::of_engines(context, &project, Wait::Briefly);
            (ledger.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), engines)
        });
        let (ledger, engines) = (ledger?, engines?);
        let report = Report {
            figures: Figures::of(&ledger, period, &phases::in_order_of_play(&engines)),
            today: Date::today(),
            coverage: coverage::count(&project, &engines)?,
            prose: notes.text.clone(),
        };

        if let Some(out) = &self.out {
            notes.guard(out)?;
            let text = if self.charts {
                destination::write_charts(&report, out)?
            } else {
                render(&report, format)?
            };
            write_file(out, text)?;
        }
        match &self.out {
            _ if context.json => print_json(&Data::of(&report))?,
            Some(out) => Screen::stdout().line(format_args!("Wrote {}.", out.display())),
            None if format == Format::Text => Screen::stdout().block("", &render(&report, format)?),
            None => return print_document(&render(&report, format)?),
        }
        Ok(Exit::Fine)
    }

    fn period(&self) -> Result<Period> {
        let Some(from) = self.from else {
            return Ok(Period::of_month(self.month.unwrap_or(Date::today().month())));
        };
        let to = self.to.unwrap_or(Date::today());
        if to < from {
            bail!(
                "the range ends on {to}, before it starts on {from}. Give --from the earlier day"
            );
        }
        Ok(Period { from, to })
    }

    fn format(&self) -> Result<Format> {
        let ending = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        let by_ending = ending.and_then(|ending| clap::ValueEnum::from_str(ending, true).ok());
        let format = self.format.or(by_ending).unwrap_or(Format::Text);
        if self.charts && format != Format::Markdown {
            bail!(
                "--charts is for Markdown. Add --format md, or use --format html, which has them inside"
            );
        }
        Ok(format)
    }
}

fn render(report: &Report, format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => text::render(&report.document()),
        Format::Markdown => markdown::render(&report.document()),
        Format::Bbcode => bbcode::render(&report.document()),
        Format::Html => html::render(&report.document())?,
        Format::Csv => Data::of(report).to_csv(),
        Format::Json => export::json(&Data::of(report)) + "\n",
    })
}

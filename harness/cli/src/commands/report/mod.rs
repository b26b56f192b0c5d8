//! `quiver report`

mod coverage;
mod notes;

use std::path::PathBuf;

use anyhow::{Result, bail};
use quiver_tracker::figures::{Figures, Period};
use quiver_tracker::{Date, Ledger, Month};

use crate::context::Context;
use crate::output::Exit;
use crate::phases::{self, Wait};
use crate::status::Report;
use crate::status::destination::{Destination, Format};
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
    #[command(flatten)]
    destination: Destination,
    /// Write the charts as SVG files beside a Markdown report, and show them in it
    #[arg(long, requires = "out")]
    charts: bool,
    /// A Markdown file of your own words [default: reports/status/PERIOD.notes.md, if there is one]
    #[arg(long, value_name = "FILE")]
    notes: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let period = self.period()?;
        if self.charts && self.destination.format()? != Format::Markdown {
            bail!(
                "--charts is for Markdown. Add --format md, or use --format html, which has them inside"
            );
        }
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

        self.destination.out.as_deref().map_or(Ok(()), |out| notes.guard(out))?;
        match &self.destination.out {
            Some(out) if self.charts => self.destination.send_with_charts(context, &report, out),
            _ => self.destination.send(context, &report),
        }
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
}

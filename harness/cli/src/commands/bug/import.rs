//! `quiver bug import`

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use quiver_tracker::import::{DateOrder, Field, Meaning, Options, Tool, Types};

use crate::context::Context;
use crate::ledger::{Mode, import_files};
use crate::output::Exit;
use crate::phases::{self, Wait};
use crate::terminal::warn;

/// Import a tracker's export or a hand-kept list
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gh issue list --state all --limit 10000 \\
    --json number,title,body,state,stateReason,createdAt,closedAt,labels,milestone,author,issueType > bugs.json
  quiver bug import bugs.json --dry-run
  quiver bug import list.xlsx --column title=Symptom --status Parked=open --dates day-first

It recognises GitHub, GitLab, Jira, Bugzilla, MantisBT, Redmine and Trac, as CSV, xlsx or JSON.
Export closed bugs too, and the columns of both dates. An older gh has no issueType; leave it out.
Importing again updates the same bugs.
A list of your own is a table or bullets, also in ods, Markdown or plain text. Where it would have
to guess, it imports nothing, asks all its questions, and writes NAME.draft.csv for you to correct.")]
pub struct Args {
    /// The exports, which are imported all or none
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Which column holds a field, by its heading or its letter: id, title, description, status,
    /// done (yes means closed), open (yes means open), fix (filled once fixed), resolution,
    /// reported, closed, updated, phase, labels, type, kind, severity, reporter, found-in, fixed-in,
    /// duplicate-of, confidential, or ignore. With no heading, the field is left out
    #[arg(long = "column", value_name = "FIELD=HEADING", value_parser = column)]
    columns: Vec<(Field, String)>,
    /// What a status, resolution, sheet or section means: open, fixed, wont-fix, not-a-bug,
    /// cannot-reproduce, duplicate or skip. The NAME * stands for every other unknown status, and
    /// (blank) for a row with none
    #[arg(long = "status", value_name = "NAME=MEANING", value_parser = status, allow_hyphen_values = true)]
    statuses: Vec<(String, Meaning)>,
    /// The order within dates such as 03/04/2024: day-first, month-first or year-first
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// The file's encoding, such as windows-1251, if it was misjudged
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Read only this sheet of a workbook. It may be repeated
    #[arg(long = "sheet", value_name = "NAME")]
    sheets: Vec<String>,
    /// The first row is a bug, and not headings
    #[arg(long)]
    no_headings: bool,
    /// The file's tracker, if it was misjudged: github, gitlab, jira, bugzilla, mantis, redmine,
    /// trac or list
    #[arg(long, value_name = "NAME")]
    tracker: Option<Tool>,
    /// A name for this list, to keep it apart from another with the same ids
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Import features and tasks as well as bugs
    #[arg(long)]
    all_types: bool,
    /// Import confidential issues and hidden sheets too. They will be committed, and in reports
    #[arg(long)]
    confidential: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let engines = phases::of_engines(context, &project, Wait::Fully)?;
        for engine in engines.iter().filter(|engine| !engine.launched) {
            warn(format_args!(
                "{} did not launch, so labels may not be known for its phases. `quiver doctor` \
                 says why; import again once it does",
                engine.engine
            ));
        }
        let options = Options {
            phases: phases::in_order_of_play(&engines),
            columns: self.columns,
            statuses: self.statuses,
            date_order: self.dates,
            encoding: self.encoding,
            sheets: self.sheets,
            no_headings: self.no_headings,
            tool: self.tracker,
            source: self.source,
            types: if self.all_types { Types::All } else { Types::Bugs },
            confidential: self.confidential,
        };
        let mode = if self.dry_run { Mode::Preview } else { Mode::Store };
        import_files(context, &project, &self.files, &options, mode)
    }
}

fn column(text: &str) -> Result<(Field, String), String> {
    let (field, heading) = text.split_once('=').ok_or("write it like title=Symptom")?;
    Ok((Field::from_str(field)?, heading.to_owned()))
}

fn status(text: &str) -> Result<(String, Meaning), String> {
    let (name, meaning) = text.rsplit_once('=').ok_or("write it like Shipped=fixed")?;
    Ok((name.to_owned(), meaning.parse()?))
}

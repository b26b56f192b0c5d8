//! `quiver bug import`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, Result};
use quiver_replay::{Project, interrupt};
use quiver_tracker::export::Facts;
use quiver_tracker::import::{self, DateOrder, Field, Meaning, Options, Summary, Tool, Types};
use quiver_tracker::{BugId, Ledger, Writer};
use serde::Serialize;

use super::{list, writer};
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::phases::{self, Wait};
use crate::terminal::{Screen, Tone, plural, thousands, warn};

const MOST_PREVIEWED: usize = 20;

/// Import a tracker's export or a hand-kept list. Importing again updates, and never duplicates
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gh issue list --state all --limit 10000 \\
    --json number,title,body,state,stateReason,createdAt,closedAt,labels,milestone,author > bugs.json
  quiver bug import bugs.json --dry-run
  quiver bug import list.xlsx --column title=Symptom --status Parked=open --dates day-first

It recognises GitHub, GitLab, Jira, Bugzilla, MantisBT, Redmine and Trac, as CSV, xlsx or JSON.
Export closed bugs too, and the columns of both dates. An import that fails writes nothing.")]
pub struct Args {
    /// The exports, which are imported all or none
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Which column holds a field: id, title, description, status, resolution, reported, closed,
    /// updated, phase, labels, type, kind, severity, reporter, found-in, fixed-in or duplicate-of.
    /// With no heading, the field is left out
    #[arg(long = "column", value_name = "FIELD=HEADING", value_parser = column)]
    columns: Vec<(Field, String)>,
    /// What a status or resolution means: open, fixed, wont-fix, not-a-bug, cannot-reproduce,
    /// duplicate or skip
    #[arg(long = "status", value_name = "NAME=MEANING", value_parser = status)]
    statuses: Vec<(String, Meaning)>,
    /// The order within dates such as 03/04/2024: day-first, month-first or year-first
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// The file's encoding, such as windows-1251, if it was misjudged
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Store,
    Preview,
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
            sheet: self.sheet,
            tool: self.tracker,
            source: self.source,
            types: if self.all_types { Types::All } else { Types::Bugs },
        };
        let mode = if self.dry_run { Mode::Preview } else { Mode::Store };
        import_files(context, &project, &self.files, &options, mode)
    }
}

pub fn import_files(
    context: &Context,
    project: &Project,
    files: &[PathBuf],
    options: &Options,
    mode: Mode,
) -> Result<Exit> {
    let mut writer = match mode {
        Mode::Store => writer(project)?,
        Mode::Preview => Writer::under_lock(&project.root)?,
    };
    let mut summaries = Vec::new();
    for file in files {
        let summary = import::import(&mut writer, file, options);
        summaries.push(
            summary.with_context(|| format!("nothing was imported from {}", file.display()))?,
        );
    }
    interrupt::check()?;
    match mode {
        Mode::Store => context.finish(&Imported::new(files, &summaries, &writer.commit()?, mode)),
        Mode::Preview => context.finish(&Imported::new(files, &summaries, writer.ledger(), mode)),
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

#[derive(Serialize)]
struct Imported<'a> {
    dry_run: bool,
    added: usize,
    updated: usize,
    unchanged: usize,
    releases_added: usize,
    files: Vec<File<'a>>,
    /// Those added or updated, as they now are.
    bugs: Vec<Facts<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    file: &'a Path,
    tracker: Tool,
    columns: BTreeMap<Field, Vec<&'a str>>,
    notes: &'a [String],
}

impl<'a> Imported<'a> {
    fn new(files: &'a [PathBuf], summaries: &'a [Summary], ledger: &'a Ledger, mode: Mode) -> Self {
        let total = |count: fn(&Summary) -> usize| summaries.iter().map(count).sum();
        let file = |(file, summary): (&'a PathBuf, &'a Summary)| {
            let mut columns: BTreeMap<Field, Vec<&str>> = BTreeMap::new();
            for (field, heading) in &summary.columns {
                columns.entry(*field).or_default().push(heading);
            }
            File { file, tracker: summary.tool, columns, notes: &summary.notes }
        };
        let changed =
            summaries.iter().flat_map(|summary| summary.added.iter().chain(&summary.updated));
        let facts = |id: &BugId| Some(Facts::of(ledger.get(*id)?, ledger));
        Imported {
            dry_run: mode == Mode::Preview,
            added: total(|summary| summary.added.len()),
            updated: total(|summary| summary.updated.len()),
            unchanged: total(|summary| summary.unchanged),
            releases_added: total(|summary| summary.releases_added),
            files: files.iter().zip(summaries).map(file).collect(),
            bugs: changed.filter_map(facts).collect(),
        }
    }

    fn show_preview(&self, screen: &mut Screen) {
        screen.blank();
        list::show_table(&self.bugs[..self.bugs.len().min(MOST_PREVIEWED)], screen);
        if self.bugs.len() > MOST_PREVIEWED {
            screen.line(format_args!(
                "… and {} more, which --json lists",
                self.bugs.len() - MOST_PREVIEWED
            ));
        }
        screen.blank();
    }

    fn outcome(&self) -> String {
        let releases = plural(self.releases_added, "release");
        if self.files.iter().all(|file| file.tracker == Tool::ReleaseList) {
            return format!("{releases} added");
        }
        let (updated, unchanged) = (thousands(self.updated), thousands(self.unchanged));
        let bugs = format!(
            "{} added, {updated} updated, {unchanged} unchanged",
            plural(self.added, "bug")
        );
        if self.releases_added > 0 { format!("{bugs}; {releases} added") } else { bugs }
    }
}

impl Report for Imported<'_> {
    fn show(&self, screen: &mut Screen) {
        for file in &self.files {
            screen.line(format_args!(
                "Read {} as {}.",
                file.file.display(),
                file.tracker.description()
            ));
            for (field, headings) in file.columns.iter().filter(|_| self.dry_run) {
                screen
                    .toned(Tone::Faint, format_args!("  {field:<16} from {}", headings.join(", ")));
            }
            for note in file.notes {
                screen.spans(&[(Tone::Warning, &"  note: "), (Tone::Plain, note)]);
            }
        }
        if self.dry_run {
            self.show_preview(screen);
            screen
                .line(format_args!("Nothing was written. Without --dry-run: {}.", self.outcome()));
        } else {
            screen.line(format_args!("{}.", self.outcome()));
        }
    }
}

//! Importing files all or none, and saying what came of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use quiver_replay::{Project, interrupt};
use quiver_tracker::export::Facts;
use quiver_tracker::import::{self, Field, ImportError, Options, Place, Summary, Tool};
use quiver_tracker::{BugId, Ledger, Writer};
use quiver_triage::ledger_writer;
use serde::Serialize;

use super::questions::Asked;
use super::remedies::in_words;
use super::show_table;
use crate::context::Context;
use crate::output::{Exit, Report, print_json};
use crate::terminal::{Screen, Tone, plural, thousands};

const MOST_PREVIEWED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Store,
    Preview,
}

pub fn import_files(
    context: &Context,
    project: &Project,
    files: &[PathBuf],
    options: &Options,
    mode: Mode,
) -> Result<Exit> {
    let mut writer = match mode {
        Mode::Store => ledger_writer(project)?,
        Mode::Preview => Writer::under_lock(&project.root)?,
    };
    let (mut summaries, mut asked) = (Vec::new(), Vec::new());
    for file in files {
        match import::import(&mut writer, file, options) {
            Err(ImportError::Questions { questions, draft }) => {
                asked.push(Asked::new(file, &questions, draft.as_deref(), mode)?);
            }
            summary => summaries.push(
                summary.with_context(|| format!("nothing was imported from {}", file.display()))?,
            ),
        }
    }
    interrupt::check()?;
    if !asked.is_empty() {
        let error = asked.iter().map(Asked::message).collect::<Vec<_>>().join("\n");
        anyhow::ensure!(context.json, error);
        print_json(&serde_json::json!({ "error": error, "files": asked }))?;
        return Ok(Exit::Unable);
    }
    match mode {
        Mode::Store => context.finish(&Imported::new(files, &summaries, &writer.commit()?, mode)),
        Mode::Preview => context.finish(&Imported::new(files, &summaries, writer.ledger(), mode)),
    }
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
    /// How many of its bugs the file calls open, and how many closed.
    open: usize,
    closed: usize,
    notes: Vec<String>,
    left_out: Vec<LeftOut<'a>>,
}

/// Rows that became no bug, for one reason.
#[derive(Serialize)]
struct LeftOut<'a> {
    reason: &'a str,
    rows: &'a BTreeSet<Place>,
}

impl<'a> Imported<'a> {
    fn new(files: &'a [PathBuf], summaries: &'a [Summary], ledger: &'a Ledger, mode: Mode) -> Self {
        let total = |count: fn(&Summary) -> usize| summaries.iter().map(count).sum();
        let file = |(file, summary): (&'a PathBuf, &'a Summary)| {
            let mut columns: BTreeMap<Field, Vec<&str>> = BTreeMap::new();
            for (field, heading) in &summary.columns {
                columns.entry(*field).or_default().push(heading);
            }
            let Summary { tool, open, closed, notes, .. } = summary;
            let left_out = notes.iter().filter(|note| note.is_left_out());
            let left_out =
                left_out.map(|it| LeftOut { reason: &it.remark, rows: &it.places }).collect();
            let notes = notes.iter().map(in_words).collect();
            File { file, tracker: *tool, columns, open: *open, closed: *closed, notes, left_out }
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
        show_table(&self.bugs[..self.bugs.len().min(MOST_PREVIEWED)], screen);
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
            let counts = match file.tracker {
                Tool::ReleaseList => String::new(),
                _ => format!(": {} open, {} closed", thousands(file.open), thousands(file.closed)),
            };
            screen.line(format_args!(
                "Read {} as {}{counts}.",
                file.file.display(),
                file.tracker.profile().description
            ));
            for (field, headings) in file.columns.iter().filter(|_| self.dry_run) {
                screen
                    .toned(Tone::Faint, format_args!("  {field:<16} from {}", headings.join(", ")));
            }
            for note in &file.notes {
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

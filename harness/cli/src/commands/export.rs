//! `quiver export`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use quiver_replay::engine::Session;
use quiver_replay::{Project, Verdict};
use serde::Serialize;

use crate::context::{Context, NamedPlay};
use crate::output::{Exit, Report, check_export, write_file};
use crate::terminal::Screen;

/// Write the game's save at a step, or the requests that lead there
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true).multiple(true),
    after_help = "Examples:\n  quiver export ambush --step 12 --save ambush.sav\n  quiver export ambush --requests requests.jsonl"
)]
pub struct Args {
    /// A case, a play file or a bare save
    case: String,
    /// 0 is the start; step N follows decision N [default: the first wrong step, or else the last]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Write the engine's save of that position, to open in the game
    #[arg(long, value_name = "FILE", group = "what")]
    save: Option<PathBuf>,
    /// Write what quiver sends to get there, to feed to the engine in a debugger
    #[arg(long, value_name = "FILE", group = "what")]
    requests: Option<PathBuf>,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        ensure!(
            self.save != self.requests,
            "--save and --requests name one file. Give each its own"
        );
        let project = context.project()?;
        for path in self.save.iter().chain(&self.requests) {
            check_export(Some(&self.case), path)?;
        }
        let named = NamedPlay::open(context, &project, &self.case)?;
        let (step, can_be_saved) = self.step(&project, &named)?;
        let mut session = Session::new(&named.engine);
        let mut files = Vec::new();
        if let Some(path) = &self.save {
            let step = if can_be_saved { step } else { step.saturating_sub(1) };
            let bytes = session.save_at(&named.play, step)?.to_vec();
            files.push((Written::new(FileSort::Save, step, path), bytes));
        }
        if let Some(path) = &self.requests {
            let ending = named.engine.blank_save(&named.play.start).ending;
            let ending = ending.as_deref().map_or("save", |ending| &ending[1..]);
            let start = std::path::absolute(path.with_added_extension(ending))?;
            let requests = session.requests_to(&named.play, step, &start)?;
            files.push((Written::new(FileSort::Requests, step, path), requests.text.into_bytes()));
            files.extend(
                requests.save.map(|it| (Written::new(FileSort::Save, 0, &start), it.to_vec())),
            );
        }
        for (written, bytes) in files.iter().filter(|_| !self.dry_run) {
            write_file(&written.file, bytes)?;
        }
        let written = files.into_iter().map(|(written, _)| written).collect();
        context.finish(&Exported { name: named.name, step, written, dry_run: self.dry_run })
    }

    /// The step, and whether the engine may get to its end.
    fn step(&self, project: &Project, named: &NamedPlay) -> Result<(usize, bool)> {
        if let Some(step) = self.step {
            return Ok((named.step(step)?, true));
        }
        Ok(named.first_failure(project)?.map_or((named.last_step(), true), |failure| {
            let stops = [Verdict::Refused, Verdict::Crashed, Verdict::TimedOut];
            (failure.step.min(named.last_step()), !stops.contains(&failure.verdict()))
        }))
    }
}

#[derive(Serialize)]
struct Exported {
    name: String,
    step: usize,
    written: Vec<Written>,
    dry_run: bool,
}

#[derive(Serialize)]
struct Written {
    kind: FileSort,
    step: usize,
    file: PathBuf,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum FileSort {
    Save,
    Requests,
}

impl Written {
    fn new(kind: FileSort, step: usize, file: &Path) -> Self {
        Self { kind, step, file: file.to_owned() }
    }
}

impl Report for Exported {
    fn show(&self, screen: &mut Screen) {
        let wrote = if self.dry_run { "Would write" } else { "Wrote" };
        for Written { kind, step, file } in &self.written {
            let what = match kind {
                FileSort::Save => "the save at",
                FileSort::Requests => "the requests up to",
            };
            let (name, file) = (&self.name, file.display());
            screen.line(format_args!("{wrote} {what} step {step} of {name} to {file}"));
        }
    }
}

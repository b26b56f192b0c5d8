//! `quiver add`, and the report that it shares with `record`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::compare::Change;
use quiver_replay::corpus::{self, CaseFile, Stored};
use quiver_replay::recording::Recording;
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::terminal::{Progress, Screen, Tone, plural, shell_word, show_failure, warn};

/// Make cases of play files or bare saves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver add old-games/*.jsonl turn12.sav\n  quiver add --replace saved-games/skirmish/combat/ambush.jsonl"
)]
pub struct Args {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Re-record cases whose plays were edited, taking whatever the engine now does as right
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

struct Source {
    path: PathBuf,
    engine: Arc<Engine>,
    play: Play,
    /// The case whose play this file is.
    in_place: Option<CaseFile>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        // Read them all first, so that a bad file stops the command before anything is written.
        let sources = self
            .files
            .iter()
            .map(|path| self.read(context, &project, path))
            .collect::<Result<Vec<_>>>()?;
        let progress = Progress::new("recording", sources.len());
        let attempts = self.jobs.jobs().map(&sources, |sessions, source| {
            let recording = Recording::of(sessions.get(&source.engine), &source.play)?;
            progress.advance();
            match recording {
                Ok(recording) => source.store(&project, &recording),
                Err(failure) => {
                    Ok(Attempt::Failed { file: project.relative(&source.path), failure })
                }
            }
        })?;
        drop(progress);
        context.finish(&Additions::new(attempts, None))
    }

    fn read(&self, context: &Context, project: &Project, path: &Path) -> Result<Source> {
        if let Some(file) = self.case_at(project, path)? {
            if file.expected_path().exists() && !self.replace {
                bail!("{} is a case already. To record it again, add --replace", file.play_name());
            }
            return Ok(Source {
                path: file.play_path(),
                engine: file.engine()?.clone(),
                play: file.read_play()?,
                in_place: Some(file),
            });
        }
        if self.replace {
            bail!(
                "{} is not the play of a case. Edit the case's own file under saved-games/, or leave out --replace",
                path.display()
            );
        }
        let read = Play::read_file(path)?;
        read.warning.iter().for_each(warn);
        let engine = context.engine_for(project, read.play.note("engine"))?;
        Ok(Source { path: path.to_owned(), engine, play: read.play, in_place: None })
    }

    /// The case that a path, or with `--replace` a case's name, stands for.
    fn case_at(&self, project: &Project, path: &Path) -> Result<Option<CaseFile>> {
        let in_corpus = path.canonicalize().ok().zip(project.corpus_folder().canonicalize().ok());
        let in_corpus = in_corpus.and_then(|(path, corpus)| {
            Some(project.corpus_folder().join(path.strip_prefix(corpus).ok()?))
        });
        let name = in_corpus.and_then(|path| corpus::name_of(project, &path));
        match name {
            Some(name) => Ok(Some(CaseFile::new(project, name))),
            None if self.replace && !path.exists() => {
                Ok(Some(corpus::find(project, None, &path.to_string_lossy())?))
            }
            None => Ok(None),
        }
    }
}

impl Source {
    fn store(&self, project: &Project, recording: &Recording) -> quiver_replay::Result<Attempt> {
        let stored = match &self.in_place {
            Some(file) => {
                recording.replace(project, file, &self.play)?;
                Stored { name: file.name.clone(), is_new: true }
            }
            None => {
                let name = self.path.file_name().unwrap_or_default().to_string_lossy();
                let name = name.trim_end_matches(".zst");
                recording.create(project, name.rsplit_once('.').map_or(name, |(stem, _)| stem))?
            }
        };
        Ok(Attempt::stored(stored, recording))
    }
}

/// What came of trying to make one case.
pub(super) enum Attempt {
    Stored { case: Stored, steps: usize },
    Failed { file: String, failure: Box<Failure> },
}

impl Attempt {
    pub fn stored(case: Stored, recording: &Recording) -> Self {
        Self::Stored { case, steps: recording.expected.steps() }
    }
}

#[derive(Serialize, Default)]
pub(super) struct Additions {
    added: Vec<String>,
    /// Cases that were there already, with the very same play.
    existing: Vec<String>,
    steps: usize,
    failures: Vec<Unrecorded>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Unrecorded {
    file: String,
    verdict: Verdict,
    step: usize,
    phase: String,
    message: String,
    changes: Vec<Change>,
    #[serde(skip)]
    failure: Box<Failure>,
}

impl Additions {
    pub fn new(attempts: Vec<Attempt>, seed: Option<u64>) -> Self {
        let mut additions = Self { seed, ..Self::default() };
        for attempt in attempts {
            match attempt {
                Attempt::Stored { case, steps } if case.is_new => {
                    additions.steps += steps;
                    additions.added.push(case.name);
                }
                Attempt::Stored { case, .. } => additions.existing.push(case.name),
                Attempt::Failed { file, failure } => additions.failures.push(Unrecorded {
                    file,
                    verdict: failure.verdict(),
                    step: failure.step,
                    phase: failure.phase.clone(),
                    message: failure.message.clone(),
                    changes: failure.changes.clone(),
                    failure,
                }),
            }
        }
        additions
    }
}

impl Report for Additions {
    fn show(&self, screen: &mut Screen) {
        const MOST_NAMED: usize = 10;
        if self.added.is_empty() && self.existing.is_empty() && self.failures.is_empty() {
            return screen.line("No case was selected. Check the filter.");
        }
        self.added.iter().take(MOST_NAMED).for_each(|name| screen.line(format_args!("  {name}")));
        if self.added.len() > MOST_NAMED {
            screen
                .toned(Tone::Faint, format_args!("  … and {} more", self.added.len() - MOST_NAMED));
        }
        let mut signatures = HashSet::new();
        for Unrecorded { file, failure, .. } in
            self.failures.iter().filter(|game| signatures.insert(&game.failure.signature))
        {
            show_failure(screen, file, failure);
            let advice = match failure.verdict() {
                Verdict::Flaky => continue,
                Verdict::Refused => "If the rules are right, mend the file. If not, file the bug",
                _ => "To file it as a bug",
            };
            screen.line(format_args!("  {advice}: quiver repro {}", shell_word(file)));
        }
        let mut parts = vec![format!(
            "Recorded {} of {}",
            plural(self.added.len(), "case"),
            plural(self.steps, "step")
        )];
        parts.extend(self.seed.map(|seed| format!("seed {seed}")));
        let counts = [
            (self.existing.len(), "there already"),
            (self.failures.len(), "failed and not recorded"),
        ];
        parts.extend(
            counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{count} {what}")),
        );
        screen
            .toned(if self.failures.is_empty() { Tone::Good } else { Tone::Bad }, parts.join("; "));
    }

    fn exit(&self) -> Exit {
        match self.failures.len() {
            0 if self.added.is_empty() && self.existing.is_empty() => Exit::Nothing,
            failures => Exit::failed_if(failures > 0),
        }
    }
}

//! `quiver add`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::corpus::{self, CaseFile, Originals, Stored};
use quiver_replay::recording::Recording;
use quiver_replay::rewrite::{Basis, Changed, NewCase, Rewrite};
use quiver_replay::{Engine, Play, Problem, Project};
use quiver_triage::Known;

use crate::additions::{Additions, Attempt};
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::rewriting;
use crate::terminal::{BugsCase, Progress, warn};

/// Make cases of play files or bare saves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver add old-games/*.jsonl turn12.sav\n  quiver add --replace saved-games/skirmish/combat/ambush.jsonl"
)]
pub struct Args {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Record cases again, from their edited plays or from newer copies of the files that they
    /// were made of, taking whatever the engine now does as right
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

struct Source {
    path: PathBuf,
    engine: Arc<Engine>,
    play: Play,
    /// The case whose place it takes.
    in_place: Option<CaseFile>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let originals = self.replace.then(|| Originals::list(&project)).transpose()?;
        // Read them all first, so that a bad file stops the command before anything is written.
        let read = |path: &PathBuf| self.read(context, &project, originals.as_ref(), path);
        let sources = self.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let replaces = sources.iter().any(|source| source.in_place.is_some());
        let known = if replaces { Known::read(&project)? } else { Known::default() };
        let rewrite = rewriting::begin(&project, &known, false);

        let progress = Progress::new("recording", sources.len());
        let attempts = self.jobs.jobs().map(&sources, |sessions, source| {
            let recording = Recording::of(sessions.get(&source.engine), &source.play)?;
            progress.advance();
            match recording {
                Ok(recording) => source.store(&project, &rewrite, recording),
                Err(failure) => {
                    Ok(Attempt::Failed { file: project.relative(&source.path), failure })
                }
            }
        })?;
        drop(progress);
        known.commit(&project, rewrite)?;
        let additions = Additions::new(attempts, None);
        let replaced = sources.iter().filter_map(|source| source.in_place.as_ref());
        let changed = replaced.filter(|file| additions.has_added(&file.name));
        changed.flat_map(|file| BugsCase::all(&known, &file.name)).for_each(warn);
        context.finish(&additions)
    }

    fn read(
        &self,
        context: &Context,
        project: &Project,
        originals: Option<&Originals>,
        path: &Path,
    ) -> Result<Source> {
        let file = match path.exists() {
            true => corpus::case_at(project, path),
            false if self.replace => Some(corpus::find(project, None, &path.to_string_lossy())?),
            false => None,
        };
        if let Some(file) = file {
            if file.expected_path().exists() && !self.replace {
                bail!("{} is a case already. To record it again, add --replace", file.play_name());
            }
            let (path, engine, play) =
                (file.play_path(), file.engine()?.clone(), file.read_play()?);
            return Ok(Source { path, engine, play, in_place: Some(file) });
        }
        let read = Play::read_file(path)?;
        read.warning.iter().for_each(warn);
        let engine = context.engine_for(project, read.play.note("engine"))?;
        let (mut play, mut in_place) = (read.play, None);
        if let Some(originals) = originals {
            let file;
            (file, play) = originals.of(&engine, path, &play)?;
            in_place = Some(file.clone());
        }
        Ok(Source { path: path.to_owned(), engine, play, in_place })
    }
}

impl Source {
    fn store(
        &self,
        project: &Project,
        rewrite: &Rewrite,
        recording: Recording,
    ) -> quiver_replay::Result<Attempt> {
        let Some(file) = &self.in_place else {
            let stored = recording.create(project, &corpus::stem_of(&self.path))?;
            return Ok(Attempt::stored(stored, &recording));
        };
        let steps = recording.expected.steps();
        let new = NewCase::new(recording.play, recording.expected, Basis::Played);
        match rewrite.replace(&file.load_edited()?.0, new)? {
            Ok(Changed { name, changes, .. }) => Ok(Attempt::Stored {
                case: Stored { name, is_new: true },
                steps,
                changes: Some(changes),
            }),
            Err(problem) => {
                let what = format!("no case was replaced, because of {}: {problem}", file.name);
                Err(Problem { what, ..problem }.into())
            }
        }
    }
}

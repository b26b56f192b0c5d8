//! One file that `add` was given, from reading it to storing its case.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::bot::{self, Random};
use quiver_replay::corpus::{self, CaseFile, FROM, Originals, OutsideFile};
use quiver_replay::engine::Session;
use quiver_replay::play::Start;
use quiver_replay::recording::Recording;
use quiver_replay::rewrite::Stored;
use quiver_replay::rewrite::{Basis, Changed, NewCase, Rewrite};
use quiver_replay::{Engine, Error, Failure, Play, Problem, Project};
use quiver_search::step_kinds::{Scout, StepKinds};

use super::Args;
use crate::additions::Attempt;
use crate::context::Context;
use crate::terminal::warn;

/// The decisions played from a save in a folder.
const DECISIONS: usize = 100;
/// Each costs several launches.
const DECISIONS_OF_A_BATCH_GAME: usize = 10;

/// It holds no play and no save, so that memory does not grow with the number of files.
pub struct Source {
    pub file: OutsideFile,
    pub engine: Arc<Engine>,
    /// How far to play on.
    pub decisions: usize,
    /// The case whose place it takes.
    pub in_place: Option<CaseFile>,
    /// The case that this very save has already.
    pub existing: Option<String>,
    /// The save beside it from which its play starts.
    pub save_file: Option<PathBuf>,
    is_case: bool,
}

pub struct Reader<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub originals: &'a Originals,
    pub args: &'a Args,
}

impl Reader<'_> {
    pub fn source(&self, file: OutsideFile) -> Result<Source> {
        let Self { context, project, originals, args } = self;
        let case = match file.path.exists() {
            true => corpus::case_at(project, &file.path),
            false if args.replace => {
                Some(corpus::find(project, None, &file.path.to_string_lossy())?)
            }
            false => None,
        };
        if let Some(case) = case.as_ref().filter(|it| it.expected_path().exists() && !args.replace)
        {
            bail!("{} is a case already. To record it again, add --replace", case.play_name());
        }
        let (play, engine, save_file, is_save) = match &case {
            Some(case) => (case.read_play()?, case.engine()?.clone(), None, false),
            None => {
                let read = Play::read_file(&file.path)?;
                read.warning.iter().for_each(warn);
                let engine = context.engine_for(project, read.play.note("engine"))?;
                let is_save = read.play.is_bare_save();
                (read.play, engine, file.save_file(), is_save)
            }
        };
        let path = case.as_ref().map_or_else(|| file.path.clone(), CaseFile::play_path);
        engine.check_spelling(&play).map_err(|problem| Error::bad_file(&path, None, problem))?;
        let usual = if engine.batch.is_some() { DECISIONS_OF_A_BATCH_GAME } else { DECISIONS };
        let by_default = (file.is_in_folder && is_save && !args.replace).then_some(usual);
        let decisions = args.play.or(by_default).filter(|_| play.refused().is_none()).unwrap_or(0);
        let (is_case, mut in_place, mut existing) = (case.is_some(), case, None);
        if !is_case && args.replace {
            in_place = Some(originals.of(&engine, &file, &play)?.0);
        } else if is_save {
            existing = originals.with_save(&engine, &file, &play, decisions > 0);
        }
        let file = OutsideFile { path, ..file };
        Ok(Source { file, engine, decisions, in_place, existing, save_file, is_case })
    }

    fn play(&self, source: &Source) -> quiver_replay::Result<Play> {
        if let Some(case) = source.in_place.as_ref().filter(|_| source.is_case) {
            return case.read_play();
        }
        let mut read = Play::read_file(&source.file.path)?;
        let is_save = read.play.is_bare_save();
        if source.in_place.is_some() {
            read.play = self.originals.of(&source.engine, &source.file, &read.play)?.1;
        }
        if is_save {
            read.play.notes.edit([(FROM, Some(source.file.from.as_str().into()))]);
        }
        Ok(read.play)
    }
}

impl Source {
    pub fn add(
        &self,
        reader: &Reader,
        session: &mut Session,
        kinds: &mut StepKinds,
        rewrite: &Rewrite,
    ) -> quiver_replay::Result<Attempt> {
        if let Some(name) = self.existing.clone() {
            let case = Stored { name, is_new: false };
            return Ok(Attempt::Stored { case, steps: 0, changes: None });
        }
        let (project, mut play) = (reader.project, reader.play(self)?);
        let given = play.steps.len();
        let must_play = reader.args.play.is_some() || self.engine.batch.is_some();
        let recording = match self.play_on(session, &mut play, kinds, must_play)? {
            Some(failure) => Err(failure.into()),
            None => Recording::of(session, &play)?,
        };
        match recording {
            Ok(recording) => self.store(project, rewrite, recording),
            // The file alone would not lead to this failure.
            Err(failure) if play.steps.len() > given => {
                Attempt::kept(project, &self.engine, play, failure)
            }
            Err(failure) => {
                Ok(Attempt::Failed { file: project.relative(&self.file.path), failure })
            }
        }
    }

    fn play_on(
        &self,
        session: &mut Session,
        play: &mut Play,
        kinds: &mut StepKinds,
        must_play: bool,
    ) -> quiver_replay::Result<Option<Failure>> {
        if self.decisions == 0 {
            return Ok(None);
        }
        let hello = session.hello()?;
        if !must_play && session.start(&play.start).is_ok_and(|it| !bot::can_play(&hello, &it)) {
            return Ok(None);
        }
        // The same file gives the same play, on any machine.
        let digest = u64::from_str_radix(&play.digest()[..16], 16).unwrap_or_default();
        let mut random = Random::new(digest, 0);
        if let Start::Save(save) = &mut play.start
            && play.steps.is_empty()
            && self.engine.takes_seed()
        {
            save.seed = save.seed.or(Some(random.engine_seed()));
        }
        bot::play_on(session, play, self.decisions, &mut Scout::new(&self.engine, kinds, random))
    }

    fn store(
        &self,
        project: &Project,
        rewrite: &Rewrite,
        recording: Recording,
    ) -> quiver_replay::Result<Attempt> {
        let Some(file) = &self.in_place else {
            return Ok(Attempt::stored(recording.create(project, &self.file.stem)?, &recording));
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

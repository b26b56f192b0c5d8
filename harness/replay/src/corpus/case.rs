//! One case: its files, and reading them as a whole.

use std::path::PathBuf;
use std::sync::Arc;

use super::{ENDINGS, EXPECTED_ENDING, PLAY_ENDING, SAVE_ENDING};
use crate::expected::Expected;
use crate::play::{Origin, Play, Start};
use crate::project::CORPUS_FOLDER;
use crate::{Engine, Error, Project, Remedy, Result, files, limits};

/// A name in the corpus that has at least one of a case's files. Nothing is read yet.
#[derive(Debug, Clone)]
pub struct CaseFile {
    pub name: String,
    /// Absent in a folder of no configured engine.
    engine: Option<Arc<Engine>>,
    root: PathBuf,
}

/// A case whose files belong together.
#[derive(Debug, Clone)]
pub struct Case {
    pub file: CaseFile,
    pub engine: Arc<Engine>,
    pub play: Play,
    pub expected: Expected,
}

impl CaseFile {
    pub fn new(project: &Project, name: String) -> Self {
        let engine =
            name.split_once('/').and_then(|(engine, _)| project.engines.get(engine)).cloned();
        Self { name, engine, root: project.root.clone() }
    }

    /// The first folder in its name.
    pub fn engine_name(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    pub fn engine(&self) -> Result<&Arc<Engine>> {
        self.engine.as_ref().ok_or_else(|| {
            let path = PathBuf::from(format!("{CORPUS_FOLDER}/{}", self.engine_name()));
            let problem = "is not the folder of an engine in quiver.toml. Move its cases to one, or add the engine";
            Error::bad_file(&path, None, problem)
        })
    }

    /// The play's path from the project's folder, as output gives it.
    pub fn play_name(&self) -> String {
        format!("{CORPUS_FOLDER}/{}{PLAY_ENDING}", self.name)
    }

    pub fn play_path(&self) -> PathBuf {
        self.path(PLAY_ENDING)
    }

    pub fn expected_path(&self) -> PathBuf {
        self.path(EXPECTED_ENDING)
    }

    pub(crate) fn path(&self, ending: &str) -> PathBuf {
        self.root.join(CORPUS_FOLDER).join(format!("{}{ending}", self.name))
    }

    /// Bytes on disk, as a guide to how long it takes.
    pub fn size(&self) -> u64 {
        ENDINGS
            .iter()
            .filter_map(|ending| self.path(ending).metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    /// Reads the play alone, which may have been edited since it was recorded.
    pub fn read_play(&self) -> Result<Play> {
        self.parse_play().map_err(|error| error.relative_to(&self.root))
    }

    /// Reads the whole case. An error means that the case is invalid, and says why.
    pub fn load(&self) -> Result<Case> {
        self.read_whole().map_err(|error| error.relative_to(&self.root))
    }

    /// Reads a case whose play may have been edited since it was recorded. If its expected file is
    /// of no use, it expects nothing, and comes with the reason why `run` calls it invalid.
    pub fn load_edited(&self) -> Result<(Case, Option<Error>)> {
        match self.load() {
            Ok(case) => Ok((case, None)),
            Err(newer @ Error::Newer { .. }) => Err(newer),
            Err(flaw) => {
                let (engine, play) = (self.engine()?.clone(), self.read_play()?);
                let expected = Expected::none(&play);
                Ok((Case { file: self.clone(), engine, play, expected }, Some(flaw)))
            }
        }
    }

    fn parse_play(&self) -> Result<Play> {
        let (path, save) = (self.play_path(), self.path(SAVE_ENDING));
        if !path.exists() {
            let stray = [save, self.expected_path()].into_iter().find(|file| file.exists());
            let alone = "has no play beside it. Restore the .jsonl file, or delete this one";
            let misnamed = "is missing. Write the endings of the case's files in lower case";
            let gone = "is missing: the case was moved or deleted. Restore it from git if it was not meant to be";
            let mut beside = path.parent().and_then(|it| it.read_dir().ok()).into_iter().flatten();
            let name = path.file_name().unwrap_or_default();
            let has_capitals =
                beside.any(|it| it.is_ok_and(|it| it.file_name().eq_ignore_ascii_case(name)));
            return Err(match stray {
                Some(stray) => Error::bad_file(&stray, None, alone),
                None => Error::bad_file(&path, None, if has_capitals { misnamed } else { gone }),
            });
        }
        // A renamed case still names its old save file, so the one with the case's own name comes first.
        let read_save = |name: &str| {
            files::read(
                &if save.exists() { save.clone() } else { path.with_file_name(name) },
                limits::FILE_BYTES,
            )
        };
        let play = Play::parse(
            &path,
            &files::read(&path, limits::FILE_BYTES)?,
            Origin::Corpus,
            &read_save,
        )?
        .play;
        if matches!(play.start, Start::Setup { .. }) && save.exists() {
            return Err(Error::bad_file(
                &save,
                None,
                "is stray: its play does not start from a save. Delete it",
            ));
        }
        Ok(play)
    }

    fn read_whole(&self) -> Result<Case> {
        let engine = self.engine()?.clone();
        let play = self.parse_play()?;
        let replace = Remedy::Replace { play: self.play_name() };
        let bad_play = |problem| Error::bad_file(&self.play_path(), None, problem);
        if !self.expected_path().exists() {
            return Err(bad_play("has no expected file. Restore it from git").remedy(replace));
        }
        let expected = Expected::read(&self.expected_path()).map_err(|error| match error {
            Error::BadFile { .. } => error.remedy(replace.clone()),
            error => error,
        })?;
        if !expected.belongs_to(&play) {
            let edited = bad_play("the play or its save has changed since it was recorded");
            return Err(edited.remedy(Remedy::Repair { case: self.name.clone() }).remedy(replace));
        }
        Ok(Case { file: self.clone(), engine, play, expected })
    }
}

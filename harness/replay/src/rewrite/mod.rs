//! The one way to write a case.
//!
//! A command says what a case should become. The rewrite [guards](guard) its bugs, has other
//! processes [confirm] it, stages its files on disk, and [commits](transaction) all the cases
//! together with the ledger's file. So memory does not grow with the number of cases, and a kill
//! leaves all of a change or none.

mod confirm;
mod contents;
mod guard;
mod new_case;
mod restore;
mod transaction;

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use confirm::confirm;
pub use new_case::{Basis, NewCase, Part, Proposal, StepMap};
pub use restore::{Restored, forget, restore};
pub use transaction::{finish_interrupted, lock};

use self::confirm::Witnesses;
use self::contents::{Home, contents};
use self::guard::Guard;
use self::transaction::{FileChange, Manifest, Stage};
use crate::bugs::{Bugs, Link};
use crate::corpus::{Case, CaseFile, Changes};
use crate::expected::Expected;
use crate::pool::{Jobs, Sessions};
use crate::{Engine, Error, Play, Problem, Project, Result};

/// What becomes of the files that a rewrite replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Nothing is written.
    DryRun,
    /// They are kept for [`restore`].
    Restorable,
    /// They are gone. Opening a bug is not taken back along with its link.
    Final,
}

/// Nothing in the project changes until [`commit`](Self::commit).
pub struct Rewrite {
    project: Project,
    bugs: Bugs,
    what: String,
    mode: Mode,
    stage: Stage,
    witnesses: Witnesses,
    staged: Mutex<Staged>,
}

#[derive(Default)]
struct Staged {
    files: Vec<FileChange>,
    /// Of new and moved cases, in lower case.
    names: HashSet<String>,
    linked: Vec<Linked>,
}

/// A staged case that has bugs or had them, of which the ledger must hear.
#[derive(Debug, Clone)]
pub struct Linked {
    pub old_name: String,
    pub name: String,
    /// The digest of its play.
    pub play: String,
    pub links: Vec<Link>,
}

/// A case that is staged.
#[derive(Debug, Clone)]
pub struct Changed {
    /// Its name from now on.
    pub name: String,
    /// The names of the parts that were split from it.
    pub parts: Vec<String>,
    pub changes: Changes,
}

/// What became of one case. `T` is what the command has to say of it.
#[derive(Debug)]
pub enum Fate<T> {
    Unchanged,
    Declined(Problem),
    Changed(Changed, T),
}

/// A case that was to be added.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    pub name: String,
    /// False if the very same play was there already, as after an interrupted command.
    pub is_new: bool,
}

impl Rewrite {
    /// `what` names it to a person, after a kill or a restore.
    pub fn new(project: &Project, bugs: &Bugs, what: impl Into<String>, mode: Mode) -> Self {
        Self {
            stage: Stage::new(project, mode),
            project: project.clone(),
            bugs: bugs.clone(),
            what: what.into(),
            mode,
            witnesses: Witnesses::default(),
            staged: Mutex::default(),
        }
    }

    /// Reads each case, asks `propose` what it should become, and stages that. Keep `T` small.
    pub fn each<T: Send>(
        &self,
        jobs: Jobs,
        files: &[CaseFile],
        propose: impl Fn(&mut Sessions, &Case) -> Result<Proposal<T>> + Sync,
    ) -> Result<Vec<Fate<T>>> {
        jobs.map(files, |sessions, file| {
            let case = match file.load() {
                Ok(case) => case,
                Err(invalid) => return Ok(Fate::Declined(Problem::from(&invalid))),
            };
            Ok(match propose(sessions, &case)? {
                Proposal::Unchanged => Fate::Unchanged,
                Proposal::Declined(problem) => Fate::Declined(problem),
                Proposal::New(new, said) => match self.replace(&case, *new)? {
                    Ok(changed) => Fate::Changed(changed, said),
                    Err(problem) => Fate::Declined(problem),
                },
            })
        })
    }

    /// Stages what is to take the place of one case, unless a bug or a witness speaks against it.
    /// The case may be one whose play was edited since it was recorded.
    pub fn replace(&self, case: &Case, mut new: NewCase) -> Result<Result<Changed, Problem>> {
        let mut files = self.stage.note(&contents::paths(&case.file))?;
        let old = contents::stored_expected(case)?;
        let guard = Guard { case, old: old.as_ref().unwrap_or(&case.expected), new: &new };
        let links = match guard.carry(self.bugs.of(&case.file.name))? {
            Ok(links) => new.relinked(links),
            Err(problem) => return Ok(Err(problem)),
        };
        let changes =
            Changes::between((case, old.as_ref()), (&new.play, &new.expected), &|step| {
                new.steps.observations.get(step).copied().flatten()
            })?;
        let bug = links.iter().find_map(Link::open_failure);
        if let Some(doubt) = self.witnesses.doubt(&case.engine, &mut new, &changes, bug)? {
            return Ok(Err(doubt));
        }

        let file = match new.name.take().filter(|name| *name != case.file.name) {
            Some(name) => self.claim_for_move(&case.file, name)?,
            None => case.file.clone(),
        };
        let has_moved = file.name != case.file.name;
        let (play, expected) =
            (&new.play, new.expected.or_marks_of(&case.expected).carrying(&links));
        let mut written =
            contents(&file, (has_moved || *play != case.play).then_some(play), &expected)?;
        written.extend(
            contents::paths(&case.file).map(|it| (it, None)).into_iter().filter(|_| has_moved),
        );
        let mut parts = Vec::new();
        for Part { stem, play, expected } in &new.parts {
            let (stored, contents) =
                self.place(&case.engine, expected.start_phase(), stem, play, expected)?;
            written.extend(contents);
            parts.push(stored.name);
        }
        self.stage.put(&case.file.name, written, &mut files)?;
        self.keep(files, &case.file.name, (&file.name, play), links);
        Ok(Ok(Changed { name: file.name, parts, changes }))
    }

    /// Stages a new case under a phase. If another play has the name, a number is added.
    /// Only a [`Recording`](crate::recording::Recording) gives expectations for one.
    pub fn add(
        &self,
        engine: &Engine,
        (phase, stem): (&str, &str),
        (play, expected): (&Play, &Expected),
        links: Vec<Link>,
    ) -> Result<Stored> {
        let expected = expected.clone().carrying(&links);
        let (stored, written) = self.place(engine, phase, stem, play, &expected)?;
        if stored.is_new {
            let mut files = Vec::new();
            self.stage.put(&stored.name, written, &mut files)?;
            self.keep(files, &stored.name, (&stored.name, play), links);
        }
        Ok(stored)
    }

    /// Stages a file outside the corpus, such as the ledger's, by its path from the project's
    /// folder. `None` removes it.
    pub fn write(&self, path: &str, bytes: Option<Vec<u8>>) -> Result<()> {
        assert!(!path.starts_with(crate::project::CORPUS_FOLDER), "{path} is in the corpus");
        let mut files = self.stage.note(&[path.to_owned()])?;
        self.stage.put("", vec![(path.to_owned(), bytes)], &mut files)?;
        self.staged().files.extend(files);
        Ok(())
    }

    /// In order of name.
    pub fn linked(&self) -> Vec<Linked> {
        let mut linked = self.staged().linked.clone();
        linked.sort_by(|a, b| a.name.cmp(&b.name));
        linked
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether the last rewrite was this very one, and its files are still as it left them.
    pub fn is_a_repeat(&self) -> Result<bool> {
        restore::is_last(&self.project, &self.what)
    }

    /// Moves all that is staged into place, or none of it.
    pub fn commit(self) -> Result<()> {
        let mut files = std::mem::take(&mut self.staged().files);
        files.sort_by(|a, b| a.case.cmp(&b.case));
        let is_restorable = self.mode == Mode::Restorable && files.iter().any(FileChange::replaces);
        self.stage.commit(Manifest { what: self.what, is_restorable, files, ..Manifest::default() })
    }

    fn place(
        &self,
        engine: &Engine,
        phase: &str,
        stem: &str,
        play: &Play,
        expected: &Expected,
    ) -> Result<(Stored, contents::Contents)> {
        let claim = |name: &str| self.staged().names.insert(name.to_lowercase());
        Ok(match contents::place(&self.project, engine, (phase, stem), play, claim) {
            Home::Free(file) => {
                let written = contents(&file, Some(play), expected)?;
                (Stored { name: file.name, is_new: true }, written)
            }
            Home::Same(file) => (Stored { name: file.name, is_new: false }, Vec::new()),
        })
    }

    fn claim_for_move(&self, from: &CaseFile, name: String) -> Result<CaseFile> {
        let to = CaseFile::new(&self.project, name);
        if contents::is_taken(&to) || !self.staged().names.insert(to.name.to_lowercase()) {
            return Err(Error::Usage(format!(
                "no case was changed, because {} would move to {}, which is taken. Rename one of the two",
                from.name, to.name
            )));
        }
        Ok(to)
    }

    fn keep(
        &self,
        files: Vec<FileChange>,
        was: &str,
        (name, play): (&str, &Play),
        links: Vec<Link>,
    ) {
        let mut staged = self.staged();
        staged.files.extend(files);
        if !links.is_empty() || !self.bugs.of(was).is_empty() {
            let (old_name, name) = (was.to_owned(), name.to_owned());
            staged.linked.push(Linked { old_name, name, play: play.digest(), links });
        }
    }

    fn staged(&self) -> MutexGuard<'_, Staged> {
        self.staged.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

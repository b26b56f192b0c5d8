//! Changes the files of a case all at once, whatever stops the process.
//!
//! New contents are staged under `.quiver/`. Writing the manifest commits them; then each is moved
//! into place. Whoever next finds a manifest finishes the moves, before reading or writing anything.
//! If a person or git has changed one of the files meanwhile, the moves are undone instead.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use quiver_system::file;
use quiver_system::lock::{self, Lock, Part};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::project::SCRATCH_FOLDER;
use crate::{Error, Project, Result};

const STAGE: &str = "staged";
const MANIFEST: &str = "manifest.json";

/// The digest of a file's bytes, or `None` where there is no such file.
type Content = Option<u64>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Manifest {
    Changes(Vec<Change>),
    /// As release 0.1 wrote it.
    Names {
        written: Vec<String>,
        removed: Option<String>,
    },
}

/// The new bytes of change `n` are staged in the file `n`, and the old ones in `n.old`.
#[derive(Serialize, Deserialize)]
struct Change {
    /// A path under the corpus.
    name: String,
    old: Content,
    new: Content,
}

/// Holds the project's lock until it is dropped.
pub(super) struct Transaction {
    _lock: Lock,
    stage: PathBuf,
    corpus: PathBuf,
}

pub(super) fn finish_interrupted(project: &Project) -> Result<()> {
    if project.root.join(SCRATCH_FOLDER).join(STAGE).join(MANIFEST).exists() {
        Transaction::begin(project)?;
    }
    Ok(())
}

impl Transaction {
    pub fn begin(project: &Project) -> Result<Self> {
        let stage = project.scratch_folder(STAGE)?;
        let lock = Lock::take(&project.root, Part::Corpus).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => Error::Interrupted,
            _ => Error::io("lock", Path::new(lock::FILE))(error),
        })?;
        let transaction = Self { _lock: lock, stage, corpus: project.corpus_folder() };
        transaction.recover()?;
        Ok(transaction)
    }

    /// Writes files in the order given, and then removes others. Names are paths under the corpus.
    pub fn commit(
        self,
        contents: Vec<(String, Vec<u8>)>,
        removed: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        let written = contents.into_iter().map(|(name, bytes)| (name, Some(bytes)));
        let mut files = Vec::new();
        for (name, new) in written.chain(removed.into_iter().map(|name| (name, None))) {
            let target = self.corpus.join(&name);
            let old = read(&target).map_err(Error::io("read", &target))?;
            if old != new {
                files.push((name, old, new));
            }
        }
        match &files[..] {
            [] => return Ok(()),
            [(name, _, Some(bytes))] => {
                let target = self.corpus.join(name);
                return file::write_draft(&self.new_bytes(0), bytes)
                    .and_then(|()| move_into_place(&self.new_bytes(0), &target))
                    .map_err(Error::io("write", &target));
            }
            _ => {}
        }
        let mut changes = Vec::new();
        for (number, (name, old, new)) in files.into_iter().enumerate() {
            let (old, new) = (old.as_deref(), new.as_deref());
            self.stage(number, old, new).map_err(Error::io("write", &self.corpus.join(&name)))?;
            changes.push(Change { name, old: old.map(xxh3_64), new: new.map(xxh3_64) });
        }
        let (draft, path) = (self.stage.join("draft"), self.stage.join(MANIFEST));
        let manifest = serde_json::to_vec(&changes).expect("a manifest is plain data");
        file::replace_through(&draft, &path, &manifest).map_err(Error::io("write", &path))?;
        self.finish(&changes).inspect_err(|_| {
            // If this fails too, the manifest stays for the next command.
            let _ = self.undo(&changes);
        })
    }

    fn stage(&self, number: usize, old: Option<&[u8]>, new: Option<&[u8]>) -> io::Result<()> {
        // The old bytes are not synced, as they are seldom needed. `undo` checks that they are whole.
        old.map_or(Ok(()), |bytes| fs::write(self.old_bytes(number), bytes))?;
        new.map_or(Ok(()), |bytes| file::write_draft(&self.new_bytes(number), bytes))
    }

    fn recover(&self) -> Result<()> {
        let path = self.stage.join(MANIFEST);
        let Some(bytes) = read(&path).map_err(Error::io("read", &path))? else { return Ok(()) };
        let damaged = || Error::bad_file(&path, None, "is damaged. Delete it");
        let changes = match serde_json::from_slice(&bytes).map_err(|_| damaged())? {
            Manifest::Changes(changes) => changes,
            Manifest::Names { written, removed } => self.changes_by_date(written, removed)?,
        };
        let mut parts = changes.iter().flat_map(|change| Path::new(&change.name).components());
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            return Err(damaged());
        }
        for (number, change) in changes.iter().enumerate() {
            let now = content(&self.corpus.join(&change.name))?;
            let is_staged = change.new.is_none() || content(&self.new_bytes(number))? == change.new;
            if now != change.new && (now != change.old || !is_staged) {
                return self.undo(&changes);
            }
        }
        self.finish(&changes)
    }

    /// Without digests, a file counts as untouched if it is no newer than the manifest.
    fn changes_by_date(
        &self,
        written: Vec<String>,
        removed: Option<String>,
    ) -> Result<Vec<Change>> {
        let date = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let (count, committed) = (written.len(), date(&self.stage.join(MANIFEST)));
        let mut changes = Vec::new();
        for (number, name) in written.into_iter().chain(removed).enumerate() {
            let target = self.corpus.join(&name);
            let now = content(&target)?;
            let new = if number < count { content(&self.new_bytes(number))?.or(now) } else { None };
            // The digest 0 stands for bytes that are gone.
            let old = if date(&target) <= committed { now } else { Some(0) };
            changes.push(Change { name, old, new });
        }
        Ok(changes)
    }

    fn finish(&self, changes: &[Change]) -> Result<()> {
        for (number, change) in changes.iter().enumerate() {
            let (staged, target) = (self.new_bytes(number), self.corpus.join(&change.name));
            match change.new {
                None => remove(&target)?,
                Some(_) if !staged.exists() => {}
                Some(_) => {
                    move_into_place(&staged, &target).map_err(Error::io("write", &target))?
                }
            }
        }
        remove(&self.stage.join(MANIFEST))
    }

    /// Puts back the old bytes of each file that still holds the new ones.
    fn undo(&self, changes: &[Change]) -> Result<()> {
        for (number, change) in changes.iter().enumerate().rev() {
            let (kept, target) = (self.old_bytes(number), self.corpus.join(&change.name));
            if content(&target)? != change.new {
                continue;
            }
            if change.old.is_none() {
                remove(&target)?;
            } else if content(&kept)? == change.old {
                move_into_place(&kept, &target).map_err(Error::io("write", &target))?;
            }
        }
        remove(&self.stage.join(MANIFEST))
    }

    fn new_bytes(&self, number: usize) -> PathBuf {
        self.stage.join(number.to_string())
    }

    fn old_bytes(&self, number: usize) -> PathBuf {
        self.stage.join(format!("{number}.old"))
    }
}

fn move_into_place(staged: &Path, target: &Path) -> io::Result<()> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    match file::rename(staged, target) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            file::replace_through(&target.with_file_name(".staged"), target, &fs::read(staged)?)?;
            fs::remove_file(staged)
        }
        moved => moved,
    }
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some),
    }
}

fn content(path: &Path) -> Result<Content> {
    Ok(read(path).map_err(Error::io("read", path))?.as_deref().map(xxh3_64))
}

fn remove(path: &Path) -> Result<()> {
    if path.exists() { fs::remove_file(path).map_err(Error::io("remove", path)) } else { Ok(()) }
}

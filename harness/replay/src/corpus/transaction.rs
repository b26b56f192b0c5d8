//! Changes the files of a case all at once, whatever stops the process.
//!
//! New contents are staged under `.quiver/`. Writing the manifest commits them; then each is moved
//! into place. Whoever next finds a manifest finishes the moves, before reading or writing anything.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::SCRATCH_FOLDER;
use crate::{Error, Project, Result};

const STAGE: &str = "staged";
const MANIFEST: &str = "manifest.json";

/// Paths under the corpus. The content of `written[n]` is staged in the file `n`.
#[derive(Serialize, Deserialize)]
struct Manifest {
    written: Vec<String>,
    removed: Option<String>,
}

/// Holds the project's lock until it is dropped.
pub(super) struct Transaction {
    _lock: File,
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
        let path = stage.with_file_name("lock");
        let lock = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(Error::io("write", &path))?;
        lock.lock().map_err(Error::io("lock", &path))?;
        let transaction = Self { _lock: lock, stage, corpus: project.corpus_folder() };
        let path = transaction.stage.join(MANIFEST);
        if let Ok(bytes) = fs::read(&path) {
            let manifest = serde_json::from_slice(&bytes).ok().filter(Manifest::stays_inside);
            transaction.finish(
                &manifest.ok_or_else(|| Error::bad_file(&path, None, "is damaged. Delete it"))?,
            )?;
        }
        Ok(transaction)
    }

    /// Writes files that share a folder, in the order given.
    pub fn commit(self, contents: Vec<(String, Vec<u8>)>, removed: Option<String>) -> Result<()> {
        let mut manifest = Manifest { written: Vec::new(), removed };
        for (number, (name, bytes)) in contents.into_iter().enumerate() {
            let target = self.corpus.join(&name);
            let folder = target.parent().unwrap_or(&self.corpus);
            fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
            write_durably(&self.staged(number), &bytes).map_err(Error::io("write", &target))?;
            manifest.written.push(name);
        }
        if let Manifest { written, removed: None } = &manifest
            && written.len() == 1
        {
            return self.move_into_place(0, &written[0]);
        }
        let (draft, path) = (self.stage.join("draft"), self.stage.join(MANIFEST));
        let bytes = serde_json::to_vec(&manifest).expect("a manifest is plain data");
        write_durably(&draft, &bytes)
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(Error::io("write", &path))?;
        self.finish(&manifest).inspect_err(|_| {
            // Nothing has moved, as in a read-only folder, so the old case stands.
            if self.staged(0).exists() {
                let _ = fs::remove_file(&path);
            }
        })
    }

    fn finish(&self, manifest: &Manifest) -> Result<()> {
        for (number, name) in manifest.written.iter().enumerate() {
            if self.staged(number).exists() {
                self.move_into_place(number, name)?;
            }
        }
        let removed =
            manifest.removed.iter().map(|name| self.corpus.join(name)).filter(|path| path.exists());
        for path in removed.chain([self.stage.join(MANIFEST)]) {
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
        }
        Ok(())
    }

    fn move_into_place(&self, number: usize, name: &str) -> Result<()> {
        let (staged, target) = (self.staged(number), self.corpus.join(name));
        let moved = match fs::rename(&staged, &target) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                let beside = target.with_file_name(".staged");
                fs::read(&staged)
                    .and_then(|bytes| write_durably(&beside, &bytes))
                    .and_then(|()| fs::rename(&beside, &target))
                    .and_then(|()| fs::remove_file(&staged))
            }
            moved => moved,
        };
        moved.map_err(Error::io("write", &target))
    }

    fn staged(&self, number: usize) -> PathBuf {
        self.stage.join(number.to_string())
    }
}

impl Manifest {
    fn stays_inside(&self) -> bool {
        let mut parts =
            self.written.iter().chain(&self.removed).flat_map(|name| Path::new(name).components());
        parts.all(|part| matches!(part, Component::Normal(_)))
    }
}

fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_data()
}

//! Changes many files at once, whatever stops the process: a write-ahead log.
//!
//! New contents are staged under `.quiver/`. Writing the manifest commits them; then each is moved
//! into place. Whoever next finds a manifest finishes the moves, before reading or writing anything.
//! If a person or git has changed one of the files meanwhile, the moves are undone instead.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use quiver_system::file;
use quiver_system::lock::{self, Lock};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Mode;
use super::contents::Contents;
use crate::project::SCRATCH_FOLDER;
use crate::{Error, Project, Result};

const FOLDER: &str = "rewrites";
/// The manifest of moves that are not all made yet.
const PENDING: &str = "pending.json";
/// The manifest of the rewrite that can be restored.
pub(super) const LAST: &str = "last.json";
/// Locked while a stage is in use, so that only those of killed processes are cleared away.
const IN_USE: &str = "in-use";

/// The digest of a file's bytes, or `None` where there is no such file.
type Content = Option<u64>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub what: String,
    pub is_restorable: bool,
    /// The name of the stage's folder.
    pub stage: String,
    pub files: Vec<FileChange>,
}

/// The new bytes are staged in the file `NUMBER`, and the old ones in `NUMBER.old`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FileChange {
    /// From the project's folder.
    pub path: String,
    /// The case that it is changed for, if any.
    pub case: String,
    pub old: Content,
    pub new: Content,
    number: usize,
}

impl FileChange {
    pub fn replaces(&self) -> bool {
        self.old.is_some() && self.old != self.new
    }
}

/// A folder of one process's own, made when first needed. Filling it takes no lock.
pub(super) struct Stage {
    project: Project,
    mode: Mode,
    folder: Mutex<Option<(PathBuf, File)>>,
    files: AtomicUsize,
}

impl Stage {
    pub fn new(project: &Project, mode: Mode) -> Self {
        Self { project: project.clone(), mode, folder: Mutex::default(), files: 0.into() }
    }

    /// Notes what files hold now. If one holds something else at the commit, that fails.
    pub fn note(&self, paths: &[String]) -> Result<Vec<FileChange>> {
        let note = |path: &String| {
            let now = content(&self.project, path)?;
            Ok(FileChange {
                path: path.clone(),
                case: String::new(),
                old: now,
                new: now,
                number: 0,
            })
        };
        paths.iter().map(note).collect()
    }

    /// Stages contents, and adds them to `files`. A path that is not noted there must be free.
    pub fn put(&self, case: &str, contents: Contents, files: &mut Vec<FileChange>) -> Result<()> {
        for (path, bytes) in contents {
            let noted = files.extract_if(.., |file| file.path == path).next();
            let (old, new) = (noted.and_then(|file| file.old), bytes.as_deref().map(xxh3_64));
            let number = self.files.fetch_add(1, Ordering::Relaxed);
            let change = FileChange { path, case: case.to_owned(), old, new, number };
            if old != new && self.mode != Mode::DryRun {
                let (folder, target) = (self.folder()?, self.project.root.join(&change.path));
                let failed = Error::io("write", Path::new(&change.path));
                if old.is_some() {
                    // These are not synced, as they are seldom needed. Their digest says if they are whole.
                    let kept =
                        fs::read(target).and_then(|it| fs::write(old_bytes(&folder, &change), it));
                    kept.map_err(&failed)?;
                }
                let draft =
                    |bytes: Vec<u8>| file::write_draft(&new_bytes(&folder, &change), &bytes);
                bytes.map(draft).transpose().map_err(failed)?;
            }
            files.push(change);
        }
        Ok(())
    }

    pub fn commit(&self, mut manifest: Manifest) -> Result<()> {
        let project = &self.project;
        if self.mode == Mode::DryRun || manifest.files.iter().all(|file| file.old == file.new) {
            return Ok(());
        }
        let (folder, _lock) = (self.folder()?, lock(project)?);
        for file in &manifest.files {
            if content(project, &file.path)? != file.old {
                return Err(changed_meanwhile(&file.path));
            }
        }
        manifest.files.retain(|file| file.old != file.new);
        manifest.stage = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        manifest.write(project, PENDING)?;
        manifest.finish(project).inspect_err(|_| {
            // If this fails too, the manifest stays for the next command.
            let _ = manifest.undo(project);
        })
    }

    fn folder(&self) -> Result<PathBuf> {
        let mut made = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((folder, _)) = &*made {
            return Ok(folder.clone());
        }
        let (_lock, stages) = (lock(&self.project)?, self.project.scratch_folder(FOLDER)?);
        let make = || -> io::Result<_> {
            let folder = tempfile::Builder::new().prefix("stage-").tempdir_in(&stages)?.keep();
            let in_use = File::create(folder.join(IN_USE))?;
            in_use.lock()?;
            Ok((folder, in_use))
        };
        let stage =
            make().map_err(|it| Error::io("write", &stages)(it).relative_to(&self.project.root))?;
        Ok(made.insert(stage).0.clone())
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let made = self.folder.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        if made.is_some() {
            drop(made);
            let _ = lock(&self.project).map(|_lock| clear_stages(&self.project));
        }
    }
}

/// Takes the project's lock, with no rewrite left half done.
pub fn lock(project: &Project) -> Result<Lock> {
    let lock = take_lock(project)?;
    recover(project)?;
    Ok(lock)
}

/// Finishes a rewrite that was killed after its commit, and says which that was.
pub fn finish_interrupted(project: &Project) -> Result<Option<String>> {
    if !stages(project).join(PENDING).exists() {
        return Ok(None);
    }
    let _lock = take_lock(project)?;
    recover(project)
}

fn take_lock(project: &Project) -> Result<Lock> {
    // The lock's folder must be one that git ignores.
    project.scratch_folder("")?;
    Lock::take(&project.root).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => Error::Interrupted,
        _ => Error::io("lock", Path::new(lock::FILE))(error),
    })
}

fn recover(project: &Project) -> Result<Option<String>> {
    let Some(manifest) = Manifest::read(project, PENDING)? else { return Ok(None) };
    let folder = manifest.folder(project);
    for file in &manifest.files {
        let now = content(project, &file.path)?;
        let staged = || read(&new_bytes(&folder, file)).map(|it| it.as_deref().map(xxh3_64));
        if now != file.new && (now != file.old || file.new.is_some() && staged()? != file.new) {
            return manifest.undo(project).map(|()| None);
        }
    }
    manifest.finish(project).map(|()| Some(manifest.what))
}

/// Removes the stages that no process and no manifest needs.
fn clear_stages(project: &Project) {
    let Ok(named) =
        [PENDING, LAST].iter().map(|it| Manifest::read(project, it)).collect::<Result<Vec<_>>>()
    else {
        return;
    };
    for folder in fs::read_dir(stages(project)).into_iter().flatten().flatten() {
        let is_named = named.iter().flatten().any(|it| folder.file_name() == *it.stage);
        let is_in_use =
            File::open(folder.path().join(IN_USE)).is_ok_and(|it| it.try_lock().is_err());
        if folder.path().is_dir() && !is_named && !is_in_use {
            let _ = fs::remove_dir_all(folder.path());
        }
    }
}

impl Manifest {
    pub fn read(project: &Project, name: &str) -> Result<Option<Self>> {
        let path = stages(project).join(name);
        let Some(bytes) = read(&path)? else { return Ok(None) };
        let is_inside =
            |path: &str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let manifest = serde_json::from_slice::<Self>(&bytes).ok().filter(|manifest| {
            is_inside(&manifest.stage) && manifest.files.iter().all(|file| is_inside(&file.path))
        });
        manifest.map(Some).ok_or_else(|| Error::bad_file(&path, None, "is damaged. Delete it"))
    }

    pub fn write(&self, project: &Project, name: &str) -> Result<()> {
        let (draft, path) = (stages(project).join("draft"), stages(project).join(name));
        let bytes = serde_json::to_vec(self).expect("a manifest is plain data");
        let written = file::replace_through(&draft, &path, &bytes);
        written.map_err(|it| Error::io("write", &path)(it).relative_to(&project.root))
    }

    pub fn forget(project: &Project, name: &str) -> Result<()> {
        remove(&stages(project).join(name)).map(|()| clear_stages(project))
    }

    /// The bytes that a file held before, if they are still here and whole.
    pub fn replaced_bytes(&self, project: &Project, file: &FileChange) -> Result<Option<Vec<u8>>> {
        let bytes = read(&old_bytes(&self.folder(project), file))?;
        Ok(bytes.filter(|bytes| Some(xxh3_64(bytes)) == file.old))
    }

    fn folder(&self, project: &Project) -> PathBuf {
        stages(project).join(&self.stage)
    }

    fn finish(&self, project: &Project) -> Result<()> {
        let folder = self.folder(project);
        for file in &self.files {
            let staged = new_bytes(&folder, file);
            match file.new {
                None => remove_with_folders(project, &file.path)?,
                Some(_) if !staged.exists() => {}
                Some(_) => move_into_place(&staged, project, &file.path)?,
            }
        }
        let [pending, last] = [PENDING, LAST].map(|name| stages(project).join(name));
        match self.is_restorable {
            true => file::rename(&pending, &last).map_err(Error::io("write", &last)),
            false => remove(&pending),
        }
    }

    /// Puts back the old bytes of each file that still holds the new ones.
    fn undo(&self, project: &Project) -> Result<()> {
        for file in self.files.iter().rev() {
            if content(project, &file.path)? != file.new {
                continue;
            }
            if file.old.is_none() {
                remove_with_folders(project, &file.path)?;
            } else if self.replaced_bytes(project, file)?.is_some() {
                move_into_place(&old_bytes(&self.folder(project), file), project, &file.path)?;
            }
        }
        remove(&stages(project).join(PENDING))
    }
}

pub(super) fn changed_meanwhile(path: &str) -> Error {
    Error::Usage(format!("{path} changed while quiver worked on it. Repeat the command"))
}

fn stages(project: &Project) -> PathBuf {
    project.root.join(SCRATCH_FOLDER).join(FOLDER)
}

fn new_bytes(stage: &Path, file: &FileChange) -> PathBuf {
    stage.join(file.number.to_string())
}

fn old_bytes(stage: &Path, file: &FileChange) -> PathBuf {
    stage.join(format!("{}.old", file.number))
}

fn move_into_place(staged: &Path, project: &Project, path: &str) -> Result<()> {
    let target = project.root.join(path);
    let moved = target.parent().map_or(Ok(()), fs::create_dir_all);
    let moved = moved.and_then(|()| match file::rename(staged, &target) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            file::replace_through(&target.with_file_name(".staged"), &target, &fs::read(staged)?)?;
            fs::remove_file(staged)
        }
        moved => moved,
    });
    moved.map_err(Error::io("write", Path::new(path)))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).map_err(Error::io("read", path)),
    }
}

pub(super) fn content(project: &Project, path: &str) -> Result<Content> {
    Ok(read(&project.root.join(path))?.as_deref().map(xxh3_64))
}

fn remove(path: &Path) -> Result<()> {
    if path.exists() { fs::remove_file(path).map_err(Error::io("remove", path)) } else { Ok(()) }
}

/// Also removes the folders that this leaves empty, below the engine's or the ledger's own.
fn remove_with_folders(project: &Project, path: &str) -> Result<()> {
    let (target, depth) = (project.root.join(path), path.matches('/').count());
    remove(&target).map_err(|error| error.relative_to(&project.root))?;
    let _ = target.ancestors().skip(1).take(depth.saturating_sub(2)).try_for_each(fs::remove_dir);
    Ok(())
}

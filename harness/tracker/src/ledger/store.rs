//! The ledger on disk: reading all its files, and adding one.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use quiver_system::file;
use quiver_system::lock::{self, Lock};
use xxhash_rust::xxh3::xxh3_64;

use super::Entries;
use crate::Error;

/// Where the ledger lies within a project.
pub const LEDGER_FOLDER: &str = "reports/bugs";
const ENDING: &str = "jsonl";
/// Only the holder of the lock writes, so one name serves, and the next writer clears up after a
/// killed one.
const UNFINISHED: &str = ".unfinished";
const FILES_WORTH_A_THREAD: usize = 256;
const DIGEST_BITS: u32 = 40;

pub(super) fn files(project: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    list(&project.join(LEDGER_FOLDER), &mut files)?;
    // Ties between branches are settled by this order, so it must be the same on every machine.
    files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(files)
}

pub(super) fn read(project: &Path) -> Result<Entries, Error> {
    let files = files(project)?;
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let share = files.len().div_ceil(threads).max(FILES_WORTH_A_THREAD);
    thread::scope(|scope| {
        let readers: Vec<_> =
            files.chunks(share).map(|files| scope.spawn(|| read_files(project, files))).collect();
        let mut all = Entries::default();
        for reader in readers {
            let part = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            all.events.extend(part.events);
            all.releases.extend(part.releases);
        }
        Ok(all)
    })
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let unreadable = |cause| Error::Read { path: folder.to_owned(), cause };
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(unreadable)?,
    };
    for entry in entries {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        let kind = entry.file_type().map_err(unreadable)?;
        if kind.is_dir() || kind.is_symlink() && path.is_dir() {
            list(&path, files)?;
        } else if path.extension().is_some_and(|ending| ending == ENDING) {
            files.push(path);
        }
    }
    Ok(())
}

fn read_files(project: &Path, files: &[PathBuf]) -> Result<Entries, Error> {
    let mut entries = Entries::default();
    let mut bytes = Vec::new();
    for path in files {
        let shown = path.strip_prefix(project).unwrap_or(path);
        bytes.clear();
        // Through `take`, reading skips the system calls that ask for the file's size.
        File::open(path)
            .and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes))
            .map_err(|cause| Error::Read { path: shown.to_owned(), cause })?;
        entries.parse(shown, &bytes)?;
    }
    Ok(entries)
}

pub(super) fn lock(project: &Path) -> Result<Lock, Error> {
    Lock::take(project).map_err(|cause| match cause.kind() {
        ErrorKind::Interrupted => Error::Interrupted,
        _ => Error::Write { path: lock::FILE.into(), cause },
    })
}

/// Adds one file holding these entries, whole or not at all.
pub(super) fn add(project: &Path, entries: &Entries) -> Result<(), Error> {
    let (path, text) = file_for(project, entries);
    let draft = project.join(LEDGER_FOLDER).join(UNFINISHED);
    file::replace_through(&draft, &project.join(path), text.as_bytes())
        .map_err(|cause| Error::Write { path: LEDGER_FOLDER.into(), cause })
}

/// A free path from the project's folder, and the text to put there.
pub(super) fn file_for(project: &Path, entries: &Entries) -> (String, String) {
    let (text, (folder, stem)) = (entries.to_text(), place_of(entries));
    let digest = xxh3_64(text.as_bytes()) >> (u64::BITS - DIGEST_BITS);
    let path = (digest..)
        .map(|digest| format!("{LEDGER_FOLDER}/{folder}/{stem}-{digest:010x}.{ENDING}"))
        .find(|path| project.join(path).symlink_metadata().is_err())
        .expect("a folder holds a finite number of files");
    (path, text)
}

/// A folder and the start of a name, chosen so that a bug's files lie side by side.
fn place_of(entries: &Entries) -> (String, String) {
    match (entries.events.first(), entries.releases.first()) {
        (Some(first), None) if entries.events.iter().all(|event| event.bug == first.bug) => {
            let initial = first.bug.as_str()[..1].to_owned();
            (initial, format!("{}-{}-{}", first.bug, first.number, first.change.name()))
        }
        (None, Some(first)) => ("releases".to_owned(), first.date.to_string()),
        _ => ("batches".to_owned(), format!("{}-entries", entries.len())),
    }
}

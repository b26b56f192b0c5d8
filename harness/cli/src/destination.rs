//! Writes the files that a user names. An output never replaces an input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use quiver_replay::project::{CONFIG_FILE, CORPUS_FOLDER, SCRATCH_FOLDER};
use quiver_replay::{Error, Project};
use quiver_tracker::LEDGER_FOLDER;
use sha2::{Digest, Sha256};

/// Under `.quiver/`: for each output, a file that is named after its path and holds its digest.
const RECORDS: &str = "outputs";

/// Writes a play, a save or a file under `.quiver/`, whole or not at all. It replaces only a file
/// that is just as Quiver wrote it.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write(path, content.as_ref(), |_| false)
}

/// Like [`write_file`], but it also replaces a report of the same kind, as in a fresh clone.
pub fn write_report(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let new = content.as_ref();
    write(path, new, |old| opening(old) == opening(new))
}

/// A slip of the hand must not replace the file that is being exported.
pub fn check_export(source: Option<&str>, destination: &Path) -> Result<()> {
    let source = source.and_then(|source| Path::new(source).canonicalize().ok());
    ensure!(
        source.is_none() || source != destination.canonicalize().ok(),
        "{} is the file to export. Choose another name",
        destination.display()
    );
    Ok(())
}

fn write(path: &Path, content: &[u8], is_same_kind: impl Fn(&[u8]) -> bool) -> Result<()> {
    let failed = Error::io("write", path);
    if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul") {
        return Ok(());
    }
    // A device or a pipe cannot be replaced. Nor can a file that the shell has put behind one.
    if path.starts_with("/dev") || path.metadata().is_ok_and(|file| !file.is_file()) {
        return Ok(std::fs::write(path, content).map_err(failed)?);
    }
    let (name, target) = (path.display(), resolved(path));
    let root = std::env::current_dir().ok().and_then(|here| Project::find_root(&here).ok());
    let is_in =
        |part: &str| root.as_ref().is_some_and(|it| target.starts_with(resolved(&it.join(part))));
    let is_a_case = is_in(CORPUS_FOLDER) && target.exists();
    ensure!(
        !is_in(LEDGER_FOLDER) && !is_in(CONFIG_FILE) && !is_a_case,
        "{name} is part of a case, of the ledger or of the settings. Choose another name for the output"
    );
    if is_in(SCRATCH_FOLDER) {
        return Ok(quiver_system::file::replace(&target, content).map_err(failed)?);
    }
    let record = root.map(|root| {
        let folder = root.join(SCRATCH_FOLDER).join(RECORDS);
        (root, folder.join(digest(target.as_os_str().as_encoded_bytes())))
    });
    let old = std::fs::read(&target).unwrap_or_default();
    let recorded = record.as_ref().and_then(|(_, file)| std::fs::read_to_string(file).ok());
    ensure!(
        old.is_empty() || old == content || recorded == Some(digest(&old)) || is_same_kind(&old),
        "{name} is there already, and quiver did not write it. Choose another name, or delete it"
    );
    quiver_system::file::replace(&target, content).map_err(failed)?;
    // Without the record, as in a folder that cannot be written, the next write only asks.
    if let Some((root, file)) = record {
        let folder = Project { root, engines: Default::default() }.scratch_folder(RECORDS);
        let _ = folder.map(|_| std::fs::write(file, digest(content)));
    }
    Ok(())
}

/// With links followed, as far as the path exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let known = path
        .ancestors()
        .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
    known.map_or(path.clone(), |(real, rest)| real.components().chain(rest.components()).collect())
}

/// What two reports of one kind have in common: their first letters, and a page's footer.
fn opening(report: &[u8]) -> (String, bool) {
    const LETTERS: usize = 9;
    let text = String::from_utf8_lossy(report);
    let body =
        text.strip_prefix("<?xml").and_then(|it| it.split_once("?>")).map_or(&*text, |it| it.1);
    let letters = body.chars().filter(char::is_ascii_alphabetic).take(LETTERS).collect();
    (letters, text.contains("<footer>Written by Quiver"))
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

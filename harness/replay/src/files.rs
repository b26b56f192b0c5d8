//! Reading files within limits, as people save them, and the place for scratch files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use quiver_system::text;

use crate::{Error, Result, limits};

pub const SCRATCH_FOLDER: &str = ".quiver";

/// Makes a folder under a project's `.quiver/`, which git ignores.
pub(crate) fn scratch_folder(root: &Path, name: &str) -> Result<PathBuf> {
    let scratch = root.join(SCRATCH_FOLDER);
    let (folder, ignore) = (scratch.join(name), scratch.join(".gitignore"));
    std::fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    if !ignore.exists() {
        std::fs::write(&ignore, "*\n").map_err(Error::io("write", &ignore))?;
    }
    Ok(folder)
}

/// Reads a file, unpacking it if its name ends in `.zst`.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    if path.extension().is_none_or(|ending| ending != "zst") {
        return read_as_is(path, limit);
    }
    let file = File::open(path).map_err(Error::io("read", path))?;
    unpack(file, limit).map_err(|problem| Error::bad_file(path, None, problem))
}

/// Reads a file byte for byte.
pub fn read_as_is(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::io("read", path))?;
    let bytes = read_up_to(file, limit).map_err(Error::io("read", path))?;
    bytes.ok_or_else(|| Error::bad_file(path, None, too_large(limit)))
}

/// Unpacks zstd, or says what is wrong with it.
pub fn unpack(packed: impl Read, limit: usize) -> Result<Vec<u8>, String> {
    /// As `zstd --long=31` asks for. No more of the window is used than is unpacked.
    const LARGEST_WINDOW: u32 = if cfg!(target_pointer_width = "64") { 31 } else { 30 };
    let bytes = zstd::Decoder::new(packed).and_then(|mut decoder| {
        decoder.window_log_max(LARGEST_WINDOW)?;
        read_up_to(decoder, limit)
    });
    let damaged = |error| format!("is damaged or cut short ({error}). Restore it from git");
    bytes.map_err(damaged)?.ok_or_else(|| too_large(limit))
}

/// The level is part of "the same play gives the same bytes".
pub(crate) fn pack(bytes: &[u8]) -> Vec<u8> {
    const LEVEL: i32 = 9;
    zstd::bulk::compress(bytes, LEVEL).expect("packing in memory does not fail")
}

pub(crate) fn read_up_to(source: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(16 * 1024);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

pub(crate) fn too_large(limit: usize) -> String {
    format!(
        "holds more than the limit of {}. Check that it is the right file",
        limits::in_mib(limit)
    )
}

/// Text as UTF-8 whose lines end in LF or CRLF, however it was saved.
pub fn plain_text(bytes: &[u8]) -> Vec<u8> {
    let mut text = text::follow_mark(bytes).into_owned();
    if !text.contains(&b'\n') {
        text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    text
}

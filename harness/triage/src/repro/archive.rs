//! Reads a tester's zip into memory. Its names are only ever labels: nothing goes to disk by them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use quiver_replay::{files, limits};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

/// Bytes in a zip, and in all that it unpacks to.
pub const MOST_BYTES: usize = 256 << 20;
const MOST_ENTRIES: usize = 1_000;

/// Never a save, and often too large to be worth unpacking.
const MEDIA: [&str; 16] = [
    "png", "jpg", "jpeg", "gif", "bmp", "webp", "heic", "tiff", "mp4", "mov", "mkv", "avi", "webm",
    "pdf", "docx", "dmp",
];

#[derive(Default)]
pub struct Archive {
    /// By their names in the zip, with `/` between folders. What Quiver packed is unpacked.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The names that are in some code page. The zip does not say which, so they may read wrongly.
    garbled: Vec<String>,
    /// Names, each with the reason why it was not read.
    pub skipped: Vec<(String, String)>,
    /// The bytes unpacked so far, whether they were kept or not.
    unpacked: Cell<usize>,
}

impl Archive {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))
            .context("it is not a zip, or is cut short. Ask for it again")?;
        ensure!(
            zip.len() <= MOST_ENTRIES,
            "it has {} entries, over the limit of {MOST_ENTRIES}. Unpack it, and give the files that matter",
            zip.len()
        );
        ensure!(
            !zip.has_duplicate_names(),
            "it has two files of one name. Unpack it, and give each"
        );
        let (mut archive, mut wanted) = (Self::default(), Vec::new());
        for index in 0..zip.len() {
            let written = zip.name_for_index(index).transpose()?.unwrap_or_default();
            let is_garbled = zip.index_for_name_raw(written.as_bytes()) != Some(index);
            let name = with_slashes(&written, is_garbled);
            if name.ends_with('/') {
                continue;
            }
            if is_clutter(&name) {
                archive.skipped.push((name, "was added by the tester's system".into()));
                continue;
            }
            if MEDIA.contains(&ending(&name).as_str()) {
                archive.skipped.push((name, "is a picture, a film or a document".into()));
                continue;
            }
            let entry = zip.by_index_raw(index)?;
            match entry.is_symlink() {
                true => archive.skipped.push((name, "is a link".into())),
                false => wanted.push((entry.size(), index, name, is_garbled)),
            }
        }
        // The small ones first, so that a log which ran away takes no room from the save.
        wanted.sort_unstable();
        for (size, index, name, is_garbled) in wanted {
            let entry = zip.by_index(index).with_context(|| {
                format!("cannot unpack {name}. Unpack it yourself, and give the files")
            })?;
            let content = match archive.unpack(entry, size, is_packed_by_quiver(&name)) {
                Ok(content) => content,
                Err(reason) => {
                    archive.skipped.push((name, reason));
                    continue;
                }
            };
            archive.garbled.extend(is_garbled.then(|| name.clone()));
            ensure!(
                archive.files.insert(name, content).is_none(),
                "it has two files of one name. Unpack it, and give each"
            );
        }
        Ok(archive)
    }

    /// The save that a journal starts from, which its helper may have packed.
    pub fn start_of_journal(&self, name: &str) -> Result<Arc<[u8]>, String> {
        match ending(name) == "zst" && !is_packed_by_quiver(name) {
            true => self.unpack(&self.files[name][..], 0, true),
            false => Ok(self.files[name].clone()),
        }
    }

    /// Counts the bytes as they come, since a zip can understate its sizes.
    fn unpack(&self, file: impl Read, stated: u64, is_zstd: bool) -> Result<Arc<[u8]>, String> {
        let too_large =
            || format!("holds more than the limit of {}", limits::in_mib(limits::FILE_BYTES));
        if stated > limits::FILE_BYTES as u64 {
            return Err(too_large());
        } else if self.unpacked.get() + stated as usize > MOST_BYTES {
            return Err(format!(
                "is past the limit of {} for a whole zip",
                limits::in_mib(MOST_BYTES)
            ));
        }
        let content = if is_zstd {
            files::unpack(file, limits::FILE_BYTES)
        } else {
            let mut content = Vec::new();
            match file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut content) {
                Ok(size) if size > limits::FILE_BYTES => Err(too_large()),
                Ok(_) => Ok(content),
                Err(error) => Err(format!("cannot be unpacked: {error}")),
            }
        };
        self.unpacked
            .set(self.unpacked.get() + content.as_ref().map_or(limits::FILE_BYTES, Vec::len));
        content.map(Arc::from)
    }

    /// The whole name of the file that a journal calls `bare`, or why there is none. Testers'
    /// systems ignore case, and macOS takes accents apart.
    pub fn beside(&self, journal: &str, bare: &str) -> Result<&String, String> {
        let wanted = format!("{}{bare}", &journal[..journal.rfind('/').map_or(0, |at| at + 1)]);
        if let Some((name, _)) = self.files.get_key_value(&wanted) {
            return Ok(name);
        }
        let fold = |name: &str| name.to_lowercase().nfc().collect::<String>();
        let alike: Vec<_> = self.files.keys().filter(|name| fold(name) == fold(&wanted)).collect();
        let problem = match alike[..] {
            [only] => return Ok(only),
            [] if self.garbled.is_empty() => "is not beside it in the zip. Ask for it".into(),
            [] => format!(
                "cannot be found by that name. The zip spells {} in a code page that it does not name. Unpack it, rename the save, and give the journal",
                self.garbled.join(", ")
            ),
            _ => "could be any of several files. Unpack the zip, keep the right one, and give the journal".into(),
        };
        Err(format!("starts from {bare}, which {problem}"))
    }
}

/// In Japanese and Chinese code pages, the second byte of a character may be that of `\`.
fn with_slashes(name: &str, is_garbled: bool) -> String {
    let before = std::iter::once('/').chain(name.chars());
    let slash = |(before, c): (char, char)| match c {
        '\\' if before.is_ascii() || !is_garbled => '/',
        _ => c,
    };
    before.zip(name.chars()).map(slash).collect()
}

/// In lower case, without the dot.
pub fn ending(name: &str) -> String {
    let bare = name.rsplit('/').next().unwrap_or(name);
    bare.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

/// What macOS and Windows add unasked.
fn is_clutter(name: &str) -> bool {
    let bare = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    name.split('/').any(|folder| folder == "__MACOSX")
        || bare.starts_with("._")
        || matches!(bare.as_str(), ".ds_store" | "thumbs.db" | "desktop.ini")
}

pub fn may_be_journal(name: &str) -> bool {
    !is_clutter(name) && name.trim_end_matches(".zst").ends_with(".jsonl")
}

/// Any other `.zst` is a save as its game wrote it.
pub fn is_packed_by_quiver(name: &str) -> bool {
    name.ends_with(".save.zst") || name.ends_with(".jsonl.zst")
}

/// Whether a file is an archive of a kind that only its tester can have made, by its first bytes.
/// Games pack their own saves with gzip and the like, so there it takes a name such as `.tar.gz`.
pub fn is_other_archive(name: &str, bytes: &[u8]) -> bool {
    const TAR_MARK_AT: usize = 257;
    bytes.starts_with(b"7z\xbc\xaf\x27\x1c")
        || bytes.starts_with(b"Rar!\x1a\x07")
        || bytes.get(TAR_MARK_AT..).is_some_and(|rest| rest.starts_with(b"ustar"))
        || name.to_lowercase().contains(".tar.")
        || ["tgz", "txz", "tbz2"].contains(&&*ending(name))
}

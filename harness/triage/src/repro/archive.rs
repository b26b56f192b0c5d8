//! Reads a tester's zip into memory. Its names are only ever labels: nothing goes to disk by them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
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
    /// By their names in the zip, with `/` between folders. A `.zst` is unpacked.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The names that are in some code page. The zip does not say which, so they may read wrongly.
    garbled: Vec<String>,
    /// Names, each with the reason why it was not read.
    pub skipped: Vec<(String, String)>,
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
        let (mut archive, mut total) = (Self::default(), 0);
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
            let unreadable =
                || format!("cannot unpack {name}. Unpack it yourself, and give the files");
            let entry = zip.by_index(index).with_context(unreadable)?;
            if entry.is_symlink() {
                archive.skipped.push((name, "is a link".into()));
                continue;
            }
            let content = unpack(&name, entry).with_context(unreadable)?;
            total += content.len();
            ensure!(
                total <= MOST_BYTES,
                "it unpacks to more than the limit of {}. Unpack it, and give the files that matter",
                limits::in_mib(MOST_BYTES)
            );
            archive.garbled.extend(is_garbled.then(|| name.clone()));
            ensure!(
                archive.files.insert(name, content.into()).is_none(),
                "it has two files of one name. Unpack it, and give each"
            );
        }
        Ok(archive)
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

/// Counts the bytes as they come, since a zip can understate its sizes.
fn unpack(name: &str, entry: impl Read) -> Result<Vec<u8>> {
    if ending(name) == "zst" {
        return files::unpack(entry, limits::FILE_BYTES).or_else(|problem| bail!("it {problem}"));
    }
    let mut content = Vec::new();
    entry.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut content)?;
    ensure!(
        content.len() <= limits::FILE_BYTES,
        "it holds more than the limit of {}",
        limits::in_mib(limits::FILE_BYTES)
    );
    Ok(content)
}

//! Files from outside the corpus that are to become cases, and the names that those get.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::naming::LONGEST_NAME;
use super::{PLAY_ENDING, safe_name};
use crate::play::{Save, Start, ending_of};
use crate::project::CONFIG_FILE;
use crate::{Error, Json, Play, Project, Result, files};

/// The header's member that says which file or case a play's save came from.
pub const FROM: &str = "from";

/// What systems leave in any folder.
const LITTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

/// Nothing of it has been read, so any number can be held.
#[derive(Debug, Clone)]
pub struct OutsideFile {
    pub path: PathBuf,
    /// The last part of its case's name.
    pub stem: String,
    /// Its path as a header gives it, which names no folder outside the project but the one given.
    pub from: String,
    pub is_in_folder: bool,
}

impl OutsideFile {
    /// The file at `path`, or each beneath it, in order of name.
    pub fn all_at(project: &Project, path: &Path) -> Result<Vec<Self>> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (given, root) = (real(path), real(&project.root));
        let from = |beneath: &Path| {
            let above =
                if given.starts_with(&root) { &root } else { given.parent().unwrap_or(&given) };
            let parts = given.strip_prefix(above).unwrap_or(&given).iter().chain(beneath);
            parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        if !path.is_dir() {
            let (stem, from) = (stem_of(path), from(Path::new("")));
            return Ok(vec![Self { path: path.to_owned(), stem, from, is_in_folder: false }]);
        }
        let corpus = real(&project.corpus_folder());
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let whole = given.join(entry.path().strip_prefix(path).unwrap_or(entry.path()));
            let is_ours = match given.starts_with(&corpus) {
                true => !entry.file_type().is_dir() && !name.ends_with(PLAY_ENDING),
                false => whole == corpus || name == CONFIG_FILE,
            };
            entry.depth() == 0 || !(is_ours || name.starts_with('.') || LITTER.contains(&&*name))
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            let entry = entry.map_err(|error| {
                let at = error.path().unwrap_or(path).to_owned();
                Error::io("read", &at)(error.into())
            })?;
            let beneath = entry.path().strip_prefix(path).unwrap_or(entry.path());
            if entry.file_type().is_file() {
                let (stem, from) = (stem_beneath(beneath), from(beneath));
                files.push(Self { path: entry.into_path(), stem, from, is_in_folder: true });
            }
        }
        if files.is_empty() {
            return Err(Error::bad_file(path, None, "holds no save. Check the folder's name"));
        }
        Ok(files)
    }

    /// The save beside it that it starts from, if it is such a play.
    pub fn save_file(&self) -> Option<PathBuf> {
        Some(self.path.with_file_name(header_member(&self.path, "save_file")?))
    }
}

impl Play {
    /// Whether it is a save and nothing more.
    pub fn is_bare_save(&self) -> bool {
        matches!(self.start, Start::Save(Save { seed: None, .. }))
            && self.steps.is_empty()
            && self.assertions.is_empty()
            && self.notes.is_empty()
    }
}

/// A text in a play's header, read without the rest of the play.
pub(super) fn header_member(play: &Path, name: &str) -> Option<String> {
    const LONGEST_HEADER: u64 = 16 * 1024;
    let mut beginning = Vec::new();
    File::open(play).ok()?.take(LONGEST_HEADER).read_to_end(&mut beginning).ok()?;
    let text = files::plain_text(&beginning);
    let header: Json = String::from_utf8_lossy(&text).trim_start().lines().next()?.parse().ok()?;
    Some(header.get(name)?.as_str()?.to_owned())
}

/// The name of the case of a single file.
fn stem_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".zst");
    safe_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// A name is short, so it is the outer folders that give way.
fn stem_beneath(path: &Path) -> String {
    let mut parts = path.iter().rev().map(|part| part.to_string_lossy());
    let name = parts.next().unwrap_or_default();
    // An ending such as .001 is what tells a game's saves apart.
    let ending = ending_of(&name).filter(|it| !it.ends_with(|last: char| last.is_ascii_digit()));
    let mut stem = name[..name.len() - ending.map_or(0, str::len)].to_owned();
    for folder in parts {
        if folder.len() + stem.len() >= LONGEST_NAME {
            break;
        }
        stem = format!("{folder}-{stem}");
    }
    safe_name(&stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_the_end_of_its_path() {
        for (path, stem) in [
            ("Naval/Turn 1.sav.gz", "naval-turn-1"),
            ("SAVE.001", "save-001"),
            ("a-campaign-with-a-very-long-name-indeed/naval/start.sav", "naval-start"),
        ] {
            assert_eq!(stem_beneath(Path::new(path)), stem);
        }
    }
}

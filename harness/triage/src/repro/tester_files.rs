//! What a tester sent: a journal, a bare save, or a zip of them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use quiver_replay::play::{Origin, Start};
use quiver_replay::{Error, Json, Play, files};

use super::archive::{self, Archive, ending};

#[derive(Default)]
pub struct TesterFiles {
    /// Journals come first.
    pub items: Vec<Item>,
    /// Names, each with the reason why it is of no use.
    pub skipped: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

pub struct Item {
    pub name: String,
    pub play: Play,
    pub sort: Sort,
}

/// Only the engine can tell a save from any other file. This says how far to trust one that it
/// will not load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Journal,
    /// Given by itself.
    Save,
    /// Found in a zip. If loading it crashes the game, that is the bug.
    LikelySave,
    /// Named like a tester's words. It counts as a save only if it loads.
    LikelyNote,
    /// Named like a log or settings. It counts as a save only if it loads.
    LikelyClutter,
}

impl TesterFiles {
    pub fn read(path: &Path) -> Result<Self> {
        ensure!(
            !path.is_dir(),
            "{} is a folder. Give a file in it, or a zip of it",
            path.display()
        );
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let unzip = || Ok(Self::of(Archive::read(&files::read(path, archive::MOST_BYTES)?)?));
        if ending(&name) == "zip" {
            let sent: Result<Self> = unzip();
            return sent.with_context(|| path.display().to_string());
        }
        // Some games' own saves are zips, and those hold no journal.
        let sent = begins_like_a_zip(path).then(unzip).and_then(Result::ok);
        let has_journal = |sent: &Self| sent.items.iter().any(|item| item.sort == Sort::Journal);
        if let Some(sent) = sent.filter(has_journal) {
            return Ok(sent);
        }
        let read = Play::read_file_from(path, Origin::Tester)?;
        let sort = match &read.play.start {
            Start::Save(bytes) if read.play == Play::new(read.play.start.clone()) => {
                ensure!(!bytes.is_empty(), "{} is empty. Ask for it again", path.display());
                Sort::Save
            }
            _ => Sort::Journal,
        };
        Ok(Self {
            items: vec![Item { name, play: read.play, sort }],
            skipped: Vec::new(),
            warnings: read.warning,
        })
    }

    fn of(archive: Archive) -> Self {
        let mut sent = Self { skipped: archive.skipped.clone(), ..Self::default() };
        let starts_of_journals = RefCell::new(BTreeSet::new());
        let (journals, others): (Vec<_>, Vec<_>) =
            archive.files.iter().partition(|(name, bytes)| Play::is_play(Path::new(name), bytes));
        for (name, bytes) in journals {
            let read_save = |bare: &str| {
                let missing = format!("starts from {bare}, which is not beside it in the zip");
                let save = archive.beside(name, bare);
                let save = save.ok_or_else(|| Error::bad_file(Path::new(name), None, missing))?;
                starts_of_journals.borrow_mut().insert(save);
                Ok(archive.files[save].clone())
            };
            match Play::parse(Path::new(name), bytes, Origin::Tester, &read_save) {
                Ok(read) => {
                    sent.warnings.extend(read.warning);
                    let (name, play) = (name.clone(), read.play);
                    sent.items.push(Item { name, play, sort: Sort::Journal });
                }
                Err(Error::BadFile { line: Some(line), problem, .. }) => {
                    sent.skipped.push((name.clone(), format!("line {line} {problem}")));
                }
                Err(Error::BadFile { problem, .. }) => sent.skipped.push((name.clone(), problem)),
                Err(error) => sent.skipped.push((name.clone(), error.to_string())),
            }
        }
        for (name, bytes) in others {
            if bytes.is_empty() {
                sent.skipped.push((name.clone(), "is empty".into()));
            } else if !starts_of_journals.borrow().contains(name) {
                let play = Play::new(Start::Save(bytes.as_slice().into()));
                sent.items.push(Item { name: name.clone(), play, sort: sort_by_name(name) });
            }
        }
        sent
    }

    /// A member of the first journal's header that has it.
    pub fn header(&self, member: &str) -> Option<String> {
        let values = self.items.iter().filter_map(|item| item.play.notes.get(member));
        values.filter(|value| **value != Json::Null).map(Json::label).find(|text| !text.is_empty())
    }
}

impl Item {
    /// The file as a tester's words, if it can be read as such.
    pub fn text(&self) -> Option<String> {
        const LONGEST_NOTE: usize = 8 * 1024;
        let Start::Save(bytes) = &self.play.start else { return None };
        let is_note = self.sort == Sort::LikelyNote && bytes.len() <= LONGEST_NOTE;
        let text = is_note.then(|| files::plain_text(bytes))?;
        Some(String::from_utf8_lossy(&text).replace("\r\n", "\n").trim().to_owned())
    }
}

fn sort_by_name(name: &str) -> Sort {
    let is_readme = name.rsplit('/').next().is_some_and(|bare| bare.eq_ignore_ascii_case("readme"));
    match ending(name).as_str() {
        "txt" | "md" => Sort::LikelyNote,
        _ if is_readme => Sort::LikelyNote,
        "log" | "ini" | "cfg" | "toml" | "csv" | "html" | "rtf" | "doc" | "svg" | "zip" | "exe"
        | "dll" | "sh" | "bat" | "url" | "lnk" => Sort::LikelyClutter,
        _ => Sort::LikelySave,
    }
}

fn begins_like_a_zip(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *b"PK\x03\x04"
}

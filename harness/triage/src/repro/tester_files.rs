//! What a tester sent: a journal, a bare save, or a zip of them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use quiver_replay::audit::Check;
use quiver_replay::play::{Origin, Read, Save, Start};
use quiver_replay::{Error, Json, Play, files};
use quiver_system::private::without_homes;

use super::archive::{self, Archive, ending};

/// A text is the tester's note only if its name is made of these. Any other may be a report on
/// their machine, a log or their passwords.
const NOTE_WORDS: &str = "note notes readme read me first my the to of a how what happened bug \
    report bugreport description steps repro reproduce comment comments feedback issue problem \
    notiz notizen beschreibung liesmich nota notas leeme léeme descripción descrição remarques \
    lisezmoi заметки описание メモ 説明 说明";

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
    /// The file in the zip that a journal starts from.
    pub save_file: Option<String>,
}

/// Only the engine can tell a save from any other file. This says how far to trust one that it
/// will not load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Journal,
    /// Given by itself.
    Save,
    /// Found in a zip. If loading it crashes the game, that may be the bug.
    LikelySave,
    /// Named like a tester's words. It counts as a save only if it loads.
    LikelyNote,
    /// Any other text. It counts as a save only if it loads.
    OtherText,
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
            items: vec![Item { name, play: read.play, sort, save_file: None }],
            skipped: Vec::new(),
            warnings: read.warning,
        })
    }

    fn of(archive: Archive) -> Self {
        let mut sent = Self { skipped: archive.skipped.clone(), ..Self::default() };
        for (name, _) in archive.skipped.iter().filter(|(name, _)| archive::may_be_journal(name)) {
            sent.warn_of_journal(name);
        }
        let mut starts_of_journals = BTreeMap::new();
        let (journals, others): (Vec<_>, Vec<_>) =
            archive.files.iter().partition(|(name, bytes)| Play::is_play(Path::new(name), bytes));
        for (name, bytes) in journals {
            // Many journals may start from one large save, so it is put in afterwards, and shared.
            let save_file = Cell::new(None);
            let find_save = |bare: &str| {
                let missing = |problem| Error::bad_file(Path::new(name), None, problem);
                save_file.set(Some(archive.beside(name, bare).map_err(missing)?));
                Ok(Vec::new())
            };
            let read = Play::parse(Path::new(name), bytes, Origin::Tester, &find_save);
            match read.and_then(|read| Check::noted_in(&read.play).map(|_| read)) {
                Ok(Read { mut play, warning }) => {
                    if let (Some(save), Start::Save(start)) = (save_file.get(), &mut play.start) {
                        let bytes = starts_of_journals.entry(save);
                        match bytes.or_insert_with(|| archive.start_of_journal(save)) {
                            Ok(bytes) => start.bytes = bytes.clone(),
                            Err(problem) => {
                                let problem = format!("starts from {save}, which {problem}");
                                sent.leave_out_journal(name, Error::Usage(problem));
                                continue;
                            }
                        }
                    }
                    sent.warnings.extend(warning);
                    let (name, save_file) = (name.clone(), save_file.get().cloned());
                    sent.items.push(Item { name, play, sort: Sort::Journal, save_file });
                }
                Err(error) => sent.leave_out_journal(name, error),
            }
        }
        for (name, bytes) in others.into_iter().filter(|it| !starts_of_journals.contains_key(it.0))
        {
            if bytes.is_empty() {
                sent.skipped.push((name.clone(), "is empty".into()));
            } else {
                let as_written = if archive::is_packed_by_quiver(name) { "" } else { name };
                let play = Play::new(Start::Save(Save::named(bytes.clone(), as_written)));
                let sort = sort_by_name(name);
                sent.items.push(Item { name: name.clone(), play, sort, save_file: None });
            }
        }
        sent
    }

    fn leave_out_journal(&mut self, name: &str, error: Error) {
        let reason = match error {
            Error::BadFile { line: Some(line), problem, .. } => format!("line {line} {problem}"),
            Error::BadFile { problem, .. } => problem,
            error => error.to_string(),
        };
        self.warn_of_journal(name);
        self.skipped.push((name.to_owned(), reason));
    }

    fn warn_of_journal(&mut self, name: &str) {
        self.warnings.push(format!("the journal {name} was not replayed, and may show the bug"));
    }

    /// A member of the first journal's header that has it.
    pub fn header(&self, member: &str) -> Option<String> {
        let values = self.items.iter().filter_map(|item| item.play.notes.get(member));
        values
            .filter(|value| **value != Json::Null)
            .map(Json::label)
            .find(|text| !text.is_empty())
            .as_deref()
            .map(without_homes)
    }
}

impl Item {
    /// The name of the save that it is, or starts from.
    pub fn save_name(&self) -> Option<&str> {
        if self.sort == Sort::Journal { self.save_file.as_deref() } else { Some(&self.name) }
    }
}

fn sort_by_name(name: &str) -> Sort {
    const SETTINGS: [&str; 6] = ["options", "settings", "config", "prefs", "preferences", "keys"];
    let bare = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let is_settings = bare.split('.').next().is_some_and(|stem| SETTINGS.contains(&stem));
    let stem = bare.rsplit_once('.').map_or(&*bare, |(stem, _)| stem);
    let mut words = stem.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).peekable();
    let is_note =
        words.peek().is_some() && words.all(|word| NOTE_WORDS.split(' ').any(|it| it == word));
    match ending(name).as_str() {
        "txt" | "md" | "" if is_note => Sort::LikelyNote,
        "txt" | "md" => Sort::OtherText,
        _ if is_settings => Sort::LikelyClutter,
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

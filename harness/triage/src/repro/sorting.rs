//! Decides which of a tester's files are the game's. Only the engine can tell a save from another
//! file, and many engines crash on what is none.

use std::sync::Arc;

use quiver_replay::judge::Judgement;
use quiver_replay::play::Start;
use quiver_replay::{Engine, Failure, Verdict};
use quiver_system::private::without_homes;
use quiver_system::text;

use super::archive::{ending, is_other_archive};
use super::tester_files::{Item, Sort};

/// Endings that say nothing of what a file is for.
const GENERAL_ENDINGS: [&str; 9] = ["", "json", "xml", "yaml", "yml", "dat", "bin", "db", "gz"];

/// One of the tester's files, played.
pub struct Judged {
    pub item: Item,
    pub engine: Arc<Engine>,
    pub judgement: Judgement,
}

/// What becomes of a file.
pub enum Use {
    Play,
    Note { words: String, warning: Option<String> },
    Skip(String),
}

impl Judged {
    /// `is_blamed` is whether the user has said that there is a bug in it, by a title or an id.
    pub fn use_among(&self, all: &[Self], is_blamed: bool) -> Use {
        let Some(failure) = self.failure_to_load() else {
            let is_idle = self.item.sort == Sort::LikelyClutter && all.iter().any(Self::is_real);
            let reason = "is named like a log or settings, and lies beside a save";
            return if is_idle { Use::Skip(reason.into()) } else { Use::Play };
        };
        let reason = format!("the engine does not load it: {}", failure.message);
        let is_refused = failure.verdict() == Verdict::Refused;
        let is_packed = ["gz", "bz2", "xz"].contains(&&*ending(&self.item.name));
        match self.item.sort {
            Sort::Journal => Use::Play,
            _ if self.is_archive() => {
                Use::Skip("is an archive, but no zip. Unpack it, and give the files in it".into())
            }
            Sort::Save if (is_refused || is_packed) && !is_blamed => {
                Use::Skip(reason + "\nIf that is the bug, give it a title")
            }
            Sort::Save => Use::Play,
            Sort::LikelySave if is_refused => Use::Skip(reason),
            Sort::LikelySave if self.is_doubtful_among(all) => Use::Skip(format!(
                "may be no save, and {reason}\nIf that is the bug, unpack the file and give it by itself"
            )),
            Sort::LikelySave => Use::Play,
            Sort::LikelyNote => self.as_note().unwrap_or(Use::Skip(reason)),
            Sort::OtherText => Use::Skip("is no save, and is not named like a note".into()),
            Sort::LikelyClutter => Use::Skip(reason),
        }
    }

    /// Whether it fails, and in the same way each time.
    pub fn is_reproduced(&self) -> bool {
        self.judgement.failure.is_some() && self.judgement.verdict != Verdict::Flaky
    }

    pub fn fails_as(&self, other: &Failure) -> bool {
        self.judgement.failure.as_ref().is_some_and(|own| own.signature == other.signature)
    }

    pub fn failure_to_load(&self) -> Option<&Failure> {
        self.judgement.failure.as_ref().filter(|failure| failure.step == 0)
    }

    fn is_archive(&self) -> bool {
        matches!(&self.item.play.start, Start::Save(bytes) if is_other_archive(&self.item.name, bytes))
    }

    /// Whether it is surely the game's.
    fn is_real(&self) -> bool {
        let loads = self.item.sort == Sort::LikelySave && self.failure_to_load().is_none();
        loads || self.item.sort == Sort::Journal
    }

    /// Whether the other files show that a crash on loading this one proves nothing.
    fn is_doubtful_among(&self, all: &[Self]) -> bool {
        let is_general = |file: &Self| GENERAL_ENDINGS.contains(&&*ending(&file.item.name));
        if is_general(self) {
            let is_likelier = |file: &Self| file.item.sort == Sort::LikelySave && !is_general(file);
            return all.iter().any(|file| file.is_real() || is_likelier(file));
        }
        let real = all.iter().filter(|file| file.is_real());
        let endings: Vec<_> = real.filter_map(|file| file.item.save_name()).map(ending).collect();
        !endings.is_empty() && !endings.contains(&ending(&self.item.name))
    }

    fn as_note(&self) -> Option<Use> {
        /// A longer text is a log, and would swamp the ledger.
        const LONGEST: usize = 64 << 10;
        let (name, Start::Save(bytes)) = (&self.item.name, &self.item.play.start) else {
            return None;
        };
        let text = text::decode(bytes, None);
        // A stray NUL may be left in text, but many make it no text.
        if 10 * text.text.matches('\0').count() > text.text.len() {
            return None;
        }
        let mut words =
            text.text.replace('\0', "").replace("\r\n", "\n").replace('\r', "\n").trim().to_owned();
        let guess = || format!("{name} is not in UTF-8, and was read as {}", text.encoding.name());
        let mut warning = text.is_guess.then(guess);
        if words.len() > LONGEST {
            words.truncate(words.floor_char_boundary(LONGEST));
            words += &format!("\n[The rest is in {name}.]");
            warning =
                Some(format!("{name} is long, so the bug has only its first 64 KiB. Keep the zip"));
        }
        Some(Use::Note { words: without_homes(&words), warning })
    }
}

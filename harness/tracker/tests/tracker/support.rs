//! A scratch project, and short ways to fill its ledger.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use quiver_tracker::import::{ImportError, Options, Summary};
use quiver_tracker::*;

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Project {
        Project(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::read(self.path()).unwrap()
    }

    pub fn bug(&self, id: BugId) -> Bug {
        self.ledger().get(id).unwrap().clone()
    }

    /// One command's worth of changes.
    pub fn change<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T, Error>) -> T {
        let mut writer = Writer::lock(self.path()).unwrap();
        let result = change(&mut writer).unwrap();
        writer.commit().unwrap();
        result
    }

    pub fn refusal<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T, Error>) -> String {
        change(&mut Writer::lock(self.path()).unwrap()).err().expect("a refusal").to_string()
    }

    pub fn open(&self, title: &str, reported: &str) -> BugId {
        self.change(|writer| {
            writer.open(Details { reported: on(reported), ..Details::titled(title) })
        })
    }

    pub fn fix(&self, id: BugId, date: &str) {
        self.change(|writer| writer.close(id, Closing::new(Resolution::Fixed), on(date)));
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let folders = fs::read_dir(self.path().join(LEDGER_FOLDER)).into_iter().flatten();
        let files = folders.flat_map(|folder| fs::read_dir(folder.unwrap().path())).flatten();
        let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        files.sort();
        files
    }
}

pub fn on(date: &str) -> Option<Date> {
    Some(date.parse().unwrap())
}

pub fn failure(signature: &str) -> Option<LedgerFailure> {
    Some(LedgerFailure {
        step: 4,
        verdict: "crashed".into(),
        phase: "naval-combat".into(),
        signature: signature.into(),
        detail: "no port".into(),
        check: None,
        values: None,
        needs: Vec::new(),
    })
}

pub fn link(case: &str, failure: Option<LedgerFailure>) -> quiver_tracker::CaseLink {
    quiver_tracker::CaseLink { case: case.into(), play: None, failure }
}

impl Project {
    /// A refusal is its questions with their remedies, and then any draft.
    pub fn import_with(
        &self,
        file: impl AsRef<[u8]>,
        options: &Options,
    ) -> Result<Summary, String> {
        let mut outside = tempfile::NamedTempFile::new().unwrap();
        outside.write_all(file.as_ref()).unwrap();
        let mut writer = Writer::lock(self.path()).unwrap();
        let summary = import::import(&mut writer, outside.path(), options).map_err(|error| {
            let ImportError::Questions { questions, draft } = error else {
                return format!("{error} {:?}", error.remedy());
            };
            let questions: String =
                questions.iter().map(|it| format!("{it} {:?}\n", it.remedies)).collect();
            questions + &draft.unwrap_or_default()
        })?;
        writer.commit().unwrap();
        Ok(summary)
    }

    pub fn import(&self, file: impl AsRef<[u8]>) -> Summary {
        self.import_with(file, &options()).unwrap()
    }

    pub fn find(&self, id: &str) -> Bug {
        self.ledger().find(id).unwrap().clone()
    }
}

pub fn options() -> Options {
    let phases = ["naval-movement", "naval-combat/search", "land-movement"];
    Options { phases: phases.map(String::from).to_vec(), ..Options::default() }
}

pub fn is_noted(summary: &Summary, words: &str) -> bool {
    summary.notes.iter().any(|note| note.to_string().contains(words))
}

//! An import that stopped to ask: its questions, and the drafts that it wrote.

use std::path::{Path, PathBuf};

use anyhow::Result;
use quiver_replay::words::shell_word;
use quiver_tracker::import::Note;
use serde::Serialize;

use super::Mode;
use super::remedies::in_words;
use crate::output::write_file;

#[derive(Serialize)]
pub struct Asked<'a> {
    file: &'a Path,
    questions: Vec<String>,
    draft: Option<PathBuf>,
    #[serde(skip)]
    would_draft: bool,
}

impl<'a> Asked<'a> {
    pub fn new(
        file: &'a Path,
        questions: &[Note],
        draft: Option<&str>,
        mode: Mode,
    ) -> Result<Self> {
        let written = draft.filter(|_| mode == Mode::Store).map(|text| write_draft(file, text));
        let questions = questions.iter().map(in_words).collect();
        Ok(Asked { file, questions, draft: written.transpose()?, would_draft: draft.is_some() })
    }

    pub fn message(&self) -> String {
        let file = self.file.display();
        let questions: String = self.questions.iter().map(|it| format!("\n  {it}")).collect();
        let draft = match self.draft.as_ref().map(|draft| draft.display().to_string()) {
            Some(draft) => format!(
                "\nWrote {draft}, with a row for each possible bug. Correct it in a spreadsheet, \
                 then run `quiver bug import {}`.",
                shell_word(&draft)
            ),
            None if self.would_draft => {
                "\nWithout --dry-run, a draft is written to correct.".into()
            }
            None => String::new(),
        };
        format!(
            "nothing was imported, since {file} cannot be read without guessing:{questions}{draft}"
        )
    }
}

/// In the current folder, and never over a draft that someone may have corrected.
fn write_draft(file: &Path, text: &str) -> Result<PathBuf> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = PathBuf::from(format!("{stem}.draft.csv"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            write_file(&path, text)?;
        }
        if std::fs::read(&path).is_ok_and(|kept| kept == text.as_bytes()) {
            break;
        }
        path = format!("{stem}.draft-{number}.csv").into();
    }
    Ok(path)
}

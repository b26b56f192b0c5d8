//! Writing cases.

use std::path::Path;

use super::naming::{phase_folders, safe_name};
use super::transaction::Transaction;
use super::{CaseFile, ENDINGS, EXPECTED_ENDING, PLAY_ENDING, SAVE_ENDING};
use crate::expected::Expected;
use crate::play::{Play, Start};
use crate::{Engine, Error, Project, Result, files};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    pub name: String,
    /// False if the very same play was there already, as after an interrupted command.
    pub is_new: bool,
}

/// Files a new case under a phase. If another play has the name, a number is added.
pub fn create(
    project: &Project,
    engine: &Engine,
    phase: &str,
    stem: &str,
    play: &Play,
    expected: &Expected,
) -> Result<Stored> {
    let expected = expected.to_bytes()?;
    let transaction = Transaction::begin(project)?;
    let corpus = project.corpus_folder();
    // A folder that someone made with capitals is the same folder on Windows and macOS.
    let folder = phase_folders(phase).fold(engine.name.clone(), |folder, name| {
        let existing =
            entries(&corpus.join(&folder)).into_iter().find(|entry| entry.to_lowercase() == name);
        format!("{folder}/{}", existing.unwrap_or(name))
    });
    let taken: Vec<_> =
        entries(&corpus.join(&folder)).iter().map(|entry| entry.to_lowercase()).collect();
    let first = safe_name(stem);
    let mut stems =
        [first.clone()].into_iter().chain((2..).map(|number| format!("{first}-{number}")));
    loop {
        let stem = stems.next().expect("the numbers do not end");
        let file = CaseFile::new(project, format!("{folder}/{stem}"));
        if !ENDINGS.iter().any(|ending| taken.contains(&format!("{stem}{ending}"))) {
            commit(transaction, &file, Some(play), expected)?;
            return Ok(Stored { name: file.name, is_new: true });
        }
        if file.load().is_ok_and(|case| case.play == *play) {
            return Ok(Stored { name: file.name, is_new: false });
        }
    }
}

/// Gives a case new expectations, and a new play if that differs from `was`, the one read earlier.
pub fn replace(
    project: &Project,
    file: &CaseFile,
    was: &Play,
    play: &Play,
    expected: &Expected,
) -> Result<()> {
    let expected = expected.to_bytes()?;
    let transaction = Transaction::begin(project)?;
    if let Err(newer @ Error::Newer { .. }) = Expected::read(&file.expected_path()) {
        return Err(newer.relative_to(&project.root));
    }
    if file.read_play()? != *was {
        return Err(Error::Usage(format!(
            "{} changed while quiver worked on it. Repeat the command",
            file.play_name()
        )));
    }
    commit(transaction, file, (play != was).then_some(play), expected)
}

fn commit(
    transaction: Transaction,
    file: &CaseFile,
    play: Option<&Play>,
    expected: Vec<u8>,
) -> Result<()> {
    let named = |ending: &str| format!("{}{ending}", file.name);
    let mut contents = vec![(named(EXPECTED_ENDING), expected)];
    if let Some(play) = play {
        let save_name = named(SAVE_ENDING);
        let text = play.to_text_beside(save_name.rsplit('/').next().unwrap_or_default());
        if let Start::Save(bytes) = &play.start {
            contents.push((save_name, files::pack(bytes)));
        }
        contents.push((named(PLAY_ENDING), text.into_bytes()));
    }
    let keeps_no_save = play.is_some_and(|play| matches!(play.start, Start::Setup { .. }));
    let removed = (keeps_no_save && file.path(SAVE_ENDING).exists()).then(|| named(SAVE_ENDING));
    transaction.commit(contents, removed).map_err(|error| error.relative_to(&file.root))
}

fn entries(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

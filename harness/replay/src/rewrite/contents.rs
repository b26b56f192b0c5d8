//! The files of a case: their names, and what goes into them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use super::transaction::changed_meanwhile;
use crate::corpus::{Case, CaseFile, ENDINGS, phase_folders, safe_name};
use crate::expected::Expected;
use crate::play::{Origin, Play, Start};
use crate::project::CORPUS_FOLDER;
use crate::{Engine, Error, Project, Result, files, limits};

/// Plays of one name are numbered up to here, and then told apart by their digests.
const HIGHEST_NUMBER: usize = 20;

/// Paths from the project's folder, each with its new bytes, or none if the file is to go.
pub(super) type Contents = Vec<(String, Option<Vec<u8>>)>;

/// Where a new case belongs.
pub(super) enum Home {
    Free(CaseFile),
    /// A case that has the very same play.
    Same(CaseFile),
}

/// The paths of the play, the save and the expected file.
pub(super) fn paths(file: &CaseFile) -> [String; 3] {
    ENDINGS.map(|ending| format!("{CORPUS_FOLDER}/{}{ending}", file.name))
}

pub(super) fn is_taken(file: &CaseFile) -> bool {
    ENDINGS.iter().any(|ending| file.path(ending).symlink_metadata().is_ok())
}

/// `claim` takes a name for this case, unless another staged case has it.
pub(super) fn place(
    project: &Project,
    engine: &Engine,
    (phase, stem): (&str, &str),
    play: &Play,
    claim: impl Fn(&str) -> bool,
) -> Home {
    let corpus = project.corpus_folder();
    // A name that someone gave capitals is the same name on Windows and macOS.
    let folder = phase_folders(phase).fold(engine.name.clone(), |folder, name| {
        let existing = capitalised(&corpus.join(&folder)).get(&name).cloned();
        format!("{folder}/{}", existing.unwrap_or(name))
    });
    let (first, capitalised) = (safe_name(stem), capitalised(&corpus.join(&folder)));
    let mut places = (1..).filter_map(|number| {
        let stem = match number {
            1 => first.clone(),
            ..=HIGHEST_NUMBER => format!("{first}-{number}"),
            _ => format!("{first}-{}-{}", &play.digest()[..8], number - HIGHEST_NUMBER),
        };
        let file = CaseFile::new(project, format!("{folder}/{stem}"));
        let has_twin = ENDINGS.iter().any(|it| capitalised.contains_key(&format!("{stem}{it}")));
        if !is_taken(&file) && !has_twin {
            return claim(&file.name).then_some(Home::Free(file));
        }
        file.load().is_ok_and(|case| case.play == *play).then_some(Home::Same(file))
    });
    places.next().expect("the numbers do not end")
}

/// Without a play, only the expected file.
pub(super) fn contents(
    file: &CaseFile,
    play: Option<&Play>,
    expected: &Expected,
) -> Result<Contents> {
    let [play_path, save_path, expected_path] = paths(file);
    let mut contents = vec![(expected_path, Some(expected.to_bytes()?))];
    if let Some(play) = play {
        let text = play.to_text_beside(save_path.rsplit('/').next().unwrap_or_default());
        check_reads_back(file, play, &text)?;
        let save = match &play.start {
            Start::Save(bytes) => Some(files::pack(bytes)),
            Start::Setup { .. } => None,
        };
        contents.extend([(save_path, save), (play_path, Some(text.into_bytes()))]);
    }
    Ok(contents)
}

/// The expected file of a case that is still as it was read, unless that is missing or damaged.
pub(super) fn stored_expected(case: &Case) -> Result<Option<Expected>> {
    let stored = match Expected::read(&case.file.expected_path()) {
        Err(newer @ Error::Newer { .. }) => return Err(newer),
        stored => stored.ok(),
    };
    let is_another = |it: &Expected| it.belongs_to(&case.play) && *it != case.expected;
    if case.file.read_play()? != case.play || stored.as_ref().is_some_and(is_another) {
        return Err(changed_meanwhile(&case.file.play_name()));
    }
    Ok(stored)
}

fn check_reads_back(file: &CaseFile, play: &Play, text: &str) -> Result<()> {
    let save = match &play.start {
        Start::Save(bytes) => &bytes[..],
        Start::Setup { .. } => &[],
    };
    let name = file.play_name();
    let problem = if text.len().max(save.len()) > limits::FILE_BYTES {
        format!("it or its save is over the limit of {}", limits::in_mib(limits::FILE_BYTES))
    } else {
        match Play::parse(name.as_ref(), text.as_bytes(), Origin::Corpus, &|_| Ok(save.to_vec())) {
            Ok(_) => return Ok(()),
            Err(error) => error.to_string(),
        }
    };
    Err(Error::Usage(format!("{name} was not written, as it could not be read back: {problem}")))
}

/// The names in a folder that are not in lower case, by their lower case. Quiver makes no such
/// names, so one listing serves for all the cases that a command adds.
fn capitalised(folder: &Path) -> Arc<HashMap<String, String>> {
    type Listings = HashMap<PathBuf, Arc<HashMap<String, String>>>;
    static LISTINGS: LazyLock<Mutex<Listings>> = LazyLock::new(Mutex::default);
    let list = || {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let pairs = names.map(|name| (name.to_lowercase(), name));
        Arc::new(pairs.filter(|(lower, name)| lower != name).collect())
    };
    let mut listings = LISTINGS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    listings.entry(folder.to_owned()).or_insert_with(list).clone()
}

//! Writing cases. Nothing else creates one, or replaces an expectation.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use super::naming::{phase_folders, safe_name};
use super::transaction::Transaction;
use super::{Case, CaseFile, Changes, ENDINGS, EXPECTED_ENDING, PLAY_ENDING, SAVE_ENDING};
use crate::expected::Expected;
use crate::play::{Origin, Play, Start};
use crate::{Engine, Error, Project, Result, files, limits};

/// Plays of one name are numbered up to here, and then told apart by their digests.
const HIGHEST_NUMBER: usize = 20;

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
    // A name that someone gave capitals is the same name on Windows and macOS.
    let folder = phase_folders(phase).fold(engine.name.clone(), |folder, name| {
        let existing = capitalised(&corpus.join(&folder)).get(&name).cloned();
        format!("{folder}/{}", existing.unwrap_or(name))
    });
    let (first, capitalised) = (safe_name(stem), capitalised(&corpus.join(&folder)));
    for number in 1.. {
        let stem = match number {
            1 => first.clone(),
            ..=HIGHEST_NUMBER => format!("{first}-{number}"),
            _ => format!("{first}-{}-{}", &play.digest()[..8], number - HIGHEST_NUMBER),
        };
        let file = CaseFile::new(project, format!("{folder}/{stem}"));
        let is_taken = |ending: &&str| {
            file.path(ending).symlink_metadata().is_ok()
                || capitalised.contains_key(&format!("{stem}{ending}"))
        };
        if !ENDINGS.iter().any(is_taken) {
            commit(transaction, &file, Some(play), expected)?;
            return Ok(Stored { name: file.name, is_new: true });
        }
        if file.load().is_ok_and(|case| case.play == *play) {
            return Ok(Stored { name: file.name, is_new: false });
        }
    }
    unreachable!("the numbers do not end")
}

/// Gives a case new expectations, and a new play if that differs from `was`, the one read earlier.
/// The caller must tell the user what changed.
pub fn replace(
    project: &Project,
    file: &CaseFile,
    was: &Play,
    play: &Play,
    expected: &Expected,
) -> Result<Changes> {
    replace_moved(project, file, was, play, expected, &Some)
}

/// Like [`replace`], where steps have moved. `origin` gives the old step that a new one stands for.
pub fn replace_moved(
    project: &Project,
    file: &CaseFile,
    was: &Play,
    play: &Play,
    expected: &Expected,
    origin: &dyn Fn(usize) -> Option<usize>,
) -> Result<Changes> {
    let read_old = || match Expected::read(&file.expected_path()) {
        Err(newer @ Error::Newer { .. }) => Err(newer.relative_to(&project.root)),
        old => Ok(old.ok()),
    };
    // Comparing takes too long to do under the lock.
    let old = read_old()?;
    let rules = &file.engine()?.rules;
    let changes = Changes::between(rules, (was, old.as_ref()), (play, expected), origin)?;
    let bytes = expected.to_bytes()?;
    let transaction = Transaction::begin(project)?;
    if file.read_play()? != *was || read_old()? != old {
        return Err(changed_meanwhile(file));
    }
    commit(transaction, file, (play != was).then_some(play), bytes)?;
    Ok(changes)
}

/// A case as it was read, and what is to take its place, perhaps under another name.
pub struct Replacement<'a> {
    pub case: &'a Case,
    pub file: &'a CaseFile,
    pub play: &'a Play,
    pub expected: &'a Expected,
}

/// Replaces all of these cases or none, for a rewriting that must not be done to a case twice. The
/// caller must tell the user what changed.
pub fn replace_all(project: &Project, replacements: &[Replacement]) -> Result<()> {
    let (mut written, mut removed) = (Vec::new(), Vec::new());
    for &Replacement { case, file, play, expected } in replacements {
        let has_moved = file.name != case.file.name;
        written.extend(contents(
            file,
            (has_moved || *play != case.play).then_some(play),
            expected.to_bytes()?,
        )?);
        removed.extend(
            ENDINGS
                .iter()
                .filter(|_| has_moved)
                .map(|ending| format!("{}{ending}", case.file.name)),
        );
    }
    let transaction = Transaction::begin(project)?;
    check_names(replacements)?;
    for Replacement { case, .. } in replacements {
        if !case.file.load().is_ok_and(|now| now.play == case.play && now.expected == case.expected)
        {
            return Err(changed_meanwhile(&case.file));
        }
    }
    transaction.commit(written, removed).map_err(|error| error.relative_to(&project.root))?;
    for Replacement { case, .. } in replacements {
        // This takes away only the folders that are left empty.
        let (path, depth) = (case.file.play_path(), case.file.name.matches('/').count());
        let _ = path.ancestors().skip(1).take(depth - 1).try_for_each(std::fs::remove_dir);
    }
    Ok(())
}

/// Checks that no case would move onto another.
pub fn check_names(replacements: &[Replacement]) -> Result<()> {
    let mut names = HashSet::new();
    for Replacement { case, file, .. } in
        replacements.iter().filter(|it| it.file.name != it.case.file.name)
    {
        if !names.insert(file.name.to_lowercase())
            || ENDINGS.iter().any(|ending| file.path(ending).exists())
        {
            return Err(Error::Usage(format!(
                "no case was changed, because {} would move to {}, which is taken. Rename one of the two",
                case.file.name, file.name
            )));
        }
    }
    Ok(())
}

fn changed_meanwhile(file: &CaseFile) -> Error {
    Error::Usage(format!(
        "{} changed while quiver worked on it. Repeat the command",
        file.play_name()
    ))
}

fn commit(
    transaction: Transaction,
    file: &CaseFile,
    play: Option<&Play>,
    expected: Vec<u8>,
) -> Result<()> {
    let keeps_no_save = play.is_some_and(|play| matches!(play.start, Start::Setup { .. }));
    let removed = keeps_no_save.then(|| format!("{}{SAVE_ENDING}", file.name));
    transaction
        .commit(contents(file, play, expected)?, removed)
        .map_err(|error| error.relative_to(&file.root))
}

/// The files to write, by their paths under the corpus.
fn contents(
    file: &CaseFile,
    play: Option<&Play>,
    expected: Vec<u8>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let named = |ending: &str| format!("{}{ending}", file.name);
    let mut contents = vec![(named(EXPECTED_ENDING), expected)];
    if let Some(play) = play {
        let save_name = named(SAVE_ENDING);
        let text = play.to_text_beside(save_name.rsplit('/').next().unwrap_or_default());
        check_reads_back(file, play, &text)?;
        if let Start::Save(bytes) = &play.start {
            contents.push((save_name, files::pack(bytes)));
        }
        contents.push((named(PLAY_ENDING), text.into_bytes()));
    }
    Ok(contents)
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

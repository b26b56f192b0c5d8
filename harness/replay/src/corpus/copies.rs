//! A newer copy of an outside file, taken in place of the case that an older one made.

use std::path::Path;

use super::{CaseFile, list, safe_name};
use crate::{Engine, Error, Play, Project, Result};

/// The name that `add` gives the case of a file.
pub fn stem_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".zst");
    safe_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// The cases that outside files may be newer copies of.
pub struct Originals(Vec<CaseFile>);

impl Originals {
    pub fn list(project: &Project) -> Result<Self> {
        let mut cases = list(project)?;
        cases.sort_by(|a, b| last_name(a).cmp(last_name(b)));
        Ok(Self(cases))
    }

    /// The case that has a file's name, and the file's play with that case's own lines and notes.
    pub fn of(&self, engine: &Engine, path: &Path, copy: &Play) -> Result<(CaseFile, Play)> {
        let (stem, path) = (stem_of(path), path.display());
        let from = self.0.partition_point(|case| last_name(case) < stem.as_str());
        // Files of one name were numbered, and only the start tells which of them this is.
        let named = self.0[from..].iter().take_while(|case| last_name(case).starts_with(&stem));
        let mut named: Vec<_> = named
            .filter(|case| case.engine_name() == engine.name)
            .filter(|case| match last_name(case)[stem.len()..].strip_prefix('-') {
                Some(number) => number.parse::<u8>().is_ok(),
                None => last_name(case) == stem,
            })
            .collect();
        if named.len() > 1 || named.iter().any(|case| last_name(case) != stem) {
            named.retain(|case| {
                case.read_play().is_ok_and(|play| play.start.is_same_game(&copy.start))
            });
        }
        match named[..] {
            [case] => Ok((case.clone(), with_own_lines(case, copy.clone())?)),
            [] => Err(Error::Usage(format!(
                "{path} is not the play of a case, and no case was made of a file of that name. Leave out --replace"
            ))),
            [one, other, ..] => Err(Error::Usage(format!(
                "{path} could be a newer copy of {} or of {}. Copy it over the right one's play, and give that",
                one.name, other.name
            ))),
        }
    }
}

fn last_name(case: &CaseFile) -> &str {
    case.name.rsplit('/').next().unwrap_or_default()
}

/// Assertions and notes are a person's work, and the outside file knows nothing of them.
fn with_own_lines(case: &CaseFile, mut copy: Play) -> Result<Play> {
    let old = case.read_play()?;
    let pairs = old.steps.iter().zip(&copy.steps);
    let shared = pairs.take_while(|(old, new)| old.action == new.action).count();
    let is_in_copy = |line| (0..=copy.steps.len()).any(|at| copy.assertions_at(at).contains(line));
    let first_unshared = if old.start.is_same_game(&copy.start) { shared + 1 } else { 0 };
    let mut unshared = first_unshared..=old.steps.len();
    if let Some(step) = unshared.find(|&step| !old.assertions_at(step).iter().all(is_in_copy)) {
        return Err(Error::Usage(format!(
            "{} has assertions after step {step}, where the new copy plays differently. Move them to the copy, or delete them",
            case.play_name()
        )));
    }
    for step in 0..first_unshared {
        let lines = copy.assertions_at_mut(step);
        let own: Vec<_> = old.assertions_at(step).iter().filter(|it| !lines.contains(it)).collect();
        lines.extend(own.into_iter().cloned());
    }
    let steps = old.steps.iter().zip(&mut copy.steps).take(first_unshared.saturating_sub(1));
    let notes = steps.map(|(old, new)| (&old.notes, &mut new.notes));
    for (old, new) in notes.chain([(&old.notes, &mut copy.notes)]) {
        let own: Vec<_> = old.iter().filter(|(name, _)| new.get(name).is_none()).collect();
        new.edit(own.into_iter().map(|(name, value)| (name, Some(value.clone()))));
    }
    Ok(copy)
}

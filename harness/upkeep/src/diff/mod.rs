//! How one version of a corpus differs from another.

mod assertions;
mod revision;
mod settings;

use std::collections::BTreeMap;

pub use assertions::{Assertions, MovedAssertion};
pub use revision::Revision;
use serde::Serialize;
pub use settings::{Setting, settings_between};

use crate::alignment::{Contrast, contrast};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::pool::Jobs;
use quiver_replay::{Play, Result};

#[derive(Debug, Default)]
pub struct Diff {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub moved: Vec<Move>,
    pub changed: Vec<CaseDiff>,
    /// The cases that differ and cannot be read in one of the versions, with why.
    pub unreadable: Vec<(String, String)>,
}

#[derive(Debug, Serialize)]
pub struct Move {
    pub from: String,
    pub to: String,
}

#[derive(Debug)]
pub struct CaseDiff {
    pub name: String,
    pub decisions: usize,
    pub has_new_start: bool,
    pub assertions: Assertions,
    pub contrast: Contrast,
}

impl Diff {
    pub fn between(old: Vec<CaseFile>, new: Vec<CaseFile>, jobs: Jobs) -> Result<Self> {
        let mut gone: BTreeMap<_, _> =
            old.into_iter().map(|file| (file.name.clone(), file)).collect();
        let mut pairs: Vec<_> =
            new.into_iter().map(|file| (gone.remove(&file.name), file)).collect();
        let mut diff = Self::default();
        // A case that moved has its old play, or at least its old start and its old last name.
        let by_play: fn(&CaseFile, &Play) -> String = |_, play| play.digest();
        let by_name: fn(&CaseFile, &Play) -> String = |file, play| {
            format!(
                "{} {}",
                file.name.rsplit('/').next().unwrap_or_default(),
                play.up_to(0).digest()
            )
        };
        for key in [by_play, by_name] {
            let key = |file: &CaseFile| {
                Some((file.engine_name().to_owned(), key(file, &file.read_play().ok()?)))
            };
            let mut names: BTreeMap<_, _> =
                gone.values().filter_map(|file| Some((key(file)?, file.name.clone()))).collect();
            for (old, new) in pairs.iter_mut().filter(|(old, _)| old.is_none()) {
                if let Some(from) = key(new).and_then(|key| names.remove(&key)) {
                    *old = gone.remove(&from);
                    diff.moved.push(Move { from, to: new.name.clone() });
                }
            }
        }
        diff.removed = gone.into_keys().collect();
        let outcomes = jobs.map(&pairs, |_, (old, new)| {
            let Some(old) = old.as_ref().filter(|old| !has_same_files(old, new)) else {
                return Ok(Ok(None));
            };
            Ok(old.load().and_then(|old| CaseDiff::between(&old, &new.load()?)))
        })?;
        for ((old, new), outcome) in pairs.into_iter().zip(outcomes) {
            match outcome {
                _ if old.is_none() => diff.added.push(new.name),
                Ok(changed) => diff.changed.extend(changed),
                Err(invalid) => diff.unreadable.push((new.name, invalid.to_string())),
            }
        }
        Ok(diff)
    }
}

fn has_same_files(old: &CaseFile, new: &CaseFile) -> bool {
    let read = |file: &CaseFile| (file.read_play().ok(), std::fs::read(file.expected_path()).ok());
    read(old) == read(new)
}

impl CaseDiff {
    /// Nothing, if only hashes or the like differ.
    fn between(old: &Case, new: &Case) -> Result<Option<Self>> {
        let contrast =
            contrast(&new.engine.rules, (&old.play, &old.expected), (&new.play, &new.expected))?;
        if old.play == new.play
            && contrast.first.is_none()
            && old.expected.steps() == new.expected.steps()
        {
            return Ok(None);
        }
        Ok(Some(Self {
            name: new.file.name.clone(),
            decisions: new.play.steps.len(),
            has_new_start: old.play.start != new.play.start,
            assertions: Assertions::between(&old.play, &new.play, &contrast.edits),
            contrast,
        }))
    }
}

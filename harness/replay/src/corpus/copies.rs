//! The case that was made of an outside file, and a newer copy of that file taken in its place.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::outside::{FROM, OutsideFile, header_member};
use super::{CaseFile, list};
use crate::play::{Save, Start};
use crate::{Engine, Error, Play, Project, Remedy, Result};

/// The cases that outside files may have been made into.
pub struct Originals {
    /// In order of their last names.
    cases: Vec<CaseFile>,
    /// Positions in `cases`, by the files that their headers name.
    by_file: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Originals {
    pub fn list(project: &Project) -> Result<Self> {
        let mut cases = list(project)?;
        cases.sort_by(|a, b| last_name(a).cmp(last_name(b)));
        Ok(Self { cases, by_file: OnceLock::new() })
    }

    /// The sound case that was made of this very save, and that plays on from it if it must.
    pub fn with_save(
        &self,
        engine: &Engine,
        file: &OutsideFile,
        save: &Play,
        plays_on: bool,
    ) -> Option<String> {
        let is_it = |play: Play| {
            matches!((&play.start, &save.start), (Start::Save(a), Start::Save(b)) if a.bytes == b.bytes)
                && !(plays_on && play.steps.is_empty())
        };
        let mut cases =
            self.made_from(engine, file).into_iter().chain(self.named_after(engine, file));
        Some(cases.find(|case| case.load().is_ok_and(|case| is_it(case.play)))?.name.clone())
    }

    /// The case that was made of a file, and the file's play with that case's own lines and notes.
    pub fn of(&self, engine: &Engine, file: &OutsideFile, copy: &Play) -> Result<(CaseFile, Play)> {
        let mut cases = self.made_from(engine, file);
        if cases.is_empty() {
            cases = self.named_after(engine, file);
            // Files of one name were numbered, and only the start tells which of them this is.
            if cases.len() > 1 || cases.iter().any(|case| last_name(case) != file.stem) {
                cases.retain(|case| {
                    case.read_play().is_ok_and(|play| play.start.is_same_game(&copy.start))
                });
            }
        }
        let path = file.path.display();
        match cases[..] {
            [case] => Ok((case.clone(), with_own_lines(case, copy.clone())?)),
            [] => Err(Error::Usage(format!(
                "{path} is not the play of a case, and no case was made of a file of that name, so there is nothing to replace"
            )).remedy(Remedy::Add)),
            [one, other, ..] => Err(Error::Usage(format!(
                "{path} could be a newer copy of {} or of {}. Copy it over the right one's play, and give that",
                one.name, other.name
            ))),
        }
    }

    fn made_from(&self, engine: &Engine, file: &OutsideFile) -> Vec<&CaseFile> {
        let by_file = self.by_file.get_or_init(|| {
            let mut by_file = HashMap::<_, Vec<_>>::new();
            for (at, case) in self.cases.iter().enumerate() {
                if let Some(from) = header_member(&case.play_path(), FROM) {
                    by_file.entry(from).or_default().push(at);
                }
            }
            by_file
        });
        let cases = by_file.get(&file.from).into_iter().flatten().map(|&at| &self.cases[at]);
        cases.filter(|case| case.engine_name() == engine.name).collect()
    }

    fn named_after(
        &self,
        engine: &Engine,
        OutsideFile { stem, .. }: &OutsideFile,
    ) -> Vec<&CaseFile> {
        let first = self.cases.partition_point(|case| last_name(case) < stem.as_str());
        let named = self.cases[first..].iter().take_while(|case| last_name(case).starts_with(stem));
        named
            .filter(|case| case.engine_name() == engine.name)
            .filter(|case| match last_name(case)[stem.len()..].strip_prefix('-') {
                Some(number) => number.parse::<u8>().is_ok(),
                None => last_name(case) == stem,
            })
            .collect()
    }
}

fn last_name(case: &CaseFile) -> &str {
    case.name.rsplit('/').next().unwrap_or_default()
}

/// Assertions and notes are a person's work, and the outside file knows nothing of them.
fn with_own_lines(case: &CaseFile, mut copy: Play) -> Result<Play> {
    let old = case.read_play()?;
    // A bare save has no decisions to put in the place of the case's.
    if let (Start::Save(was), Start::Save(new)) = (&old.start, &copy.start)
        && copy.is_bare_save()
    {
        return Ok(Play { start: Start::Save(Save { seed: was.seed, ..new.clone() }), ..old });
    }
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

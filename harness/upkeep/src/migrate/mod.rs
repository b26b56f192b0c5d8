//! Rewrites cases for a game that now spells things otherwise. No engine is launched, so a change
//! of any other kind still fails the next run.

mod rename;
mod work;

use std::collections::BTreeMap;

pub use rename::{PhaseRename, Rename};

use self::work::Work;
use quiver_replay::corpus::{Case, CaseFile, Replacement, phase_folders};
use quiver_replay::expected::Expected;
use quiver_replay::expression::Expression;
use quiver_replay::project::CONFIG_FILE;
use quiver_replay::{Json, Play, Project, Result, files, limits};

/// What to rewrite. Observations go through each part in the order given here.
#[derive(Debug, Clone, Default)]
pub struct Migration {
    pub renames: Vec<Rename>,
    pub phases: Vec<PhaseRename>,
    pub decision: Option<Expression>,
    pub observation: Option<Expression>,
    pub setup: Option<Expression>,
}

/// A case as a migration leaves it, not yet written.
#[derive(Debug)]
pub struct Migrated {
    pub case: Case,
    /// Another than the case's, if its folder is that of a renamed phase.
    pub file: CaseFile,
    pub play: Play,
    pub expected: Expected,
    pub counts: Counts,
    /// The old step that each new one stands for.
    origins: Vec<usize>,
    decisions: BTreeMap<Json, Option<Json>>,
}

/// What was rewritten.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub observations: usize,
    pub decisions: usize,
    pub dropped: usize,
    pub assertions: usize,
    pub setups: usize,
    /// Observations, by the pattern or phase that was found in them.
    pub matches: BTreeMap<String, usize>,
}

impl Migration {
    /// Gives nothing for a case that stays as it is.
    pub fn apply(&self, project: &Project, case: Case) -> Result<Option<Migrated>> {
        let mut work = Work::new(self, &case);
        let (play, origins) = work.play()?;
        let expected = work.expected(&play, &origins)?;
        let Work { counts, decisions, .. } = work;
        let file = CaseFile::new(project, self.name_for(&case));
        Ok((counts != Counts::default()).then_some(Migrated {
            case,
            file,
            play,
            expected,
            counts,
            origins,
            decisions,
        }))
    }

    /// A case follows the phase that it starts in, if it lies in that phase's folder.
    fn name_for(&self, case: &Case) -> String {
        let (engine, start) = (case.file.engine_name(), case.expected.start_phase());
        let folder = |phase: &str| {
            phase_folders(phase).fold(format!("{engine}/"), |path, name| path + &name + "/")
        };
        let moved = PhaseRename::of(&self.phases, start)
            .and_then(|new| Some(folder(&new) + case.file.name.strip_prefix(&folder(start))?));
        moved.unwrap_or_else(|| case.file.name.clone())
    }

    /// The lines of `quiver.toml` that hold an old name, such as compare rules and invariants.
    pub fn mentions_in_settings(&self, project: &Project) -> Result<Vec<String>> {
        let bytes = files::read(&project.root.join(CONFIG_FILE), limits::FILE_BYTES)?;
        let text = String::from_utf8_lossy(&files::plain_text(&bytes)).into_owned();
        let lines = (1..).zip(text.lines()).filter(|(_, line)| self.is_mentioned_in(line));
        Ok(lines.map(|(number, line)| format!("{CONFIG_FILE}:{number}: {}", line.trim())).collect())
    }

    /// The `assert` lines that hold an old name. What a name means in an expression is not for a
    /// program to guess.
    pub fn mentions_in(&self, case: &Case) -> Vec<String> {
        let assertions = (0..=case.play.steps.len()).flat_map(|step| case.play.assertions_at(step));
        let conditions =
            assertions.filter_map(|assertion| assertion.to_line().get("assert").map(Json::label));
        let mentions = conditions.filter(|condition| self.is_mentioned_in(condition));
        mentions.map(|condition| format!("{}: {condition}", case.file.play_name())).collect()
    }

    fn is_mentioned_in(&self, text: &str) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let names = self
            .renames
            .iter()
            .map(|rename| &rename.old)
            .chain(self.phases.iter().map(|rename| &rename.old));
        let mut places = names.flat_map(|name| text.match_indices(name.as_str()));
        places.any(|(at, name)| {
            !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word)
        })
    }
}

impl Migrated {
    /// The new step at which what happened at an old one now happens.
    pub fn new_step(&self, old: usize) -> usize {
        self.origins.partition_point(|&origin| origin < old)
    }

    /// A bug's record of the failure at an old step, with the paths and refused decisions in it as
    /// they are spelt now.
    pub fn respell(&self, migration: &Migration, step: usize, detail: &str) -> String {
        let respell_change =
            |change: &str| match change.split_once(": ").filter(|_| change.starts_with('/')) {
                Some((path, values)) => {
                    let renamed = migration
                        .renames
                        .iter()
                        .fold(path.to_owned(), |path, rename| rename.in_pointer(&path).0);
                    format!("{renamed}: {values}")
                }
                None => change.to_owned(),
            };
        let mut changes: Vec<_> = detail.split("; ").map(respell_change).collect();
        if detail.starts_with('/') && changes.join("; ") != detail {
            changes.sort();
        }
        let lines = self.case.play.assertions_at(step.min(self.case.play.steps.len())).iter();
        let refused = lines.filter_map(|line| line.to_line().get("refuse").cloned());
        refused.fold(changes.join("; "), |detail, old| match self.decisions.get(&old) {
            Some(Some(new)) => detail.replacen(
                &format!(": {} was", old.canonical()),
                &format!(": {} was", new.canonical()),
                1,
            ),
            _ => detail,
        })
    }

    pub fn replacement(&self) -> Replacement<'_> {
        Replacement {
            case: &self.case,
            file: &self.file,
            play: &self.play,
            expected: &self.expected,
        }
    }
}

impl Counts {
    pub fn add(&mut self, other: &Self) {
        self.observations += other.observations;
        self.decisions += other.decisions;
        self.dropped += other.dropped;
        self.assertions += other.assertions;
        self.setups += other.setups;
        other
            .matches
            .iter()
            .for_each(|(name, count)| *self.matches.entry(name.clone()).or_default() += count);
    }
}

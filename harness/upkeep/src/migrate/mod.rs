//! Rewrites cases for a game that now spells things otherwise. Nothing is taken from the engine, so
//! a change of any other kind still fails the next run.

mod rename;
mod work;

use std::collections::BTreeMap;

use quiver_replay::bugs::Link;
use quiver_replay::corpus::{Case, phase_folders};
use quiver_replay::expression::Expression;
use quiver_replay::project::CONFIG_FILE;
use quiver_replay::rewrite::{Basis, NewCase, Proposal};
use quiver_replay::{Json, Project, Result, files, limits};
pub use rename::{PhaseRename, Rename};

use self::work::Work;

/// What to rewrite. Observations go through each part in the order given here.
#[derive(Debug, Clone, Default)]
pub struct Migration {
    pub renames: Vec<Rename>,
    pub phases: Vec<PhaseRename>,
    pub decision: Option<Expression>,
    pub observation: Option<Expression>,
    pub setup: Option<Expression>,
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
    /// What becomes of a case, and of the failures that its `links` record.
    pub fn apply(&self, case: &Case, links: &[Link]) -> Result<Proposal<Counts>> {
        let mut work = Work::new(self, case);
        let (play, steps) = work.play()?;
        let expected = work.expected(&play, &steps)?;
        let respelt = links.iter().map(|link| work.link(link)).collect::<Result<Vec<_>>>()?;
        if work.counts == Counts::default() && respelt == links {
            return Ok(Proposal::Unchanged);
        }
        let (name, respelt) = (Some(self.name_for(case)), Some(respelt));
        let new = NewCase { steps, name, respelt, ..NewCase::new(play, expected, Basis::Stored) };
        Ok(new.proposed(work.counts))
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

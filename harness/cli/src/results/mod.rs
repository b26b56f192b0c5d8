//! The results of a run, which the terminal, JSON and every other output are made from.

mod advice;
mod cause_text;
mod checks;
mod choice;
mod provenance;
mod run;
mod stored;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use quiver_replay::corpus::Shard;
use quiver_replay::outcome::{Group, Outcome, groups};
use quiver_replay::project::SCRATCH_FOLDER;
use quiver_replay::{Error, Project, Verdict, files};
use quiver_triage::{FixedBug, Known, MissingCase};
use quiver_upkeep::causes::{Attribution, Cause, attribute, causes};
use serde::{Serialize, Serializer};

pub use advice::{Fact, Next, facts, flag, title};
pub use cause_text::{show_cause, show_title};
pub use checks::Checks;
pub use choice::{CasesArgs, CauseArgs};
pub use provenance::Provenance;
pub use run::{Run, Source, Subject};
use stored::{Detail, Stored};
pub use summary::show_causes;

use crate::output::{Exit, Report, write_report};
use crate::terminal::Screen;

const LAST_RUN: &str = "last-run.json";

#[derive(Debug, Default)]
pub struct Results {
    /// In order of name.
    pub outcomes: Vec<Outcome>,
    /// Which groups make a cause, as far as that has been worked out.
    pub attributions: Vec<Attribution>,
    /// The closed bugs whose cases fail again, by case.
    pub fixed: BTreeMap<String, FixedBug>,
    pub missing: Vec<MissingCase>,
    /// The engines of `quiver.toml` that have no case at all.
    pub without_cases: Vec<String>,
    /// The failures of the run as a whole.
    pub checks: Checks,
    pub shard: Option<Shard>,
    /// Whether the shards were dealt by cost.
    pub balanced: bool,
    /// How many cases `--fail-fast` did not reach.
    pub left: usize,
    /// Those among them that failed in the run before.
    pub failed_before: Vec<String>,
    /// For a shard.
    pub provenance: Option<Provenance>,
    /// How many cases were selected, before sharding.
    pub selected: usize,
    /// A digest of their names, by which `merge` knows the shards of one run.
    pub selection: Option<String>,
    pub seconds: f64,
}

impl Results {
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        Self { selected: outcomes.len(), outcomes, ..Self::default() }
    }

    /// With what the ledger has to say: the closed bug of each case that fails again, and the
    /// cases that are missing.
    pub fn knowing(outcomes: Vec<Outcome>, known: &Known) -> Self {
        let failing = outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run());
        let fixed =
            failing.filter_map(|it| Some((it.name.clone(), known.fixed.get(&it.name)?.clone())));
        Self { fixed: fixed.collect(), missing: known.missing.clone(), ..Self::new(outcomes) }
    }

    pub fn groups(&self) -> Vec<Group<'_>> {
        groups(&self.outcomes)
    }

    /// Works out, with the corpus's help, the causes of the failures that have none yet.
    pub fn attribute(&mut self, project: Option<&Project>) {
        let found = attribute(project, &self.outcomes, &self.attributions);
        self.attributions.extend(found);
    }

    pub fn causes(&self) -> Vec<Cause<'_>> {
        causes(&self.outcomes, &self.attributions)
    }

    /// The cases that failed when they were last replayed.
    pub fn failing_names(&self) -> HashSet<String> {
        let failing = self.outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run());
        failing.map(|outcome| &outcome.name).chain(&self.failed_before).cloned().collect()
    }

    pub fn compared(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.compared).sum()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
    }

    /// Cases that passed without making a decision.
    pub fn load_only(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.verdict == Verdict::Passed && outcome.decisions == 0)
            .count()
    }

    pub fn failed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run()).count()
    }

    /// Keeps them for `review` and `accept`.
    pub fn save_as_last_run(&self, project: &Project) -> Result<()> {
        self.write(&project.scratch_folder("")?.join(LAST_RUN))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_report(path, serde_json::to_vec(&Stored::new(self, Detail::All))?)
    }

    pub fn last_run_path(project: &Project) -> PathBuf {
        project.root.join(SCRATCH_FOLDER).join(LAST_RUN)
    }

    /// Reads the file named, or else the last run's.
    pub fn open(project: &Project, file: Option<&Path>) -> Result<Self> {
        let last_run = Self::last_run_path(project);
        if file.is_none() && !last_run.exists() {
            anyhow::bail!("there are no results yet. Run `quiver run` first");
        }
        Self::read(file.unwrap_or(&last_run))
    }

    /// Reads a `last-run.json`, or what `run --json` printed.
    pub fn read(path: &Path) -> Result<Self> {
        // There is no limit, since whatever a run wrote must be readable.
        let bytes = files::plain_text(&files::read(path, isize::MAX as usize)?);
        let stored =
            Stored::parse(&bytes).map_err(|problem| Error::bad_file(path, None, problem))?;
        Ok(stored.into())
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self, Detail::Repeatable).serialize(serializer)
    }
}

impl Report for Results {
    fn show(&self, screen: &mut Screen) {
        summary::show_results(screen, self);
    }

    fn exit(&self) -> Exit {
        let is_empty_shard = self.outcomes.is_empty() && self.selected > 0;
        match self.failed() {
            // `accept` has mended the failure at which it stopped, but the rest is still unseen.
            0 if self.left > 0 => Exit::Failed,
            0 if !self.checks.unchecked.is_empty() => Exit::Failed,
            0 if self.compared() > 0 || self.count(Verdict::Known) > 0 || is_empty_shard => {
                Exit::Fine
            }
            0 => Exit::Nothing,
            _ => Exit::Failed,
        }
    }
}

//! The results of a run, which the terminal, JSON and every other output are made from.

mod advice;
mod cause_text;
mod checks;
mod choice;
mod facts;
mod provenance;
mod run;
mod stored;
mod summary;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use quiver_replay::corpus::Shard;
use quiver_replay::outcome::Outcome;
use quiver_replay::project::SCRATCH_FOLDER;
use quiver_replay::{Error, Project, Verdict, files};
use quiver_triage::{FixedBug, Known, MissingCase};
use quiver_upkeep::causes::{Attribution, Cause, attribute, causes};
use serde::{Deserialize, Serialize, Serializer};

pub use advice::{Next, fitting_command};
pub use cause_text::{show_cause, show_if_not_meant};
pub use checks::Checks;
pub use choice::{CasesArgs, CauseArgs};
pub use facts::{Fact, facts, title};
pub use provenance::Provenance;
pub use run::{Run, Source, Subject};
use stored::{Detail, Written};
pub use summary::show_causes;

use crate::output::{Exit, Report, write_report};
use crate::terminal::Screen;

const LAST_RUN: &str = "last-run.json";

/// The derived functions read and write its own members, to which [`stored`] adds.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Results {
    /// In order of name.
    #[serde(rename = "cases", skip_serializing, deserialize_with = "stored::read_cases")]
    pub outcomes: Vec<Outcome>,
    /// What the corpus had to say of each cause.
    #[serde(rename = "causes", default, skip_serializing)]
    pub attributions: Vec<Attribution>,
    /// The closed bugs whose cases fail again, by case.
    #[serde(skip)]
    pub fixed: BTreeMap<String, FixedBug>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<MissingCase>,
    /// The engines of `quiver.toml` that have no case at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_cases: Vec<String>,
    /// The failures of the run as a whole.
    #[serde(flatten)]
    pub checks: Checks,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether the shards were dealt by cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub balanced: bool,
    /// How many cases `--fail-fast` did not reach.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub left: usize,
    /// Those among them that failed in the run before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_before: Vec<String>,
    /// For a shard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// How many cases were selected, before sharding.
    pub selected: usize,
    /// A digest of their names, by which `merge` knows the shards of one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<String>,
    #[serde(default, skip_serializing)]
    pub seconds: f64,
    /// Whether the terminal shows the table of phases.
    #[serde(skip)]
    pub shows_phases: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Results {
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        let mut results = Self { selected: outcomes.len(), outcomes, ..Self::default() };
        results.attribute(None);
        results
    }

    /// With what the ledger has to say: the closed bug of each case that fails again, and the
    /// cases that are missing.
    pub fn knowing(outcomes: Vec<Outcome>, known: &Known) -> Self {
        let failing = outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run());
        let fixed =
            failing.filter_map(|it| Some((it.name.clone(), known.fixed.get(&it.name)?.clone())));
        Self { fixed: fixed.collect(), missing: known.missing.clone(), ..Self::new(outcomes) }
    }

    /// Works out the causes anew, with the corpus's help if the project is at hand.
    pub fn attribute(&mut self, project: Option<&Project>) {
        self.attributions = attribute(project, &mut self.outcomes, &[]);
    }

    /// Takes in cases that were replayed after a rewrite, and gives the results of those alone. A
    /// kind that is still there keeps its cause, so the ids that the run printed stay good.
    pub fn update(&mut self, project: &Project, replayed: Vec<Outcome>) -> Self {
        let names: HashSet<_> = replayed.iter().map(|outcome| outcome.name.clone()).collect();
        let old: HashMap<_, _> = self
            .outcomes
            .extract_if(.., |it| names.contains(&it.name))
            .map(|it| (it.name, it.kinds))
            .collect();
        for mut outcome in replayed {
            let old = old.get(&outcome.name).map_or(&[][..], Vec::as_slice);
            for tally in &mut outcome.kinds {
                let same = old.iter().find(|old| old.key == tally.key);
                tally.cause = same.map(|old| old.cause.clone()).unwrap_or_default();
            }
            self.outcomes.push(outcome);
        }
        self.outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        self.attributions = attribute(Some(project), &mut self.outcomes, &self.attributions);
        let outcomes =
            self.outcomes.iter().filter(|it| names.contains(&it.name)).cloned().collect();
        let (attributions, fixed) = (self.attributions.clone(), self.fixed.clone());
        Self { selected: names.len(), outcomes, attributions, fixed, ..Self::default() }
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
        write_report(path, serde_json::to_vec(&Written::new(self, Detail::All))?)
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
        let results = stored::parse(&bytes).map_err(|it| Error::bad_file(path, None, it))?;
        let is_listed = |id: &str| results.attributions.iter().any(|cause| cause.id == id);
        let mut failing = results.outcomes.iter().filter(|it| it.verdict.fails_the_run());
        if failing.any(|it| it.kinds.is_empty() || !it.kinds.iter().all(|it| is_listed(&it.cause)))
        {
            let problem = "does not list the changes of its cases. Run `quiver run` again";
            return Err(Error::bad_file(path, None, problem).into());
        }
        Ok(results)
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written::new(self, Detail::Repeatable).serialize(serializer)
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

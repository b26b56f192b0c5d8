//! One guided search: for failures, for the phases and marks that have no case, and for a destination.
//!
//! The `archive` holds a position for each `feature` seen so far. The `planner` picks the rarest,
//! and a `rollout` returns to one and plays on. Rollouts run in rounds: those of a round all read the
//! same archive and are merged in the order planned, so no result depends on the number of workers.
//! At the end, `findings` confirms and shrinks the failures.
//!
//! A search has one of two purposes. `gaps` makes the missing cases. `pursuit` makes for a
//! `destination`, with a `frontier` of the positions nearest to it.

mod archive;
mod arrival;
mod choice;
mod clues;
mod destination;
mod feature;
mod findings;
mod frontier;
mod gaps;
mod goal;
mod heading;
mod needs;
mod planner;
mod pursuit;
mod rare_steps;
mod rollout;
mod route;
mod search;
mod words;

use std::collections::BTreeMap;
use std::time::Duration;

pub use destination::Destination;
pub use findings::Finding;
pub use gaps::Addition;
use gaps::Gaps;
pub use goal::Goal;
pub use pursuit::{Departure, Sought, Way};
use search::Exploration;

use crate::audit::{AuditCounts, Check};
use crate::shrink::Budget;
use quiver_replay::coverage::{Coverage, Footprint};
use quiver_replay::pool::Jobs;
use quiver_replay::{Engine, Error, Result, interrupt};

pub struct Explorer<'a> {
    pub jobs: Jobs,
    /// With a number of decisions, the result depends only on the seed and the corpus.
    pub budget: Budget,
    pub seed: u64,
    pub audits: Audits<'a>,
    pub on_progress: &'a (dyn Fn(&Progress) + Sync),
}

/// The audits that rollouts are put through.
#[derive(Debug, Clone, Copy)]
pub enum Audits<'a> {
    /// But for the engine's `skip_audits`.
    All,
    Only(&'a [Check]),
}

impl Audits<'_> {
    pub const NONE: Self = Self::Only(&[]);

    fn of(self, engine: &Engine) -> Vec<Check> {
        let is_chosen = |check: &Check| match self {
            Self::All => !engine.skip_audits.contains(check),
            Self::Only(checks) => checks.contains(check),
        };
        Check::AUDITS.into_iter().filter(is_chosen).collect()
    }
}

/// The cases that the corpus should have.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    /// A phase or mark, or the parent of several: the only gaps to fill.
    pub target: Option<&'a str>,
    /// How many cases each phase should have.
    pub per_phase: usize,
    /// How far an added case plays on.
    pub steps: usize,
    pub starts: Starts,
}

/// Where added cases start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Starts {
    /// At the gap, if the engine can save there.
    FromSaves,
    /// From a setup, which proves that legal play gets there.
    FromSetups,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub stage: Stage,
    /// How much of the budget is gone, from 0 to 1.
    pub spent: f64,
    /// Those replayed to return to a position are counted too.
    pub decisions: usize,
    pub phases: usize,
    pub marks: usize,
    pub features: usize,
    pub failures: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    ReadingCorpus,
    Searching,
    Shrinking,
    Recording,
}

#[derive(Debug)]
pub struct Explored {
    pub progress: Progress,
    pub findings: Vec<Finding>,
    /// Confirmed, but not yet stored.
    pub additions: Vec<Addition>,
    /// The gaps that remain.
    pub missing: Vec<Goal>,
    pub audits: BTreeMap<Check, AuditCounts>,
    pub was_interrupted: bool,
}

impl Explorer<'_> {
    /// Explores one engine. After Ctrl-C it hurries to keep what it has found; a second one ends it.
    pub fn explore(&self, coverage: &Coverage, wanted: Wanted) -> Result<Explored> {
        let gaps = Gaps::new(self, coverage, wanted)?;
        let is_worth_following = |(_, footprint): &&(_, Footprint)| {
            !gaps.has_reached_its_target()
                && (wanted.starts == Starts::FromSaves || !footprint.starts_from_save)
        };
        let cases = coverage.cases.iter().filter(is_worth_following);
        let cases: Vec<_> = cases.map(|(file, _)| file).collect();
        let mut search = Exploration::new(self, &coverage.engine, coverage.hello.clone(), gaps);
        let mut patience = Patience::Whole;
        patience.absorb(search.follow(&cases).and_then(|()| search.run()))?;

        search.announce(Stage::Recording);
        let (additions, missing, leads) = patience.retry(|_| search.purpose.fill())?;
        leads.into_iter().for_each(|lead| search.leads.add(lead));

        search.announce(Stage::Shrinking);
        let findings = patience.retry(|patience| {
            search.leads.settle(&coverage.engine, self.jobs, self.budget_to_shrink(patience))
        })?;
        Ok(Explored {
            progress: search.progress(Stage::Shrinking),
            findings,
            additions,
            missing,
            audits: search.audits,
            was_interrupted: patience == Patience::Interrupted,
        })
    }

    /// For each finding.
    fn budget_to_shrink(&self, patience: Patience) -> Budget {
        match (patience, self.budget) {
            (Patience::Interrupted, _) => Budget::Time(Duration::from_secs(1)),
            (_, Budget::Time(_)) => Budget::Time(Duration::from_secs(10)),
            (_, Budget::Decisions(_)) => Budget::Decisions(50_000),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Patience {
    Whole,
    Interrupted,
}

impl Patience {
    /// Turns the first Ctrl-C into `None`.
    fn absorb<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        if *self == Self::Whole && matches!(result, Err(Error::Interrupted)) {
            *self = Self::Interrupted;
            interrupt::clear();
            return Ok(None);
        }
        result.map(Some)
    }

    fn retry<T>(&mut self, work: impl Fn(Self) -> Result<T>) -> Result<T> {
        self.absorb(work(*self))?.map_or_else(|| work(*self), Ok)
    }
}

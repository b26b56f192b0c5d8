//! The search itself: rounds of rollouts, each merged into what is known.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::archive::Archive;
use super::feature::Class;
use super::findings::{Lead, Leads};
use super::heading::Heading;
use super::planner::{Plan, Planner, Source};
use super::rollout::{Known, Rollout, RolloutResult};
use super::route::Route;
use super::{Explorer, Progress, Stage};
use crate::audit::{AuditCounts, Audited, Auditor, Check, Reach};
use crate::shrink::Budget;
use crate::step_kinds::StepKinds;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Hello;
use quiver_replay::{Engine, Play, Result, interrupt};

/// What a search is for.
pub(super) trait Purpose: Sync {
    /// Whether the search may stop.
    fn is_met(&self, leads: &Leads) -> bool;

    fn plan(&mut self, planner: &mut Planner, archive: &mut Archive, round: Round) -> Vec<Plan>;

    /// Takes what it needs of a rollout's result.
    fn learn(&mut self, plan: &Plan, result: &mut RolloutResult) -> Result<()>;

    fn heading(&self) -> Option<Heading<'_>> {
        None
    }

    /// The kinds of step that the corpus has, if rollouts should note the others.
    fn step_kinds(&self) -> Option<&StepKinds> {
        None
    }
}

/// How large a round may be.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub number: usize,
    /// Decisions.
    pub allowance: usize,
    /// Of rollouts that share an aim. Early rounds have few, so that news spreads fast, and later
    /// ones many, so that no worker waits long for the others.
    pub groups: usize,
    /// The workers to keep busy. It is fixed where the result must not depend on their number.
    pub workers: usize,
}

pub(super) struct Exploration<'a, P> {
    explorer: &'a Explorer<'a>,
    engine: &'a Arc<Engine>,
    hello: Arc<Hello>,
    archive: Archive,
    planner: Planner,
    /// Processes that outlive each round's threads.
    auditors: Mutex<Vec<Auditor>>,
    hazards: HashMap<u64, (usize, usize)>,
    deadline: Option<Instant>,
    decisions: usize,
    distrusts_saves: bool,
    pub purpose: P,
    pub leads: Leads,
    pub audits: BTreeMap<Check, AuditCounts>,
}

/// A rollout's result, and what the audits made of its play.
#[derive(Default)]
struct Return {
    result: RolloutResult,
    audits: Vec<(Check, Audited)>,
}

impl<'a, P: Purpose> Exploration<'a, P> {
    pub fn new(
        explorer: &'a Explorer,
        engine: &'a Arc<Engine>,
        hello: Arc<Hello>,
        purpose: P,
    ) -> Self {
        let tally = |check: Check| AuditCounts {
            offered: crate::audit::is_offered(check, &hello).into(),
            ..AuditCounts::default()
        };
        Self {
            explorer,
            engine,
            hello: hello.clone(),
            archive: Archive::default(),
            planner: Planner::new(engine, explorer.seed),
            auditors: Mutex::default(),
            hazards: HashMap::new(),
            deadline: None,
            decisions: 0,
            distrusts_saves: false,
            purpose,
            leads: Leads::default(),
            audits: explorer
                .audits
                .of(engine)
                .into_iter()
                .map(|check| (check, tally(check)))
                .collect(),
        }
    }

    pub fn run(&mut self) -> Result<()> {
        self.decisions = 0;
        if let Budget::Time(time) = self.explorer.budget {
            self.deadline = Instant::now().checked_add(time);
        }
        for number in 0.. {
            interrupt::check()?;
            self.announce(Stage::Searching);
            let allowance = self.allowance();
            if allowance == 0 || self.purpose.is_met(&self.leads) {
                break;
            }
            let round = self.round(number, allowance);
            let plans = self.purpose.plan(&mut self.planner, &mut self.archive, round);
            // An engine that fails before any decision must still use up the budget.
            let least = self.decisions + plans.len();
            self.run_round(&plans)?;
            self.decisions = self.decisions.max(least);
            if self.archive.entries.is_empty() {
                break;
            }
        }
        Ok(())
    }

    pub fn announce(&self, stage: Stage) {
        (self.explorer.on_progress)(&self.progress(stage));
    }

    pub fn progress(&self, stage: Stage) -> Progress {
        let spent = match (self.explorer.budget, self.deadline) {
            _ if stage == Stage::ReadingCorpus => 0.0,
            (Budget::Decisions(all), _) => self.decisions as f64 / all as f64,
            (Budget::Time(all), Some(end)) => {
                1.0 - end.saturating_duration_since(Instant::now()).div_duration_f64(all)
            }
            (Budget::Time(_), None) => 0.0,
        };
        Progress {
            stage,
            spent: spent.min(1.0),
            decisions: self.decisions,
            phases: self.archive.count(Class::Phase),
            marks: self.archive.count(Class::Mark),
            features: self.archive.entries.len(),
            failures: self.leads.len(),
        }
    }

    /// Learns from the positions of these cases.
    pub fn follow(&mut self, files: &[&CaseFile]) -> Result<()> {
        /// Few, so that what one case has shown is not saved again for all the others.
        const CASES_A_ROUND: usize = 16;
        for files in files.chunks(CASES_A_ROUND) {
            self.announce(Stage::ReadingCorpus);
            let mut plans = Vec::new();
            for file in files {
                let play = file.load()?.play;
                let follow = || self.planner.follow(&play, format!("the case {}", file.name));
                plans.extend(play.refused().is_none().then(follow));
            }
            self.run_round(&plans)?;
        }
        Ok(())
    }

    /// Keeps the search to what can follow from the positions of one play, above all its late ones.
    pub fn depart_from(&mut self, play: &Play, name: &str) -> Result<()> {
        let plan = self.planner.follow(play, name.to_owned());
        let start = plan.from.clone();
        self.run_round(&[plan])?;
        let cells = self.archive.entries.iter().filter_map(|entry| entry.cell.as_ref());
        let last = cells.max_by_key(|cell| cell.play.length);
        self.planner.home = Some(last.cloned().map_or(start, Route::to));
        Ok(())
    }

    /// The decisions that the next round may take.
    fn allowance(&self) -> usize {
        match self.explorer.budget {
            Budget::Decisions(decisions) => decisions.saturating_sub(self.decisions),
            Budget::Time(_) if self.is_out_of_time() => 0,
            Budget::Time(_) => u32::MAX as usize,
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn round(&self, number: usize, allowance: usize) -> Round {
        const FEWEST_WORKERS: usize = 2;
        const MOST_GROUPS: usize = 48;
        let workers = match self.explorer.budget {
            Budget::Decisions(_) => FEWEST_WORKERS,
            Budget::Time(_) => FEWEST_WORKERS.max(self.explorer.jobs.count()),
        };
        let groups = (number / 4).min(MOST_GROUPS).max(2 * workers);
        Round { number, allowance, groups: groups.max(self.engine.setups.len() / 3), workers }
    }

    /// Merges what came back even if the round was cut short.
    fn run_round(&mut self, plans: &[Plan]) -> Result<()> {
        let mut queue: Vec<_> = plans.iter().collect();
        queue.sort_by_key(|plan| Reverse(plan.patience + plan.script.len()));
        let returns = Mutex::new(BTreeMap::new());
        let ended = self.explorer.jobs.map(&queue, |_, plan| {
            let spare = lock(&self.auditors).pop();
            let mut auditor = spare.unwrap_or_else(|| Auditor::new(self.engine));
            let mut back = Return::default();
            let ended = self.go(plan, &mut auditor, &mut back);
            lock(&returns).insert(plan.number, back);
            lock(&self.auditors).push(auditor);
            ended
        });
        for plan in plans {
            if let Some(back) = lock(&returns).remove(&plan.number) {
                self.merge(plan, back)?;
            }
        }
        ended.map(drop)
    }

    fn go(&self, plan: &Plan, auditor: &mut Auditor, back: &mut Return) -> Result<()> {
        /// An audit costs many times what the rollout did, so of those with no news only some get one.
        const AUDITED_ONE_IN: usize = 8;
        let Self { archive, hazards, deadline, .. } = self;
        if self.is_out_of_time() {
            return Ok(());
        }
        let known = Known {
            archive,
            hello: &self.hello,
            hazards,
            deadline: *deadline,
            heading: self.purpose.heading(),
            step_kinds: self.purpose.step_kinds(),
            distrusts_saves: self.distrusts_saves,
        };
        Rollout::go(&known, plan, auditor.session(), &mut back.result)?;
        let has_news =
            || back.result.sightings.iter().any(|seen| archive.get(&seen.feature).is_none());
        let is_due = || plan.number.is_multiple_of(AUDITED_ONE_IN) || has_news();
        if let Some(end) = &back.result.end
            && !self.audits.is_empty()
            && is_due()
        {
            let is_whole = self.distrusts_saves || back.result.distrusts_saves;
            let play = if is_whole { end.to_play() } else { plan.from.base.shortcut_to(end) };
            let checks: Vec<_> = self.audits.keys().copied().collect();
            let audited = auditor.audit_each(&checks, &play, Reach::Near)?;
            back.audits.extend(checks.into_iter().zip(audited));
        }
        Ok(())
    }

    fn merge(&mut self, plan: &Plan, Return { mut result, audits }: Return) -> Result<()> {
        let route = |play| Route { base: plan.from.base.clone(), play };
        self.decisions += result.decisions;
        self.distrusts_saves |= result.distrusts_saves;
        self.planner.settle(plan, result.decisions);
        if self.archive.absorb(std::mem::take(&mut result.sightings)) > 0
            && let Some((Source::Entry(entry), _)) = plan.source
        {
            self.archive.reward(entry);
        }
        result.leads.drain(..).for_each(|lead| self.leads.add(lead));
        for &key in &result.survived {
            self.hazards.entry(key).or_default().1 += 1;
        }
        if let Some(key) = result.hung {
            self.hazards.entry(key).or_default().0 += 1;
        }
        for (check, audited) in audits {
            self.audits.entry(check).or_default().count(&audited);
            if let Some((failure, end)) = audited.failure.zip(result.end.clone()) {
                self.leads.add(Lead { check: Some(check), ..Lead::new(failure, route(end)) });
            }
        }
        self.purpose.learn(plan, &mut result)
    }
}

/// A worker that panics takes the whole search with it, so a poisoned lock is never read.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The search itself: rounds of outings, each merged into what is known.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::archive::Archive;
use super::feature::Class;
use super::findings::{Lead, Leads};
use super::gaps::Gaps;
use super::outing::{Ground, Haul, Outing};
use super::planner::{Plan, Planner};
use super::trail::Route;
use super::words::Words;
use super::{Explorer, Progress, Stage, Starts};
use crate::audit::{Audited, Auditor, Check, Tally};
use crate::bot::Random;
use crate::coverage::Coverage;
use crate::shrink::Budget;
use crate::{Result, interrupt};

pub(super) struct Search<'a> {
    explorer: &'a Explorer<'a>,
    coverage: &'a Coverage,
    archive: Archive,
    planner: Planner,
    /// Processes that outlive each round's threads.
    auditors: Mutex<Vec<Auditor>>,
    hazards: HashMap<u64, (usize, usize)>,
    deadline: Option<Instant>,
    decisions: usize,
    pub gaps: Gaps<'a>,
    pub leads: Leads,
    pub audits: BTreeMap<Check, Tally>,
}

/// An outing's haul, and what the audits made of its play.
#[derive(Default)]
struct Return {
    haul: Haul,
    audits: Vec<(Check, Audited)>,
}

impl<'a> Search<'a> {
    pub fn new(explorer: &'a Explorer, coverage: &'a Coverage) -> Self {
        let tally = |check: Check| Tally {
            offered: check.is_offered_by(&coverage.hello).into(),
            ..Tally::default()
        };
        Self {
            explorer,
            coverage,
            archive: Archive::default(),
            planner: Planner::new(&coverage.engine, explorer.seed),
            auditors: Mutex::default(),
            hazards: HashMap::new(),
            deadline: None,
            decisions: 0,
            gaps: Gaps::new(explorer, coverage),
            leads: Leads::default(),
            audits: explorer.checks.iter().map(|&check| (check, tally(check))).collect(),
        }
    }

    pub fn run(&mut self) -> Result<()> {
        self.follow_corpus()?;
        self.decisions = 0;
        if let Budget::Time(time) = self.explorer.budget {
            self.deadline = Instant::now().checked_add(time);
        }
        for round in 0.. {
            interrupt::check()?;
            self.announce(Stage::Searching);
            let allowance = self.allowance();
            if allowance == 0 || self.gaps.has_reached_its_target() {
                break;
            }
            let aims = self.aims(round);
            let plans = self.planner.round(&mut self.archive, &aims, allowance);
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

    fn follow_corpus(&mut self) -> Result<()> {
        /// Few, so that what one case has shown is not saved again for all the others.
        const CASES_A_ROUND: usize = 16;
        let usable = self.coverage.cases.iter().filter(|(_, footprint)| {
            self.explorer.starts == Starts::FromSaves || !footprint.starts_from_save
        });
        for files in usable.collect::<Vec<_>>().chunks(CASES_A_ROUND) {
            self.announce(Stage::ReadingCorpus);
            let cases = files.iter().map(|(file, _)| file.load()).collect::<Result<Vec<_>>>()?;
            let plans: Vec<_> = cases.iter().map(|case| self.planner.follow(case)).collect();
            self.run_round(&plans)?;
        }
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

    /// What each few outings of a round aim at. Early rounds are small, so that news spreads fast,
    /// and later ones large, so that no worker waits long for the others.
    fn aims(&self, round: usize) -> Vec<Option<Words>> {
        const FEWEST: usize = 4;
        const MOST: usize = 48;
        let fewest = match self.explorer.budget {
            Budget::Decisions(_) => FEWEST,
            Budget::Time(_) => FEWEST.max(2 * self.explorer.jobs.count()),
        };
        let count = (round / 4).min(MOST).max(fewest).max(self.coverage.engine.setups.len() / 3);
        let unseen = self.gaps.unseen();
        let aimed_in_four = if self.explorer.target.is_some() { 3 } else { 2 };
        let mut random = Random::new(!self.explorer.seed, round as u64);
        let aim = |at| {
            let name = unseen.get(random.below(unseen.len())).copied().or(self.explorer.target);
            name.filter(|_| at % 4 < aimed_in_four).map(Words::of)
        };
        (0..count).map(aim).collect()
    }

    /// Merges what came back even if the round was cut short.
    fn run_round(&mut self, plans: &[Plan]) -> Result<()> {
        let mut queue: Vec<_> = plans.iter().collect();
        queue.sort_by_key(|plan| Reverse(plan.patience + plan.script.len()));
        let returns = Mutex::new(BTreeMap::new());
        let ended = self.explorer.jobs.map(&queue, |_, plan| {
            let spare = unlock(&self.auditors).pop();
            let mut auditor = spare.unwrap_or_else(|| Auditor::new(&self.coverage.engine));
            let mut back = Return::default();
            let ended = self.go(plan, &mut auditor, &mut back);
            unlock(&returns).insert(plan.number, back);
            unlock(&self.auditors).push(auditor);
            ended
        });
        for plan in plans {
            if let Some(back) = unlock(&returns).remove(&plan.number) {
                self.merge(plan, back);
            }
        }
        ended.map(drop)
    }

    fn go(&self, plan: &Plan, auditor: &mut Auditor, back: &mut Return) -> Result<()> {
        /// An audit costs many times what the outing did, so of those with no news only some get one.
        const AUDITED_ONE_IN: usize = 8;
        let Self { archive, hazards, deadline, .. } = self;
        if self.is_out_of_time() {
            return Ok(());
        }
        let ground = Ground { archive, hello: &self.coverage.hello, hazards, deadline: *deadline };
        Outing::go(&ground, plan, auditor.session(), &mut back.haul)?;
        let has_news =
            || back.haul.sightings.iter().any(|seen| archive.get(&seen.feature).is_none());
        let is_due = || plan.number.is_multiple_of(AUDITED_ONE_IN) || has_news();
        if let Some(end) = &back.haul.end
            && !self.explorer.checks.is_empty()
            && is_due()
        {
            let play = plan.base.shortcut_to(end);
            for &check in self.explorer.checks {
                back.audits.push((check, auditor.audit(check, &play)?));
            }
        }
        Ok(())
    }

    fn merge(&mut self, plan: &Plan, Return { haul, audits }: Return) {
        let route = |trail| Route { base: plan.base.clone(), trail };
        self.decisions += haul.decisions;
        self.planner.settle(plan, haul.decisions);
        if self.archive.absorb(haul.sightings) > 0
            && let Some((entry, _)) = plan.source
        {
            self.archive.reward(entry);
        }
        for (goal, trail) in haul.reached {
            self.gaps.offer(goal, route(trail), plan.number);
        }
        haul.leads.into_iter().for_each(|lead| self.leads.add(lead));
        for key in haul.survived {
            self.hazards.entry(key).or_default().1 += 1;
        }
        if let Some(key) = haul.hung {
            self.hazards.entry(key).or_default().0 += 1;
        }
        for (check, audited) in audits {
            self.audits.entry(check).or_default().count(&audited);
            if let Some((failure, end)) = audited.failure.zip(haul.end.clone()) {
                self.leads.add(Lead { check: Some(check), ..Lead::new(failure, route(end)) });
            }
        }
    }
}

/// A worker that panics takes the whole search with it, so a poisoned lock is never read.
fn unlock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The shortest play so far, and attempts to better it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::mem::{replace, take};
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::budget::Meter;
use super::{Predicate, Trial, lists};
use crate::audit::{Auditor, Trace};
use quiver_replay::engine::{Capability, Stop};
use quiver_replay::play::{Action, Step};
use quiver_replay::{Engine, Json, Play, Result, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Processes {
    Reused,
    /// New ones for each attempt.
    Fresh,
}

pub(super) struct Shrinker<'a> {
    engine: &'a Arc<Engine>,
    predicate: &'a dyn Predicate,
    auditor: Auditor,
    processes: Processes,
    meter: &'a mut Meter,
    original: Play,
    /// For each original step, a number for the phase and the deciders that it was made in.
    situations: Vec<usize>,
    /// The original steps that remain.
    kept: Vec<usize>,
    /// For each original step, the decisions that were legal if its own was listed among them.
    listed: Vec<Option<Vec<Json>>>,
    /// How many times a decision has been replaced by a shorter one.
    replacements: usize,
    /// Digests of the attempts made since then.
    tried: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        engine: &'a Arc<Engine>,
        predicate: &'a dyn Predicate,
        play: Play,
        processes: Processes,
        meter: &'a mut Meter,
    ) -> Result<Self> {
        let mut auditor = Auditor::new(engine);
        let waits = usize::from(predicate.hangs());
        let trace =
            Trace::of(auditor.session(), &play.up_to(play.steps.len().saturating_sub(waits)))?;
        let mut numbers = HashMap::new();
        let number = |at: usize| {
            let situation = trace.seen.get(at).map(|seen| (seen.phase(), seen.to_act()));
            let next = numbers.len();
            *numbers.entry(situation).or_insert(next)
        };
        let listed = |(at, step): (usize, &Step)| {
            let legal = trace.seen.get(at)?.legal()?;
            let has_list = lists::length(&step.action.to_json(), 0).is_some();
            (has_list && !is_unlisted(step, legal)).then(|| legal.to_vec())
        };
        let mut shrinker = Self {
            listed: play.steps.iter().enumerate().map(listed).collect(),
            replacements: 0,
            engine,
            predicate,
            auditor,
            processes,
            meter,
            situations: (0..play.steps.len()).map(number).collect(),
            kept: (0..play.steps.len()).collect(),
            original: play,
            tried: HashSet::new(),
        };
        shrinker.pin_rolls(&trace)?;
        Ok(shrinker)
    }

    pub fn best(&self) -> Play {
        self.play_of(&self.kept)
    }

    pub fn len(&self) -> usize {
        self.kept.len()
    }

    /// It falls with every improvement.
    pub fn size(&self) -> (usize, Reverse<usize>) {
        (self.len(), Reverse(self.replacements))
    }

    pub fn decision(&self, at: usize) -> Option<&Json> {
        match &self.original.steps[*self.kept.get(at)?].action {
            Action::Decision(decision) => Some(decision),
            Action::Undo => None,
        }
    }

    /// Puts another decision in a step's place if the predicate holds, and says whether it did.
    pub fn replace(&mut self, at: usize, decision: Json) -> Result<bool> {
        let (step, kept) = (self.kept[at], self.kept.clone());
        // An engine that lists its decisions may fail on any other, which would be another bug.
        if self.listed[step].as_ref().is_some_and(|legal| !legal.contains(&decision)) {
            return Ok(false);
        }
        let was = replace(&mut self.original.steps[step].action, Action::Decision(decision));
        let tried = take(&mut self.tried);
        let Some(trial) = self.attempt(&kept)?.filter(|trial| trial.holds) else {
            (self.original.steps[step].action, self.tried) = (was, tried);
            return Ok(false);
        };
        self.replacements += 1;
        self.keep(kept, trial).map(|()| true)
    }

    pub fn is_spent(&self) -> bool {
        self.meter.is_spent()
    }

    pub fn is_undo(&self, at: usize) -> bool {
        self.original.steps[self.kept[at]].action == Action::Undo
    }

    /// Whether the same people decide in the same phase at two places, so that the steps between
    /// are whole turns.
    pub fn are_alike(&self, first: usize, second: usize) -> bool {
        let situation = |at| self.kept.get(at).map(|&step: &usize| self.situations[step]);
        situation(first) == situation(second)
    }

    /// Dropped steps that could take the place of a remaining one: they were made in the same
    /// situation and between its neighbours, and each is another decision.
    pub fn stand_ins(&self, at: usize) -> Vec<usize> {
        const MOST: usize = 2;
        let action = |step: usize| &self.original.steps[step].action;
        let (own, mut found) = (self.kept[at], Vec::new());
        let first = at.checked_sub(1).map_or(0, |before| self.kept[before] + 1);
        for step in first..self.kept.get(at + 1).copied().unwrap_or(own) {
            let is_other = found.iter().chain([&own]).all(|&other| action(other) != action(step));
            if found.len() < MOST && is_other && self.situations[step] == self.situations[own] {
                found.push(step);
            }
        }
        found
    }

    /// Drops these runs of the remaining steps if the predicate holds, and says whether it did.
    pub fn drop_runs(&mut self, runs: &[Range<usize>]) -> Result<bool> {
        let mut stays = vec![true; self.len()];
        runs.iter().for_each(|run| stays[run.clone()].fill(false));
        let kept = self.kept.iter().zip(stays).filter_map(|(&step, stays)| stays.then_some(step));
        self.reduce_to(kept.collect())
    }

    /// The same for one run, with a stand-in for a step outside it.
    pub fn drop_and_swap(&mut self, run: Range<usize>, at: usize, stand_in: usize) -> Result<bool> {
        let mut kept = self.kept.clone();
        kept[at] = stand_in;
        kept.drain(run);
        self.reduce_to(kept)
    }

    fn reduce_to(&mut self, kept: Vec<usize>) -> Result<bool> {
        let Some(trial) = self.attempt(&kept)? else { return Ok(false) };
        if trial.holds {
            self.keep(kept, trial)?;
            return Ok(true);
        }
        if trial.verdict != Verdict::Refused {
            return Ok(false);
        }
        let Some(kept) = self.without_refused(&kept, trial.step)? else { return Ok(false) };
        let same = self.attempt(&kept)?.filter(|trial| trial.holds);
        same.map_or(Ok(false), |trial| self.keep(kept, trial).map(|()| true))
    }

    /// Stores the dice of each step, so that dropping one does not change those of the others.
    fn pin_rolls(&mut self, trace: &Trace) -> Result<()> {
        if !self.auditor.hello()?.can(Capability::Rolls) {
            return Ok(());
        }
        let mut pinned = self.original.clone();
        for (step, seen) in pinned.steps.iter_mut().zip(trace.seen.iter().skip(1)) {
            step.rolls = seen.roll_values();
        }
        // The reply that breaks an invariant is not in the trace, but its dice may be the cause.
        if let Some(last) =
            pinned.steps.get(trace.steps().len()).filter(|_| trace.failure.is_some())
        {
            let steps = [trace.steps(), std::slice::from_ref(last)].concat();
            match self.auditor.session().restore(&pinned.start, &steps) {
                Ok(seen) => pinned.steps[steps.len() - 1].rolls = seen.roll_values(),
                Err(Stop::Abort(error)) => return Err(error),
                Err(_) => {}
            }
        }
        if pinned != self.original
            && self.predicate.test(&mut Auditor::new(self.engine), &pinned)?.holds
        {
            self.original = pinned;
        }
        Ok(())
    }

    /// How these steps end, unless they have been tried or the budget is spent.
    fn attempt(&mut self, kept: &[usize]) -> Result<Option<Trial>> {
        let bytes: Vec<u8> = kept.iter().flat_map(|step| step.to_le_bytes()).collect();
        if self.is_spent() || !self.tried.insert(xxh3_64(&bytes)) {
            return Ok(None);
        }
        if self.processes == Processes::Fresh {
            self.auditor = Auditor::new(self.engine);
        }
        let play = self.play_of(kept);
        let trial = self.predicate.test(&mut self.auditor, &play)?;
        self.meter.charge((trial.step + 1) * self.predicate.cost_of_a_step());
        if trial.verdict == Verdict::TimedOut {
            self.meter.charge_timeout(self.engine.step_timeout);
        }
        Ok(Some(trial))
    }

    fn keep(&mut self, kept: Vec<usize>, trial: Trial) -> Result<()> {
        self.kept = kept;
        if trial.step < self.len() {
            let cut = self.kept[..trial.step].to_vec();
            if self.attempt(&cut)?.is_some_and(|trial| trial.holds) {
                self.kept = cut;
            }
        }
        Ok(())
    }

    /// Leaves out the decisions that depended on those dropped, the first of which is at the step
    /// `refused`. It plays on after a refusal, which is safe only because the result is tried again.
    fn without_refused(&mut self, kept: &[usize], refused: usize) -> Result<Option<Vec<usize>>> {
        let Some(before) = refused.checked_sub(1) else { return Ok(None) };
        let mut playable = kept[..before].to_vec();
        let play = self.play_of(&playable);
        let session = self.auditor.session();
        let mut answer = session.restore(&play.start, &play.steps);
        self.meter.charge(before);
        for &at in &kept[refused..] {
            let (Ok(position), step) = (&answer, &self.original.steps[at]) else { break };
            let is_last = Some(&at) == kept.last();
            if !is_last && position.legal().is_some_and(|legal| is_unlisted(step, legal)) {
                continue;
            }
            self.meter.charge(1);
            // The last step is left to the attempt, since it may be the one that hangs.
            match (!is_last).then(|| session.step(step)) {
                Some(Err(Stop::Refused(_))) => continue,
                Some(next) => answer = next,
                None => {}
            }
            playable.push(at);
        }
        match answer {
            Err(Stop::Abort(error)) => Err(error),
            _ => Ok(Some(playable)),
        }
    }

    fn play_of(&self, kept: &[usize]) -> Play {
        let steps = kept.iter().map(|&at| self.original.steps[at].clone()).collect();
        Play { steps, ..self.original.up_to(0) }
    }
}

fn is_unlisted(step: &Step, legal: &[Json]) -> bool {
    matches!(&step.action, Action::Decision(decision) if !legal.contains(decision))
}

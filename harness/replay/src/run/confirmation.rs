//! Plays a run's failures again in fresh processes, to tell the flaky ones.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use super::{Runner, outcome_of};
use crate::Result;
use crate::corpus::CaseFile;
use crate::engine::Session;
use crate::failure::Verdict;
use crate::judge::{Judgement, WITNESSES, patient};
use crate::outcome::Outcome;

/// How many of the cases that begin with one kind are played again. If one proves flaky, all are.
const CONFIRMED_PER_KIND: usize = 4;
/// An engine that takes longer to launch is launched once more by each worker, and not once for
/// each case. A run writes nothing, so it can do with fewer witnesses than a rewrite.
const SLOW_LAUNCH: Duration = Duration::from_secs(1);

/// How often to play each failing outcome again, by its place among the others.
type Retrials = BTreeMap<usize, usize>;

impl Runner<'_> {
    pub(super) fn confirm_failures(
        &self,
        cases: &[CaseFile],
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        let files = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let (sets, mut samples) = (by_first_kinds(outcomes), Retrials::new());
        for (is_first, set) in &sets {
            let sample = &set[..set.len().min(if *is_first { CONFIRMED_PER_KIND } else { 1 })];
            sample.iter().for_each(|&at| _ = samples.entry(at).or_insert(1));
            // An even chance, such as the order of a hash table, looks like a change for a while.
            if *is_first && outcomes[set[0]].verdict == Verdict::Diverged {
                samples.insert(set[0], WITNESSES - sample.len());
            }
        }
        self.retry(&samples, &files, outcomes)?;
        let is_suspect =
            |set: &&Vec<usize>| set.iter().any(|&at| outcomes[at].verdict == Verdict::Flaky);
        let suspects = sets.iter().map(|(_, set)| set).filter(is_suspect).flatten();
        let rest = suspects.filter(|at| !samples.contains_key(at)).map(|&at| (at, 1)).collect();
        self.retry(&rest, &files, outcomes)
    }

    fn retry(
        &self,
        retrials: &Retrials,
        files: &HashMap<&str, &CaseFile>,
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        let retrials: Vec<_> = retrials.iter().collect();
        let retry = |slow: &mut HashMap<String, Session>, &(&at, &times): &(&usize, &usize)| {
            let Outcome { name, verdict, compared, failure, .. } = outcomes[at].clone();
            let mut judgement = Judgement { verdict, compared, failure, unproven: None };
            outcome_of(files[name.as_str()], self.known, |case, criteria| {
                let engine = &case.engine;
                for _ in 0..times {
                    if !slow.contains_key(&engine.name) {
                        let (mut fresh, began) = (Session::new(&patient(engine)), Instant::now());
                        fresh.hello()?;
                        if began.elapsed() >= SLOW_LAUNCH {
                            slow.insert(engine.name.clone(), fresh);
                        } else {
                            judgement = criteria.confirm_in(&mut fresh, judgement)?;
                        }
                    }
                    if let Some(session) = slow.get_mut(&engine.name) {
                        return criteria.confirm_in(session, judgement);
                    }
                    if judgement.verdict == Verdict::Flaky {
                        break;
                    }
                }
                Ok(judgement)
            })
        };
        for (&(&at, _), again) in retrials.iter().zip(self.jobs.map_with(&retrials, retry)?) {
            let first = &mut outcomes[at];
            match again.verdict == first.verdict {
                // Only a play made in turn has a log that ends at the failing step.
                true => first
                    .failure
                    .iter_mut()
                    .zip(again.failure)
                    .for_each(|(it, again)| it.log = again.log),
                false => *first = Outcome { seconds: first.seconds, ..again },
            }
        }
        Ok(())
    }
}

/// For each kind that is born at a case's first wrong step: whether it is the first kind of one,
/// and its cases, the one that fails soonest first.
fn by_first_kinds(outcomes: &[Outcome]) -> Vec<(bool, Vec<usize>)> {
    let mut order: Vec<_> = outcomes.iter().enumerate().collect();
    order.retain(|(_, outcome)| outcome.verdict.fails_the_run() && outcome.verdict.is_of_a_step());
    order.sort_by_key(|(_, it)| (it.failure.as_ref().map(|failure| failure.step), it.decisions));
    let mut sets: BTreeMap<_, (bool, Vec<usize>)> = BTreeMap::new();
    for (at, outcome) in order {
        let first = outcome.kinds.iter().take_while(|it| it.step() == outcome.kinds[0].step());
        for (rank, tally) in first.enumerate() {
            let (is_first, set) = sets.entry((outcome.engine(), &tally.kind)).or_default();
            *is_first |= rank == 0;
            set.push(at);
        }
    }
    sets.into_values().collect()
}

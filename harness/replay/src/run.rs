//! The main job: judge many cases, and confirm their failures.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Instant;

use crate::corpus::{Case, CaseFile};
use crate::engine::Pace;
use crate::failure::Verdict;
pub use crate::judge::KnownFailures;
use crate::judge::{Criteria, Judgement, WITNESSES};
pub use crate::outcome::{Group, Outcome, groups};
use crate::pool::Jobs;
use crate::{Error, Result};

/// How many cases of a group are played again in fresh processes. If one proves flaky, all are.
/// An engine that takes seconds to launch could not afford a launch for each of hundreds.
const CONFIRMED_PER_GROUP: usize = 4;

pub struct Runner<'a> {
    pub jobs: Jobs,
    pub known: &'a KnownFailures,
    /// Hears of each case as it ends, before its failure is confirmed.
    pub on_outcome: &'a (dyn Fn(&Outcome) + Sync),
}

/// A failing outcome by its place among the others, and how often to play it again.
type Retrial = (usize, usize);

impl Runner<'_> {
    /// Gives an outcome for each case, in order of name.
    pub fn run(&self, cases: &[CaseFile]) -> Result<Vec<Outcome>> {
        // The longest go first, so that no worker is left with one at the end.
        let mut queue: Vec<_> = cases.iter().collect();
        queue.sort_by_cached_key(|case| Reverse(case.size()));
        let mut outcomes = self.jobs.map(&queue, |sessions, file| {
            let began = Instant::now();
            let outcome = outcome_of(file, self.known, |case, criteria| {
                criteria.judge(sessions.get(&case.engine), Pace::Ahead)
            })?;
            (self.on_outcome)(&outcome);
            Ok(Outcome { seconds: began.elapsed().as_secs_f64(), ..outcome })
        })?;
        outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        self.confirm_failures(cases, &mut outcomes)?;
        Ok(outcomes)
    }

    fn confirm_failures(&self, cases: &[CaseFile], outcomes: &mut [Outcome]) -> Result<()> {
        let files = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let plans: Vec<_> = groups(outcomes).iter().map(|it| retrials(it, outcomes)).collect();
        let samples = plans.iter().flat_map(|plan| plan.iter().take(CONFIRMED_PER_GROUP));
        self.retry(&samples.copied().collect::<Vec<_>>(), &files, outcomes)?;
        let is_suspect = |plan: &&Vec<Retrial>| {
            plan.iter().any(|&(at, _)| outcomes[at].verdict == Verdict::Flaky)
        };
        let suspects = plans.iter().filter(is_suspect);
        let rest = suspects.flat_map(|plan| plan.iter().skip(CONFIRMED_PER_GROUP));
        self.retry(&rest.copied().collect::<Vec<_>>(), &files, outcomes)
    }

    fn retry(
        &self,
        retrials: &[Retrial],
        files: &HashMap<&str, &CaseFile>,
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        let confirmed = self.jobs.map(retrials, |_, &(at, times)| {
            let Outcome { name, verdict, compared, failure, seconds, .. } = outcomes[at].clone();
            let first = Judgement { verdict, compared, failure, unproven: None };
            let outcome = outcome_of(files[name.as_str()], self.known, |case, criteria| {
                criteria.confirm(&case.engine, first, times)
            })?;
            Ok(Outcome { seconds, ..outcome })
        })?;
        retrials.iter().zip(confirmed).for_each(|(&(at, _), outcome)| outcomes[at] = outcome);
        Ok(())
    }
}

/// A group's cases, the example first. A divergence may be accepted, so its example makes up the
/// number of witnesses.
fn retrials(group: &Group, outcomes: &[Outcome]) -> Vec<Retrial> {
    let place = |name: &String| outcomes.binary_search_by(|other| other.name.cmp(name)).ok();
    let places = group.cases.iter().filter_map(|(outcome, _)| place(&outcome.name));
    let mut plan: Vec<_> = places.map(|at| (at, 1)).collect();
    match group.cases[0].0.verdict {
        Verdict::Invalid | Verdict::UnexpectedPass => plan.clear(),
        Verdict::Diverged => plan[0].1 = WITNESSES - plan.len().min(CONFIRMED_PER_GROUP),
        _ => {}
    }
    plan
}

/// Reads a case and has `judge` judge it. One that cannot be read is `invalid`.
pub(crate) fn outcome_of(
    file: &CaseFile,
    known: &KnownFailures,
    judge: impl FnOnce(&Case, Criteria) -> Result<Judgement>,
) -> Result<Outcome> {
    let invalid = |error: Error| Ok(Outcome::invalid(&file.name, &error));
    let known = known.get(&file.name);
    let case = match file.load() {
        Ok(case) => case,
        Err(error) => return invalid(error),
    };
    match Criteria::of_case(&case, known).map(|criteria| judge(&case, criteria)) {
        Err(error) | Ok(Err(error @ Error::Unreadable { .. })) => invalid(error),
        Ok(judgement) => Ok(Outcome::of(&case, known, judgement?)),
    }
}

//! Plays a run's failures again in fresh processes, to tell the flaky ones.

use std::collections::HashMap;

use super::{Runner, outcome_of};
use crate::Result;
use crate::corpus::CaseFile;
use crate::failure::Verdict;
use crate::judge::{Judgement, WITNESSES};
use crate::outcome::{Group, Outcome, groups};

/// How many cases of a group are played again in fresh processes. If one proves flaky, all are.
/// An engine that takes seconds to launch could not afford a launch for each of hundreds.
const CONFIRMED_PER_GROUP: usize = 4;

/// A failing outcome by its place among the others, and how often to play it again.
type Retrial = (usize, usize);

impl Runner<'_> {
    pub(super) fn confirm_failures(
        &self,
        cases: &[CaseFile],
        outcomes: &mut [Outcome],
    ) -> Result<()> {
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

//! The main job: judge many cases, and confirm their failures.

mod budget;
mod confirmation;
mod order;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use budget::Allowance;

use crate::bugs::Bugs;
use crate::corpus::{Case, CaseFile};
use crate::engine::Pace;
use crate::judge::{Criteria, Judgement};
use crate::outcome::Outcome;
use crate::pool::{Jobs, Sessions};
use crate::{Error, Remedy, Result, interrupt};

/// A worker takes its next case early only while each has this many more to come, and while its
/// own is short. Otherwise it could sit on a case that an idle worker should have.
const PLENTY: usize = 8;
const SHORT: usize = 500;

pub struct Runner<'a> {
    pub jobs: Jobs,
    pub known: &'a Bugs,
    /// Hears of each case as it ends, before its failure is confirmed.
    pub on_outcome: &'a (dyn Fn(&Outcome) + Sync),
}

/// The cases that no worker has taken yet.
struct Queue<'a> {
    cases: Vec<&'a CaseFile>,
    next: AtomicUsize,
    stops_at_a_failure: bool,
}

impl<'a> Queue<'a> {
    fn take(&self) -> Option<(&'a CaseFile, Result<Case>)> {
        let file = *self.cases.get(self.next.fetch_add(1, Ordering::Relaxed))?;
        Some((file, file.load()))
    }

    fn len(&self) -> usize {
        self.cases.len().saturating_sub(self.next.load(Ordering::Relaxed))
    }

    fn clear(&self) {
        self.next.store(self.cases.len(), Ordering::Relaxed);
    }
}

impl Runner<'_> {
    /// Gives an outcome for each case, in order of name.
    pub fn run(&self, cases: &[CaseFile]) -> Result<Vec<Outcome>> {
        // The longest go first, so that no worker is left with one at the end.
        let mut order: Vec<_> = cases.iter().collect();
        order.sort_by_cached_key(|case| Reverse(case.size()));
        self.run_in_order(cases, order, false)
    }

    /// Begins no case once one has failed. It begins with those named in `first`.
    pub fn run_until_failure(
        &self,
        cases: &[CaseFile],
        first: &HashSet<String>,
    ) -> Result<Vec<Outcome>> {
        self.run_in_order(cases, order::likeliest_first(cases, first, self.jobs)?, true)
    }

    fn run_in_order(
        &self,
        cases: &[CaseFile],
        order: Vec<&CaseFile>,
        stops_at_a_failure: bool,
    ) -> Result<Vec<Outcome>> {
        let queue = Queue { cases: order, next: AtomicUsize::new(0), stops_at_a_failure };
        let workers = vec![(); self.jobs.count().min(cases.len())];
        let work = |sessions: &mut Sessions, _: &()| {
            self.work(sessions, &queue).inspect_err(|_| queue.clear())
        };
        let mut outcomes: Vec<_> = self.jobs.map(&workers, work)?.into_iter().flatten().collect();
        outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        self.confirm_failures(cases, &mut outcomes)?;
        Ok(outcomes)
    }

    /// The engine is told of each case before the last has ended, so that it never waits while
    /// quiver reads files.
    fn work(&self, sessions: &mut Sessions, queue: &Queue) -> Result<Vec<Outcome>> {
        let (budget, mut outcomes) = (Allowance::among(queue.cases.len()), Vec::new());
        let mut taken = queue.take();
        while let Some((file, case)) = taken {
            interrupt::check()?;
            let looks_ahead = !queue.stops_at_a_failure
                && queue.len() > PLENTY * self.jobs.count()
                && case.as_ref().is_ok_and(|case| case.play.steps.len() < SHORT);
            let next = looks_ahead.then(|| queue.take()).flatten();
            let began = Instant::now();
            let mut outcome = outcome_of_loaded(file, case, self.known, |case, criteria| {
                let session = sessions.get(&case.engine);
                let next = next.as_ref().and_then(|(_, next)| next.as_ref().ok());
                session.announce(
                    next.filter(|it| it.engine.name == case.engine.name).map(|it| &it.play),
                );
                criteria.judge(session, Pace::Ahead)
            })?;
            budget.apply(&mut outcome);
            if queue.stops_at_a_failure && outcome.verdict.fails_the_run() {
                queue.clear();
            }
            (self.on_outcome)(&outcome);
            outcomes.push(Outcome { seconds: began.elapsed().as_secs_f64(), ..outcome });
            taken = next.or_else(|| queue.take());
        }
        Ok(outcomes)
    }
}

/// Reads a case and has `judge` judge it. One that cannot be read is `invalid`.
pub(crate) fn outcome_of(
    file: &CaseFile,
    known: &Bugs,
    judge: impl FnOnce(&Case, Criteria) -> Result<Judgement>,
) -> Result<Outcome> {
    outcome_of_loaded(file, file.load(), known, judge)
}

fn outcome_of_loaded(
    file: &CaseFile,
    case: Result<Case>,
    known: &Bugs,
    judge: impl FnOnce(&Case, Criteria) -> Result<Judgement>,
) -> Result<Outcome> {
    let invalid = |error: Error| Ok(Outcome::invalid(&file.name, &error));
    let known = known.open_failure(&file.name);
    let case = match case {
        Ok(case) => case,
        Err(error) => return invalid(error),
    };
    match Criteria::of_case(&case, known).map(|criteria| judge(&case, criteria)) {
        Err(error) => invalid(error),
        Ok(Err(error @ Error::Unreadable { .. })) => {
            invalid(error.remedy(Remedy::Replace { play: file.play_name() }))
        }
        Ok(judgement) => Ok(Outcome::of(&case, known, judgement?)),
    }
}

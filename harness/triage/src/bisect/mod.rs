//! Finding the commit that broke a case.

mod checkout;
mod repository;
mod trial;

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use checkout::BisectCheckout;
pub use checkout::Recipe;
use quiver_replay::audit::Check;
use quiver_replay::bugs::RecordedFailure;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::outcome::Outcome;
use quiver_replay::play::Start;
use quiver_replay::{Engine, Error, Failure, Problem, Project, Remedy, Verdict};
use repository::Repository;
pub use trial::CommitVerdict;
use trial::Test;

/// Told of each commit that is tried: its short id and subject, and what it showed.
pub type OnCommit<'a> = &'a dyn Fn(&str, &CommitVerdict);

pub struct Bisector<'a> {
    checkout: BisectCheckout,
    good: String,
    /// The last commit that `good` and `bad` share, where the search starts.
    base: String,
    bad: String,
    on_commit: OnCommit<'a>,
}

pub struct Bisection {
    pub case: String,
    pub failure: Failure,
    /// The first bad commit, or several if skipped ones hide it.
    pub candidates: Vec<String>,
    /// The short id and subject of each candidate.
    pub descriptions: Vec<String>,
    pub skipped: Vec<String>,
}

impl<'a> Bisector<'a> {
    /// `good` and `bad` are revisions as the user typed them.
    pub fn new(
        project: &Project,
        (good, bad): (&str, &str),
        recipe: Recipe,
        on_commit: OnCommit<'a>,
    ) -> Result<Self> {
        let repository = Repository::around(&project.root)?;
        let (good_id, bad_id) = (repository.commit(good)?, repository.commit(bad)?);
        let base = repository.merge_base(&good_id, &bad_id)?;
        ensure!(base != bad_id, "{good} is not older than {bad}. Give --good an earlier commit");
        let checkout = BisectCheckout::new(repository, recipe)?;
        Ok(Self { checkout, good: good_id, base, bad: bad_id, on_commit })
    }

    /// Looks for whatever fails at the bad commit, by the least demanding test that shows it.
    pub fn find_failure(&self, case: &Case, known: Option<&RecordedFailure>) -> Result<Bisection> {
        let check = Check::named(known.and_then(|known| known.check.as_deref()))?;
        let check = check.or(Check::noted_in(&case.play)?);
        let engine = self.bad_engine(case)?;
        if let Some(failure) = self.at_bad(trial::failure_alone(case, check, &engine)?)? {
            return self.search(case, &Test::Alone(check, failure.clone()), failure);
        }
        let failure = self.at_bad(trial::failure_compared(case, &engine)?)?;
        let failure = failure.ok_or_else(|| self.not_at_bad(case, "passes"))?;
        self.search(case, &Test::Expectations(failure.clone()), failure)
    }

    /// Looks for a failure that a run found, past any difference that is no part of it.
    pub fn find_cause(&self, case: &Case, failure: &Failure) -> Result<Bisection> {
        let engine = self.bad_engine(case)?;
        let absent = || self.not_at_bad(case, "does not fail as it did in the run");
        if failure.verdict() != Verdict::Diverged || failure.signature.check.is_some() {
            let check = Check::named(failure.signature.check.as_deref())?;
            let found = self.at_bad(trial::failure_alone(case, check, &engine)?)?;
            let found = found.filter(|it| it.signature == failure.signature).ok_or_else(absent)?;
            return self.search(case, &Test::Alone(check, found.clone()), found);
        }
        let step = failure.step;
        if step >= case.expected.steps() {
            let problem = Problem::new(format!("{} has changed since the run", case.file.name));
            return Err(Error::from(problem.remedy(Remedy::Run { case: None })).into());
        }
        let mut sought = self.at_bad(trial::changes_at(case, step, &failure.changes, &engine)?)?;
        sought.retain(|change| failure.changes.iter().any(|it| it.is_example_of(change)));
        if sought.is_empty() {
            return Err(absent());
        }
        let harmless = match self.checkout.engine_at(&self.good, &case.engine)? {
            Ok(engine) => trial::changes_at(case, step, &sought, &engine)?,
            Err(why) => Err(why),
        };
        let harmless = harmless.map_err(|why| self.not_good(case, &self.good, &why))?;
        sought.retain(|change| !harmless.contains(change));
        if sought.is_empty() {
            return Err(self.not_good(case, &self.good, FAILS_ALIKE));
        }
        (self.on_commit)(&self.describe(&self.bad)?, &CommitVerdict::Bad);
        (self.on_commit)(&self.describe(&self.good)?, &CommitVerdict::Good);
        self.narrow(case, &Test::Values { step, sought, harmless }, failure.clone())
    }

    /// Goes on from a bad commit that is known to fail `test`.
    fn search(&self, case: &Case, test: &Test, failure: Failure) -> Result<Bisection> {
        (self.on_commit)(&self.describe(&self.bad)?, &CommitVerdict::Bad);
        self.verify_good(case, test, &self.good)?;
        self.narrow(case, test, failure)
    }

    /// Goes on from two ends that are known to be good and bad.
    fn narrow(&self, case: &Case, test: &Test, failure: Failure) -> Result<Bisection> {
        if self.base != self.good {
            self.verify_good(case, test, &self.base)?;
        }
        let (mut good, mut bad) = (vec![self.base.clone()], self.bad.clone());
        let (mut skipped, mut skips_in_a_row) = (Vec::new(), 0);
        loop {
            let candidates = self.checkout.repository.suspects(&bad, &good)?;
            let untried = candidates.iter().filter(|it| **it != bad && !skipped.contains(*it));
            let Some(commit) = pick(untried.collect(), skips_in_a_row) else {
                let descriptions = candidates.iter().map(|commit| self.describe(commit));
                let descriptions = descriptions.collect::<Result<_>>()?;
                let case = case.file.name.clone();
                return Ok(Bisection { case, failure, candidates, descriptions, skipped });
            };
            let verdict = self.try_commit(case, test, &commit)?;
            let is_skip = matches!(verdict, CommitVerdict::Skipped(_));
            skips_in_a_row = if is_skip { skips_in_a_row + 1 } else { 0 };
            match verdict {
                CommitVerdict::Good => good.push(commit),
                CommitVerdict::Bad => bad = commit,
                CommitVerdict::Skipped(_) => skipped.push(commit),
            }
        }
    }

    fn try_commit(&self, case: &Case, test: &Test, commit: &str) -> Result<CommitVerdict> {
        let verdict = match self.checkout.engine_at(commit, &case.engine)? {
            Ok(engine) => test.apply(case, &engine)?,
            Err(why) => CommitVerdict::Skipped(why),
        };
        (self.on_commit)(&self.describe(commit)?, &verdict);
        Ok(verdict)
    }

    fn verify_good(&self, case: &Case, test: &Test, commit: &str) -> Result<()> {
        match self.try_commit(case, test, commit)? {
            CommitVerdict::Good => Ok(()),
            CommitVerdict::Bad => Err(self.not_good(case, commit, FAILS_ALIKE)),
            CommitVerdict::Skipped(why) if why.starts_with(Verdict::Diverged.name()) => {
                let problem = Problem::new(self.not_good(case, commit, &why).to_string());
                Err(Error::from(problem.remedy(Remedy::BisectACause)).into())
            }
            CommitVerdict::Skipped(why) => Err(self.not_good(case, commit, &why)),
        }
    }

    fn bad_engine(&self, case: &Case) -> Result<Arc<Engine>> {
        let built = self.checkout.engine_at(&self.bad, &case.engine)?;
        self.at_bad(built.map_err(|why| format!("{why}\nCheck --build")))
    }

    fn at_bad<T>(&self, seen: std::result::Result<T, String>) -> Result<T> {
        seen.or_else(|why| {
            bail!("the bad commit, {}, cannot be tried: {why}", self.name(&self.bad))
        })
    }

    fn not_at_bad(&self, case: &Case, what: &str) -> anyhow::Error {
        anyhow!(
            "{} {what} at the bad commit, {}. Give --bad one at which it fails; changes that are not committed are not tried",
            case.file.name,
            self.name(&self.bad)
        )
    }

    fn not_good(&self, case: &Case, commit: &str, why: &str) -> anyhow::Error {
        let is_given = commit == self.good;
        let role =
            if is_given { "the good commit" } else { "the last commit that good and bad share" };
        let (case, commit) = (&case.file.name, self.name(commit));
        anyhow!("{case} does not pass at {role}, {commit}. Give --good another: {why}")
    }

    fn describe(&self, commit: &str) -> Result<String> {
        self.checkout.repository.describe(commit)
    }

    /// For a message about something else.
    fn name(&self, commit: &str) -> String {
        self.describe(commit).unwrap_or_else(|_| commit.to_owned())
    }
}

const FAILS_ALIKE: &str = "it fails there as at the bad commit";

/// The case by which to look for the cause of these groups: `named`, or else the one that fails
/// soonest, and from a setup if there is one, since an old engine may not load today's saves.
pub fn example_of(
    project: &Project,
    mut members: Vec<(&Outcome, Failure)>,
    named: Option<&str>,
) -> Result<(Case, Failure)> {
    let file = |name: &str| CaseFile::new(project, name.to_owned());
    if let Some(name) = named {
        members.retain(|(outcome, _)| outcome.name == name);
        ensure!(!members.is_empty(), "{name} is not a case of that cause. Leave the case out");
    }
    members.retain(|(outcome, _)| {
        !matches!(outcome.verdict, Verdict::Flaky | Verdict::Invalid | Verdict::UnexpectedPass)
    });
    members.sort_by_key(|(_, failure)| failure.step);
    let from_setup = members.iter().find(|(outcome, _)| {
        file(&outcome.name).read_play().is_ok_and(|play| matches!(play.start, Start::Setup { .. }))
    });
    let Some((outcome, failure)) = from_setup.or(members.first()) else {
        bail!("these cases are flaky or invalid, or now pass, so no commit can be judged by them");
    };
    Ok((file(&outcome.name).load()?, failure.clone()))
}

/// The commit that best halves the rest. Broken commits come in runs, so after each skip it looks
/// twice as far afield.
fn pick(untried: Vec<&String>, skips_in_a_row: u32) -> Option<String> {
    let distance = 2_usize.saturating_pow(skips_in_a_row) - 1;
    Some(untried[distance.checked_rem(untried.len())?].clone())
}

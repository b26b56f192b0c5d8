//! Audits many cases, and says how each check stands.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Audited, Auditor, Check, Decisions, Reach, is_offered};
use quiver_replay::Result;
use quiver_replay::bugs::Bugs;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::failure::{Failure, Verdict};
use quiver_replay::outcome::Outcome;
use quiver_replay::pool::Jobs;

pub struct Audit<'a> {
    pub jobs: Jobs,
    pub checks: &'a [Check],
    /// Those of them that run even where `skip_audits` has them.
    pub demanded: &'a [Check],
    /// A few cases of each engine get [`Reach::Far`] in any event.
    pub reach: Reach,
    /// Every case, selected or not, so that a case fails in the same way when audited alone.
    pub corpus: &'a [CaseFile],
    pub known: &'a Bugs,
    /// Hears of each case as it ends, with its first failure.
    pub on_outcome: &'a (dyn Fn(&Outcome) + Sync),
}

#[derive(Debug, Default)]
pub struct Report {
    /// By engine and check.
    pub tallies: BTreeMap<(String, Check), AuditCounts>,
    /// In order of name: one for each way in which a case fails, or one for a case that does not.
    pub outcomes: Vec<Outcome>,
}

/// What one check did. The counts are of cases, up to `compared`.
#[derive(Debug, Clone, Copy, Default)]
pub struct AuditCounts {
    pub offered: usize,
    /// Cases that `skip_audits` excused.
    pub excused: usize,
    /// Cases in which something was compared.
    pub checked: usize,
    pub failed: usize,
    /// Open bugs' own cases that fail as recorded.
    pub known: usize,
    pub compared: usize,
    pub refused: usize,
    pub skipped: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Passed,
    Failed,
    /// It fails only as open bugs say it does.
    Known,
    NotOffered,
    /// `skip_audits` has it.
    Excused,
    /// The engine lists what the check needs, but refused it every time.
    NothingCompared,
}

impl AuditCounts {
    pub fn standing(&self) -> Standing {
        match self {
            Self { failed: 1.., .. } => Standing::Failed,
            Self { known: 1.., .. } => Standing::Known,
            Self { checked: 1.., .. } => Standing::Passed,
            Self { offered: 1.., .. } => Standing::NothingCompared,
            Self { excused: 1.., .. } => Standing::Excused,
            _ => Standing::NotOffered,
        }
    }

    /// Counts one play.
    pub fn count(&mut self, audited: &Audited) {
        self.checked += usize::from(audited.compared > 0);
        self.failed += usize::from(audited.own_failure().is_some());
        self.compared += audited.compared;
        self.refused += audited.refused;
        self.skipped += audited.skipped;
    }

    pub fn add(&mut self, other: &Self) {
        self.offered += other.offered;
        self.excused += other.excused;
        self.checked += other.checked;
        self.failed += other.failed;
        self.known += other.known;
        self.compared += other.compared;
        self.refused += other.refused;
        self.skipped += other.skipped;
    }
}

impl Report {
    /// One check, over all engines.
    pub fn total(&self, check: Check) -> AuditCounts {
        let mut total = AuditCounts::default();
        let tallies = self.tallies.iter().filter(|((_, other), _)| *other == check);
        tallies.for_each(|(_, tally)| total.add(tally));
        total
    }
}

impl Audit<'_> {
    pub fn run(&self, cases: &[CaseFile]) -> Result<Report> {
        let mut queue: Vec<_> = cases.iter().collect();
        queue.sort_by_cached_key(|case| Reverse(case.size()));
        let decisions = self.decisions_by_engine(cases);
        let far = far_cases(cases);
        let parts = self.jobs.map_with(&queue, |auditors: &mut HashMap<_, _>, file| {
            let part = match file.load() {
                Ok(case) => {
                    let auditor = auditors.entry(case.engine.name.clone());
                    let corpus = decisions.get(file.engine_name()).cloned().unwrap_or_default();
                    let new = || Auditor::new(&case.engine).drawing_on(corpus);
                    let reach = if far.contains(&*file.name) { Reach::Far } else { self.reach };
                    self.audit(auditor.or_insert_with(new), &case, reach)?
                }
                Err(error) => Report {
                    outcomes: vec![Outcome::invalid(&file.name, &error)],
                    ..Report::default()
                },
            };
            (self.on_outcome)(&part.outcomes[0]);
            Ok(part)
        })?;
        let mut report = Report::default();
        for part in parts {
            report.outcomes.extend(part.outcomes);
            for (key, tally) in part.tallies {
                report.tallies.entry(key).or_default().add(&tally);
            }
        }
        report.outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(report)
    }

    fn decisions_by_engine<'c>(&self, cases: &'c [CaseFile]) -> HashMap<&'c str, Arc<Decisions>> {
        let mut decisions = HashMap::new();
        for case in cases.iter().filter(|_| self.checks.contains(&Check::Refusal)) {
            let own = self.corpus.iter().filter(|other| other.engine_name() == case.engine_name());
            decisions.entry(case.engine_name()).or_insert_with(|| Decisions::made_in(own).into());
        }
        decisions
    }

    fn audit(&self, auditor: &mut Auditor, case: &Case, reach: Reach) -> Result<Report> {
        let (began, hello) = (Instant::now(), auditor.hello()?);
        let known = self.known.open_failure(&case.file.name);
        let is_known = |failure: &Failure| known.is_some_and(|known| known.describes(failure));
        let (mut tallies, mut failures) = (BTreeMap::new(), Vec::<Failure>::new());
        let (excused, checks): (Vec<_>, Vec<_>) = self.checks.iter().partition(|check| {
            case.engine.skip_audits.contains(check) && !self.demanded.contains(check)
        });
        for check in excused {
            tallies.insert(
                (case.engine.name.clone(), check),
                AuditCounts { excused: 1, ..AuditCounts::default() },
            );
        }
        for (&check, audited) in checks.iter().zip(auditor.audit_each(&checks, &case.play, reach)?)
        {
            let mut tally =
                AuditCounts { offered: is_offered(check, &hello).into(), ..AuditCounts::default() };
            tally.count(&audited);
            if audited.own_failure().is_some_and(is_known) {
                (tally.failed, tally.known) = (0, 1);
            }
            tallies.insert((case.engine.name.clone(), check), tally);
            // A play that fails by itself does so under every check.
            let is_new = |new: &Failure| !failures.iter().any(|old| old.is_repeated_by(new));
            failures.extend(audited.failure.filter(is_new));
        }
        let passed = Outcome {
            start_phase: case.expected.start_phase().to_owned(),
            decisions: case.play.steps.len(),
            bug: known.map(|known| known.bug.clone()),
            ..Outcome::new(&case.file.name)
        };
        let judge = |failure: Failure| {
            let verdict = if is_known(&failure) { Verdict::Known } else { failure.verdict() };
            Outcome { verdict, ..passed.clone().failing(failure) }
        };
        let mut outcomes: Vec<_> = failures.into_iter().map(judge).collect();
        if outcomes.is_empty() {
            outcomes.push(passed);
        }
        outcomes[0].compared = tallies.values().map(|tally| tally.compared).sum();
        outcomes[0].seconds = began.elapsed().as_secs_f64();
        Ok(Report { tallies, outcomes })
    }
}

/// The names of the few cases of each engine from which checks play far on.
fn far_cases(cases: &[CaseFile]) -> HashSet<&str> {
    const EACH: usize = 2;
    let mut drawn: Vec<_> = cases.iter().collect();
    drawn.sort_by_cached_key(|&case| {
        (case.engine_name(), xxh3_64_with_seed(case.name.as_bytes(), 0))
    });
    let engines = drawn.chunk_by(|a, b| a.engine_name() == b.engine_name());
    engines.flat_map(|cases| cases.iter().take(EACH)).map(|&case| case.name.as_str()).collect()
}

/// Draws `count` cases. Adding a case to the corpus changes the draw by at most that one.
pub fn sample(mut cases: Vec<CaseFile>, count: usize, seed: u64) -> Vec<CaseFile> {
    cases.sort_by_cached_key(|case| xxh3_64_with_seed(case.name.as_bytes(), seed));
    cases.truncate(count);
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases
}

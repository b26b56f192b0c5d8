//! What the ledger knows of the corpus.

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::run::{KnownFailure, KnownFailures};
use quiver_tracker::Ledger;

use crate::results::Results;

pub struct Known {
    ledger: Ledger,
}

impl Known {
    pub fn read(project: &Project) -> Result<Self> {
        Ok(Self { ledger: Ledger::read(&project.root)? })
    }

    /// How each open bug's own case fails.
    pub fn failures(&self) -> KnownFailures {
        let pinned = self.ledger.by_case().into_iter().filter_map(|(case, bugs)| {
            let (bug, failure) = bugs.iter().find_map(|(bug, link)| {
                Some((bug, link.failure.as_ref().filter(|_| bug.is_open())?))
            })?;
            let known = KnownFailure {
                bug: bug.id.to_string(),
                step: failure.step,
                verdict: failure.verdict.clone(),
                check: failure.check.clone(),
                detail: failure.detail.clone(),
            };
            Some((case.to_owned(), known))
        });
        pinned.collect()
    }

    /// Names the closed bug, and the version that fixed it, of each case that fails again.
    pub fn name_fixed_bugs(&self, results: &mut Results) {
        let by_case = self.ledger.by_case();
        for outcome in results.outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run()) {
            if let Some((bug, _)) = by_case
                .get(outcome.name.as_str())
                .and_then(|bugs| bugs.first())
                .filter(|(bug, _)| !bug.is_open())
            {
                let fixed = crate::results::FixedBug {
                    bug: bug.id.to_string(),
                    title: bug.title.clone(),
                    version: self.ledger.fixed_in(bug).map(str::to_owned),
                };
                results.fixed.insert(outcome.name.clone(), fixed);
            }
        }
    }
}

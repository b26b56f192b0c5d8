//! What the ledger knows of the corpus.

use std::collections::HashMap;

use anyhow::Result;
use quiver_replay::run::{KnownFailure, KnownFailures};
use quiver_replay::{Failure, Project};
use quiver_tracker::{Bug, Ledger, PinnedFailure, Resolution};

use crate::filing::Whereabouts;
use crate::results::{FixedBug, Results};
use crate::terminal::{shell_word, warn};

pub struct Known {
    failures: KnownFailures,
    fixed: HashMap<String, FixedBug>,
}

impl Known {
    /// Follows cases that were moved, and warns of an open bug's that are gone.
    pub fn read(project: &Project) -> Result<Self> {
        let ledger = Ledger::read(&project.root)?;
        let whereabouts = Whereabouts::new(project, &ledger);
        let mut known = Self { failures: KnownFailures::new(), fixed: HashMap::new() };
        for (linked, bugs) in ledger.by_case() {
            let (foremost, _) = bugs[0];
            let Some(file) = whereabouts.find(linked) else {
                if foremost.is_open() {
                    let (id, case) = (foremost.id, shell_word(linked));
                    warn(format_args!(
                        "{linked}, a case of the open bug {id}, is missing. Restore it, or run `quiver bug edit {id} --unlink {case}`"
                    ));
                }
                continue;
            };
            let mut unfixed = bugs.iter().filter(|(bug, _)| !is_fixed(bug));
            let pinned = unfixed.find_map(|(bug, link)| Some((bug.id, link.failure.as_ref()?)));
            if let Some((id, pinned)) = pinned {
                known.failures.insert(file.name, known_failure(id.to_string(), pinned));
            } else if !foremost.is_open() {
                let fixed = FixedBug {
                    bug: foremost.id.to_string(),
                    title: foremost.title.clone(),
                    version: ledger.fixed_in(foremost).map(str::to_owned),
                };
                known.fixed.insert(file.name, fixed);
            }
        }
        Ok(known)
    }

    /// How the cases of bugs that are not fixed fail. A bug that will never be fixed is known too.
    pub fn failures(&self) -> KnownFailures {
        self.failures.clone()
    }

    /// Names the closed bug, and the version that fixed it, of each case that fails again.
    pub fn name_fixed_bugs(&self, results: &mut Results) {
        for outcome in results.outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run()) {
            if let Some(fixed) = self.fixed.get(&outcome.name) {
                results.fixed.insert(outcome.name.clone(), fixed.clone());
            }
        }
    }
}

pub fn is_fixed(bug: &Bug) -> bool {
    bug.closing().is_some_and(|closing| closing.resolution == Resolution::Fixed)
}

/// A failure as the ledger keeps it.
pub fn pin(failure: &Failure) -> PinnedFailure {
    PinnedFailure {
        step: failure.step,
        verdict: failure.verdict().name().to_owned(),
        phase: failure.phase.clone(),
        signature: failure.signature.id(),
        detail: failure.detail(),
        check: failure.signature.check.clone(),
    }
}

pub fn known_failure(bug: String, pinned: &PinnedFailure) -> KnownFailure {
    let PinnedFailure { step, verdict, check, detail, .. } = pinned.clone();
    KnownFailure { bug, step, verdict, check, detail }
}

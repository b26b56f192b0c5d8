//! Edits plays that the engine no longer follows, so that they go on to their ends.
//!
//! The old observations guide the [search] for edits, and are then carried over to the new play.
//! Nothing that had an expectation is recorded anew, so whatever else has changed still fails.

mod case;
mod cause;
mod dice;
mod draft;
mod lessons;
mod line;
mod lookahead;
mod offers;
mod reach;
mod search;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;

use self::case::Attempt;
use self::lessons::Lessons;
pub use self::reach::Reach;
use crate::alignment::Edit;
use quiver_replay::bugs::Bugs;
use quiver_replay::changes::Tally;
use quiver_replay::corpus::CaseFile;
use quiver_replay::cursor::Lost;
use quiver_replay::engine::Stop;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::rewrite::{Fate, Proposal, Rewrite};
use quiver_replay::{Error, Json, Problem, Result};

#[derive(Debug, Clone)]
pub struct Options {
    /// Decisions to try where the engine waits for something new.
    pub inserts: Vec<Json>,
    /// How long to search in one case. Plain replaying does not count.
    pub time: Duration,
    /// Whether a bot finishes a play that cannot be brought to its end.
    pub plays_on: bool,
    /// By case, the changes of the chosen causes. Only the edits that these call for are made.
    pub causes: Option<BTreeMap<String, Vec<Tally>>>,
}

/// What was done to one case.
#[derive(Debug, Serialize)]
pub struct Repaired {
    pub case: String,
    pub by_hand: bool,
    /// The length of the new play.
    pub decisions: usize,
    pub edits: Vec<Edit>,
    /// The new steps that had no expectation to carry over.
    pub recorded: Vec<usize>,
    pub lost: usize,
    /// Steps that are otherwise as they were, whose dice got their old faces back.
    pub rerolled: usize,
    /// Decisions that a bot added at the end.
    pub played_on: usize,
    /// The first new step at which the engine does not show what is expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differs_at: Option<usize>,
    /// Decisions that the search sent to the engine.
    pub sent: usize,
    /// Whether only a run can tell if it passes.
    #[serde(skip)]
    pub may_fail: bool,
}

pub struct Repairs {
    /// One for each case, in their order.
    pub fates: Vec<Fate<Repaired>>,
    /// By engine, what no case of the corpus reaches any more.
    pub uncovered: BTreeMap<String, Reach>,
}

/// What keeps a search from the end of a play.
enum Obstacle {
    NoWay(String),
    Time,
    Losses,
    /// The engine fails on a decision of this kind.
    Crash {
        kind: String,
        what: String,
    },
}

/// Why a case gets no repair at all.
enum GiveUp {
    Because(Problem),
    /// The engine did not come to one of its positions a second time.
    Unrepeatable,
    Error(Error),
}

/// What the cases of one engine have shown.
#[derive(Default, Clone)]
struct Knowledge {
    lessons: Lessons,
    /// The kinds of decision that the engine has taken, and those that it has failed on.
    taken: BTreeSet<String>,
    failing: BTreeSet<String>,
    /// What the repaired cases no longer reach, and what they do.
    left: Reach,
    reached: Reach,
}

pub struct Repairer<'a> {
    pub rewrite: &'a Rewrite,
    pub bugs: &'a Bugs,
    pub options: &'a Options,
    pub jobs: Jobs,
    /// Every case of the project.
    pub corpus: &'a [CaseFile],
}

impl Repairer<'_> {
    /// Stages the repair of each case. Each is first tried as if it were alone, so that no other can
    /// mislead it. One that is stuck then has a second try, with what all the others have shown.
    pub fn repair(&self, files: &[CaseFile], advance: impl Fn() + Sync) -> Result<Repairs> {
        let shown = Mutex::new(BTreeMap::<String, Knowledge>::new());
        let lock = || shown.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = |sessions: &mut Sessions, file: &CaseFile, known: &Knowledge| {
            let (fate, attempt) = self.stage(sessions, file, known)?;
            let is_staged = matches!(fate, Fate::Changed(..));
            lock().entry(file.engine_name().to_owned()).or_default().add(&attempt, is_staged);
            Ok((fate, attempt.is_stuck))
        };
        let mut fates = self.jobs.map(files, |sessions, file| {
            attempt(sessions, file, &Knowledge::default()).inspect(|_| advance())
        })?;

        let mut known = lock().clone();
        for (engine, known) in &mut known {
            known.failing.retain(|kind| !known.taken.contains(kind));
            reach::keep_kinds_that_never_work(
                &mut known.failing,
                self.cases_of(engine),
                self.jobs,
            )?;
        }
        let stuck = (0..files.len()).filter(|&at| {
            let known = &known[files[at].engine_name()];
            fates[at].1 && (files.len() > 1 || !known.failing.is_empty())
        });
        let stuck: Vec<_> = stuck.collect();
        let again = self.jobs.map(&stuck, |sessions, &at| {
            attempt(sessions, &files[at], &known[files[at].engine_name()])
        })?;
        stuck.into_iter().zip(again).for_each(|(at, fate)| fates[at] = fate);

        let fates: Vec<_> = fates.into_iter().map(|(fate, _)| fate).collect();
        let staged = files.iter().zip(&fates).filter(|(_, fate)| matches!(fate, Fate::Changed(..)));
        let staged: BTreeSet<_> = staged.map(|(file, _)| &file.name).collect();
        let mut uncovered = BTreeMap::new();
        for (engine, Knowledge { mut left, reached, .. }) in std::mem::take(&mut *lock()) {
            left.remove(&reached);
            let others = self.cases_of(&engine).into_iter().filter(|it| !staged.contains(&it.name));
            left.remove_what_they_reach(others.collect(), self.jobs)?;
            uncovered.extend((!left.is_empty()).then_some((engine, left)));
        }
        Ok(Repairs { fates, uncovered })
    }

    fn stage(
        &self,
        sessions: &mut Sessions,
        file: &CaseFile,
        known: &Knowledge,
    ) -> Result<(Fate<Repaired>, Attempt)> {
        let mut attempt = Attempt::default();
        let case = match case::read(file) {
            Ok(case) => case,
            Err(invalid) => return Ok((Fate::Declined(Problem::from(&invalid)), attempt)),
        };
        let fate = match attempt.propose(sessions.get(&case.engine), &case, self, known)? {
            Proposal::Unchanged => Fate::Unchanged,
            Proposal::Declined(problem) => Fate::Declined(problem),
            Proposal::New(new, repaired) => match self.rewrite.replace(&case, *new)? {
                Ok(changed) => Fate::Changed(changed, repaired),
                Err(problem) => Fate::Declined(problem),
            },
        };
        Ok((fate, attempt))
    }

    fn cases_of(&self, engine: &str) -> Vec<&CaseFile> {
        self.corpus.iter().filter(|file| file.engine_name() == engine).collect()
    }
}

impl Knowledge {
    fn add(&mut self, attempt: &Attempt, is_staged: bool) {
        self.lessons.add(&attempt.lessons);
        self.taken.extend(attempt.reached.decisions.iter().cloned());
        self.failing.extend(attempt.failing_kind.clone());
        if is_staged {
            self.left.add(&attempt.left);
            self.reached.add(&attempt.reached);
        }
    }
}

impl GiveUp {
    fn stopped(what: &str, stop: Stop) -> Self {
        match stop {
            Stop::Abort(error) => Self::Error(error),
            stop => Self::Because(Problem::new(format!("{what}: {stop}"))),
        }
    }
}

impl From<Error> for GiveUp {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Lost> for GiveUp {
    fn from(lost: Lost) -> Self {
        match lost {
            Lost::Stopped(Stop::Abort(error)) => Self::Error(error),
            _ => Self::Unrepeatable,
        }
    }
}

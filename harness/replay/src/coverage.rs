//! Counts the cases in each phase and at each mark, by replaying them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::bugs::Bugs;
use crate::corpus::CaseFile;
use crate::engine::{Hello, Session};
use crate::observation::is_within;
use crate::outcome::Outcome;
use crate::play::Start;
use crate::pool::{Jobs, Sessions};
use crate::replay::Seen;
use crate::run::outcome_of;
use crate::{Engine, Observation, Play, Result};

/// What the corpus covers of one engine.
#[derive(Debug, Clone)]
pub struct Coverage {
    pub engine: Arc<Engine>,
    pub hello: Arc<Hello>,
    /// The cases that pass.
    pub cases: Vec<(CaseFile, Footprint)>,
    /// The cases that fail, and so count for nothing.
    pub failing: Vec<Outcome>,
}

/// Where one play goes.
#[derive(Debug, Clone, Default)]
pub struct Footprint {
    pub start_phase: String,
    pub starts_from_save: bool,
    pub phases: BTreeSet<String>,
    pub marks: BTreeSet<String>,
}

/// How many cases start in a phase, and how many are in it at any step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Count {
    pub starts: usize,
    pub visits: usize,
}

impl Footprint {
    pub fn of<'a>(play: &Play, seen: impl IntoIterator<Item = &'a Observation>) -> Self {
        let starts_from_save = matches!(play.start, Start::Save(_));
        let mut footprint = Self { starts_from_save, ..Self::default() };
        seen.into_iter().for_each(|observation| footprint.add(observation));
        footprint
    }

    fn add(&mut self, observation: &Observation) {
        if self.phases.is_empty() {
            self.start_phase = observation.phase().to_owned();
        }
        self.phases.insert(observation.phase().to_owned());
        self.marks.extend(observation.marks.iter().cloned());
    }
}

impl Coverage {
    /// Replays those of `cases` that belong to the engine. Open bugs' own cases are judged, but not
    /// counted: they may be deleted with their bugs.
    pub fn measure(
        engine: &Arc<Engine>,
        cases: &[CaseFile],
        known: &Bugs,
        jobs: Jobs,
    ) -> Result<Self> {
        let own: Vec<_> = cases.iter().filter(|case| case.engine_name() == engine.name).collect();
        let hello = declarations(engine)?;
        let mut coverage =
            Self { engine: engine.clone(), hello, cases: Vec::new(), failing: Vec::new() };
        for (file, walked) in
            own.iter().zip(jobs.map(&own, |sessions, file| walk(sessions, file, known))?)
        {
            match walked {
                Ok(counted) => coverage.cases.extend(counted.map(|it| ((*file).clone(), it))),
                Err(outcome) => coverage.failing.push(*outcome),
            }
        }
        Ok(coverage)
    }

    /// The declared phases in order of play, then any others that were seen.
    pub fn phases(&self) -> Vec<(&str, Count)> {
        let names = in_order(&self.hello.phases, self.footprints().flat_map(|case| &case.phases));
        names.into_iter().map(|phase| (phase, self.count(|other| other == phase))).collect()
    }

    /// The cases in a phase or any of its subphases, each counted once.
    pub fn within(&self, phase: &str) -> Count {
        self.count(|other| is_within(other, phase))
    }

    /// The declared marks, then any others that were seen, with the cases that reach each.
    pub fn marks(&self) -> Vec<(&str, usize)> {
        let mut cases: BTreeMap<&str, usize> = BTreeMap::new();
        let reached = || self.footprints().flat_map(|case| &case.marks);
        reached().for_each(|mark| *cases.entry(mark).or_default() += 1);
        let names = in_order(&self.hello.marks, reached());
        names.into_iter().map(|mark| (mark, cases.get(mark).copied().unwrap_or(0))).collect()
    }

    /// The names of the cases whose footprints pass a test.
    pub fn cases_where(&self, test: impl Fn(&Footprint) -> bool) -> Vec<String> {
        let cases = self.cases.iter().filter(|(_, footprint)| test(footprint));
        cases.map(|(file, _)| file.name.clone()).collect()
    }

    fn footprints(&self) -> impl Iterator<Item = &Footprint> {
        self.cases.iter().map(|(_, footprint)| footprint)
    }

    fn count(&self, counts: impl Fn(&str) -> bool) -> Count {
        let visits = |case: &&Footprint| case.phases.iter().any(|phase| counts(phase));
        Count {
            starts: self.footprints().filter(|case| counts(&case.start_phase)).count(),
            visits: self.footprints().filter(visits).count(),
        }
    }
}

/// The engine's reply to `hello`, with the marks of `quiver.toml` after its own.
pub fn declarations(engine: &Arc<Engine>) -> Result<Arc<Hello>> {
    let mut hello = Hello::clone(&*Session::new(engine).hello()?);
    let added = engine.declared.marks.keys().filter(|mark| !hello.marks.contains(mark));
    hello.marks.extend(added.cloned().collect::<Vec<_>>());
    Ok(Arc::new(hello))
}

fn in_order<'a>(declared: &'a [String], seen: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut listed = BTreeSet::new();
    let all = declared.iter().chain(seen.collect::<BTreeSet<_>>());
    all.map(String::as_str).filter(|&name| listed.insert(name)).collect()
}

/// The footprint of a case that counts, or the outcome of one that fails.
fn walk(
    sessions: &mut Sessions,
    file: &CaseFile,
    known: &Bugs,
) -> Result<Result<Option<Footprint>, Box<Outcome>>> {
    let mut footprint = None;
    let outcome = outcome_of(file, known, |case, criteria| {
        let footprint = footprint.insert(Footprint::of(&case.play, []));
        criteria.judge_observed(sessions.get(&case.engine), &mut |seen: Seen| {
            footprint.add(seen.observation);
            Ok(())
        })
    })?;
    if outcome.verdict.fails_the_run() {
        return Ok(Err(outcome.into()));
    }
    Ok(Ok(footprint.filter(|it| outcome.failure.is_none() && !it.phases.is_empty())))
}

//! Finds the steps of the corpus that match a condition or have a mark.
//!
//! Expectations hold all of an observation but its marks, so an engine is launched only for those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use quiver_replay::condition::{Condition, Moment, PathCheck};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::Pace;
use quiver_replay::expression::RunError;
use quiver_replay::observation::is_within;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::{Engine, Error, Json, Observation, Result};

/// What a step must have. With neither a condition nor a mark, every step matches.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    pub condition: Option<&'a Condition>,
    /// A mark, or the parent of several.
    pub mark: Option<&'a str>,
    /// Every matching step, and not only the first of each case.
    pub all: bool,
}

#[derive(Debug, Clone)]
pub struct Match {
    pub name: String,
    pub step: usize,
    pub phase: String,
    pub decision: Option<Json>,
}

#[derive(Debug, Default)]
pub struct Matches {
    pub matches: Vec<Match>,
    /// Steps that were looked at.
    pub steps: usize,
    /// Cases that could not be searched to their ends, each with the reason.
    pub skipped: Vec<(String, String)>,
    /// Steps on which the condition failed, and so did not match, and the first such failure.
    pub failures: Option<(usize, String)>,
    /// Paths that no observation has.
    pub warnings: Vec<String>,
    /// If nothing matches: what came near.
    pub hint: Option<String>,
}

/// The search of one case.
struct Scan<'a> {
    query: Query<'a>,
    found: Matches,
    paths: Option<PathCheck>,
    marks: Vec<String>,
}

impl Query<'_> {
    pub fn find(
        self,
        cases: &[CaseFile],
        jobs: Jobs,
        on_case: &(dyn Fn() + Sync),
    ) -> Result<Matches> {
        // Paths are read under an engine's rules, so each engine has its own check. A check holds
        // states, so each case's is merged as soon as that ends.
        let checks: Mutex<BTreeMap<String, (Arc<Engine>, PathCheck)>> = Mutex::default();
        let scans = jobs.map(cases, |sessions, file| {
            let paths = self.condition.map(PathCheck::new);
            let mut scan = Scan { query: self, found: Matches::default(), paths, marks: vec![] };
            match file.load().and_then(|case| scan.read(&case, sessions)) {
                Err(error @ (Error::Interrupted | Error::Launch { .. })) => return Err(error),
                Err(error) if self.has_run_away(file) => return Err(error),
                Err(error) => scan.found.skipped.push((file.name.clone(), error.to_string())),
                Ok(()) => {}
            }
            if let (Ok(engine), Some(paths)) = (file.engine(), scan.paths) {
                let mut checks = checks.lock().unwrap_or_else(PoisonError::into_inner);
                let first = || (engine.clone(), paths.clone());
                checks.entry(engine.name.clone()).or_insert_with(first).1.merge(paths);
            }
            on_case();
            Ok((scan.found, scan.marks))
        })?;
        let (mut all, mut marks) = (Matches::default(), BTreeSet::new());
        for (found, own_marks) in scans {
            all.add(found);
            marks.extend(own_marks);
        }
        let checks = checks.into_inner().unwrap_or_else(PoisonError::into_inner);
        // The condition is about one game: the one that has most of its paths, or comes nearest.
        let checks =
            checks.into_values().map(|(engine, it)| (it.unlikeness(&engine.rules), engine, it));
        if let Some((_, engine, check)) = checks.min_by(|a, b| a.0.total_cmp(&b.0)) {
            all.warnings = check.warnings(&engine.rules);
            all.hint = check.nearest_values(&engine.rules).filter(|_| all.matches.is_empty());
        }
        if let Some(mark) = self.mark
            && !marks.iter().any(|other| is_within(other, mark))
            && let Some(nearest) = marks.iter().min_by_key(|it| strsim::levenshtein(it, mark))
        {
            all.hint = Some(format!("the nearest mark that a case has is {nearest}"));
        }
        Ok(all)
    }

    /// If so, it would take as long again at every step.
    fn has_run_away(&self, file: &CaseFile) -> bool {
        let mark = file.engine().ok().and_then(|engine| self.declared_mark(engine));
        mark.into_iter().chain(self.condition).any(Condition::has_run_away)
    }

    /// The condition of the mark, if `quiver.toml` gives it and expectations are enough for it.
    fn declared_mark<'e>(&self, engine: &'e Engine) -> Option<&'e Condition> {
        engine.declared.marks.get(self.mark?).filter(|condition| !condition.reads_marks())
    }
}

impl Matches {
    fn add(&mut self, other: Self) {
        self.matches.extend(other.matches);
        self.steps += other.steps;
        self.skipped.extend(other.skipped);
        if let Some((count, first)) = other.failures {
            self.failures.get_or_insert((0, first)).0 += count;
        }
    }
}

impl Scan<'_> {
    fn read(&mut self, case: &Case, sessions: &mut Sessions) -> Result<()> {
        let Query { condition, mark, .. } = self.query;
        let play = &case.play;
        if play.refused().is_some() {
            return Ok(());
        }
        if condition.is_some_and(Condition::reads_marks)
            || mark.is_some() && self.query.declared_mark(&case.engine).is_none()
        {
            let mut feed = sessions.get(&case.engine).feed(&play.start, &play.steps, Pace::Ahead);
            return self.scan(case, play.steps.len() + 1, |step| {
                feed.next_observation().map_err(|stop| match stop {
                    quiver_replay::engine::Stop::Abort(error) => error,
                    stop => Error::Usage(format!("the engine stops at step {step}: {stop}")),
                })
            });
        }
        if case.expected.steps() == 0 {
            return Err(Error::Usage("it has no expectations yet".into()));
        }
        let mut cursor = case.expected.cursor();
        self.scan(case, case.expected.steps(), |step| cursor.observation(step))
    }

    fn scan(
        &mut self,
        case: &Case,
        steps: usize,
        mut observe: impl FnMut(usize) -> Result<Observation>,
    ) -> Result<()> {
        let mut last: Option<Moment> = None;
        for step in 0..steps {
            let (observation, action) = (observe(step)?, case.play.action_at(step));
            let moment = match last.zip(action) {
                Some((last, action)) => last.followed_by(action, &observation),
                None => Moment::at(step, &observation),
            };
            self.found.steps += 1;
            if self.matches(case, step, &moment, &observation)? {
                self.found.matches.push(Match {
                    name: case.file.name.clone(),
                    step,
                    phase: observation.phase().to_owned(),
                    decision: action.map(|action| action.to_json()),
                });
                if !self.query.all {
                    break;
                }
            }
            last = Some(moment);
        }
        Ok(())
    }

    fn matches(
        &mut self,
        case: &Case,
        step: usize,
        moment: &Moment,
        observation: &Observation,
    ) -> Result<bool> {
        let (query, rules) = (self.query, &case.engine.rules);
        self.paths.iter_mut().for_each(|paths| paths.see(moment, rules));
        for mark in &observation.marks {
            if !self.marks.contains(mark) {
                self.marks.push(mark.clone());
            }
        }
        let declared = query.declared_mark(&case.engine);
        let has = |mark| observation.marks.iter().any(|own| is_within(own, mark));
        if declared.is_none() && !query.mark.is_none_or(has) {
            return Ok(false);
        }
        for condition in declared.into_iter().chain(query.condition) {
            match condition.matches(moment, rules) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(RunError::Interrupted) => return Err(Error::Interrupted),
                Err(why) if condition.has_run_away() => {
                    let name = &case.file.name;
                    return Err(
                        why.about(format_args!("`{condition}` fails at step {step} of {name}"))
                    );
                }
                Err(RunError::Failed(why)) => {
                    let first = || (0, format!("at step {step} of {}: {why}", case.file.name));
                    self.found.failures.get_or_insert_with(first).0 += 1;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }
}

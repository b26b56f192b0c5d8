//! What the corpus's expectations say: which names are ids, what each failing step should have done,
//! and how common that is. No engine is launched.

use std::collections::{BTreeSet, HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::clues::{Clue, Step};
use super::names::{Ids, gather_texts, segments};
use quiver_replay::compare::Rules;
use quiver_replay::corpus::{self, Case, CaseFile};
use quiver_replay::outcome::Group;
use quiver_replay::{Json, Observation, Project, Result};

/// Enough to tell a clue of one step in a hundred from one of one in ten.
const MOST_CASES: usize = 200;
const MOST_STEPS_READ: usize = 20_000;
const STEPS_PER_CASE: usize = 24;
const MOST_FAILURES_READ: usize = 600;
pub(super) const CASES_PER_GROUP: usize = 3;

#[derive(Default)]
pub(super) struct Sample {
    pub ids: Ids,
    /// By the name of a failing case, the clues of its first wrong step as it was recorded.
    pub expected: HashMap<String, BTreeSet<Clue>>,
    counts: HashMap<Clue, usize>,
    steps: usize,
}

impl Sample {
    /// The same on every machine, whichever cases were selected. A case that cannot be read is
    /// passed over: `run` reports it.
    pub fn take(project: Option<&Project>, engine: Option<&str>, groups: &[Group]) -> Self {
        let mut sample = Self::default();
        let failures = || groups.iter().flat_map(|group| &group.cases);
        failures().flat_map(|case| &case.1.decider).for_each(|name| sample.ids.add_player(name));
        let Some((project, engine)) = project.and_then(|it| Some((it, it.engines.get(engine?)?)))
        else {
            return sample;
        };
        let examples = (0..CASES_PER_GROUP)
            .flat_map(|rank| groups.iter().filter_map(move |group| group.cases.get(rank)));
        let failing = examples.take(MOST_FAILURES_READ).filter_map(|(outcome, failure)| {
            let case = CaseFile::new(project, outcome.name.clone()).load().ok()?;
            Some((&outcome.name, read(&case, [failure.step]).ok()?.pop()?))
        });
        let failing: Vec<_> = failing.collect();
        let usual = if groups.len() > 1 { usual_steps(project, &engine.name) } else { Vec::new() };

        let rules = &engine.rules;
        let steps = || failing.iter().map(|(_, step)| step).chain(usual.iter().map(|it| &it.0));
        steps().flat_map(|step| step.after.to_act()).for_each(|name| sample.ids.add_player(&name));
        let mut texts = HashSet::new();
        steps()
            .filter_map(|step| step.decision.as_ref())
            .for_each(|it| gather_texts(it, &mut texts));
        sample.learn_ids(rules, texts, failing.iter().map(|(_, step)| &step.after), groups);

        for (name, step) in &failing {
            sample.expected.insert(name.to_string(), step.clues(rules, &sample.ids));
        }
        for (step, weight) in usual {
            sample.steps += weight;
            for clue in step.clues(rules, &sample.ids) {
                *sample.counts.entry(clue).or_default() += weight;
            }
        }
        sample
    }

    fn learn_ids<'a>(
        &mut self,
        rules: &Rules,
        mut texts: HashSet<String>,
        observations: impl Iterator<Item = &'a Observation>,
        groups: &[Group],
    ) {
        const MOST_STATES: usize = 40;
        let states: Vec<_> = observations.take(MOST_STATES).map(Observation::state).collect();
        states.iter().for_each(|state| gather_texts(state, &mut texts));
        states
            .iter()
            .for_each(|state| self.ids.learn(rules, &texts, &mut segments("/state"), state));
        let examples = groups.iter().flat_map(|group| group.cases.iter().take(CASES_PER_GROUP));
        for change in examples.flat_map(|(_, failure)| failure.shown().0) {
            let mut path = segments(&change.path);
            self.ids.learn_declared(rules, &path);
            // An item that is new to a keyed list is in no expectation.
            if let (None, Some(item), Some(_)) = (&change.expected, &change.actual, path.pop())
                && change.path.starts_with("/state/")
            {
                self.ids.learn(rules, &texts, &mut path, &Json::array([item.clone()]));
            }
        }
    }

    /// The share of the corpus's steps at which this is so, or at which it could go wrong.
    pub fn share(&self, clue: &Clue) -> f64 {
        let count = self.counts.get(&clue.occasion()).copied().unwrap_or_default();
        count as f64 / self.steps.max(1) as f64
    }
}

/// Steps from all over the corpus, each with how many it stands for.
fn usual_steps(project: &Project, engine: &str) -> Vec<(Step, usize)> {
    let mut files = corpus::list(project).unwrap_or_default();
    files.retain(|file| file.engine_name() == engine);
    files.sort_by_cached_key(|file| xxh3_64(file.name.as_bytes()));
    let (mut steps, mut walked) = (Vec::new(), 0);
    for case in files.iter().take(MOST_CASES).filter_map(|file| file.load().ok()) {
        let length = case.expected.steps();
        let stride = length.div_ceil(STEPS_PER_CASE).max(1);
        // Even strides would see only one player's turns, or one phase of each.
        let scattered = |start: usize| {
            start + xxh3_64(&(walked + start).to_string().into_bytes()) as usize % stride
        };
        let chosen = (1..length).step_by(stride).map(scattered);
        steps.extend(read(&case, chosen).unwrap_or_default().into_iter().map(|it| (it, stride)));
        walked += length;
        if walked > MOST_STEPS_READ {
            break;
        }
    }
    steps
}

/// `steps` must rise.
fn read(case: &Case, steps: impl IntoIterator<Item = usize>) -> Result<Vec<Step>> {
    let mut cursor = case.expected.cursor();
    let read = |step: usize| {
        let before = step.checked_sub(1).map(|step| cursor.observation(step)).transpose()?;
        let decision = case.play.action_at(step).map(|action| action.to_json());
        Ok(Step { before, decision, after: cursor.observation(step)? })
    };
    steps.into_iter().filter(|&step| step < case.expected.steps()).map(read).collect()
}

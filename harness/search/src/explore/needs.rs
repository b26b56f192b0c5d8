//! How many more cases each phase and mark should have.

use std::collections::HashMap;

use super::goal::Goal;
use super::{Starts, Wanted};
use quiver_replay::coverage::{Count, Coverage, Footprint};
use quiver_replay::engine::Capability;
use quiver_replay::observation::is_within;

#[derive(Clone)]
pub(super) struct Needs {
    /// From saves, a phase needs cases that start in it. Otherwise it is enough that they get there.
    pub starts: Starts,
    per_phase: usize,
    target: Option<String>,
    counts: HashMap<Goal, Count>,
}

impl Needs {
    pub fn new(wanted: &Wanted, coverage: &Coverage) -> Self {
        let saves = coverage.hello.can(Capability::Save);
        let mut needs = Self {
            starts: if saves { wanted.starts } else { Starts::FromSetups },
            per_phase: wanted.per_phase,
            target: wanted.target.map(str::to_owned),
            counts: HashMap::new(),
        };
        // A case from a save does not prove that legal play reaches what it shows.
        let counts =
            |case: &&Footprint| needs.starts == Starts::FromSaves || !case.starts_from_save;
        let counted: Vec<_> = coverage.cases.iter().map(|(_, case)| case).filter(counts).collect();
        counted.into_iter().for_each(|case| needs.add(case));
        needs
    }

    /// How many cases a goal lacks.
    pub fn lack(&self, goal: &Goal) -> usize {
        let Count { starts, visits } = self.count(goal);
        match (goal, self.starts) {
            _ if !self.is_wanted(goal) => 0,
            (Goal::Mark(_) | Goal::Step(_), _) => 1_usize.saturating_sub(visits),
            (Goal::Phase(_), Starts::FromSaves) => self.per_phase.saturating_sub(starts),
            (Goal::Phase(_), Starts::FromSetups) => self.per_phase.saturating_sub(visits),
        }
    }

    /// A phase in which the engine will not save is at least helped by a first visit.
    pub fn is_helped_by(&self, case: &Footprint) -> bool {
        goals(case).any(|(goal, count)| {
            let counts = count.starts > 0 || self.starts == Starts::FromSetups;
            self.lack(&goal) > 0 && (counts || self.count(&goal).visits == 0)
        })
    }

    pub fn add(&mut self, case: &Footprint) {
        for (goal, more) in goals(case) {
            let count = self.counts.entry(goal).or_default();
            count.starts += more.starts;
            count.visits += more.visits;
        }
    }

    /// Takes back a case that was added.
    pub fn remove(&mut self, case: &Footprint) {
        for (goal, fewer) in goals(case) {
            let count = self.counts.entry(goal).or_default();
            count.starts -= fewer.starts;
            count.visits -= fewer.visits;
        }
    }

    /// The wanted goals that some case counts for.
    pub fn visited(&self) -> impl Iterator<Item = &Goal> {
        self.counts.keys().filter(|goal| self.is_wanted(goal))
    }

    fn count(&self, goal: &Goal) -> Count {
        self.counts.get(goal).copied().unwrap_or_default()
    }

    fn is_wanted(&self, goal: &Goal) -> bool {
        self.target.as_deref().is_none_or(|target| is_within(goal.name(), target))
    }
}

/// What one case counts for.
fn goals(case: &Footprint) -> impl Iterator<Item = (Goal, Count)> {
    let phases = case.phases.iter().map(|phase| {
        let starts = usize::from(*phase == case.start_phase);
        (Goal::Phase(phase.clone()), Count { starts, visits: 1 })
    });
    let marks =
        case.marks.iter().map(|mark| (Goal::Mark(mark.clone()), Count { starts: 0, visits: 1 }));
    phases.chain(marks)
}

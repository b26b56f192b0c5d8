//! The kinds of step that rollouts have met and the corpus lacks, with a way to each.

use std::collections::BTreeMap;

use super::route::Route;
use crate::step_kinds::{StepKind, StepKinds};

/// Bounds memory, since a route holds on to a save.
const MOST_KEPT: usize = 500;

pub(super) struct RareSteps {
    pub corpus: StepKinds,
    /// Those of the corpus and of the rollouts.
    all: StepKinds,
    /// How many rollouts met each, and the shortest way to it.
    met: BTreeMap<StepKind, (usize, Route)>,
}

impl RareSteps {
    pub fn beyond(corpus: StepKinds) -> Self {
        Self { all: corpus.clone(), corpus, met: BTreeMap::new() }
    }

    pub fn offer(&mut self, kind: StepKind, route: Route) {
        self.all.extend([kind.clone()]);
        if let Some((times, shortest)) = self.met.get_mut(&kind) {
            *times += 1;
            if route.play.length < shortest.play.length {
                *shortest = route;
            }
        } else if self.met.len() < MOST_KEPT && !self.all.is_one_of_many(&kind) {
            self.met.insert(kind, (1, route));
        }
    }

    pub fn wants(&self, kind: &StepKind) -> bool {
        self.corpus.lacks(kind) && !self.all.is_one_of_many(kind)
    }

    /// The rarest come first, since their cases are likely to show common ones too.
    pub fn rarest_first(&self) -> Vec<(&StepKind, &Route)> {
        let mut met: Vec<_> = self.met.iter().filter(|it| self.wants(it.0)).collect();
        met.sort_by_key(|(_, (times, _))| times);
        met.into_iter().map(|(kind, (_, route))| (kind, route)).collect()
    }
}

//! The things for which a corpus should have a case.

use std::fmt;

use serde::Serialize;

use quiver_replay::Observation;
use quiver_replay::engine::Hello;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Mark(String),
    Phase(String),
    /// A kind of step. No engine declares these, so none is ever missing.
    Step(String),
}

impl Goal {
    pub fn name(&self) -> &str {
        let (Self::Mark(name) | Self::Phase(name) | Self::Step(name)) = self;
        name
    }

    pub fn declared_in(hello: &Hello) -> impl Iterator<Item = Self> {
        let phases = hello.phases.iter().cloned().map(Self::Phase);
        phases.chain(hello.marks.iter().cloned().map(Self::Mark))
    }

    pub(super) fn reached_in(observation: &Observation) -> impl Iterator<Item = Self> {
        let marks = observation.marks.iter().cloned().map(Self::Mark);
        marks.chain([Self::Phase(observation.phase().into())])
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mark(name) => write!(f, "the mark {name}"),
            Self::Phase(name) => write!(f, "the phase {name}"),
            Self::Step(name) => write!(f, "a step with {name}"),
        }
    }
}

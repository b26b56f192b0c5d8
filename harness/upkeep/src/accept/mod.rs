//! Turning intended changes into expectations. Nothing is recorded that the last run did not list.

mod draft;
mod preview;
mod renames;

use std::collections::HashSet;

pub use preview::{StepChanges, survey};
use quiver_replay::Result;
use quiver_replay::bugs::RecordedFailure;
use quiver_replay::changes::{Kind, Manner};
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::outcome::Outcome;
use quiver_replay::rewrite::Proposal;

use crate::causes::Member;

/// The kinds to take in one case.
#[derive(Debug, Clone)]
pub struct Request<'a> {
    /// How it failed in the last run.
    pub last: &'a Outcome,
    keys: HashSet<&'a str>,
    takes_the_unlisted: bool,
}

/// What is known of a case once it has its new expectations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    /// The engine was just seen to do all that it is held to.
    Passes,
    MayFail,
}

impl<'a> Request<'a> {
    pub fn new(last: &'a Outcome) -> Self {
        Self { last, keys: HashSet::new(), takes_the_unlisted: false }
    }

    pub fn add(&mut self, member: &Member<'a>) {
        self.keys.extend(member.tallies.iter().map(|tally| tally.key.as_str()));
        self.takes_the_unlisted |=
            member.tallies.iter().any(|it| it.kind.manner == Manner::Unlisted);
    }

    /// The case with those changes taken, if the engine still plays it as it did. `known` is the
    /// failure that an open bug records for it, which stays a failure.
    pub fn propose(
        &self,
        session: &mut Session,
        case: &Case,
        known: Option<&RecordedFailure>,
    ) -> Result<Proposal<Afterwards>> {
        draft::of(session, case, self, known)
    }

    fn takes(&self, kind: &Kind) -> bool {
        let key = kind.id();
        self.keys.contains(key.as_str())
            || self.takes_the_unlisted && self.last.kinds.iter().all(|tally| tally.key != key)
    }
}

//! The predicate of a search for a destination: a play gets there.

use std::sync::Arc;

use quiver_replay::condition::Moment;
use quiver_replay::engine::Pace;
use quiver_replay::failure::Place;
use quiver_replay::{Engine, Failure, Play, Result, Verdict};

use super::destination::Destination;
use crate::audit::Auditor;
use crate::shrink::{Predicate, Trial};

pub(super) struct Arrival<'a> {
    pub engine: &'a Arc<Engine>,
    pub destination: &'a Destination,
    /// A distance that is near enough.
    pub within: Option<f64>,
}

impl Arrival<'_> {
    /// The play as far as its arrival, if it arrives in a fresh process.
    pub fn confirm(&self, play: &Play) -> Result<Option<Play>> {
        let trial = self.test(&mut Auditor::new(self.engine), play)?;
        Ok(trial.holds.then(|| play.up_to(trial.step)))
    }
}

impl Predicate for Arrival<'_> {
    fn test(&self, auditor: &mut Auditor, play: &Play) -> Result<Trial> {
        let mut feed = auditor.session().feed(&play.start, &play.steps, Pace::Ahead);
        let mut last: Option<Moment> = None;
        for step in 0..=play.steps.len() {
            let seen = match feed.next_observation() {
                Ok(seen) => seen,
                Err(stop) => {
                    let verdict = Failure::stopped(Place::start(None), stop)?.verdict();
                    return Ok(Trial { holds: false, step, verdict });
                }
            };
            let moment = match last.take().zip(play.action_at(step)) {
                Some((last, action)) => last.followed_by(action, &seen),
                None => Moment::at(0, &seen),
            };
            let bearing = self.destination.bearing(&moment, &seen, &self.engine.rules)?;
            if bearing.has_arrived || self.within.is_some_and(|it| bearing.distance <= it) {
                return Ok(Trial { holds: true, step, verdict: Verdict::Passed });
            }
            if !seen.violations.is_empty() {
                return Ok(Trial { holds: false, step, verdict: Verdict::Violated });
            }
            last = Some(moment);
        }
        Ok(Trial { holds: false, step: play.steps.len(), verdict: Verdict::Passed })
    }
}

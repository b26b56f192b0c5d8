//! Whether the same play gives the same observations.

use std::time::Duration;

use super::sample::observe;
use super::{Opinion, Sample, offers, variation};
use crate::audit::{Auditor, Check};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::{Observation, Result};

/// Long enough for a timestamp in whole seconds to move.
const CLOCK_TICK: Duration = Duration::from_millis(1050);

pub(super) fn fresh(sample: &Sample) -> Result<Opinion> {
    if sample.engine.builtin.is_none() {
        std::thread::sleep(CLOCK_TICK);
    }
    let (again, failure) = observe(&mut Session::new(&sample.engine), &sample.play, Pace::InTurn)?;
    let remedy = variation::remedy(&sample.engine, &sample.observations, &again);
    Ok(match (failure, first_difference(sample, &again)) {
        (Some(failure), _) => Opinion::of_failure(&failure, &remedy),
        (_, Some(example)) => {
            Opinion::failed(format!("two runs of one game differ {example}"), remedy)
        }
        (None, None) => Opinion::passed("a fresh process plays the same game"),
    })
}

pub(super) fn reused(sample: &Sample, auditor: &mut Auditor) -> Result<Opinion> {
    let remedy = "Something is left over from the last game. Clear it in `start` and `load`, or set fresh_process = true.";
    offers::audit(sample, auditor, Check::Repeat, "earlier games leave nothing behind", remedy)
}

pub(super) fn sent_ahead(sample: &Sample) -> Result<Opinion> {
    let remedy = "Quiver sends requests before earlier ones are answered. Read them all through one buffered reader, or set send_ahead = false.";
    Ok(match observe(&mut Session::new(&sample.engine), &sample.play, Pace::Ahead)? {
        (_, Some(failure)) => Opinion::of_failure(&failure, remedy),
        (again, None) => match first_difference(sample, &again) {
            Some(example) => Opinion::failed(format!("the game differs {example}"), remedy),
            None => Opinion::passed("no request is lost"),
        },
    })
}

fn first_difference(sample: &Sample, again: &[Observation]) -> Option<String> {
    sample.observations.iter().zip(again).enumerate().find_map(|(step, (first, second))| {
        let difference = sample.engine.rules.compare(&first.compared, &second.compared);
        Some(format!("at step {step}: {}", difference.changes.first()?))
    })
}

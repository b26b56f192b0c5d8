//! Whether the same play gives the same observations.

use std::time::Duration;

use super::sample::observe;
use super::{Opinion, Sample, variation};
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

/// `session` has played other games.
pub(super) fn reused(sample: &Sample, session: &mut Session) -> Result<Opinion> {
    let remedy = "Something is left over from the last game. Clear it in `start` and `load`, or set fresh_process = true.";
    observe(session, &sample.play, Pace::InTurn)?;
    Ok(replay(sample, session, Pace::InTurn, remedy)?
        .unwrap_or_else(|| Opinion::passed("earlier games leave nothing behind")))
}

pub(super) fn sent_ahead(sample: &Sample) -> Result<Opinion> {
    let remedy = "Quiver sends requests before earlier ones are answered. Read them all through one buffered reader, or set send_ahead = false.";
    let opinion = replay(sample, &mut Session::new(&sample.engine), Pace::Ahead, remedy)?;
    Ok(opinion.unwrap_or_else(|| Opinion::passed("no request is lost")))
}

fn replay(
    sample: &Sample,
    session: &mut Session,
    pace: Pace,
    remedy: &str,
) -> Result<Option<Opinion>> {
    Ok(match observe(session, &sample.play, pace)? {
        (_, Some(failure)) => Some(Opinion::of_failure(&failure, remedy)),
        (again, None) => first_difference(sample, &again)
            .map(|example| Opinion::failed(format!("the game differs {example}"), remedy)),
    })
}

fn first_difference(sample: &Sample, again: &[Observation]) -> Option<String> {
    sample.observations.iter().zip(again).enumerate().find_map(|(step, (first, second))| {
        let difference = sample.engine.rules.compare(&first.compared, &second.compared);
        Some(format!("at step {step}: {}", difference.changes.first()?))
    })
}

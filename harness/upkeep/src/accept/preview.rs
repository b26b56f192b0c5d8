//! Every change of a case, step by step, for `review`.

use quiver_replay::changes::Tracker;
use quiver_replay::compare::Change;
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::expected::ids_of;
use quiver_replay::failure::{Failure, Place};
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::{Observation, Result};
use serde::Serialize;

use super::Request;

/// The changes that are born at one step.
#[derive(Debug, Default, Serialize)]
pub struct StepChanges {
    pub step: usize,
    /// Those that accepting would take.
    pub changes: Vec<Change>,
    pub other_changes: Vec<Change>,
}

/// Also gives the failure that keeps the case from its end, if one does.
pub fn survey(
    session: &mut Session,
    case: &Case,
    request: &Request,
) -> Result<(Vec<StepChanges>, Option<Failure>)> {
    let rules = &case.engine.rules;
    let mut tracker = Tracker::new(rules, ids_of(rules, &case.expected)?);
    let (mut cursor, mut before, mut steps) =
        (case.expected.cursor(), None::<Observation>, Vec::new());
    let mut observer = |Seen { step, observation, .. }: Seen| {
        if step >= case.expected.steps() {
            return Ok(());
        }
        let place = Place::at(&case.play, step, before.as_ref(), observation);
        let mut born = StepChanges { step, ..StepChanges::default() };
        tracker.merge(&place, cursor.seek(step)?, &observation.compared, |kind, found| {
            let list =
                if request.takes(kind) { &mut born.changes } else { &mut born.other_changes };
            list.push(found.change());
            false
        });
        steps.extend((born.changes.len() + born.other_changes.len() > 0).then_some(born));
        before = Some(observation.clone());
        Ok(())
    };
    let failure = Replay::of(&case.play).observed_by(&mut observer).run(session)?.failure;
    Ok((steps, failure))
}

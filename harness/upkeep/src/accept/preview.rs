//! What accepting would change at each step of a case, for `review`.

use super::Extent;
use quiver_replay::Result;
use quiver_replay::compare::{Change, Choice};
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::failure::Failure;
use quiver_replay::replay::{Replay, Seen};

/// Every change at one step of a case.
#[derive(Debug)]
pub struct StepChanges {
    pub step: usize,
    /// Each with whether the extent covers it.
    pub changes: Vec<(Change, Choice)>,
}

/// Shows `visit` what differs at each step, to the end of the case or the failure that stops it.
pub fn survey(
    session: &mut Session,
    case: &Case,
    extent: Extent,
    mut visit: impl FnMut(StepChanges),
) -> Result<Option<Failure>> {
    let mut cursor = case.expected.cursor();
    let mut observer = |Seen { step, observation, .. }: Seen| {
        if step >= case.expected.steps() {
            return Ok(());
        }
        let mut changes = Vec::new();
        case.engine.rules.merge(cursor.seek(step)?, &observation.compared, |found| {
            changes.push((
                found.change(),
                if extent.covers(&found.symptom()) { Choice::Take } else { Choice::Keep },
            ));
            Choice::Keep
        });
        if !changes.is_empty() {
            visit(StepChanges { step, changes });
        }
        Ok(())
    };
    Ok(Replay::of(&case.play).observed_by(&mut observer).run(session)?.failure)
}

//! Tells a bug from fair play that meets the same condition, by what the corpus records as right.

use anyhow::Result;
use quiver_replay::condition::{Condition, Moment};
use quiver_replay::corpus::{Case, Selection};
use quiver_replay::play::Action;
use quiver_replay::{Engine, Failure, Project, shapes};
use serde::Serialize;

use crate::Known;

/// A step of a case with no bug, at which the condition becomes true.
#[derive(Serialize)]
pub struct FairPlay {
    pub case: String,
    pub step: usize,
}

/// The first such step that has the phase and the kind of decision of `found`.
pub fn like(
    project: &Project,
    engine: &Engine,
    condition: &Condition,
    found: &Failure,
) -> Result<Option<FairPlay>> {
    let Some(kind) = found.decision.as_ref().map(shapes::kind) else { return Ok(None) };
    let known = Known::read(project)?;
    let selection = Selection { engine: Some(engine.name.clone()), ..Selection::default() };
    let files = selection.cases(project).unwrap_or_default().into_iter();
    let sound = files.filter(|file| known.bugs.of(&file.name).is_empty());
    for case in sound.filter_map(|file| file.load().ok()) {
        if let Some(step) = first_step(&case, condition, &found.phase, &kind)? {
            return Ok(Some(FairPlay { case: case.file.name, step }));
        }
    }
    Ok(None)
}

fn first_step(
    case: &Case,
    condition: &Condition,
    phase: &str,
    kind: &str,
) -> Result<Option<usize>> {
    let mut cursor = case.expected.cursor();
    let mut last: Option<(Moment, String, Option<bool>)> = None;
    for step in 0..case.expected.steps() {
        let (observation, action) = (cursor.observation(step)?, case.play.action_at(step));
        let moment = match last.as_ref().zip(action) {
            Some(((before, ..), action)) => before.followed_by(action, &observation),
            None => Moment::at(step, &observation),
        };
        let holds = condition.matches(&moment, &case.engine.rules).ok();
        if let (Some((_, made_in, Some(false))), Some(Action::Decision(decision))) = (&last, action)
            && holds == Some(true)
            && made_in == phase
            && shapes::kind(decision) == kind
        {
            return Ok(Some(step));
        }
        last = Some((moment, observation.phase().to_owned(), holds));
    }
    Ok(None)
}

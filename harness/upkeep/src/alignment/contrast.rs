//! Two stored versions of one case, lined up by their decisions.

use super::{Alignment, Course, Edit, Guide};
use quiver_replay::changes::Changes;
use quiver_replay::compare::Rules;
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::failure::{LaterSteps, Place};
use quiver_replay::{Failure, Play, Result, Verdict};

/// What was done to a case.
#[derive(Debug)]
pub struct Contrast {
    pub edits: Vec<Edit>,
    /// How its expectations changed beyond what the edits bring, as a run would have reported it.
    pub first: Option<Failure>,
}

/// Only the steps that have expectations in both versions are compared.
pub fn contrast(
    rules: &Rules,
    (was, old): (&Play, &Expected),
    (play, new): (&Play, &Expected),
) -> Result<Contrast> {
    // What follows an open bug's failure is the same in both plays, unless it was edited by hand.
    let beyond =
        |play: &Play, expected: &Expected| (play.steps.len() + 1).saturating_sub(expected.steps());
    let beyond = beyond(was, old).max(beyond(play, new));
    let observations = |play: &Play, expected| {
        Guide::observations(expected, (play.steps.len() + 1).saturating_sub(beyond))
    };
    let (old_seen, seen) = (observations(was, old)?, observations(play, new)?);
    if old_seen.is_empty() || seen.is_empty() {
        return Ok(Contrast { edits: Vec::new(), first: None });
    }
    let (guide, play) = (Guide::new(rules, &was.steps, old_seen), play.up_to(seen.len() - 1));
    let alignment = Alignment::between(&guide, Course { steps: &play.steps, seen: &seen });
    let carried = alignment.expectations(&guide, &seen);
    let (mut writer, mut first) = (Writer::new(rules), None);
    for (step, (carried, now)) in carried.iter().zip(&seen).enumerate() {
        let expected = if alignment.stands_for[step].is_some() { carried } else { &now.compared };
        writer.push(&now.compared, None);
        let difference = first
            .is_none()
            .then(|| rules.compare(expected, &now.compared))
            .filter(|it| !it.is_empty());
        if let Some(difference) = difference {
            let place = play.action_at(step).map_or(Place::start(Some(now.phase())), |action| {
                Place::after(&seen[step - 1], action, step)
            });
            first = Some(Failure::differing(Verdict::Diverged, place, difference));
        }
    }
    let old = |step: usize| alignment.stands_for[step].map(|_| carried[step].clone());
    let changes = Changes::between(rules, old, (&play, &writer.finish(&play)))?;
    let later = Some(LaterSteps { changes, ..LaterSteps::default() });
    Ok(Contrast { edits: alignment.edits, first: first.map(|first| Failure { later, ..first }) })
}

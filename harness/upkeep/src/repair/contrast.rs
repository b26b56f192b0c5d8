//! Two stored versions of one case, lined up by their decisions.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::carry::Carrier;
use super::layout::{Edit, Layout};
use super::original::Original;
use super::search::REACH;
use quiver_replay::changes::Changes;
use quiver_replay::compare::Rules;
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::failure::{Place, Sequel};
use quiver_replay::{Failure, Json, Observation, Play, Result, Verdict};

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
    let (mut original, mut seen) = (Original::new(old, rules)?, observations(new)?);
    if old.is_pending() || new.is_pending() {
        // What follows an open bug's failure is the same in both plays, unless it was edited by hand.
        let beyond = |play: &Play, expected: &Expected| {
            (play.steps.len() + 1).saturating_sub(expected.steps())
        };
        let beyond = beyond(was, old).max(beyond(play, new));
        original.seen.truncate((was.steps.len() + 1).saturating_sub(beyond));
        seen.truncate((play.steps.len() + 1).saturating_sub(beyond));
    }
    if original.seen.is_empty() || seen.is_empty() {
        return Ok(Contrast { edits: Vec::new(), first: None });
    }
    let (was, play) = (was.up_to(original.last_step()), play.up_to(seen.len() - 1));
    let sources = sources(&keys(&was, &original.seen), &keys(&play, &seen));
    let mut layout = Layout::new(&was, &original, &play.steps, &seen, &sources);
    if let Some((new, old)) = last_in_common(&layout, &original, &seen) {
        layout.stands_for[new..].fill(None);
        layout.stands_for[new] = Some(old);
    }

    let carried = Carrier { original: &original, layout: &layout, seen: &seen }.expectations();
    let (mut writer, mut first) = (Writer::new(rules), None);
    for (step, (carried, now)) in carried.iter().zip(&seen).enumerate() {
        let expected = if layout.stands_for[step].is_some() { carried } else { &now.compared };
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
    let old = |step: usize| layout.stands_for[step].map(|_| carried[step].clone());
    let changes = Changes::between(rules, old, (&play, &writer.finish(&play)))?;
    let sequel = Some(Sequel { changes, ..Sequel::default() });
    Ok(Contrast { edits: layout.edits, first: first.map(|first| Failure { sequel, ..first }) })
}

fn observations(expected: &Expected) -> Result<Vec<Observation>> {
    let mut cursor = expected.cursor();
    (0..expected.steps()).map(|step| cursor.observation(step)).collect()
}

/// Each decision, with where it was made and by whom, so that one pass is not taken for another.
fn keys(play: &Play, seen: &[Observation]) -> Vec<String> {
    let key = |(step, before): (&quiver_replay::play::Step, &Observation)| {
        format!(
            "{} {:?} {}",
            before.phase(),
            before.to_act(),
            Json::canonical(&step.action.to_json())
        )
    };
    play.steps.iter().zip(seen).map(key).collect()
}

/// For each new step, the old one that has the same decision: in order if possible, or else nearby.
fn sources(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let mut sources = vec![None; new.len()];
    let (mut spare, mut unmatched) = (BTreeMap::<&String, Vec<usize>>::new(), Vec::new());
    for op in capture_diff_slices(Algorithm::Myers, old, new) {
        if let DiffOp::Equal { .. } = op {
            op.new_range().zip(op.old_range()).for_each(|(new, old)| sources[new] = Some(old + 1));
        } else {
            op.old_range().for_each(|at| spare.entry(&old[at]).or_default().push(at));
            unmatched.extend(op.new_range().map(|at| (at, op.old_range().start)));
        }
    }
    for (at, near) in unmatched {
        let Some(spare) = spare.get_mut(&new[at]) else { continue };
        let found = spare.iter().position(|old| old.abs_diff(near) <= REACH);
        sources[at] = found.map(|found| spare.remove(found) + 1);
    }
    sources
}

/// Where a play that was cut short, or played on, last stands as the other does.
fn last_in_common(
    layout: &Layout,
    original: &Original,
    seen: &[Observation],
) -> Option<(usize, usize)> {
    let (new, old) = (0..seen.len()).rev().find_map(|new| Some((new, layout.sources[new]?)))?;
    let (now, then) = (&seen[new], &original.seen[old]);
    (layout.moved.is_empty() && now.phase() == then.phase() && now.to_act() == then.to_act())
        .then_some((new, old))
}

//! How a new play lines up with the old one, and the edits that this amounts to.

use std::collections::BTreeSet;

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::original::{Original, changes_hands, makers};
use quiver_replay::play::{Action, Play, Step};
use quiver_replay::{Json, Observation};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditKind {
    Drop,
    Insert,
    Move,
    Replace,
}

/// One difference between the old play and the new.
#[derive(Debug, Clone, Serialize)]
pub struct Edit {
    pub kind: EditKind,
    /// Absent for an insert.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_step: Option<usize>,
    /// Absent for a drop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_step: Option<usize>,
    /// Unknown only if it was dropped by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Json>,
    /// The old decision that it replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Json>,
    pub by: Vec<String>,
    pub phase: String,
}

/// Both lists have an entry for each new step, the start included.
#[derive(Debug, Clone)]
pub(super) struct Layout {
    /// The old step whose decision, or whose place, it has.
    pub sources: Vec<Option<usize>>,
    /// The old step whose observation it is held to. This is the one before the next kept decision.
    pub stands_for: Vec<Option<usize>>,
    /// The new and old steps of each decision that is out of its order.
    pub moved: Vec<(usize, usize)>,
    pub edits: Vec<Edit>,
}

impl Edit {
    pub(super) fn new(kind: EditKind, action: Option<&Action>, before: &Observation) -> Self {
        let decision = action.map(Action::to_json);
        Self {
            kind,
            old_step: None,
            new_step: None,
            by: makers(decision.as_ref().unwrap_or(&Json::Null), before),
            decision,
            replaces: None,
            phase: before.phase().to_owned(),
        }
    }
}

impl Layout {
    /// `sources` gives the old step of each new one that is an old decision.
    pub fn new(
        old: &Play,
        original: &Original,
        steps: &[Step],
        seen: &[Observation],
        sources: &[Option<usize>],
    ) -> Self {
        let mut sources: Vec<_> = [Some(0)].iter().chain(sources).copied().collect();
        let in_order = in_order(&sources, old.steps.len());
        let mut used: BTreeSet<usize> = sources.iter().flatten().copied().collect();
        let mut layout = Self {
            sources: Vec::new(),
            stands_for: vec![None; seen.len()],
            moved: Vec::new(),
            edits: Vec::new(),
        };
        for pair in in_order.windows(2) {
            let [(new_first, old_first), (new_end, old_end)] = [pair[0], pair[1]];
            let mut next_old = old_first + 1;
            for new in new_first + 1..new_end {
                let (action, before) = (&steps[new - 1].action, &seen[new - 1]);
                let edit = |kind, old_step| Edit {
                    old_step,
                    new_step: Some(new),
                    ..Edit::new(kind, Some(action), before)
                };
                if let Some(source) = sources[new] {
                    layout.moved.push((new, source));
                    layout.edits.push(edit(EditKind::Move, Some(source)));
                    continue;
                }
                // A new decision where the same player's was dropped takes its place.
                let takes_place = |&step: &usize| {
                    let (then, was) = (&original.seen[step - 1], &old.steps[step - 1].action);
                    !used.contains(&step)
                        && (then.phase() == before.phase() || was == action)
                        && !changes_hands(was, then, before)
                };
                let Some(step) = (next_old..old_end).find(takes_place) else {
                    layout.edits.push(edit(EditKind::Insert, None));
                    continue;
                };
                used.insert(step);
                layout.drop_unused(next_old..step, &used, old, original);
                (sources[new], layout.stands_for[new - 1], next_old) =
                    (Some(step), Some(step - 1), step + 1);
                let was = &old.steps[step - 1].action;
                if was != action {
                    layout.edits.push(Edit {
                        replaces: Some(was.to_json()),
                        ..edit(EditKind::Replace, Some(step))
                    });
                }
            }
            layout.drop_unused(next_old..old_end, &used, old, original);
            layout.stands_for[new_end - 1] = Some(old_end - 1);
        }
        Self { sources, ..layout }
    }

    fn drop_unused(
        &mut self,
        steps: std::ops::Range<usize>,
        used: &BTreeSet<usize>,
        old: &Play,
        original: &Original,
    ) {
        self.edits.extend(steps.filter(|step| !used.contains(step)).map(|step| Edit {
            old_step: Some(step),
            ..Edit::new(EditKind::Drop, old.action_at(step), &original.seen[step - 1])
        }));
    }

    /// The new step at which what was said of an old one belongs.
    pub fn place_of(&self, old: usize) -> usize {
        let moved = self.moved.iter().find(|&&(_, source)| source == old).map(|&(new, _)| new);
        let held = || self.stands_for.iter().position(|step| step.is_some_and(|step| step >= old));
        moved.or_else(held).unwrap_or(self.stands_for.len() - 1)
    }
}

/// The new and old steps of the most decisions that keep their order, from the start to just past the end.
fn in_order(sources: &[Option<usize>], last_old: usize) -> Vec<(usize, usize)> {
    let old: Vec<_> = (0..=last_old).map(Some).collect();
    let equal =
        capture_diff_slices(Algorithm::Myers, &old, sources).into_iter().flat_map(|op| match op {
            DiffOp::Equal { old_index, new_index, len } => {
                (new_index..new_index + len).zip(old_index..)
            }
            _ => (0..0).zip(0..),
        });
    equal.chain([(sources.len(), last_old + 1)]).collect()
}

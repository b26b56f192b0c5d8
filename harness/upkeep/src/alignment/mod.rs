//! How a new play lines up with an old one, and the edits that this amounts to.

mod carry;
mod contrast;
mod distance;
mod guide;
mod pairing;
mod shortest;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::contrast::{Contrast, contrast};
pub(crate) use self::distance::{Drift, EXACT, OUT_OF_STEP, SAME, SLIGHT};
pub use self::guide::changes_hands;
pub(crate) use self::guide::{Guide, makers};
pub(crate) use self::pairing::Source;
use self::pairing::pair;
use quiver_replay::play::{Action, Step};
use quiver_replay::{Json, Observation};

/// How many old steps one drop or move may span.
pub(crate) const REACH: usize = 150;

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
    /// The kind of the old decision, or for an insert of the new one.
    pub decision_kind: String,
    pub by: Vec<String>,
    pub phase: String,
    /// What the old decision did is no longer done. A replacement that loses nothing is a respelling.
    pub lost: bool,
}

/// A play as it went: its decisions, and an observation for its start and after each.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub steps: &'a [Step],
    pub seen: &'a [Observation],
}

/// Both lists have an entry for each new step, the start included.
#[derive(Debug, Clone)]
pub(crate) struct Alignment {
    pub sources: Vec<Source>,
    /// The old step whose observation it is held to.
    pub stands_for: Vec<Option<usize>>,
    pub edits: Vec<Edit>,
}

impl Edit {
    pub(crate) fn new(
        kind: EditKind,
        guide: &Guide,
        action: Option<&Action>,
        before: &Observation,
    ) -> Self {
        let decision = action.map(Action::to_json);
        Self {
            kind,
            old_step: None,
            new_step: None,
            by: makers(decision.as_ref().unwrap_or(&Json::Null), before),
            decision_kind: action.map(|action| guide.kind(action)).unwrap_or_default(),
            decision,
            replaces: None,
            phase: before.phase().to_owned(),
            lost: false,
        }
    }

    pub(crate) fn dropping(guide: &Guide, old: usize) -> Self {
        let edit = Self::new(EditKind::Drop, guide, guide.action(old), &guide.seen[old - 1]);
        Self { old_step: Some(old), ..edit }
    }

    pub(crate) fn inserting(guide: &Guide, new: Course, step: usize) -> Self {
        let (action, before) = (&new.steps[step - 1].action, &new.seen[step - 1]);
        Self { new_step: Some(step), ..Self::new(EditKind::Insert, guide, Some(action), before) }
    }
}

impl Alignment {
    pub fn between(guide: &Guide, new: Course) -> Self {
        Self::of(guide, new, pair(guide, new))
    }

    pub fn of(guide: &Guide, new: Course, sources: Vec<Source>) -> Self {
        let (new_end, old_end) = (new.seen.len(), guide.seen.len());
        let in_order = (0..new_end).filter_map(|step| Some((step, sources[step].in_order()?)));
        let in_order: Vec<_> = in_order.chain([(new_end, old_end)]).collect();
        let mut is_used = vec![false; old_end];
        sources.iter().filter_map(|it| it.old_step()).for_each(|old| is_used[old] = true);

        let mut alignment = Self { sources, stands_for: vec![None; new_end], edits: Vec::new() };
        let mut last_held = None;
        for (&(new_from, old_from), &(new_to, old_to)) in in_order.iter().zip(&in_order[1..]) {
            let dropped: Vec<_> = (old_from + 1..old_to).filter(|&old| !is_used[old]).collect();
            // The position before the next old decision is the one that the old play had there. But
            // the engine need not have done what was dropped, and a play may have been played on.
            let choices: Vec<_> = match (new_to - new_from - 1, old_to - old_from - 1) {
                (0, passed) if passed == dropped.len() => {
                    (old_from..old_to).rev().map(|old| (new_from, old)).collect()
                }
                (_, 0) if new_to == new_end && alignment.only_inserts_after(new_from) => {
                    (new_from..new_to).map(|step| (step, old_from)).collect()
                }
                _ => vec![(new_to - 1, old_to - 1)],
            };
            let (step, old) = nearest(guide, new, last_held, &choices);
            alignment.stands_for[step] = Some(old);
            last_held = Some((step, old));

            (new_from + 1..new_to).for_each(|step| alignment.note_edit(guide, new, step));
            alignment.edits.extend(dropped.into_iter().map(|old| Edit::dropping(guide, old)));
            if new_to < new_end {
                alignment.note_edit(guide, new, new_to);
            }
        }
        alignment.find_losses(guide, new);
        alignment
    }

    /// The new step at which what was said of an old one belongs.
    pub fn place_of(&self, old: usize) -> usize {
        let moved = self.sources.iter().position(|&source| source == Source::Moved(old));
        let held = || self.stands_for.iter().position(|&held| held == Some(old));
        let next = || self.sources.iter().position(|it| it.in_order().is_some_and(|it| it > old));
        moved.or_else(held).unwrap_or_else(|| next().unwrap_or(self.sources.len()) - 1)
    }

    /// The new and old steps of each decision that is out of its order.
    pub fn moved(&self) -> impl Iterator<Item = (usize, usize)> {
        let moves = self.edits.iter().filter(|edit| edit.kind == EditKind::Move);
        moves.filter_map(|edit| edit.new_step.zip(edit.old_step))
    }

    /// For each new step, the old one that it is held to whole: no moved decision has then been
    /// made in only one of the plays.
    fn firm(&self) -> Vec<Option<usize>> {
        let mut firm = self.stands_for.clone();
        for (new, old) in self.moved() {
            for (step, held) in firm.iter_mut().enumerate() {
                *held = held.filter(|&held| (new <= step) == (old <= held));
            }
        }
        firm
    }

    fn only_inserts_after(&self, step: usize) -> bool {
        self.sources[step + 1..].iter().all(|&source| source == Source::Inserted)
    }

    fn note_edit(&mut self, guide: &Guide, new: Course, step: usize) {
        let (source, edit) = (self.sources[step], || Edit::inserting(guide, new, step));
        let (old_step, action) = (source.old_step(), &new.steps[step - 1].action);
        self.edits.push(match (source, old_step.and_then(|old| guide.action(old))) {
            (Source::Inserted, _) => edit(),
            (Source::Moved(_), _) => Edit { kind: EditKind::Move, old_step, ..edit() },
            (Source::InOrder(_), Some(was)) if was != action => Edit {
                kind: EditKind::Replace,
                old_step,
                replaces: Some(was.to_json()),
                decision_kind: guide.kind(was),
                ..edit()
            },
            (Source::InOrder(_), _) => return,
        });
    }

    /// A dropped or replaced decision is lost if the state differs more after it than before.
    fn find_losses(&mut self, guide: &Guide, new: Course) {
        let firm = self.firm().into_iter().enumerate().filter_map(|(step, old)| Some((step, old?)));
        let firm: Vec<_> = firm.collect();
        for edit in self.edits.iter_mut().filter(|edit| edit.kind != EditKind::Move) {
            let Some(old) = edit.old_step.filter(|&old| !guide.is_quiet(old)) else { continue };
            let (before, after) = firm.split_at(firm.partition_point(|&(_, held)| held < old));
            let drift = Drift::at(before.last().map(|&(step, old)| (old, &new.seen[step])));
            edit.lost = after
                .first()
                .is_none_or(|&(step, old)| guide.distance(old, &new.seen[step], &drift) >= EXACT);
        }
    }
}

/// Of pairs of a new step and an old one, the first whose observations are nearest.
fn nearest(
    guide: &Guide,
    new: Course,
    last_held: Option<(usize, usize)>,
    choices: &[(usize, usize)],
) -> (usize, usize) {
    if let [only] = choices {
        return *only;
    }
    let drift = Drift::at(last_held.map(|(step, old)| (old, &new.seen[step])));
    let distances = choices.iter().map(|&(step, old)| {
        let (now, then) = (&new.seen[step], &guide.seen[old]);
        let apart =
            usize::from(now.phase() != then.phase()) + usize::from(now.to_act() != then.to_act());
        (guide.distance(old, now, &drift) + OUT_OF_STEP * apart as f64, (step, old))
    });
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(choices[0], |(_, pair)| pair)
}

//! Lines up two series of observations, for a play whose old decisions are not known.

use std::cell::OnceCell;

use super::distance::{Drift, SAME};
use super::layout::{Edit, EditKind, Layout};
use super::line::OUT_OF_STEP;
use super::original::Original;
use super::search::REACH;
use quiver_replay::Observation;
use quiver_replay::play::Step;

impl Layout {
    /// Steps pair up in order, however they differ, except where passing over some on one side
    /// comes clearly nearer. So a difference is held against the old game unless an edit explains it.
    pub fn by_observations(original: &Original, steps: &[Step], seen: &[Observation]) -> Self {
        let mut pairs: Vec<(usize, usize)> = Vec::new();
        let (mut new, mut old) = (0, 0);
        while new < seen.len() && old < original.seen.len() {
            let drift = OnceCell::new();
            let drift = || {
                drift.get_or_init(|| {
                    pairs
                        .last()
                        .map_or_else(Drift::default, |&(new, old)| original.drift(old, &seen[new]))
                })
            };
            let is_in_step = |new: usize, old: usize| {
                let (now, then) = (&seen[new], &original.seen[old]);
                now.phase() == then.phase() && now.to_act() == then.to_act()
            };
            let distance = |new: usize, old: usize| original.distance(old, &seen[new], drift);
            let here = distance(new, old) + if is_in_step(new, old) { 0.0 } else { OUT_OF_STEP };
            if here >= SAME {
                // An edit that changes the game for good shows only in the length of the play.
                let surplus = (seen.len() - new) as isize - (original.seen.len() - old) as isize;
                let others =
                    (1..=REACH as isize).flat_map(|skip| [skip, -skip]).filter_map(|skip| {
                        let (new, old) =
                            (new + skip.max(0).unsigned_abs(), old + skip.min(0).unsigned_abs());
                        if new >= seen.len() || old >= original.seen.len() || !is_in_step(new, old)
                        {
                            return None;
                        }
                        let distance = distance(new, old);
                        let evens_out = (surplus - skip).abs() < surplus.abs();
                        (distance < SAME || evens_out)
                            .then(|| (distance + SAME + 0.01 * skip.abs() as f64, new, old))
                    });
                let nearest =
                    others.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(cost, ..)| cost < here);
                (new, old) = nearest.map_or((new, old), |(_, new, old)| (new, old));
            }
            pairs.push((new, old));
            (new, old) = (new + 1, old + 1);
        }
        Self::of_pairs(original, steps, seen, &pairs)
    }

    fn of_pairs(
        original: &Original,
        steps: &[Step],
        seen: &[Observation],
        pairs: &[(usize, usize)],
    ) -> Self {
        let mut layout = Self {
            sources: vec![None; seen.len()],
            stands_for: vec![None; seen.len()],
            moved: Vec::new(),
            edits: Vec::new(),
        };
        let (mut next_new, mut next_old) = (0, 0);
        for &(new, old) in pairs.iter().chain([&(seen.len(), original.seen.len())]) {
            if new < seen.len() {
                layout.stands_for[new] = Some(old);
                layout.sources[new] = (new == next_new && old == next_old).then_some(old);
            }
            // Between two pairs, the first decision is the kept one. At the end there is none.
            let shift = usize::from(new < seen.len());
            layout.edits.extend((next_old + shift..old + shift).map(|step| Edit {
                old_step: Some(step),
                ..Edit::new(EditKind::Drop, None, &original.seen[step - 1])
            }));
            layout.edits.extend((next_new + shift..new + shift).map(|step| Edit {
                new_step: Some(step),
                ..Edit::new(EditKind::Insert, Some(&steps[step - 1].action), &seen[step - 1])
            }));
            (next_new, next_old) = (new + 1, old + 1);
        }
        layout
    }
}

//! Of all the edits that a play needs, those that some causes call for.
//!
//! A cause calls for the edit at the place where it first shows, and for all others of that sort.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Played;
use crate::alignment::{Alignment, Edit, EditKind, Guide, Source};
use quiver_replay::changes::{Manner, Tally};
use quiver_replay::{Observation, Play};

/// Decisions change places as a whole or not at all, so all moves are of one sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sort<'a> {
    Move,
    /// With the phase and the kind of decision.
    Drop(&'a str, &'a str),
    Other(&'a str, &'a str),
}

/// The play with only those edits, and its sources. An old step that stays has its old observation.
pub(super) fn only_for(
    tallies: &[Tally],
    guide: &Guide,
    played: &Played,
    alignment: &Alignment,
) -> (Played, Vec<Source>) {
    let sorts = sorts(tallies, alignment);
    let (mut restored, mut omitted) = (BTreeSet::new(), BTreeSet::new());
    let mut continues_at = None;
    for edit in &alignment.edits {
        // One decision may have become several.
        let is_a_part = edit.kind == EditKind::Insert && edit.new_step == continues_at;
        if !is_a_part && !sorts.contains(&Sort::of(edit)) {
            restored.extend(edit.old_step);
            omitted.extend(edit.new_step);
        } else if is_a_part || edit.kind == EditKind::Replace && !edit.lost {
            continues_at = edit.new_step.map(|step| step + 1);
        }
    }

    let mut chosen = Played::unchecked(Play::new(played.play.start.clone()), Vec::new());
    let mut sources = Vec::new();
    let mut push = |source, step: Option<&_>, seen: &Observation, hash| {
        sources.push(source);
        chosen.play.steps.extend(step.cloned());
        chosen.seen.push(seen.clone());
        chosen.hashes.push(hash);
    };
    let last = Source::InOrder(guide.seen.len());
    for (new, &source) in alignment.sources.iter().chain([&last]).enumerate() {
        let later = restored.split_off(&source.in_order().map_or(0, |old| old + 1));
        for old in std::mem::replace(&mut restored, later) {
            push(Source::InOrder(old), guide.steps.get(old - 1), &guide.seen[old], None);
        }
        if source != last && !omitted.contains(&new) {
            let step = new.checked_sub(1).map(|at| &played.play.steps[at]);
            push(source, step, &played.seen[new], played.hashes[new]);
        }
    }
    (chosen, sources)
}

fn sorts<'a>(tallies: &[Tally], alignment: &'a Alignment) -> BTreeSet<Sort<'a>> {
    // The old step before which each edit stands. The first at a place is what the engine met.
    let mut by_place = BTreeMap::new();
    for edit in &alignment.edits {
        let earlier = &alignment.sources[..edit.new_step.unwrap_or(0)];
        let after_kept =
            earlier.iter().rev().find_map(|source| source.in_order()).map(|old| old + 1);
        for place in edit.old_step.into_iter().chain(after_kept) {
            by_place.entry(place).or_insert(edit);
        }
    }
    let causes: BTreeSet<_> = tallies.iter().map(|tally| &tally.cause).collect();
    let edit_of = |cause: &String| {
        let own = tallies.iter().filter(|tally| tally.cause == *cause);
        // What a cause shows later may only be the play being out of step, unless it stops the play.
        let first = own.clone().min_by_key(|tally| tally.step());
        let shown = first.into_iter().chain(own.filter(|tally| tally.kind.is_a_stop()));
        let mut places = shown.flat_map(|tally| match tally.kind.manner {
            Manner::Refused | Manner::Failed(_) => [tally.step(), tally.step().saturating_sub(1)],
            _ => [tally.step() + 1, tally.step()],
        });
        places.find_map(|place| by_place.get(&place).copied())
    };
    causes.into_iter().filter_map(edit_of).map(Sort::of).collect()
}

impl<'a> Sort<'a> {
    fn of(edit: &'a Edit) -> Self {
        match edit.kind {
            EditKind::Move => Self::Move,
            EditKind::Drop if !edit.lost => Self::Drop(&edit.phase, &edit.decision_kind),
            // A forbidden decision is dropped here and replaced there.
            _ => Self::Other(&edit.phase, &edit.decision_kind),
        }
    }
}

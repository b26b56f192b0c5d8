//! The new case: its play, with all that people wrote in the old one, and its expectations.

use std::collections::BTreeSet;

use super::{GiveUp, Reach, Repaired, cause};
use crate::alignment::{Alignment, Course, Edit, EditKind, Guide, Source};
use quiver_replay::changes::Tally;
use quiver_replay::corpus::Case;
use quiver_replay::engine::{Pace, Session, Stop};
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::observation::ReplyHash;
use quiver_replay::observation::with_sorted_sets;
use quiver_replay::play::{Rolls, Step};
use quiver_replay::rewrite::{Basis, NewCase, StepMap};
use quiver_replay::{Json, Observation, Play, Result};

/// A play, and what the engine showed at each step.
#[derive(Clone)]
pub(super) struct Played {
    pub play: Play,
    pub seen: Vec<Observation>,
    pub hashes: Vec<Option<ReplyHash>>,
}

pub(super) struct Draft<'a> {
    case: &'a Case,
    /// The old steps after its last follow as they were.
    guide: Guide<'a>,
    played: Played,
    /// If only some of the edits are made: the play with those, which the engine need not follow.
    chosen: Option<Played>,
    alignment: Alignment,
    played_on: usize,
    stores_rolls: bool,
}

impl Played {
    pub fn unchecked(play: Play, seen: Vec<Observation>) -> Self {
        Self { hashes: vec![None; seen.len()], play, seen }
    }

    /// Assertions and invariants are left for the next run to judge.
    pub fn by(session: &mut Session, play: Play) -> Result<Self, (usize, Stop)> {
        let mut feed = session.feed(&play.start, &play.steps, Pace::Ahead);
        let replies = (0..=play.steps.len()).map(|step| {
            let reply = feed.next_hash().and_then(|hash| Ok((feed.observation()?, Some(hash))));
            reply.map_err(|stop| (step, stop))
        });
        let (seen, hashes) = replies.collect::<Result<_, _>>()?;
        Ok(Self { play, seen, hashes })
    }

    /// The same, once it has been played straight through with the same outcome.
    pub fn checked(self, session: &mut Session) -> Result<Self, GiveUp> {
        let again = Self::by(session, self.play).map_err(|(_, stop)| match stop {
            Stop::Abort(error) => GiveUp::Error(error),
            _ => GiveUp::Unrepeatable,
        })?;
        let (rules, mut pairs) = (&session.engine().rules, self.seen.iter().zip(&again.seen));
        let agrees =
            pairs.all(|(one, other)| rules.compare(&one.compared, &other.compared).is_empty());
        if agrees { Ok(again) } else { Err(GiveUp::Unrepeatable) }
    }

    /// Whether it makes the old decisions with the old dice, in the old phases.
    pub fn is_the_old_course(&self, guide: &Guide, case: &Case) -> bool {
        self.play.digest() == case.play.up_to(guide.last_step()).digest()
            && self.seen.iter().zip(&guide.seen).all(|(now, then)| now.phase() == then.phase())
    }

    pub fn course(&self) -> Course<'_> {
        Course { steps: &self.play.steps, seen: &self.seen }
    }
}

impl<'a> Draft<'a> {
    pub fn new(case: &'a Case, guide: Guide<'a>, played: Played, stores_rolls: bool) -> Self {
        let alignment = Alignment::between(&guide, played.course());
        Self { case, guide, played, chosen: None, alignment, played_on: 0, stores_rolls }
    }

    pub fn played(&self) -> &Played {
        &self.played
    }

    pub fn into_played(self) -> Played {
        self.played
    }

    pub fn last_old_step(&self) -> usize {
        self.guide.last_step()
    }

    pub fn has_edits(&self) -> bool {
        !self.alignment.edits.is_empty()
    }

    pub fn first_edited_step(&self) -> Option<usize> {
        self.alignment.edits.first().and_then(|edit| edit.old_step.or(edit.new_step))
    }

    pub fn lost(&self) -> usize {
        self.alignment.edits.iter().filter(|edit| edit.lost).count()
    }

    /// The first old step of one of these kinds that is gone, though the game misses it or takes
    /// another of its kind.
    pub fn wrongly_dropped(&self, kinds: &BTreeSet<String>) -> Option<usize> {
        let is_taken =
            |kind| self.played.play.steps.iter().any(|it| self.guide.kind(&it.action) == kind);
        let edits = self.alignment.edits.iter().filter(|edit| kinds.contains(&edit.decision_kind));
        edits
            .filter(|edit| edit.lost || is_taken(edit.decision_kind.clone()))
            .find_map(|edit| edit.old_step)
    }

    pub fn keep_only_edits_for(&mut self, tallies: &[Tally]) {
        let (chosen, sources) =
            cause::only_for(tallies, &self.guide, &self.played, &self.alignment);
        self.alignment = Alignment::of(&self.guide, chosen.course(), sources);
        self.chosen = Some(chosen);
    }

    /// `longer` goes on from where the draft ends, in place of the rest of the `whole` old play.
    pub fn play_on(&mut self, whole: Guide<'a>, longer: Played) {
        let dropped = (self.guide.last_step() + 1..=whole.last_step())
            .map(|old| Edit { lost: !whole.is_quiet(old), ..Edit::dropping(&whole, old) });
        self.alignment.edits.extend(dropped);
        self.alignment.sources.resize(longer.seen.len(), Source::Inserted);
        self.alignment.stands_for.resize(longer.seen.len(), None);
        self.played_on = longer.seen.len() - self.played.seen.len();
        (self.guide, self.played) = (whole, longer);
    }

    /// What the new case reaches, and what only the old one did.
    pub fn reach(&self) -> (Reach, Reach) {
        let mut reached = Reach::of(&self.guide, self.kept().course());
        reached.add(&Reach::of(&self.guide, self.played.course()));
        let mut left =
            Reach::of(&self.guide, Course { steps: self.old_steps(), seen: &self.guide.seen });
        left.marks.extend(self.case.expected.marks().filter(|_| self.rest().is_empty()).cloned());
        let respelt =
            self.alignment.edits.iter().filter(|it| it.kind == EditKind::Replace && !it.lost);
        respelt.for_each(|edit| _ = left.decisions.remove(&edit.decision_kind));
        reached
            .decisions
            .extend(self.rest().map(|old| self.guide.kind(&self.case.play.steps[old - 1].action)));
        left.remove(&reached);
        (reached, left)
    }

    /// Nothing, if the case is as it was.
    pub fn new_case(&self) -> Result<Option<(NewCase, Repaired)>> {
        let (new, by_hand) = (self.kept(), !self.case.expected.belongs_to(&self.case.play));
        let expectations = self.alignment.expectations(&self.guide, &new.seen);
        let (play, rerolled) =
            if by_hand { (self.case.play.clone(), 0) } else { self.play(&expectations) };
        if !by_hand && !self.has_edits() && rerolled + self.played_on == 0 {
            return Ok(None);
        }
        let (mut writer, differs_at) = self.write(new, &expectations);
        let (old, rules) = (&self.case.expected, self.guide.rules);
        writer.copy(old, self.guide.seen.len()..old.steps(), rules)?;
        let beyond = if old.is_pending() { old.phases() } else { &[] };
        let marks = self.played.seen.iter().flat_map(|seen| &seen.marks);
        let marks = marks.chain(old.marks().filter(|_| !self.rest().is_empty()));
        let expected = writer.finish(&play).also_visiting(beyond).with_marks(marks);

        let sources = self.alignment.sources.iter().map(|source| source.old_step());
        let steps = StepMap {
            decisions: sources.chain(self.rest().map(Some)).collect(),
            observations: self
                .alignment
                .stands_for
                .iter()
                .copied()
                .chain(self.rest().map(Some))
                .collect(),
        };
        let recorded =
            (0..new.seen.len()).filter(|&step| self.alignment.stands_for[step].is_none());
        let repaired = Repaired {
            case: self.case.file.name.clone(),
            by_hand,
            decisions: play.steps.len(),
            edits: self.alignment.edits.clone(),
            recorded: recorded.collect(),
            lost: self.lost(),
            rerolled,
            played_on: self.played_on,
            differs_at,
            sent: 0,
            may_fail: differs_at.is_some()
                || !self.rest().is_empty()
                || self.chosen.is_some()
                || play != play.without_assertions()
                || new.seen.iter().any(|seen| !seen.violations.is_empty()),
        };
        let basis = Basis::Observed(self.played.play.clone().into(), self.observed());
        Ok(Some((NewCase { steps, ..NewCase::new(play, expected, basis) }, repaired)))
    }

    fn kept(&self) -> &Played {
        self.chosen.as_ref().unwrap_or(&self.played)
    }

    fn old_steps(&self) -> &[Step] {
        &self.guide.steps[..self.guide.steps.len().min(self.guide.last_step())]
    }

    /// The old steps beyond the guide.
    fn rest(&self) -> std::ops::Range<usize> {
        self.guide.seen.len()..self.guide.steps.len() + 1
    }

    /// The new play, and how many steps away from any edit have other dice.
    fn play(&self, expectations: &[Json]) -> (Play, usize) {
        let (old, new, alignment) = (&self.case.play, self.kept(), &self.alignment);
        let (mut play, mut rerolled) =
            (Play { notes: old.notes.clone(), ..new.play.without_assertions() }, 0);
        for (step, source) in alignment.sources.iter().map(|it| it.old_step()).enumerate() {
            let is_edited = source.is_none()
                || alignment.stands_for[step] != source
                || source.and_then(|source| old.action_at(source)) != play.action_at(step);
            let is_rerolled = source.is_some_and(|source| faces(old, source) != faces(&play, step));
            if is_rerolled || is_edited && self.stores_rolls {
                // A die that is expected and not rolled keeps its face, for when it is rolled again.
                let (rolled, expected) =
                    (new.seen[step].rolls(), Observation::stored(expectations[step].clone()));
                let owed = expected.rolls().iter().filter(|roll| !rolled.contains(roll));
                play.set_rolls(step, Rolls::seen(rolled.iter().chain(owed)));
            }
            rerolled += usize::from(is_rerolled && !is_edited);
            if let Some((at, source)) = step.checked_sub(1).zip(source) {
                play.steps[at].notes = old.steps[source - 1].notes.clone();
            }
        }
        for step in 0..=self.guide.last_step() {
            let dropped = old.steps.get(step.wrapping_sub(1)).filter(|it| {
                !it.notes.is_empty()
                    && alignment.sources.iter().all(|it| it.old_step() != Some(step))
            });
            if dropped.is_some() || !old.assertions_at(step).is_empty() {
                let place = alignment.place_of(step);
                play.assertions_at_mut(place).extend_from_slice(old.assertions_at(step));
                dropped.into_iter().for_each(|dropped| play.add_notes(place, &dropped.notes));
            }
        }
        play.steps.extend_from_slice(&old.steps[self.guide.last_step()..]);
        (play, rerolled)
    }

    /// The expectations, and the first step that does not meet them.
    fn write(&self, new: &Played, expectations: &[Json]) -> (Writer, Option<usize>) {
        let (rules, mut differs_at) = (self.guide.rules, None);
        let mut writer = Writer::new(rules);
        for (step, (expected, seen)) in expectations.iter().zip(&new.seen).enumerate() {
            let is_exact = with_sorted_sets(expected) == with_sorted_sets(&seen.compared);
            let is_sound =
                seen.violations.is_empty() && rules.unusable_keys(&seen.compared).is_none();
            writer.push(expected, new.hashes[step].filter(|_| is_exact && is_sound));
            if differs_at.is_none()
                && !is_exact
                && !rules.compare(expected, &seen.compared).is_empty()
            {
                differs_at = Some(step);
            }
        }
        (writer, differs_at)
    }

    /// What other processes must confirm.
    fn observed(&self) -> Expected {
        let mut writer = Writer::new(self.guide.rules);
        let replies = self.played.seen.iter().zip(&self.played.hashes);
        replies.for_each(|(seen, hash)| writer.push(&seen.compared, *hash));
        writer.finish(&self.played.play)
    }
}

fn faces(play: &Play, step: usize) -> &[Json] {
    step.checked_sub(1).map_or(play.start.rolls(), |at| &play.steps[at].rolls)
}

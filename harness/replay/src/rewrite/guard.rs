//! Carries a case's bugs into what replaces it, and refuses whatever would edit one away.
//!
//! The engine is asked only where the way to a bug's failure, or its check, is touched.

use super::NewCase;
use crate::bugs::{Link, Needs, RecordedFailure};
use crate::compare::Choice;
use crate::corpus::Case;
use crate::engine::{Pace, Session};
use crate::expected::Expected;
use crate::failure::{Failure, Place, Verdict};
use crate::judge::Criteria;
use crate::replay::{Replay, Seen};
use crate::{Play, Problem, Remedy, Result};

/// The members of a play's header that say what an audit is to do.
const AUDIT_NOTES: [&str; 3] = ["check", "tries", "bot"];

pub(super) struct Guard<'a> {
    pub case: &'a Case,
    /// As stored, even if the play has been edited since.
    pub old: &'a Expected,
    pub new: &'a NewCase,
}

/// What the engine does at the step where a bug failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sighting {
    /// All that the bug records.
    Whole,
    /// Some of its wrong values.
    Part,
    /// The right thing.
    Absent,
    /// Something else, or the play stops earlier.
    Unclear,
}

impl Guard<'_> {
    pub fn carry(&self, links: &[Link]) -> Result<Result<Vec<Link>, Problem>> {
        let mut carried = Vec::new();
        for link in links {
            let failure = match &link.failure {
                Some(failure) => match self.carry_failure(link, failure)? {
                    Ok(failure) => failure,
                    Err(problem) => return Ok(Err(problem)),
                },
                None => None,
            };
            carried.push(Link { failure, ..link.clone() });
        }
        Ok(Ok(carried))
    }

    fn carry_failure(
        &self,
        link: &Link,
        old: &RecordedFailure,
    ) -> Result<Result<Option<RecordedFailure>, Problem>> {
        let (was, new) = (&self.case.play, self.new);
        // A play that was cut short by hand has nothing left to guard, and cannot close its bug.
        if old.step > was.steps.len() && new.play == *was && !old.is(Verdict::Diverged) {
            return Ok(Ok(Some(old.clone())));
        }
        let moved = self.moved(link, old);
        let mut now = Sighting::Unclear;
        let mut keeps_the_step = false;
        if let Some(moved) = &moved {
            keeps_the_step = self.keeps_the_step(old, moved.step)?;
            if keeps_the_step && self.keeps_the_way(old, moved.step) && moved == old {
                return Ok(Ok(Some(old.clone())));
            }
            now = self.look(&new.play, &new.expected, moved)?;
            keeps_the_step |= new.respelt.is_some();
        }
        if now != Sighting::Whole {
            let is_refused = match keeps_the_step {
                true => now == Sighting::Absent && self.is_live(old)?,
                false => !link.fixed || self.is_live(old)? || self.is_live_after_the_edits(old)?,
            };
            if is_refused {
                return Ok(Err(self.refusal(link, old)));
            }
        }
        // If a decision on the way is gone and the bug with it, a pass must not count as a fix.
        let is_same_check =
            now == Sighting::Whole || keeps_the_step && self.keeps_the_decisions(old);
        let renews = is_same_check && old.missing_from_play(was).is_none();
        Ok(Ok(moved.map(|moved| if renews { self.renewed(moved, old) } else { moved })))
    }

    /// The record at its new step and in its new spelling, unless its decision is gone.
    fn moved(&self, link: &Link, old: &RecordedFailure) -> Option<RecordedFailure> {
        let place = |origins: &[Option<usize>]| origins.iter().position(|it| *it == Some(old.step));
        let decided = place(&self.new.steps.decisions)?;
        let observed = place(&self.new.steps.observations).filter(|_| old.is(Verdict::Diverged));
        let respelt = self.new.respelt.iter().flatten().find(|it| it.bug == link.bug);
        let spelt = respelt.and_then(|it| it.failure.as_ref()).unwrap_or(old);
        Some(RecordedFailure { step: observed.unwrap_or(decided), ..spelt.clone() })
    }

    fn renewed(&self, moved: RecordedFailure, old: &RecordedFailure) -> RecordedFailure {
        let Needs { decisions, lines, invariants, request } = moved.needs_in(&self.new.play);
        let decisions = decisions.filter(|_| old.needs.decisions.is_some());
        let request = request.filter(|_| moved.step == old.step);
        RecordedFailure { needs: Needs { decisions, lines, invariants, request }, ..moved }
    }

    /// Whether the failing decision, its assertions, its audit and the values that it got wrong
    /// are all as they were.
    fn keeps_the_step(&self, old: &RecordedFailure, step: usize) -> Result<bool> {
        let (was, play) = (&self.case.play, &self.new.play);
        let lines = RecordedFailure { step, ..old.clone() }.needs_in(play).lines;
        let keeps_the_check = self.is_kept(old.step)
            && old.needs_in(was).lines.iter().all(|line| lines.contains(line))
            && AUDIT_NOTES.iter().all(|name| was.notes.get(name) == play.notes.get(name));
        if !keeps_the_check || !old.is(Verdict::Diverged) {
            return Ok(keeps_the_check);
        }
        if old.step >= self.old.steps() || step >= self.new.expected.steps() {
            return Ok(false);
        }
        let (mut before, mut after) = (self.old.cursor(), self.new.expected.cursor());
        let mut touches = false;
        self.case.engine.rules.merge(before.seek(old.step)?, after.seek(step)?, |found| {
            touches |= old.is_abridged() || old.lists_path(&found.pointer());
            Choice::Keep
        });
        Ok(!touches)
    }

    /// Whether the engine is sent just the same up to the failure.
    fn keeps_the_way(&self, old: &RecordedFailure, step: usize) -> bool {
        self.case.play.up_to(old.step).digest() == self.new.play.up_to(step).digest()
    }

    fn keeps_the_decisions(&self, old: &RecordedFailure) -> bool {
        let is_respelt =
            |step| self.new.respelt.is_some() && self.new.steps.decisions.contains(&Some(step));
        (1..=old.step).all(|step| is_respelt(step) || self.is_kept(step))
    }

    fn is_kept(&self, old: usize) -> bool {
        let place = self.new.steps.decisions.iter().position(|it| *it == Some(old));
        place.is_some_and(|new| self.new.play.action_at(new) == self.case.play.action_at(old))
    }

    fn is_live(&self, old: &RecordedFailure) -> Result<bool> {
        Ok(matches!(self.look(&self.case.play, self.old, old)?, Sighting::Whole | Sighting::Part))
    }

    /// A bug that is back may lie behind a step that the old play no longer gets past. So this
    /// makes the old failing step at the end of the new way there.
    fn is_live_after_the_edits(&self, old: &RecordedFailure) -> Result<bool> {
        let failing = old.step.checked_sub(1).and_then(|at| self.case.play.steps.get(at));
        let Some(failing) = failing else { return Ok(false) };
        let decisions = &self.new.steps.decisions;
        let later = decisions.iter().position(|it| it.is_some_and(|origin| origin >= old.step));
        let earlier = decisions.iter().rposition(|it| it.is_some_and(|origin| origin < old.step));
        // Inserted decisions may belong before the failing one, or after it.
        for before in earlier.unwrap_or(0)..later.unwrap_or(decisions.len()) {
            let mut play = self.new.play.up_to(before);
            play.steps.push(failing.clone());
            let moved = RecordedFailure { step: before + 1, ..old.clone() };
            if matches!(self.look_for(&play, &moved, (self.old, old.step))?, Sighting::Whole) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn look(&self, play: &Play, expected: &Expected, bug: &RecordedFailure) -> Result<Sighting> {
        self.look_for(play, bug, (expected, bug.step))
    }

    /// Earlier differences and assertions are passed over, so that they hide nothing.
    fn look_for(
        &self,
        play: &Play,
        bug: &RecordedFailure,
        expected: (&Expected, usize),
    ) -> Result<Sighting> {
        if bug.step > play.steps.len() {
            return Ok(Sighting::Unclear);
        }
        let mut way = play.up_to(bug.step).without_assertions();
        if bug.is(Verdict::Diverged) {
            return self.look_at_values(&way, bug, expected);
        }
        *way.assertions_at_mut(bug.step) = play.assertions_at(bug.step).to_vec();
        let criteria = Criteria::of_play(if bug.check.is_some() { play } else { &way })?;
        let (mut session, bug) = (Session::new(&self.case.engine), bug.alone());
        let judgement = criteria.knowing(Some(&bug))?.judge(&mut session, Pace::InTurn)?;
        Ok(match judgement.verdict {
            Verdict::Known => Sighting::Whole,
            Verdict::UnexpectedPass => Sighting::Absent,
            _ => Sighting::Unclear,
        })
    }

    fn look_at_values(
        &self,
        way: &Play,
        bug: &RecordedFailure,
        (expected, step): (&Expected, usize),
    ) -> Result<Sighting> {
        let mut actual = None;
        let mut observer = |seen: Seen| {
            actual = (seen.step == bug.step).then(|| seen.observation.compared.clone());
            Ok(())
        };
        Replay::of(way).observed_by(&mut observer).run(&mut Session::new(&self.case.engine))?;
        let Some(actual) = actual.filter(|_| step < expected.steps()) else {
            return Ok(Sighting::Unclear);
        };
        let difference = self.case.engine.rules.compare(expected.cursor().seek(step)?, &actual);
        let listed = difference.changes.iter().filter(|change| bug.lists(change)).count();
        let is_near =
            difference.changes.iter().any(|it| bug.is_abridged() || bug.lists_path(&it.path));
        let place = Place { step: bug.step, ..Place::start(None) };
        let is_whole = match bug.is_abridged() {
            true => bug.describes(&Failure::differing(Verdict::Diverged, place, difference)),
            false => bug.changes.iter().all(|change| difference.changes.contains(change)),
        };
        Ok(match listed {
            _ if is_whole => Sighting::Whole,
            1.. => Sighting::Part,
            0 if is_near => Sighting::Unclear,
            0 => Sighting::Absent,
        })
    }

    fn refusal(&self, link: &Link, old: &RecordedFailure) -> Problem {
        let (bug, case, step) = (old.bug.clone(), self.case.file.name.clone(), old.step);
        let problem = match link.fixed {
            true => Problem::new(format!("it fails as the fixed bug {bug} did, at step {step}"))
                .remedy(Remedy::Reopen { bug: bug.clone() }),
            false => Problem::new(format!(
                "that would record over the failure of the open bug {bug}, at step {step}"
            ))
            .remedy(Remedy::Close { bug: bug.clone() })
            .remedy(Remedy::Link { bug: bug.clone(), case: case.clone() }),
        };
        problem.remedy(Remedy::Unlink { bug, case })
    }
}

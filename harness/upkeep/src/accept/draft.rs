//! The new expectations of one case, and every reason not to store them.

use std::collections::HashSet;

use quiver_replay::audit::Check;
use quiver_replay::bugs::RecordedFailure;
use quiver_replay::changes::{Kind, Tracker};
use quiver_replay::compare::{Choice, Trail};
use quiver_replay::corpus::Case;
use quiver_replay::engine::{Capability, Session};
use quiver_replay::expected::ids_of;
use quiver_replay::expected::{Cursor, Writer};
use quiver_replay::failure::{Failure, LaterSteps, Place, Verdict};
use quiver_replay::observation::with_sorted_sets;
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::rewrite::{Basis, NewCase, Proposal};
use quiver_replay::{Json, Observation, Play, Problem, Remedy, Result};

use super::renames::Renames;
use super::{Afterwards, Request};

pub(super) fn of(
    session: &mut Session,
    case: &Case,
    request: &Request,
    known: Option<&RecordedFailure>,
) -> Result<Proposal<Afterwards>> {
    let (verdict, rules) = (request.last.verdict, &case.engine.rules);
    let last = request.last.failure.as_ref().filter(|_| verdict == Verdict::Diverged);
    let Some(last) = last.and_then(|last| Some((last.step, last.later.as_ref()?))) else {
        let problem = format!("it {verdict}, and only a divergence can be accepted");
        return Ok(Proposal::Declined(Problem::new(problem)));
    };
    let mut merge = Merge::new(case, request, last, known)?;
    merge.stores_rolls = session.hello()?.can(Capability::Rolls);
    let replay = Replay::of(&case.play).excusing(known);
    let failure = replay.observed_by(&mut |seen| merge.step(seen)).run(session)?.failure;
    if let Some(failure) = failure.filter(|it| !known.is_some_and(|known| known.describes(it))) {
        return Ok(Proposal::Declined(cannot_end(&failure, &case.file.name, known)));
    }
    if let Some(problem) = merge.problem() {
        return Ok(Proposal::Declined(problem));
    }
    let Merge { mut new, actual, play, merged, seen, taken, still_differs, .. } = merge;
    if taken.is_empty() {
        return Ok(Proposal::Unchanged);
    }
    new.copy(&case.expected, merged..case.expected.steps(), rules)?;
    let unreached = if case.expected.is_pending() { case.expected.phases() } else { &[] };
    let expected = new.finish(&play).also_visiting(unreached);
    let shown = play.up_to(seen - 1).without_assertions();
    let actual = actual.finish(&shown);
    let may_fail = still_differs || known.is_some() || Check::noted_in(&play)?.is_some();
    let afterwards = if may_fail { Afterwards::MayFail } else { Afterwards::Passes };
    Ok(NewCase::new(play, expected, Basis::Observed(shown.into(), actual)).proposed(afterwards))
}

fn cannot_end(failure: &Failure, case: &str, known: Option<&RecordedFailure>) -> Problem {
    let (verdict, Failure { step, message, .. }) = (failure.verdict(), failure);
    let what = format!("it cannot reach its end: {verdict} at step {step} ({message})");
    match (verdict, known) {
        (Verdict::Refused, _) if *step > 0 => {
            Problem::new(what).remedy(Remedy::Repair { case: case.into() })
        }
        (_, Some(known)) => {
            Problem::new(what).remedy(Remedy::Link { bug: known.bug.clone(), case: case.into() })
        }
        _ => Problem::new(format!("{what}. Mend that first")),
    }
}

/// Walks the old expectations beside what the engine does now.
struct Merge<'a> {
    case: &'a Case,
    request: &'a Request<'a>,
    /// The first wrong step of the last run, and how the play went on.
    last: (usize, &'a LaterSteps),
    known: Option<&'a RecordedFailure>,
    stores_rolls: bool,
    old: Cursor<'a>,
    /// The first step whose expectation stays as it is.
    end: usize,
    tracker: Tracker<'a>,
    before: Option<Observation>,
    new: Writer,
    actual: Writer,
    play: Play,
    /// How many steps `new` and `actual` hold.
    merged: usize,
    seen: usize,
    trail: Trail<'a>,
    is_as_last_run: bool,
    taken: HashSet<Kind>,
    still_differs: bool,
    /// Whether a change was left because an open bug's failure consists of it.
    spared_the_bug: bool,
    renames: Renames,
}

impl<'a> Merge<'a> {
    fn new(
        case: &'a Case,
        request: &'a Request,
        last: (usize, &'a LaterSteps),
        known: Option<&'a RecordedFailure>,
    ) -> Result<Self> {
        let rules = &case.engine.rules;
        let stop = known.filter(|known| !known.is(Verdict::Diverged));
        Ok(Self {
            case,
            request,
            last,
            known,
            stores_rolls: false,
            old: case.expected.cursor(),
            end: case.expected.steps().min(stop.map_or(usize::MAX, RecordedFailure::end)),
            tracker: Tracker::new(rules, ids_of(rules, &case.expected)?),
            before: None,
            new: Writer::new(rules),
            actual: Writer::new(rules),
            play: case.play.clone(),
            merged: 0,
            seen: 0,
            trail: Trail::new(rules),
            is_as_last_run: true,
            taken: HashSet::new(),
            still_differs: false,
            spared_the_bug: false,
            renames: Renames::default(),
        })
    }

    fn step(&mut self, Seen { step, observation, hash }: Seen) -> Result<()> {
        let (actual, rules) = (&observation.compared, &self.case.engine.rules);
        let place = Place::at(&self.case.play, step, self.before.as_ref(), observation);
        self.before = Some(observation.clone());
        self.actual.push(actual, hash);
        self.seen += 1;
        if step >= self.last.0 {
            self.trail.push(actual);
        }
        if step >= self.end {
            return Ok(());
        }
        let old = self.old.seek(step)?;
        old.share_with(actual);
        let old = old.clone();
        match self.known.filter(|known| known.spoilt.is_some()) {
            Some(known) if step >= known.end() => {}
            Some(known) => self.check(step, &known.unspoilt(rules, step, &old, actual), actual),
            None => self.check(step, &old, actual),
        }
        let mut merged = self.take(&place, &old, actual);
        let mut differs = false;
        rules.merge(&merged, actual, |_| {
            differs = true;
            Choice::Keep
        });
        self.still_differs |= differs;
        // What the rules ignore is renewed too, so that the reply's hash can be kept. A number that
        // has crept within its tolerance was never shown, and is not.
        if !differs && !rules.has_tolerances() {
            merged = actual.clone();
        }
        if self.stores_rolls && merged.get("rolls") != old.get("rolls") {
            self.play.set_rolls(step, observation.roll_values());
        }
        let is_exact = with_sorted_sets(&merged) == with_sorted_sets(actual);
        self.new.push(&merged, hash.filter(|_| is_exact));
        self.merged += 1;
        Ok(())
    }

    /// Sees to what the trail cannot: the steps before it, and numbers under a tolerance.
    fn check(&mut self, step: usize, old: &Json, actual: &Json) {
        let (rules, (first, later)) = (&self.case.engine.rules, self.last);
        rules.merge(old, actual, |found| {
            self.is_as_last_run &=
                step >= first && (!rules.has_tolerances() || later.numbers.allow(step, found));
            self.renames.note(found);
            Choice::Keep
        });
        self.renames.end_step(step);
    }

    fn take(&mut self, place: &Place, old: &Json, actual: &Json) -> Json {
        let bug = self.known.filter(|known| known.step <= place.step);
        self.tracker.merge(place, old, actual, |kind, found| {
            let is_the_bugs = bug.is_some_and(|bug| match &bug.spoilt {
                Some(spoilt) if place.step < bug.end() => spoilt.has_path(&found.pointer()),
                // Only a kind that was there before the failure is surely no part of the bug.
                _ => {
                    bug.lists_path(&found.pointer())
                        || (bug.is_abridged() || bug.step < place.step)
                            && !self.taken.contains(kind)
                }
            });
            let takes = self.request.takes(kind);
            self.spared_the_bug |= takes && is_the_bugs;
            if takes && !is_the_bugs {
                self.taken.insert(kind.clone());
            }
            takes && !is_the_bugs
        })
    }

    fn problem(&self) -> Option<Problem> {
        let case = self.case.file.name.clone();
        if !self.is_as_last_run || self.last.1.trail != self.trail.finish() {
            let problem = Problem::new("its result differs from the last run's");
            return Some(problem.remedy(Remedy::Run { case: None }));
        }
        match self.known.filter(|_| self.spared_the_bug && self.taken.is_empty()) {
            Some(RecordedFailure { bug, .. }) => Some(
                Problem::new(format!("that would record over the failure of the open bug {bug}"))
                    .remedy(Remedy::Link { bug: bug.clone(), case: case.clone() })
                    .remedy(Remedy::Unlink { bug: bug.clone(), case }),
            ),
            None => self.renames.hidden_change(&self.taken),
        }
    }
}

//! The one answer to "what is this case held to?", whichever command asks.
//!
//! | The case | Is held to |
//! | --- | --- |
//! | Any | The engine's invariants, its own assertions, and the audit that its header names |
//! | Ordinary, or a fixed bug's | Its expectations, at every step |
//! | An open bug's | Its expectations before the recorded failure, that failure, and then all that the bug does not spoil |

mod slow;

use std::sync::Arc;

pub(crate) use slow::patient;

use crate::audit::{Audited, Check};
use crate::bugs::RecordedFailure;
use crate::changes::Tally;
use crate::corpus::Case;
use crate::engine::{Pace, Session};
use crate::expected::Expected;
use crate::failure::{Failure, LaterSteps, Place, Verdict};
use crate::replay::{Observer, Replay, Replayed};
use crate::{Engine, Error, Play, Remedy, Result};

/// How many processes must agree before a change is taken for the engine's settled behaviour. An
/// even chance, such as the order of a hash table, gets past them once in 128.
pub const WITNESSES: usize = 7;

/// What a play must do.
#[derive(Debug, Clone, Copy)]
pub struct Criteria<'a> {
    play: &'a Play,
    expected: Option<&'a Expected>,
    check: Option<Check>,
    known: Option<&'a RecordedFailure>,
}

/// How a play stands against its criteria.
#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Observations that were compared with expectations, or by an audit.
    pub compared: usize,
    /// Present for every verdict but `passed`.
    pub failure: Option<Failure>,
    /// Why an unexpected pass proves no fix: the check that failed was not made again.
    pub unproven: Option<String>,
}

impl<'a> Criteria<'a> {
    /// For a play by itself, with no expectations.
    pub fn of_play(play: &'a Play) -> Result<Self> {
        Ok(Self { play, expected: None, check: Check::noted_in(play)?, known: None })
    }

    /// For a case, with the failure that an open bug records for it. An error makes it `invalid`.
    pub fn of_case(case: &'a Case, known: Option<&'a RecordedFailure>) -> Result<Self> {
        let play_name = case.file.play_name();
        let invalid = |problem: String| Error::bad_file(play_name.as_ref(), None, problem);
        case.engine.check_spelling(&case.play).map_err(invalid)?;
        if known.is_none() && case.expected.is_pending() && case.play.refused().is_none() {
            let problem = "has no expectations for its last steps, and belongs to no open bug";
            let link = Remedy::Link { bug: "ID".into(), case: case.file.name.clone() };
            let replace = Remedy::Replace { play: play_name.clone() };
            return Err(invalid(problem.into()).remedy(replace).remedy(link));
        }
        let criteria = Self::of_play(&case.play).and_then(|criteria| criteria.knowing(known));
        Ok(criteria.map_err(|error| invalid(error.to_string()))?.against(&case.expected))
    }

    /// Adds the observations that `expected` holds, which must belong to the play.
    pub fn against(self, expected: &'a Expected) -> Self {
        Self { expected: Some(expected), ..self }
    }

    /// Puts this audit, if there is one, in place of the header's.
    pub fn under(self, check: Option<Check>) -> Self {
        Self { check: check.or(self.check), ..self }
    }

    /// Adds the failure that an open bug records, if there is one.
    pub fn knowing(self, known: Option<&'a RecordedFailure>) -> Result<Self> {
        let check = Check::named(known.and_then(|known| known.check.as_deref()))?;
        Ok(Self { known, ..self.under(check) })
    }

    /// Plays it once, in a process that may have played others. A failure is not yet confirmed.
    pub fn judge(self, session: &mut Session, pace: Pace) -> Result<Judgement> {
        self.judge_replay(Replay::of(self.play).pace(pace), session)
    }

    /// Like [`judge`](Self::judge), showing `observer` each step before the first failure.
    pub fn judge_observed(self, session: &mut Session, observer: Observer) -> Result<Judgement> {
        self.judge_replay(Replay::of(self.play).observed_by(observer), session)
    }

    /// Plays it in a fresh process, and confirms any failure in another.
    pub fn judge_afresh(self, engine: &Arc<Engine>) -> Result<Judgement> {
        let first = self.judge(&mut Session::new(engine), Pace::InTurn)?;
        match first.verdict {
            Verdict::Passed => Ok(first),
            _ => self.confirm(engine, first, 1),
        }
    }

    /// Plays it again in fresh processes. If one of them disagrees with `first`, it is flaky. So
    /// is a timeout that a much longer wait does not repeat. They all get that wait, so that one
    /// which is merely slow does not pass for a disagreement.
    pub fn confirm(
        self,
        engine: &Arc<Engine>,
        mut first: Judgement,
        times: usize,
    ) -> Result<Judgement> {
        for _ in 0..times {
            if first.verdict == Verdict::Flaky {
                break;
            }
            first = self.confirm_in(&mut Session::new(&patient(engine)), first)?;
        }
        Ok(first)
    }

    /// Plays it once more, in a process other than the one that gave `first`.
    pub(crate) fn confirm_in(self, session: &mut Session, first: Judgement) -> Result<Judgement> {
        match first.verdict {
            Verdict::Flaky => Ok(first),
            _ => Ok(first.joined_with(self.judge(session, Pace::InTurn)?)),
        }
    }

    fn judge_replay<'r>(self, mut replay: Replay<'r>, session: &mut Session) -> Result<Judgement>
    where
        'a: 'r,
    {
        if let Some(expected) = self.expected {
            // From its failure on, a bug's case may hold what the faulty game once did.
            let end = self.known.filter(|known| !known.is(Verdict::Diverged)).map(|it| it.step);
            replay = replay.against(expected).comparing_before(end.unwrap_or(usize::MAX));
        }
        let (mut replayed, mut is_excused) = (replay.run(session)?, false);
        if let Some(((known, expected), failure)) =
            self.known.zip(self.expected).zip(replayed.failure.as_ref())
            && known.is_mended_by(self.play, failure)
        {
            let again = Replay::of(self.play)
                .against(expected)
                .comparing_before(failure.step)
                .run(session)?;
            // If the decision is still refused, its being listed is one more thing that is wrong.
            if again.failure.is_none() {
                replayed = again;
            }
        }
        if let Some(known) = self.known.filter(|known| known.spoilt.is_some())
            && let Some(first) = &replayed.failure
            && (known.describes(first) || first.verdict() == Verdict::Diverged)
        {
            let whole = self.expected.into_iter().fold(Replay::of(self.play), Replay::against);
            let again = whole.excusing(Some(known)).pace(Pace::InTurn).run(session)?;
            is_excused = again.failure.is_some();
            replayed = Replayed { failure: again.failure.or(replayed.failure), ..again };
        }
        let (mut compared, mut failure, mut granted) =
            (replayed.compared, replayed.failure, vec![]);
        if session.engine().is_idle_in(self.play) {
            compared = 0;
        }
        let has_diverged = failure.as_ref().is_some_and(|it| it.verdict() == Verdict::Diverged);
        if let Some(check) = self.check.filter(|_| !has_diverged) {
            let audited = demand(session.engine(), check, self.play)?;
            (compared, granted) = (compared + audited.compared, audited.granted);
            failure = audited.failure.or(failure);
        }
        let (verdict, unproven) = match (&mut failure, self.known) {
            (None, None) => (Verdict::Passed, None),
            (Some(failure), Some(known)) if known.describes(failure) => (Verdict::Known, None),
            (Some(failure), known) => {
                failure
                    .later
                    .iter_mut()
                    .zip(known.filter(|_| !is_excused))
                    .for_each(|(later, known)| excuse(later, known));
                (failure.verdict(), None)
            }
            (None, Some(known)) => {
                let unproven = known.missing_from(self.play, &replayed.reading, &granted);
                failure = Some(self.unexpected_pass(known, unproven.as_deref()));
                (Verdict::UnexpectedPass, unproven)
            }
        };
        Ok(Judgement { verdict, compared, failure, unproven })
    }

    fn unexpected_pass(self, known: &RecordedFailure, unproven: Option<&str>) -> Failure {
        let phase = self.expected.and_then(|expected| expected.phases().first());
        let place = Place { step: known.step, ..Place::start(phase.map(String::as_str)) };
        let but = unproven.map(|why| format!(", but {why}")).unwrap_or_default();
        let message = format!("the case of the bug {} now runs to its end{but}", known.bug);
        let mut failure = Failure::new(Verdict::UnexpectedPass, place, &message);
        (failure.signature.phase, failure.signature.messages) = (None, [known.bug.clone()].into());
        failure
    }
}

/// Puts a play through an audit that it is held to. Comparing nothing is no pass.
fn demand(engine: &Arc<Engine>, check: Check, play: &Play) -> Result<Audited> {
    let mut audited = (engine.audit)(engine, check, play)?;
    if audited.failure.is_none() && audited.compared == 0 {
        let message = format!("the engine no longer offers what the check {check} needs");
        audited.failure = Some(Failure::new(Verdict::Refused, Place::start(None), &message));
    }
    Ok(audited)
}

/// Takes an open bug's own failure out of what follows a new one, so that it is not listed as new.
fn excuse(later: &mut LaterSteps, known: &RecordedFailure) {
    later.obstacle.take_if(|it| it.step == known.step && known.is(it.verdict()));
    let is_the_bugs = |tally: &Tally| {
        let is_listed = tally.example.as_ref().is_some_and(|it| known.lists_path(&it.path));
        known.is(Verdict::Diverged)
            && (tally.step() > known.step || tally.step() == known.step && is_listed)
    };
    if !later.changes.kinds.iter().all(is_the_bugs) {
        later.changes.kinds.retain(|tally| !is_the_bugs(tally));
    }
}

impl Judgement {
    /// What went wrong in the game, known or not. Nothing did in an unexpected pass.
    pub fn fault(&self) -> Option<&Failure> {
        self.failure.as_ref().filter(|_| self.verdict != Verdict::UnexpectedPass)
    }

    /// What this judgement and a second of the same play amount to.
    fn joined_with(self, second: Self) -> Self {
        let failure = match (self.fault(), second.fault()) {
            (None, None) => return self,
            (Some(first), Some(again))
                if first.is_repeated_by(again) && self.verdict == second.verdict =>
            {
                // Only a play made in turn has a log that ends at the failing step.
                let failure = self.failure.map(|first| first.with_log(again.log.clone()));
                return Self { failure, ..self };
            }
            (Some(first), later)
                if self.verdict == Verdict::TimedOut
                    && later.is_none_or(|it| it.step > first.step) =>
            {
                first.clone().into_slow(later)
            }
            (Some(first), again) => first.clone().into_flaky(again),
            (None, Some(only)) => only.clone().into_flaky(None),
        };
        Self { verdict: Verdict::Flaky, failure: Some(failure), unproven: None, ..self }
    }
}

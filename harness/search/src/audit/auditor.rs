//! Puts one play through checks.

use std::sync::Arc;

use quiver_replay::engine::{Capability, Hello, Session};
use quiver_replay::replay::Replay;
use quiver_replay::{Engine, Failure, Play, Result};

use super::trace::{Checking, Counts, Halt, Trace};
use super::{
    Audited, Check, Decisions, choices, deep_undo, dice, ending, lockstep, mirror, refusal, reload,
    repeat, secrecy, undo,
};

/// How far `ending` and `dice` play on beyond a play. What `Near` finds, `Far` finds alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A few decisions, and more only if those look wrong.
    Near,
    Far,
}

/// The processes that checks need. A new auditor has only fresh ones, launched when first needed.
pub struct Auditor {
    main: Session,
    others: Vec<Session>,
    corpus: Arc<Decisions>,
}

/// Puts a play through a check in fresh processes. This is how the judge reaches the audits.
pub fn audit(engine: &Arc<Engine>, check: Check, play: &Play) -> Result<Audited> {
    Auditor::new(engine).audit(check, play)
}

/// Whether an engine lists in `can` what a check needs.
pub fn is_offered(check: Check, hello: &Hello) -> bool {
    check.needs().is_none_or(|capability| hello.can(capability))
}

/// Quiver answers `suggest` itself for an engine that has `decisions`.
pub(super) fn has_own_bot(session: &mut Session) -> Result<bool> {
    Ok(session.hello()?.can(Capability::Suggest) && session.engine().decisions.is_empty())
}

impl Auditor {
    pub fn new(engine: &Arc<Engine>) -> Self {
        Self { main: Session::new(engine), others: Vec::new(), corpus: Arc::default() }
    }

    /// Gives `refusal` more decisions to try than a play's own.
    pub fn drawing_on(self, corpus: Arc<Decisions>) -> Self {
        Self { corpus, ..self }
    }

    pub fn hello(&mut self) -> Result<Arc<Hello>> {
        self.main.hello()
    }

    /// The process that plays the plain game.
    pub fn session(&mut self) -> &mut Session {
        &mut self.main
    }

    /// How a play fails under a check, or for `None` in a plain replay.
    pub fn failure(&mut self, check: Option<Check>, play: &Play) -> Result<Option<Failure>> {
        match check {
            Some(check) => Ok(self.audit(check, play)?.failure),
            None => Ok(Replay::of(play).run(&mut self.main)?.failure),
        }
    }

    /// A play that fails by itself is checked as far as it goes.
    pub fn audit(&mut self, check: Check, play: &Play) -> Result<Audited> {
        Ok(self.audit_each(&[check], play, Reach::Far)?.remove(0))
    }

    /// The same for several checks, which share the plain game.
    pub fn audit_each(
        &mut self,
        checks: &[Check],
        play: &Play,
        reach: Reach,
    ) -> Result<Vec<Audited>> {
        let (hello, mut plain) = (self.hello()?, None);
        let audit = |&check: &Check| {
            if !is_offered(check, &hello) {
                return Ok(Audited::default());
            }
            if check == Check::Repeat {
                let mut fresh = Session::new(self.main.engine());
                let trace = Trace::of(&mut fresh, play)?;
                return conclude(check, &trace, |counts| {
                    repeat::check(&trace, &mut fresh, self.reused_process(&trace)?, counts)
                });
            }
            let trace = plain.take().map_or_else(|| Trace::of(&mut self.main, play), Ok)?;
            let trace = plain.insert(trace);
            conclude(check, trace, |counts| self.check(check, trace, reach, counts))
        };
        checks.iter().map(audit).collect()
    }

    fn check(
        &mut self,
        check: Check,
        trace: &Trace,
        reach: Reach,
        counts: &mut Counts,
    ) -> Checking {
        let (Self { main, others, corpus }, engine) = (self, &trace.engine);
        match check {
            Check::Repeat => unreachable!("it needs the plain game of a fresh process"),
            Check::Reload => reload::check(trace, main, first(others, engine, 2), counts),
            Check::Undo => undo::check(trace, main, counts),
            Check::Lockstep => {
                let seats = lockstep::seats(trace);
                lockstep::check(trace, &seats, first(others, engine, seats.len()), counts)
            }
            Check::Mirror => mirror::check(trace, main, &mut first(others, engine, 1)[0], counts),
            Check::Refusal => refusal::check(trace, main, corpus, counts),
            Check::DeepUndo => deep_undo::check(trace, main, counts),
            Check::Ending => ending::check(trace, main, reach, counts),
            Check::Secrecy => secrecy::check(trace, &lockstep::seats(trace), main, counts),
            Check::Dice => dice::check(trace, main, reach, counts),
            Check::Choices => choices::check(trace, main, counts),
        }
    }

    /// A process that has played other games.
    fn reused_process(&mut self, trace: &Trace) -> Result<&mut Session> {
        let is_new = self.others.is_empty();
        let session = &mut first(&mut self.others, &trace.engine, 1)[0];
        if is_new {
            repeat::play_other_games(session, &trace.play.start)?;
        }
        Ok(session)
    }
}

fn conclude(
    check: Check,
    trace: &Trace,
    checking: impl FnOnce(&mut Counts) -> Checking,
) -> Result<Audited> {
    let mut counts = Counts::default();
    let checked = if trace.seen.is_empty() { Ok(()) } else { checking(&mut counts) };
    let failure = match checked {
        Ok(()) => trace.failure.clone(),
        Err(Halt::Abort(error)) => return Err(error),
        Err(Halt::Failed(mut failure)) => {
            failure.signature.check = Some(check.name().into());
            failure.request = counts.granted.iter().rposition(|&granted| granted);
            Some(*failure)
        }
    };
    let Counts { compared, refused, skipped, granted } = counts;
    Ok(Audited { compared, refused, skipped, granted, failure })
}

/// The first `count` sessions, which are added if there are too few.
fn first<'a>(all: &'a mut Vec<Session>, engine: &Arc<Engine>, count: usize) -> &'a mut [Session] {
    all.resize_with(count.max(all.len()), || Session::new(engine));
    &mut all[..count]
}

//! Puts one play through a check.

use std::sync::Arc;

use super::trace::{Counts, Halt, Trace};
use super::{
    Check, Decisions, choices, deep_undo, ending, lockstep, mirror, refusal, reload, repeat,
    secrecy, undo,
};
use crate::engine::{Hello, Session};
use crate::failure::{Place, Verdict};
use crate::replay::Replay;
use crate::{Engine, Failure, Play, Result};

/// The processes that checks need. A new auditor has only fresh ones, launched when first needed.
pub struct Auditor {
    main: Session,
    others: Vec<Session>,
    corpus: Arc<Decisions>,
}

/// What came of one check on one play.
#[derive(Debug, Default)]
pub struct Audited {
    /// Observations compared. With none, the check has shown nothing.
    pub compared: usize,
    /// Saves, undos, seats and mirrors that the engine refused.
    pub refused: usize,
    /// Steps at which the check could not be made.
    pub skipped: usize,
    /// For each request that the engine may refuse, in turn, whether it was granted.
    pub granted: Vec<bool>,
    /// The check's failure, or else that of the plain game, whose signature names no check.
    pub failure: Option<Failure>,
}

impl Audited {
    /// The failure, if it is the check's.
    pub fn own_failure(&self) -> Option<&Failure> {
        self.failure.as_ref().filter(|failure| failure.signature.check.is_some())
    }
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

    /// Puts a play through a check that it is held to. Comparing nothing is no pass.
    pub(crate) fn demand(&mut self, check: Check, play: &Play) -> Result<Audited> {
        let mut audited = self.audit(check, play)?;
        if audited.failure.is_none() && audited.compared == 0 {
            let message = format!("the engine no longer offers what the check {check} needs");
            audited.failure = Some(Failure::new(Verdict::Refused, Place::start(None), &message));
        }
        Ok(audited)
    }

    /// A play that fails by itself is checked as far as it goes.
    pub fn audit(&mut self, check: Check, play: &Play) -> Result<Audited> {
        if !check.is_offered_by(&*self.hello()?) {
            return Ok(Audited::default());
        }
        let Self { main, others, corpus } = self;
        let mut fresh = (check == Check::Repeat).then(|| Session::new(main.engine()));
        let main = fresh.as_mut().unwrap_or(main);
        let trace = Trace::of(main, play)?;
        let mut counts = Counts::default();
        let engine = &trace.engine;
        let checked = match check {
            _ if trace.seen.is_empty() => Ok(()),
            Check::Repeat => repeat::check(&trace, main, veteran(others, &trace)?, &mut counts),
            Check::Reload => reload::check(&trace, main, hire(others, engine, 2), &mut counts),
            Check::Undo => undo::check(&trace, main, &mut counts),
            Check::Lockstep => {
                let seats = lockstep::seats(&trace);
                lockstep::check(&trace, &seats, hire(others, engine, seats.len()), &mut counts)
            }
            Check::Mirror => {
                mirror::check(&trace, main, &mut hire(others, engine, 1)[0], &mut counts)
            }
            Check::Refusal => refusal::check(&trace, main, corpus, &mut counts),
            Check::DeepUndo => deep_undo::check(&trace, main, &mut counts),
            Check::Ending => ending::check(&trace, main, &mut counts),
            Check::Secrecy => secrecy::check(&trace, &lockstep::seats(&trace), main, &mut counts),
            Check::Choices => choices::check(&trace, main, &mut counts),
        };
        let failure = match checked {
            Ok(()) => trace.failure,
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
}

fn hire<'a>(others: &'a mut Vec<Session>, engine: &Arc<Engine>, count: usize) -> &'a mut [Session] {
    others.resize_with(count.max(others.len()), || Session::new(engine));
    &mut others[..count]
}

/// A process that has played other games.
fn veteran<'a>(others: &'a mut Vec<Session>, trace: &Trace) -> Result<&'a mut Session> {
    let is_new = others.is_empty();
    let veteran = &mut hire(others, &trace.engine, 1)[0];
    if is_new {
        repeat::season(veteran, &trace.play.start)?;
    }
    Ok(veteran)
}

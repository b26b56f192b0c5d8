//! Puts one play through a check.

use std::sync::Arc;

use super::trace::{Counts, Halt, Trace};
use super::{
    Audited, Check, Decisions, choices, deep_undo, ending, lockstep, mirror, refusal, reload,
    repeat, secrecy, undo,
};
use quiver_replay::engine::{Hello, Session};
use quiver_replay::replay::Replay;
use quiver_replay::{Engine, Failure, Play, Result};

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
        if !is_offered(check, &*self.hello()?) {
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

/// Whether an engine lists in `can` what a check needs.
pub fn is_offered(check: Check, hello: &Hello) -> bool {
    check.needs().is_none_or(|capability| hello.can(capability))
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

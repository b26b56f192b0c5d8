//! The plain game that a check compares with, and the ways in which a check ends early.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use quiver_replay::engine::{Answer, Feed, Session, Stop};
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::observation::ReplyHash;
use quiver_replay::play::{Rolls, Step};
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::{Engine, Error, Json, Observation, Play, Result};

/// A play with its observations, as far as nothing was wrong with them.
pub struct Trace {
    pub play: Play,
    pub seen: Vec<Observation>,
    pub failure: Option<Failure>,
    pub engine: Arc<Engine>,
    /// Of the reply behind each observation, unless every reply must be parsed.
    hashes: Vec<ReplyHash>,
    /// The same decisions with the engine's own dice, once a check has asked for them.
    bare: OnceCell<Box<Trace>>,
}

/// Why a check ends early.
pub(super) enum Halt {
    Failed(Box<Failure>),
    Abort(Error),
}

pub(super) type Checking<T = ()> = Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Abort(error)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.into())
    }
}

/// How much a check did.
#[derive(Debug, Clone, Default)]
pub(super) struct Counts {
    pub compared: usize,
    pub refused: usize,
    /// For each request that the rules may refuse, whether they did not.
    pub granted: Vec<bool>,
    /// Steps at which the check could not be made.
    pub skipped: usize,
}

/// How the engine has answered the requests that the rules may refuse.
#[derive(Default)]
pub(super) struct Refusals {
    places: BTreeSet<(usize, usize)>,
    /// As in [`Counts`], for the present pass.
    pub granted: Vec<bool>,
}

impl Refusals {
    /// Makes a request, unless it was refused before. `nth` tells the requests of one step apart.
    pub fn ask<T>(
        &mut self,
        (step, nth): (usize, usize),
        request: impl FnOnce() -> Answer<T>,
    ) -> Answer<Option<T>> {
        let answer = (!self.places.contains(&(step, nth))).then(request);
        let answer = answer.filter(|answer| !matches!(answer, Err(Stop::Refused(_))));
        self.granted.push(answer.is_some());
        self.places.extend(answer.is_none().then_some((step, nth)));
        answer.transpose()
    }
}

impl Counts {
    /// Turns the refusal of a request that the rules may refuse into `None`, and counts it.
    pub fn unless_refused<T>(&mut self, answer: Answer<T>) -> Answer<Option<T>> {
        let is_refused = matches!(answer, Err(Stop::Refused(_)));
        self.refused += usize::from(is_refused);
        self.granted.push(!is_refused);
        if is_refused { Ok(None) } else { answer.map(Some) }
    }

    /// Runs a pass that plays on after refusals. A refusal may spoil the game, so a pass that fails
    /// after one is made again with the refused requests left out, and nothing else.
    pub fn despite_refusals(
        &mut self,
        mut pass: impl FnMut(&mut Self, &mut Refusals) -> Checking,
    ) -> Checking {
        let (before, mut refusals) = (self.clone(), Refusals::default());
        loop {
            let known = refusals.places.len();
            refusals.granted.clear();
            match pass(self, &mut refusals) {
                Err(Halt::Failed(_)) if refusals.places.len() > known => *self = before.clone(),
                checked => {
                    self.refused += refusals.places.len();
                    self.granted.append(&mut refusals.granted);
                    return checked;
                }
            }
        }
    }
}

impl Trace {
    pub fn of(session: &mut Session, play: &Play) -> Result<Self> {
        let hashes_suffice = !session.needs_every_reply();
        let (mut seen, mut hashes) = (Vec::new(), Vec::new());
        let mut observer = |step: Seen| {
            seen.push(step.observation.clone());
            hashes.extend(step.hash);
            Ok(())
        };
        let failure = Replay::of(play).observed_by(&mut observer).run(session)?.failure;
        hashes.retain(|_| hashes_suffice);
        let engine = session.engine().clone();
        Ok(Self { play: play.clone(), seen, failure, engine, hashes, bare: OnceCell::new() })
    }

    /// The same decisions with the engine's own dice, if the play stores any. Other dice may make
    /// a decision illegal, which ends the game early. They must not break the engine.
    pub(super) fn without_rolls(&self, session: &mut Session) -> Checking<Option<&Self>> {
        if self.play.start.rolls().is_empty() && self.steps().iter().all(|it| it.rolls.is_empty()) {
            return Ok(None);
        }
        let bare = match self.bare.get() {
            Some(bare) => bare,
            None => {
                let steps =
                    self.steps().iter().map(|step| Step::new(step.action.clone())).collect();
                let play = Play { steps, ..Play::new(self.play.start.without_rolls()) };
                let bare = Self::of(session, &play)?;
                self.bare.get_or_init(|| bare.into())
            }
        };
        match bare.failure.clone().filter(|_| bare.refused_step().is_none()) {
            Some(failure) => Err(bare.at(failure.step, "without stored rolls").fail(failure)),
            None => Ok(Some(bare)),
        }
    }

    /// The same game, with every die that fell in it stored.
    pub(super) fn with_rolls(&self, session: &mut Session) -> Result<Self> {
        let mut play = self.play.clone();
        for (step, seen) in self.seen.iter().enumerate() {
            play.set_rolls(step, Rolls::seen(seen.rolls()));
        }
        Self::of(session, &play)
    }

    /// The steps whose observations are in `seen`.
    pub fn steps(&self) -> &[Step] {
        &self.play.steps[..self.seen.len().saturating_sub(1)]
    }

    /// The step whose decision the plain game refused, if one ended it.
    pub(super) fn refused_step(&self) -> Option<usize> {
        let refusal = self.failure.as_ref().filter(|end| end.verdict() == Verdict::Refused);
        refusal.map(|refusal| refusal.step).filter(|&step| step > 0)
    }

    /// Plays the plain game's request for a step: the start for step 0, else the decision.
    pub(super) fn request(&self, session: &mut Session, step: usize) -> Answer<Observation> {
        match step.checked_sub(1) {
            None => session.start(&self.play.start),
            Some(at) => session.step(&self.play.steps[at]),
        }
    }

    /// A step of some other way of playing. `how` names that way, and begins any message.
    pub(super) fn at<'a>(&'a self, step: usize, how: &'a str) -> Spot<'a> {
        Spot { trace: self, step, how }
    }
}

/// A step at which something is held to the plain game.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    trace: &'a Trace,
    step: usize,
    how: &'a str,
}

impl Spot<'_> {
    /// The answer to a request that the plain game answered, so that a refusal is a failure too.
    pub fn answer<T>(self, answer: Answer<T>) -> Checking<T> {
        answer.map_err(|stop| match stop {
            Stop::Refused(why) => self.fail(self.violation(&format!("refused: {why}"))),
            stop => Failure::stopped(self.place(), stop).map_or_else(Halt::Abort, |f| self.fail(f)),
        })
    }

    /// The answer must be the plain game's at this step.
    pub fn agrees(self, answer: Answer<Observation>) -> Checking {
        match (self.trace.seen.get(self.step), answer) {
            (Some(plain), answer) => self.gives(&plain.compared, answer),
            (None, Err(Stop::Refused(_))) => Ok(()),
            (None, answer) => {
                self.answer(answer)?;
                Err(self.fail(self.violation("allowed a decision that the plain game refuses")))
            }
        }
    }

    /// The same for the next reply of a feed, which is not parsed if it has the plain game's bytes.
    pub fn agrees_with_next(self, feed: &mut Feed) -> Checking {
        match feed.next_hash() {
            Ok(hash) if self.has_hash(hash) => Ok(()),
            hash => self.agrees(hash.and_then(|_| feed.observation())),
        }
    }

    pub fn has_hash(self, hash: ReplyHash) -> bool {
        self.trace.hashes.get(self.step) == Some(&hash)
    }

    /// The answer must be an observation with these compared members, and no violations.
    pub fn gives(self, expected: &Json, answer: Answer<Observation>) -> Checking {
        let actual = self.answer(answer)?;
        let difference = self.trace.engine.rules.compare(expected, &actual.compared);
        if !difference.is_empty() {
            return Err(self.fail(Failure::differing(Verdict::Violated, self.place(), difference)));
        }
        if let Some(failure) = Failure::of_violations(&actual, || self.place()) {
            return Err(self.fail(failure));
        }
        Ok(())
    }

    pub fn violation(self, message: &str) -> Failure {
        Failure::new(Verdict::Violated, self.place(), message)
    }

    /// `how` stays out of the signature, since it names steps and seats.
    pub fn fail(self, mut failure: Failure) -> Halt {
        failure.message = format!("{}: {}", self.how, failure.message);
        failure.into()
    }

    fn place(self) -> Place {
        let Trace { play, seen, .. } = self.trace;
        match play.action_at(self.step) {
            Some(action) => Place::after(&seen[self.step - 1], action, self.step),
            None => Place::start(seen.first().map(Observation::phase)),
        }
    }
}

/// Gives a failure the log of the process that showed it.
pub(super) fn logged<T>(session: &mut Session, checked: Checking<T>) -> Checking<T> {
    match checked {
        Err(Halt::Failed(failure)) => Err(failure.with_log(session.log()).into()),
        other => other,
    }
}

/// Plays one step of the plain game in another process, which must agree with it.
pub(super) fn follow(session: &mut Session, spot: Spot) -> Checking {
    let answer = spot.trace.request(session, spot.step);
    logged(session, spot.agrees(answer))
}

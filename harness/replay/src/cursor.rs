//! The one way to put an engine at a position: by playing on, by loading a save, or by replaying
//! from the start. A save is only a short cut, so after one has led elsewhere none is used again.

use std::fmt;

use crate::engine::{Answer, Capability, Pace, Session, Stop};
use crate::play::{Action, Start, Step};
use crate::{Error, Observation, Remedy};

/// The steps from a start to a position. They need not be stored as one list.
pub trait Steps {
    fn count(&self) -> usize;
    /// All but the first `skipped`.
    fn after(&self, skipped: usize) -> Vec<Step>;
}

impl<T: AsRef<[Step]>> Steps for T {
    fn count(&self) -> usize {
        self.as_ref().len()
    }

    fn after(&self, skipped: usize) -> Vec<Step> {
        self.as_ref()[skipped..].to_vec()
    }
}

/// A start from the engine's own save, and the step of the way at which it was made.
#[derive(Debug, Clone)]
pub struct Checkpoint {
    pub step: usize,
    pub start: Start,
}

/// Where to go, and what is known of the way.
#[derive(Clone)]
pub struct Position<'a> {
    pub start: &'a Start,
    pub steps: &'a dyn Steps,
    /// The latest save on the way.
    pub save: Option<Checkpoint>,
    /// The step of the way at which the engine is known to stand.
    pub engine_at: Option<usize>,
    /// What was observed there before. Without it, a save is trusted if it loads and plays on.
    pub seen: Option<&'a Observation>,
}

impl<'a> Position<'a> {
    pub fn after(start: &'a Start, steps: &'a dyn Steps) -> Self {
        Self { start, steps, save: None, engine_at: None, seen: None }
    }
}

/// Why even a replay from the start did not lead to a position.
#[derive(Debug)]
pub enum Lost {
    Stopped(Stop),
    /// The first difference from what was seen there before.
    Differs(String),
}

#[derive(Debug, Clone, Default)]
pub struct Cursor {
    /// Set once a save has led elsewhere. Set it beforehand to go only by replay.
    pub distrusts_saves: bool,
    /// The saves loaded and the decisions sent so far, for callers on a budget.
    pub loads: usize,
    pub decisions: usize,
}

impl Cursor {
    /// Leaves the engine at the position, and gives its observation there.
    pub fn go_to(&mut self, session: &mut Session, to: &Position) -> Result<Observation, Lost> {
        if let Some(step) = to.engine_at.filter(|&step| step <= to.steps.count()) {
            let mut rest = to.steps.after(step).into_iter();
            self.decisions += rest.len();
            match rest.try_fold(to.seen.cloned(), |_, step| session.step(&step).map(Some)) {
                Ok(None) => {}
                answer => return arrive(session, to, answer.map(Option::unwrap_or_default)),
            }
        }
        if let Some(save) = to.save.as_ref().filter(|_| !self.distrusts_saves) {
            let rest = to.steps.after(save.step);
            // A save need not hold the history that an undo takes back.
            if !undoes_past_their_start(&rest) {
                self.loads += 1;
                match self.replay(session, to, &save.start, &rest) {
                    Err(Lost::Stopped(Stop::Abort(error))) => return Err(Stop::Abort(error).into()),
                    Err(_) => self.distrusts_saves = true,
                    arrived => return arrived,
                }
            }
        }
        self.replay(session, to, to.start, &to.steps.after(0))
    }

    /// A save of the position at which the engine stands, if it gives one and saves are trusted.
    /// Either way the engine stands there afterwards.
    pub fn save(
        &mut self,
        session: &mut Session,
        here: &Position,
    ) -> Result<Option<Checkpoint>, Lost> {
        if self.distrusts_saves || !session.hello().map_err(Stop::Abort)?.can(Capability::Save) {
            return Ok(None);
        }
        match session.save() {
            Ok(save) => {
                return Ok(Some(Checkpoint { step: here.steps.count(), start: Start::Save(save) }));
            }
            Err(Stop::Abort(error)) => return Err(Stop::Abort(error).into()),
            // Many games cannot be saved at every moment.
            Err(Stop::Refused(_)) => {}
            Err(Stop::Crashed(_) | Stop::TimedOut(_)) => self.distrusts_saves = true,
        }
        self.go_to(session, &Position { engine_at: None, ..here.clone() }).map(|_| None)
    }

    fn replay(
        &mut self,
        session: &mut Session,
        to: &Position,
        start: &Start,
        steps: &[Step],
    ) -> Result<Observation, Lost> {
        self.decisions += steps.len();
        let answer = if to.seen.is_some() {
            // Whatever goes wrong on the way shows at its end, so only that reply is parsed.
            let mut feed = session.feed(start, steps, Pace::Ahead);
            let passed = steps.iter().try_for_each(|_| feed.next_hash().map(drop));
            passed.and_then(|()| feed.next_observation())
        } else {
            session.restore(start, steps)
        };
        arrive(session, to, answer)
    }
}

fn arrive(
    session: &Session,
    to: &Position,
    answer: Answer<Observation>,
) -> Result<Observation, Lost> {
    let (reached, rules) = (answer?, &session.engine().rules);
    let Some(seen) = to.seen else { return Ok(reached) };
    match rules.compare(&seen.without_rolls(), &reached.without_rolls()).changes.first() {
        Some(change) => Err(Lost::Differs(change.to_string())),
        None => Ok(reached),
    }
}

fn undoes_past_their_start(steps: &[Step]) -> bool {
    let deeper = |depth: usize, step: &Step| match step.action {
        Action::Undo => depth.checked_sub(1),
        Action::Decision(_) => Some(depth + 1),
    };
    steps.iter().try_fold(0, deeper).is_none()
}

impl From<Stop> for Lost {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Lost> for Error {
    fn from(lost: Lost) -> Self {
        match lost {
            Lost::Stopped(Stop::Abort(error)) => error,
            lost => Self::Usage(format!("the game did not get here a second time: {lost}"))
                .remedy(Remedy::Doctor),
        }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(stop) => stop.fmt(f),
            Self::Differs(change) => f.write_str(change),
        }
    }
}

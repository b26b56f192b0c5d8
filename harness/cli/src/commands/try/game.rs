//! A play that is being walked through and changed.
//!
//! Every observation is kept, so moving about costs the engine nothing. It is brought to the
//! present step only when it must decide or draw there, by one replay at most.

use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::engine::{Answer, Capability, Pace, Picture, Session, Stop};
use quiver_replay::play::Step;
use quiver_replay::{Engine, Observation, Play};

pub struct Game {
    pub play: Play,
    /// The present step. It has an observation.
    pub step: usize,
    /// From step 0, for as far as the engine goes.
    seen: Vec<Observation>,
    /// Why the engine goes no further than `seen`.
    pub obstacle: Option<String>,
    session: Session,
    /// The step at which the engine's own game stands, if that is known.
    engine_step: Option<usize>,
}

/// What to do with a decision that the rules refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnRefusal {
    Reject,
    /// The refusal is the bug.
    Keep,
}

impl Game {
    pub fn open(engine: &Arc<Engine>, play: Play) -> Result<Self> {
        let mut session = Session::new(engine);
        let (mut seen, mut obstacle) = (Vec::new(), None);
        let mut feed = session.feed(&play.start, &play.steps, Pace::Ahead);
        while seen.len() <= play.steps.len() && obstacle.is_none() {
            match survive(feed.next_observation())? {
                Ok(observation) => seen.push(observation),
                Err(stop) => obstacle = Some(stop.to_string()),
            }
        }
        if seen.is_empty() {
            bail!(
                "the game does not start, so there is nothing to step through: {}. Mend the engine or the start first",
                obstacle.unwrap_or_default()
            );
        }
        let engine_step = obstacle.is_none().then_some(play.steps.len());
        Ok(Self { play, step: 0, seen, obstacle, session, engine_step })
    }

    pub fn engine(&self) -> &Arc<Engine> {
        self.session.engine()
    }

    pub fn now(&self) -> &Observation {
        &self.seen[self.step]
    }

    pub fn before(&self) -> Option<&Observation> {
        Some(&self.seen[self.step.checked_sub(1)?])
    }

    /// The observations from step 0.
    pub fn seen(&self) -> &[Observation] {
        &self.seen
    }

    /// The last step that can be reached.
    pub fn last_step(&self) -> usize {
        self.seen.len() - 1
    }

    pub fn go_to(&mut self, step: usize) -> Result<()> {
        let last = self.last_step();
        match &self.obstacle {
            _ if step <= last => self.step = step,
            Some(obstacle) => bail!("the game stops at step {}: {obstacle}", last + 1),
            None => bail!("the play ends at step {last}. Make a decision to go on"),
        }
        Ok(())
    }

    /// Makes a decision here, in place of any that followed. One that crashes the game becomes the
    /// play's last, and the present step stays before it.
    pub fn decide(&mut self, mut step: Step, on_refusal: OnRefusal) -> Result<()> {
        let is_next = self.play.steps.get(self.step).is_some_and(|next| {
            next.action == step.action && (step.rolls.is_empty() || step.rolls == next.rolls)
        });
        if is_next {
            return self.go_to(self.step + 1);
        }
        let answer = self.ask(|session| session.step(&step))?;
        if let (Err(Stop::Refused(why)), OnRefusal::Reject) = (&answer, on_refusal) {
            bail!(
                "refused: {why}. To assert that it is, use `refuse`; if it should not be, `force`"
            );
        }
        self.cut();
        match answer {
            Ok(observation) => {
                if self.session.hello()?.can(Capability::Rolls) {
                    step.rolls = observation.roll_values();
                }
                self.seen.push(observation);
                self.step += 1;
                self.engine_step = Some(self.step);
            }
            Err(stop) => self.obstacle = Some(stop.to_string()),
        }
        self.play.steps.push(step);
        Ok(())
    }

    /// Ends the play here.
    pub fn cut(&mut self) {
        self.play.steps.truncate(self.step);
        self.seen.truncate(self.step + 1);
        self.obstacle = None;
        self.engine_step = self.engine_step.filter(|&at| at <= self.step);
    }

    /// What the engine says to a decision here, which does not enter the play.
    pub fn probe(&mut self, step: &Step) -> Result<Answer<Observation>> {
        self.ask(|session| session.step(step))
    }

    pub fn picture(&mut self) -> Result<Picture> {
        let picture =
            self.ask(Session::picture)?.or_else(|stop| bail!("there is no picture: {stop}"))?;
        self.engine_step = Some(self.step);
        Ok(picture)
    }

    /// Makes a request at the present step, after which the engine's position is not known.
    fn ask<T>(&mut self, request: impl FnOnce(&mut Session) -> Answer<T>) -> Result<Answer<T>> {
        let steps = &self.play.steps[..self.step];
        let restored = match self.engine_step.take().and_then(|at| steps.get(at..)) {
            Some(rest) => rest.iter().try_for_each(|step| self.session.step(step).map(drop)),
            None => self.session.restore(&self.play.start, steps).map(drop),
        };
        if let Err(stop) = survive(restored)? {
            bail!("the game did not get here a second time: {stop}. Run `quiver doctor`");
        }
        survive(request(&mut self.session))
    }
}

/// Parts what stops quiver from what only stops the game.
fn survive<T>(answer: Answer<T>) -> Result<Answer<T>> {
    match answer {
        Err(Stop::Abort(error)) => Err(error.into()),
        answer => Ok(answer),
    }
}

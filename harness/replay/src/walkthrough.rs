//! A play that is being walked through and changed by hand.
//!
//! Every observation is kept, so moving about costs the engine nothing. It is brought to the
//! present step only when it must decide, draw or save there, by one replay at most.

use std::sync::Arc;

use crate::cursor::{Cursor, Position};
use crate::engine::{Answer, Capability, Pace, Picture, Session, Stop};
use crate::observation::is_within;
use crate::play::{Assertion, Step};
use crate::{Engine, Error, Observation, Play, Result};

pub struct Walkthrough {
    pub play: Play,
    /// The present step. It has an observation.
    step: usize,
    /// From step 0, for as far as the engine goes.
    seen: Vec<Observation>,
    /// Why the engine goes no further than `seen`.
    obstacle: Option<Stop>,
    /// For each decision, where it came from.
    sources: Vec<Source>,
    /// Whether a decision has been inserted or dropped before others that may no longer fit.
    is_spliced: bool,
    session: Session,
    /// The step at which the engine's own game stands, if that is known.
    engine_step: Option<usize>,
}

struct Source {
    /// In the stored play, unless it is new.
    step: Option<usize>,
    /// Who made it. Unknown if the engine never got there.
    makers: Option<Vec<String>>,
}

/// What to do with a decision that the rules refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnRefusal {
    Reject,
    /// The refusal is the bug.
    Keep,
}

/// A decision that an edit has given to another player.
pub struct Handover {
    pub step: usize,
    pub from: Vec<String>,
    pub to: Vec<String>,
}

impl Walkthrough {
    pub fn open(engine: &Arc<Engine>, play: Play) -> Result<Self> {
        let mut walk = Self {
            play,
            step: 0,
            seen: Vec::new(),
            obstacle: None,
            sources: Vec::new(),
            is_spliced: false,
            session: Session::new(engine),
            engine_step: None,
        };
        walk.replay()?;
        walk.take_as_stored();
        Ok(walk)
    }

    /// Makes the play as it now is the one that later edits are measured from.
    pub fn take_as_stored(&mut self) {
        let makers = |step: usize| self.seen.get(step - 1).map(Observation::to_act);
        let source = |step| Source { step: Some(step), makers: makers(step) };
        self.sources = (1..=self.play.steps.len()).map(source).collect();
        self.is_spliced = false;
    }

    /// The step of the stored play that a step stands for, unless it is new.
    pub fn stored_step(&self, step: usize) -> Option<usize> {
        let Some(at) = step.checked_sub(1) else { return Some(0) };
        self.sources.get(at)?.step
    }

    pub fn engine(&self) -> &Arc<Engine> {
        self.session.engine()
    }

    pub fn step(&self) -> usize {
        self.step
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

    /// Why the play's next decision after the last step cannot be made, if it has one.
    pub fn obstacle(&self) -> Option<&Stop> {
        self.obstacle.as_ref()
    }

    pub fn go_to(&mut self, step: usize) -> Result<()> {
        let last = self.last_step();
        match &self.obstacle {
            _ if step <= last => self.step = step,
            Some(obstacle) => {
                return cannot(format!("the game stops at step {}: {obstacle}", last + 1));
            }
            None => {
                return cannot(format!("the play ends at step {last}. Make a decision to go on"));
            }
        }
        Ok(())
    }

    /// Goes on to where play next enters a phase.
    pub fn go_to_phase(&mut self, phase: &str) -> Result<()> {
        let is_in = |step: usize| is_within(self.seen[step].phase(), phase);
        match (self.step + 1..=self.last_step()).find(|&step| is_in(step) && !is_in(step - 1)) {
            Some(step) => self.go_to(step),
            None => cannot(format!("no later step enters the phase {phase}")),
        }
    }

    /// Makes a decision here, in place of the later steps, which it returns. One that crashes the
    /// game becomes the play's last, and the present step stays before it.
    pub fn decide(&mut self, mut step: Step, on_refusal: OnRefusal) -> Result<Vec<Step>> {
        let is_next = self.play.steps.get(self.step).is_some_and(|next| {
            next.action == step.action && (step.rolls.is_empty() || step.rolls == next.rolls)
        });
        if is_next && (on_refusal == OnRefusal::Reject || self.step < self.last_step()) {
            return self.go_to(self.step + 1).map(|()| Vec::new());
        }
        let answer = self.make(&mut step, on_refusal)?;
        let dropped = self.cut();
        self.play.steps.push(step);
        self.sources.push(self.new_source());
        match answer {
            Ok(observation) => {
                self.seen.push(observation);
                self.step += 1;
                self.engine_step = Some(self.step);
            }
            Err(stop) => self.obstacle = Some(stop),
        }
        Ok(dropped)
    }

    /// Makes a decision here, before the later steps.
    pub fn insert(&mut self, mut step: Step) -> Result<()> {
        // One that crashes the game goes in too, and the replay stops at it.
        let _ = self.make(&mut step, OnRefusal::Reject)?;
        self.is_spliced = true;
        self.sources.insert(self.step, self.new_source());
        self.play.steps.insert(self.step, step);
        self.step += 1;
        self.replay()
    }

    /// Takes the next decisions out of the play, and keeps those after them.
    pub fn drop_next(&mut self, count: usize) -> Result<Vec<Step>> {
        let (from, last) = (self.step, self.play.steps.len());
        if count > last - from {
            return cannot(format!(
                "the play ends at step {last}, so there is not that much to drop"
            ));
        }
        self.is_spliced = true;
        self.sources.drain(from..from + count);
        let dropped = self.play.steps.drain(from..from + count).collect();
        self.replay().map(|()| dropped)
    }

    /// Ends the play here, and returns the later steps.
    pub fn cut(&mut self) -> Vec<Step> {
        self.seen.truncate(self.step + 1);
        self.sources.truncate(self.step);
        (self.obstacle, self.is_spliced) = (None, false);
        self.engine_step = self.engine_step.filter(|&at| at <= self.step);
        self.play.steps.split_off(self.step)
    }

    /// The decisions that other players now make than before the insertions and drops.
    pub fn handovers(&self) -> Vec<Handover> {
        let handover = |step: usize| {
            let from = self.sources[step - 1].makers.clone()?;
            let to = self.seen[step - 1].to_act();
            (from != to).then_some(Handover { step, from, to })
        };
        (1..=self.last_step()).filter_map(handover).collect()
    }

    /// Stops a play from being kept with a decision that only an edit has made illegal, which would
    /// be taken for a bug in the rules.
    pub fn check_edits_fit(&self) -> Result<()> {
        let last = self.last_step();
        match &self.obstacle {
            Some(Stop::Refused(why)) if self.is_spliced => cannot(format!(
                "since the edit, the decision after step {last} is refused: {why}. Go there with `end`, then `insert` what it needs, `drop` it or `cut` the play. If the refusal is the bug, `force` it"
            )),
            _ => Ok(()),
        }
    }

    /// Adds what must hold here, unless the play has it already.
    pub fn assert(&mut self, assertion: Assertion) {
        let assertions = self.play.assertions_at_mut(self.step);
        if !assertions.contains(&assertion) {
            assertions.push(assertion);
        }
    }

    /// What the engine says to a decision here, which does not enter the play.
    pub fn probe(&mut self, step: &Step) -> Result<Answer<Observation>> {
        self.ask(|session| session.step(step))
    }

    pub fn picture(&mut self) -> Result<Picture> {
        let picture = self.ask(Session::picture)?;
        let picture = picture.or_else(|stop| cannot(format!("there is no picture: {stop}")))?;
        self.engine_step = Some(self.step);
        Ok(picture)
    }

    /// The engine's own save of the present position.
    pub fn save(&mut self) -> Result<crate::play::Save> {
        self.engine_step = None;
        self.session.save_at(&self.play, self.step)
    }

    fn replay(&mut self) -> Result<()> {
        let (mut seen, mut obstacle) = (Vec::new(), None);
        self.engine_step = None;
        let mut feed = self.session.feed(&self.play.start, &self.play.steps, Pace::Ahead);
        while seen.len() <= self.play.steps.len() && obstacle.is_none() {
            match survive(feed.next_observation())? {
                Ok(observation) => seen.push(observation),
                Err(stop) => obstacle = Some(stop),
            }
        }
        if let (None, Some(stop)) = (seen.first(), &obstacle) {
            self.seen.truncate(1);
            self.step = 0;
            return cannot(format!(
                "the game does not start, so there is nothing to step through: {stop}. Mend the engine or the start first"
            ));
        }
        self.engine_step = obstacle.is_none().then_some(self.play.steps.len());
        (self.seen, self.obstacle) = (seen, obstacle);
        self.step = self.step.min(self.last_step());
        Ok(())
    }

    /// Tries a decision here, and gives the step the dice that it rolled.
    fn make(&mut self, step: &mut Step, on_refusal: OnRefusal) -> Result<Answer<Observation>> {
        let answer = self.probe(step)?;
        match &answer {
            Err(Stop::Refused(why)) if on_refusal == OnRefusal::Reject => {
                return cannot(format!(
                    "refused: {why}. To assert that it is, use `refuse`; if it should not be, `force`"
                ));
            }
            Ok(observation) if self.session.hello()?.can(Capability::Rolls) => {
                step.rolls = observation.roll_values();
            }
            _ => {}
        }
        Ok(answer)
    }

    fn new_source(&self) -> Source {
        Source { step: None, makers: Some(self.now().to_act()) }
    }

    /// Makes a request at the present step, after which the engine's position is not known.
    fn ask<T>(&mut self, request: impl FnOnce(&mut Session) -> Answer<T>) -> Result<Answer<T>> {
        let steps = &self.play.steps[..self.step];
        let here = Position {
            seen: Some(&self.seen[self.step]),
            engine_at: self.engine_step.take(),
            ..Position::after(&self.play.start, &steps)
        };
        Cursor::default().go_to(&mut self.session, &here)?;
        survive(request(&mut self.session))
    }
}

fn cannot<T>(why: String) -> Result<T> {
    Err(Error::Usage(why))
}

/// Parts what stops quiver from what only stops the game.
fn survive<T>(answer: Answer<T>) -> Result<Answer<T>> {
    match answer {
        Err(Stop::Abort(error)) => Err(error),
        answer => Ok(answer),
    }
}

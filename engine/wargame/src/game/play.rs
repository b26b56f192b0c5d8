//! The game while a decision is being carried out: dice, marks, digressions and the loop that runs them.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use quiver_protocol::Step;

use super::{Choice, Counter, Flow, Game, Place, Question, Routine, Status, stacking};
use crate::atlas::{CountryId, UnitId};
use crate::parts::Frame;

pub struct Play<'a> {
    game: &'a mut Game,
    step: &'a mut Step,
    calls: Vec<Frame>,
    /// Whether a unit has been put anywhere since stacking was last counted.
    restacked: bool,
}

impl Deref for Play<'_> {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.game
    }
}

impl DerefMut for Play<'_> {
    fn deref_mut(&mut self) -> &mut Game {
        self.game
    }
}

impl<'a> Play<'a> {
    pub fn new(game: &'a mut Game, step: &'a mut Step) -> Self {
        Self { game, step, calls: Vec::new(), restacked: false }
    }

    /// Runs what has been called, as far as the next real decision. `None` if nothing is left.
    pub fn run(mut self) -> Option<Question> {
        self.stack_calls();
        while !self.state.stack.is_empty() {
            if self.run_innermost(|routine, play| routine.advance(play)) != Flow::Ask {
                continue;
            }
            let question = self.question()?;
            if let Some(choice) = question.foregone() {
                self.answer(choice);
                continue;
            }
            self.count_stacks();
            self.seal_moves_against(question.decider);
            return Some(question);
        }
        self.count_stacks();
        None
    }

    /// Gives a legal choice to the routine that asked.
    pub fn answer(&mut self, choice: Choice) {
        self.run_innermost(|routine, play| routine.answer(choice, play));
    }

    fn run_innermost(&mut self, act: impl FnOnce(&mut dyn Routine, &mut Self) -> Flow) -> Flow {
        let Some(mut frame) = self.state.stack.pop() else { return Flow::Finished };
        let flow = act(frame.routine_mut(), self);
        if flow != Flow::Finished {
            self.state.stack.push(frame);
        }
        let flow = if self.calls.is_empty() { flow } else { Flow::Continue };
        self.stack_calls();
        if self.state.outcome.is_some() {
            self.state.stack.clear();
            return Flow::Finished;
        }
        flow
    }

    fn stack_calls(&mut self) {
        self.game.state.stack.extend(self.calls.drain(..).rev());
    }

    /// Runs a routine before the present one goes on. Several run in the order called.
    pub fn call(&mut self, routine: impl Into<Frame>) {
        self.calls.push(routine.into());
    }

    /// Calls a routine for each major power, those with the initiative first.
    pub fn call_for_all<R: Into<Frame>>(&mut self, routine: impl Fn(CountryId) -> R) {
        self.all_powers().into_iter().for_each(|power| self.call(routine(power)));
    }

    pub fn call_for_phasing<R: Into<Frame>>(&mut self, routine: impl Fn(CountryId) -> R) {
        self.powers(self.state.phasing).into_iter().for_each(|power| self.call(routine(power)));
    }

    pub fn roll(&mut self, purpose: &'static str, sides: u8) -> u8 {
        let drawn = self.game.dice.draw(sides.into());
        self.step.roll(purpose, sides.into(), drawn) as u8
    }

    pub fn mark(&mut self, name: impl Into<Cow<'static, str>>) {
        self.step.mark(name);
    }

    /// Moves a unit, with whatever is aboard it. A unit that leaves the map loses its statuses.
    pub fn put(&mut self, unit: UnitId, place: Place) {
        let counter = self.unit(unit);
        self.restore(
            unit,
            if place.is_on_map() { Counter { place, ..*counter } } else { Counter::at(place) },
        );
    }

    pub fn restore(&mut self, unit: UnitId, counter: Counter) {
        *self.counter_mut(unit) = counter;
        self.restacked = true;
    }

    pub fn set(&mut self, unit: UnitId, status: Status) {
        self.counter_mut(unit).set(status);
    }

    /// Cargo shares the fate of what carries it (NC4).
    pub fn destroy(&mut self, unit: UnitId) {
        for cargo in self.ids(|other| other.place == Place::Aboard(unit)) {
            self.put(cargo, Place::Destroyed);
            self.mark("cargo/lost");
        }
        self.put(unit, Place::Destroyed);
    }

    /// Brings the overstacking warnings up to date.
    pub fn count_stacks(&mut self) {
        if std::mem::take(&mut self.restacked) {
            self.state.overstacked = stacking::overstacks(self).map(|(hex, _)| hex).collect();
        }
    }
}

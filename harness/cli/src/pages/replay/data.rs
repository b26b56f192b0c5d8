//! The observations and pictures of a play, taken from the engine or from the expectations.

use std::ops::RangeInclusive;

use anyhow::Result;
use quiver_replay::engine::{Capability, Session, Stop};
use quiver_replay::{Error, Failure, Observation, Play, Verdict};

use super::pieces::{Pieces, Still};
use crate::pages::label;
use crate::results::Subject;

#[derive(Default)]
pub struct ReplayData {
    /// In order, with no gaps. There may be none.
    pub frames: Vec<Frame>,
    pub pieces: Pieces,
    /// What a reader should know of how it was made.
    pub notes: Vec<String>,
}

pub struct Frame {
    pub step: usize,
    pub observation: Observation,
    pub still: Option<Still>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pictures {
    Wanted,
    Skipped,
}

/// Why playing ended early.
enum Breakdown {
    Step(usize, Stop),
    Picture(usize, Stop),
}

impl ReplayData {
    /// Plays the game again. If the engine will not launch, the expectations stand in for it.
    pub fn from_engine(
        session: &mut Session,
        subject: &Subject,
        failure: Option<&Failure>,
        steps: RangeInclusive<usize>,
    ) -> Result<Self> {
        let end = dead_end(failure).unwrap_or(usize::MAX).min(steps.end() + 1);
        let (mut data, mut pictures) = (Self::default(), Pictures::Wanted);
        while let Err(breakdown) =
            data.play_through(session, &subject.play, *steps.start()..end, pictures)
        {
            match breakdown {
                Breakdown::Step(_, Stop::Abort(Error::Launch { .. })) => {
                    return Self::from_expectations(subject, failure, steps);
                }
                Breakdown::Step(_, Stop::Abort(error))
                | Breakdown::Picture(_, Stop::Abort(error)) => {
                    return Err(error.into());
                }
                Breakdown::Step(step, stop) => {
                    data.note(format!("The replay could not reach step {step}"), &stop);
                    break;
                }
                // The game in progress is now unknown, so it is played once more.
                Breakdown::Picture(step, stop) => {
                    (data, pictures) = (Self::default(), Pictures::Skipped);
                    data.note(format!("There are no pictures, as step {step}'s failed"), &stop);
                }
            }
        }
        Ok(data)
    }

    /// Up to the first wrong step, the expectations are what the engine did.
    pub fn from_expectations(
        subject: &Subject,
        failure: Option<&Failure>,
        steps: RangeInclusive<usize>,
    ) -> Result<Self> {
        let Some(expected) = &subject.expected else { return Ok(Self::default()) };
        let end = failure.map_or(usize::MAX, |failure| failure.step).min(expected.steps());
        let mut cursor = expected.cursor();
        let frames = steps
            .take_while(|&step| step < end)
            .map(|step| Ok(Frame { step, observation: cursor.observation(step)?, still: None }));
        let note = "The engine was not run for this replay. Its steps are the recorded \
                    expectations, and have no pictures.";
        let frames = frames.collect::<Result<_>>()?;
        Ok(Self { frames, notes: vec![note.to_owned()], ..Self::default() })
    }

    pub fn frame(&self, step: usize) -> Option<&Frame> {
        self.frames.get(step.checked_sub(self.frames.first()?.step)?)
    }

    fn play_through(
        &mut self,
        session: &mut Session,
        play: &Play,
        steps: std::ops::Range<usize>,
        pictures: Pictures,
    ) -> Result<(), Breakdown> {
        let hello = session.hello().map_err(|error| Breakdown::Step(0, error.into()))?;
        let draws = pictures == Pictures::Wanted && hello.can(Capability::Picture);
        for step in 0..steps.end.min(play.steps.len() + 1) {
            let observation = match step.checked_sub(1) {
                None => session.start(&play.start),
                Some(at) => session.step(&play.steps[at]),
            };
            let observation = observation.map_err(|stop| Breakdown::Step(step, stop))?;
            if steps.contains(&step) {
                let picture = draws.then(|| session.picture()).transpose();
                let picture = picture.map_err(|stop| Breakdown::Picture(step, stop))?;
                let still = picture.map(|picture| self.pieces.add(&picture));
                self.frames.push(Frame { step, observation, still });
            }
        }
        Ok(())
    }

    fn note(&mut self, what: String, stop: &Stop) {
        self.notes.push(format!("{what}: {}", label(&stop.to_string())));
    }
}

/// The step at which the engine is known to hang, which is not worth waiting for again, or to give
/// no observation.
pub fn dead_end(failure: Option<&Failure>) -> Option<usize> {
    let failure = failure.filter(|failure| failure.signature.check.is_none())?;
    let (step, verdict) = failure.end();
    matches!(verdict, Verdict::Refused | Verdict::Crashed | Verdict::TimedOut).then_some(step)
}

//! The play that an argument names: a case's, or that of a file outside the corpus.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use quiver_replay::corpus::{Case, case_at};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::judge::Criteria;
use quiver_replay::{Engine, Failure, Play, Project};

use crate::context::Context;
use crate::replaying::read_known;
use crate::terminal::warn;

pub struct NamedPlay {
    pub name: String,
    pub engine: Arc<Engine>,
    pub play: Play,
    case: Option<Case>,
}

impl NamedPlay {
    pub fn open(context: &Context, project: &Project, text: &str) -> Result<Self> {
        let path = Path::new(text);
        let case = match case_at(project, path) {
            Some(file) => file.load()?,
            None if !path.is_file() => context.case(project, text)?,
            None => {
                let read = Play::read_file(path)?;
                read.warning.iter().for_each(warn);
                let engine = context.engine_for(project, read.play.note("engine"))?;
                return Ok(Self { name: text.into(), engine, play: read.play, case: None });
            }
        };
        let (name, engine, play) = (case.file.name.clone(), case.engine.clone(), case.play.clone());
        Ok(Self { name, engine, play, case: Some(case) })
    }

    pub fn last_step(&self) -> usize {
        self.play.steps.len()
    }

    /// Gives `step` back, if the play has it.
    pub fn step(&self, step: usize) -> Result<usize> {
        let last = self.last_step();
        ensure!(step <= last, "{} has no step {step}. Choose from 0 to {last}", self.name);
        Ok(step)
    }

    /// Replays it to its first wrong step, whether or not a bug knows of that.
    pub fn first_failure(&self, project: &Project) -> Result<Option<Failure>> {
        let known = self.case.as_ref().map(|_| read_known(project)).transpose()?;
        let criteria = match self.case.as_ref().zip(known.as_ref()) {
            Some((case, known)) => Criteria::of_case(case, known.bugs.open_failure(&self.name))?,
            None => Criteria::of_play(&self.play)?,
        };
        Ok(criteria.judge(&mut Session::new(&self.engine), Pace::InTurn)?.fault().cloned())
    }
}

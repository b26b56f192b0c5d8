//! The phases that a project knows, for commands that must work whether or not its engines do.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use quiver_replay::corpus::Selection;
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::pool::Jobs;
use quiver_replay::{Engine, Error, Project};

use crate::context::Context;

/// How long a command waits for an engine when the phases only add to its result.
const BRIEF_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Wait {
    Briefly,
    /// For the engine's `start_timeout`.
    Fully,
}

pub struct EnginePhases {
    pub engine: String,
    /// In order of play: as the engine declares them, or else as its cases first visit them.
    pub phases: Vec<String>,
    pub launched: bool,
}

/// For the engine of `--engine`, or else for each.
pub fn of_engines(context: &Context, project: &Project, wait: Wait) -> Result<Vec<EnginePhases>> {
    let engines = context.engines(project).unwrap_or_default();
    let declared = Jobs::new(None).map(&engines, |_, engine| declared_by(engine, wait))?;
    let known = engines.iter().zip(declared).map(|(engine, declared)| {
        let launched = declared.is_some();
        let mut phases = declared.unwrap_or_default();
        if phases.is_empty() {
            extend_with(&mut phases, visits_of_cases(project, &engine.name)?.iter().flatten());
        }
        Ok(EnginePhases { engine: engine.name.clone(), phases, launched })
    });
    known.collect()
}

pub fn in_order_of_play(engines: &[EnginePhases]) -> Vec<String> {
    engines.iter().flat_map(|engine| engine.phases.clone()).collect()
}

/// For each case, the phases it was recorded as visiting, the starting one first. A case that
/// cannot be read visits none; `run` is the command that reports it.
pub fn visits_of_cases(project: &Project, engine: &str) -> Result<Vec<Vec<String>>> {
    let cases =
        Selection { engine: Some(engine.to_owned()), ..Selection::default() }.cases(project)?;
    Ok(Jobs::new(None).map(&cases, |_, case| {
        Ok(Expected::read(&case.expected_path())
            .map(|expected| expected.phases().to_vec())
            .unwrap_or_default())
    })?)
}

/// Appends those of `others` that are new.
pub fn extend_with<'a>(phases: &mut Vec<String>, others: impl Iterator<Item = &'a String>) {
    for phase in others {
        if !phases.contains(phase) {
            phases.push(phase.clone());
        }
    }
}

/// `None` if the engine does not launch in time.
fn declared_by(engine: &Engine, wait: Wait) -> quiver_replay::Result<Option<Vec<String>>> {
    let start_timeout = match wait {
        Wait::Briefly => engine.start_timeout.min(BRIEF_WAIT),
        Wait::Fully => engine.start_timeout,
    };
    match Session::new(&Arc::new(Engine { start_timeout, ..engine.clone() })).hello() {
        Ok(hello) => Ok(Some(hello.phases.clone())),
        Err(Error::Launch { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

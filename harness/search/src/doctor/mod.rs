//! Checks an adapter against the protocol by playing one short game in several ways.

mod basics;
mod offers;
mod repeatability;
mod sample;
mod variation;

use std::sync::Arc;

use serde::Serialize;

use self::sample::Sample;
use quiver_replay::corpus::Selection;
use quiver_replay::engine::{Session, Stop};
use quiver_replay::{Engine, Failure, Project, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    NotOffered,
    Warning,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub engine: String,
    pub check: &'static str,
    pub status: Status,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

/// What one check has to say.
struct Opinion(Status, String, Option<String>);

impl Opinion {
    fn passed(message: impl Into<String>) -> Self {
        Self(Status::Passed, message.into(), None)
    }

    fn warning(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Status::Warning, message.into(), Some(remedy.into()))
    }

    fn failed(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Status::Failed, message.into(), Some(remedy.into()))
    }

    fn of_failure(failure: &Failure, remedy: &str) -> Self {
        let Failure { step, phase, message, log, decision, .. } = failure;
        let decision =
            decision.as_ref().map(|decision| format!(", on {decision}")).unwrap_or_default();
        Self::failed(
            format!("{} at step {step} in {phase}{decision}: {message}\n{log}", failure.verdict()),
            remedy,
        )
    }

    /// The opinion of a check that an engine's reply cut short.
    fn of_stop(stop: Stop, remedy: &str) -> Result<Self> {
        match stop {
            Stop::Abort(error) => Err(error),
            stop => Ok(Self::failed(stop.to_string(), remedy)),
        }
    }
}

/// An engine that will not launch is an error, as it is for every command.
pub fn examine(project: &Project, engine: &Arc<Engine>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut note = |check, Opinion(status, message, remedy)| {
        findings.push(Finding {
            engine: engine.name.clone(),
            check,
            status,
            message: message.trim_end().to_owned(),
            remedy,
        });
    };
    let mut session = Session::new(engine);
    let hello = session.hello()?;
    note("hello", basics::hello(&hello));
    let selection = Selection { engine: Some(engine.name.clone()), ..Selection::default() };
    let cases = selection.cases(project)?;
    let setups = basics::setups(&mut session, !cases.is_empty())?;
    let has_setup = setups.0 != Status::NotOffered;
    note("setups", setups);
    match Sample::play(engine, &hello, has_setup, &cases)? {
        Ok(sample) => {
            note("play", basics::play(&sample));
            note("state", basics::state(&sample));
            note("declared", basics::declarations(&sample));
            note("refusal", basics::refusal(&sample, &mut session)?);
            let repeat = repeatability::fresh(&sample)?;
            let repeats = repeat.0 == Status::Passed;
            note("repeat", repeat);
            // The rest compare games, which means nothing until the same game repeats.
            if repeats {
                note("reuse", repeatability::reused(&sample, &mut session)?);
                note("send-ahead", repeatability::sent_ahead(&sample)?);
                for (capability, check) in offers::CHECKS {
                    note(
                        capability.name(),
                        offers::examine(&sample, &mut session, capability, check)?,
                    );
                }
            }
        }
        Err(opinion) => note("play", opinion),
    }
    note("exit", basics::exit(engine)?);
    if let Some(opinion) = basics::spelling(engine) {
        note("spelling", opinion);
    }
    note("corpus", basics::corpus(&cases));
    Ok(findings)
}

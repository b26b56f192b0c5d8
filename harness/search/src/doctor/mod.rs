//! Checks an adapter against the protocol by playing one short game in several ways.

mod basics;
mod clocks;
mod offers;
mod repeatability;
mod sample;
mod variation;

use std::sync::Arc;

use serde::Serialize;

use self::sample::Sample;
use crate::audit::Auditor;
use quiver_replay::corpus::Selection;
use quiver_replay::engine::{Session, Stop};
use quiver_replay::{Engine, Failure, Project, Remedy, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    /// Or not checked, for the reason in the message.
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
    /// A command that helps.
    #[serde(skip)]
    pub next: Option<Remedy>,
}

/// What one check has to say.
struct Opinion {
    status: Status,
    message: String,
    remedy: Option<String>,
    next: Option<Remedy>,
}

impl Opinion {
    fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), remedy: None, next: None }
    }

    fn passed(message: impl Into<String>) -> Self {
        Self::new(Status::Passed, message)
    }

    fn unchecked(why: impl std::fmt::Display) -> Self {
        Self::new(Status::NotOffered, format!("not checked: {why}"))
    }

    fn warning(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..Self::new(Status::Warning, message) }
    }

    fn failed(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..Self::new(Status::Failed, message) }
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
    let mut note = |check, Opinion { status, message, remedy, next }| {
        findings.push(Finding {
            engine: engine.name.clone(),
            check,
            status,
            message: message.trim_end().to_owned(),
            remedy,
            next,
        });
    };
    let mut session = Session::new(engine);
    let hello = session.hello()?;
    note("hello", basics::hello(engine, &hello));
    let selection = Selection { engine: Some(engine.name.clone()), ..Selection::default() };
    let cases = selection.cases(project)?;
    let plays = sample::plays_at_hand(project, engine, &cases);
    let setups = basics::setups(&mut session, !plays.is_empty())?;
    let has_setup = setups.status != Status::NotOffered;
    note("setups", setups);
    match Sample::play(engine, &hello, has_setup, plays)? {
        Ok(sample) => {
            note("play", basics::play(&sample));
            note("state", basics::state(&sample));
            note("declared", basics::declarations(&sample));
            note("refusal", basics::refusal(&sample, &mut session)?);
            let repeat = repeatability::fresh(&sample)?;
            let repeats = repeat.status == Status::Passed;
            note("repeat", sample.if_played(repeat));
            // The rest compare games, which means nothing until the same game repeats.
            if repeats {
                let auditor = &mut Auditor::new(engine);
                note("reuse", repeatability::reused(&sample, auditor)?);
                if engine.batch.is_none() {
                    note("send-ahead", sample.if_played(repeatability::sent_ahead(&sample)?));
                }
                for offer in offers::OFFERS {
                    note(offer.name(), offers::examine(&sample, auditor, offer)?);
                }
            }
        }
        Err(opinion) => note("play", opinion),
    }
    if engine.batch.is_none() {
        note("exit", basics::exit(engine)?);
    }
    if let Some(opinion) = basics::spelling(engine) {
        note("spelling", opinion);
    }
    note("corpus", basics::corpus(&cases));
    if let Some(opinion) = basics::git(project, engine) {
        note("git", opinion);
    }
    Ok(findings)
}

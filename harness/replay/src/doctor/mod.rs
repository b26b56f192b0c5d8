//! Checks an adapter against the protocol by playing one short game in several ways.

mod basics;
mod offers;
mod repeatability;

use std::sync::Arc;

use serde::Serialize;

use crate::bot::{Random, play_on};
use crate::corpus::Selection;
use crate::engine::{Capability, Hello, Pace, Session, Stop};
use crate::failure::{Failure, Verdict};
use crate::play::{Play, Start};
use crate::replay::{Replay, Seen};
use crate::{Engine, Error, Observation, Project, Result};

const SAMPLE_STEPS: usize = 60;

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

/// One game, as a fresh process played it.
struct Sample {
    engine: Arc<Engine>,
    hello: Arc<Hello>,
    play: Play,
    observations: Vec<Observation>,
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
    note("setups", basics::setups(&mut session)?);
    match Sample::play(project, engine, &hello)? {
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
    note("corpus", basics::corpus(project, engine)?);
    Ok(findings)
}

impl Sample {
    fn play(
        project: &Project,
        engine: &Arc<Engine>,
        hello: &Arc<Hello>,
    ) -> Result<std::result::Result<Self, Opinion>> {
        let mut play = Play::new(Start::Setup { setup: engine.setups[0].clone(), seed: 1 });
        let failure = match play_on(
            &mut Session::new(engine),
            &mut play,
            SAMPLE_STEPS,
            &mut Random::new(1, 0),
        ) {
            // No bot can play it, so a case will have to do.
            Err(Error::Usage(_)) => {
                let cases = Selection { engine: Some(engine.name.clone()), ..Selection::default() }
                    .cases(project)?;
                let case = cases
                    .iter()
                    .filter_map(|file| file.load().ok())
                    .find(|case| !case.expected.is_pending());
                play = case.map_or(play, |case| case.play.up_to(SAMPLE_STEPS));
                None
            }
            played => played?,
        };
        if let Some(failure) = failure {
            return Ok(Err(Opinion::of_failure(&failure, remedy_for_play(&failure))));
        }
        let (observations, failure) = observe(&mut Session::new(engine), &play, Pace::InTurn)?;
        Ok(match failure {
            Some(failure) => Err(Opinion::of_failure(
                &failure,
                "The same game went well a moment ago. Make all chance come from the seed in `start`.",
            )),
            None => Ok(Self { engine: engine.clone(), hello: hello.clone(), play, observations }),
        })
    }

    fn can(&self, capability: Capability) -> bool {
        self.hello.can(capability)
    }
}

fn remedy_for_play(failure: &Failure) -> &'static str {
    match failure.verdict() {
        Verdict::TimedOut => {
            "Answer every request with one line and flush it. If the engine is only slow, raise step_timeout."
        }
        Verdict::Refused if failure.step == 0 => {
            "Name a setup that the engine takes under `setups` in quiver.toml."
        }
        Verdict::Refused => {
            "`apply` must take each decision of `legal` and `suggest`, as the same JSON value."
        }
        Verdict::Violated => "Mend the rule, or the invariant.",
        _ => {
            "A reply is `@quiver ` and one JSON object on one line, with `state` in it. Otherwise, mend the fault that the message names."
        }
    }
}

fn observe(
    session: &mut Session,
    play: &Play,
    pace: Pace,
) -> Result<(Vec<Observation>, Option<Failure>)> {
    let mut observations = Vec::new();
    let mut observer = |seen: Seen| {
        observations.push(seen.observation.clone());
        Ok(())
    };
    let failure = Replay::of(play).pace(pace).observed_by(&mut observer).run(session)?.failure;
    Ok((observations, failure))
}

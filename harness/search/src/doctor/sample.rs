//! The one short game on which an engine is examined.

use std::sync::Arc;

use super::{Opinion, variation};
use quiver_replay::bot::{Random, play_on};
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::{Capability, Hello, Pace, Session};
use quiver_replay::failure::{Failure, Verdict};
use quiver_replay::play::{Play, Start};
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::{Engine, Error, Observation, Result};

const STEPS: usize = 60;
/// How many cases are tried for one that plays, since an open bug's will not.
const MOST_CASES: usize = 10;

/// One game, as a fresh process played it.
pub(super) struct Sample {
    pub engine: Arc<Engine>,
    pub hello: Arc<Hello>,
    pub play: Play,
    pub observations: Vec<Observation>,
}

impl Sample {
    /// A bot plays it from the first setup. Without a bot or a setup, a case has to do.
    pub fn play(
        engine: &Arc<Engine>,
        hello: &Arc<Hello>,
        has_setup: bool,
        cases: &[CaseFile],
    ) -> Result<Result<Self, Opinion>> {
        let session = &mut Session::new(engine);
        let mut play = Play::new(Start::setup(engine.setups[0].clone(), 1));
        let played = has_setup.then(|| play_on(session, &mut play, STEPS, &mut Random::new(1, 0)));
        let failure = match played {
            None | Some(Err(Error::Usage(_))) => {
                let (case, failure) = playable_case(session, cases)?.unwrap_or((play, None));
                play = case;
                failure
            }
            Some(played) => played?,
        };
        if let Some(failure) = failure {
            return Ok(Err(Opinion::of_failure(&failure, remedy_for_play(&failure))));
        }
        let (observations, failure) = observe(&mut Session::new(engine), &play, Pace::InTurn)?;
        if let Some(failure) = failure {
            let (again, _) = observe(session, &play, Pace::InTurn)?;
            let remedy = variation::remedy(engine, &observations, &again);
            let remedy = format!("The same game went well a moment ago. {remedy}");
            return Ok(Err(Opinion::of_failure(&failure, &remedy)));
        }
        Ok(Ok(Self { engine: engine.clone(), hello: hello.clone(), play, observations }))
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.hello.can(capability)
    }
}

/// The beginning of a case that plays, or else of the last one tried, with its failure.
fn playable_case(
    session: &mut Session,
    cases: &[CaseFile],
) -> Result<Option<(Play, Option<Failure>)>> {
    let mut tried = None;
    for case in cases.iter().filter_map(|file| file.load().ok()).take(MOST_CASES) {
        let play = case.play.up_to(STEPS).without_assertions();
        let (_, failure) = observe(session, &play, Pace::InTurn)?;
        if tried.insert((play, failure)).1.is_none() {
            break;
        }
    }
    Ok(tried)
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

pub(super) fn observe(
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

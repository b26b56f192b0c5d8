//! The one short game on which an engine is examined.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Opinion, Status, variation};
use quiver_replay::bot::{Player, Random, play_on};
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::{Answer, Capability, Hello, Pace, Session};
use quiver_replay::failure::{Failure, Verdict};
use quiver_replay::play::{Play, Start};
use quiver_replay::project::SCRATCH_FOLDER;
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::{Engine, Error, Json, Observation, Project, Result};

const STEPS: usize = 60;
/// How many cases are tried for one that plays, since an open bug's will not.
const MOST_CASES: usize = 10;

pub(super) const TOO_LATE: &str = "The game may be waiting at a prompt or a dialog that does not call `ask`. Otherwise, answer every request with one line and flush it, or raise step_timeout.";

/// One game, as a fresh process played it.
pub(super) struct Sample {
    pub engine: Arc<Engine>,
    pub hello: Arc<Hello>,
    pub play: Play,
    pub observations: Vec<Observation>,
}

impl Sample {
    /// A bot plays it, from the first setup or else on from a case. With no bot, a case has to do.
    pub fn play(
        engine: &Arc<Engine>,
        hello: &Arc<Hello>,
        has_setup: bool,
        plays: Vec<Play>,
    ) -> Result<Result<Self, Opinion>> {
        let session = &mut Session::new(engine);
        let mut play = Play::new(Start::setup(engine.setups[0].clone(), 1));
        let played = if has_setup { play_briefly(session, &mut play)? } else { None };
        let failure = match played {
            Some(failure) => failure,
            None => {
                let (case, failure) = first_playable(session, plays)?.unwrap_or((play, None));
                play = case;
                if failure.is_some() {
                    failure
                } else {
                    play_briefly(session, &mut play)?.flatten()
                }
            }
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

    pub fn go_to(&self, session: &mut Session, step: usize) -> Answer<Observation> {
        session.restore(&self.play.start, &self.play.steps[..step])
    }

    /// Takes back a tick that would stand for no decision.
    pub fn if_played(&self, opinion: Opinion) -> Opinion {
        match opinion.status {
            Status::Passed | Status::NotOffered if self.play.steps.is_empty() => {
                Opinion::unchecked("no decision was played")
            }
            _ => opinion,
        }
    }
}

/// Plays on, and gives how that went, unless no bot can play.
fn play_briefly(session: &mut Session, play: &mut Play) -> Result<Option<Option<Failure>>> {
    let mut player = Hurried { random: Random::new(1, 0), began: None };
    match play_on(session, play, STEPS.saturating_sub(play.steps.len()), &mut player) {
        Err(Error::Usage(_)) => Ok(None),
        played => played.map(Some),
    }
}

/// Stops early in a slow game, since the audits make some twenty requests for each of its decisions.
struct Hurried {
    random: Random,
    began: Option<Instant>,
}

impl Player for Hurried {
    fn choose(
        &mut self,
        session: &mut Session,
        play: &Play,
        position: &Observation,
    ) -> Answer<Option<Json>> {
        const FEWEST_STEPS: usize = 3;
        const TIME: Duration = Duration::from_secs(2);
        let is_late = self.began.get_or_insert_with(Instant::now).elapsed() > TIME;
        if is_late && play.steps.len() >= FEWEST_STEPS {
            return Ok(None);
        }
        self.random.choose(session, play, position)
    }
}

/// The beginnings of a few cases. Before there are any, a game whose saves hold a clock has only the
/// plays that could not be recorded.
pub(super) fn plays_at_hand(project: &Project, engine: &Engine, cases: &[CaseFile]) -> Vec<Play> {
    let folder = project.root.join(SCRATCH_FOLDER).join("failures");
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let prefix = format!("{}-", engine.name);
    let own = entries.filter(|it| it.file_name().to_string_lossy().starts_with(&prefix));
    let mut failures: Vec<_> = own.map(|it| it.path()).filter(|_| cases.is_empty()).collect();
    failures.sort();
    let failures = failures.iter().filter_map(|path| Some(Play::read_file(path).ok()?.play));
    let plays = cases.iter().filter_map(|file| file.read_play().ok()).chain(failures);
    let plays = plays.filter(|play| play.refused().is_none()).take(MOST_CASES);
    plays.map(|play| play.up_to(STEPS).without_assertions()).collect()
}

/// The first that plays, or else the last with its failure.
fn first_playable(
    session: &mut Session,
    plays: Vec<Play>,
) -> Result<Option<(Play, Option<Failure>)>> {
    let mut tried = None;
    for play in plays {
        let (_, failure) = observe(session, &play, Pace::InTurn)?;
        if tried.insert((play, failure)).1.is_none() {
            break;
        }
    }
    Ok(tried)
}

fn remedy_for_play(failure: &Failure) -> &'static str {
    match failure.verdict() {
        Verdict::TimedOut => TOO_LATE,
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

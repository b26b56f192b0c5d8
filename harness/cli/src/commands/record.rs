//! `quiver record`

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::bot::{Random, play_on};
use quiver_replay::corpus::{Case, FROM};
use quiver_replay::engine::{Capability, Session};
use quiver_replay::failure::Place;
use quiver_replay::play::Start;
use quiver_replay::recording::{Checked, Recording};
use quiver_replay::replay::Replay;
use quiver_replay::{Engine, Failure, Json, Play, Project};
use serde::Serialize;

use crate::additions::{Additions, Attempt};
use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::terminal::{Progress, Screen, plural, shell_word, warn};

/// Let bots play, and make a case of each game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver record --games 20\n  quiver record --games 50 --steps 40 --from naval-combat"
)]
pub struct Args {
    /// Games to play with each engine
    #[arg(long, value_name = "N")]
    games: NonZeroUsize,
    /// Stop a game after this many decisions
    #[arg(long, value_name = "N", default_value_t = 2000)]
    steps: usize,
    /// The same seed gives the same games [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Play on from where these cases end, starting from a save if the engine can make one
    #[arg(long, value_name = "FILTER")]
    from: Vec<String>,
    #[command(flatten)]
    jobs: JobsArg,
}

/// Where a game begins.
#[derive(Clone, Copy)]
enum Opening<'a> {
    Setup(&'a Json),
    EndOf(&'a Case),
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let engines = context.engines(&project)?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 33);
        let unfinished = self.unfinished_cases(context, &project)?;
        let mut games: Vec<(&Arc<Engine>, u64, Opening)> = Vec::new();
        for engine in &engines {
            let openings: Vec<_> = match self.from[..] {
                [] => engine.setups.iter().map(Opening::Setup).collect(),
                _ => unfinished
                    .iter()
                    .filter(|case| case.engine.name == engine.name)
                    .map(Opening::EndOf)
                    .collect(),
            };
            let numbered = (0..self.games.get() as u64).zip(openings.into_iter().cycle());
            games.extend(numbered.map(|(number, opening)| (engine, number, opening)));
        }

        let progress = Progress::new("recording", games.len());
        let attempts = self.jobs.jobs().map(&games, |sessions, &(engine, number, opening)| {
            let (play, recording) =
                self.play(sessions.get(engine), opening, &mut Random::new(seed, number))?;
            progress.advance();
            Ok(match recording {
                Ok(recording) => {
                    let case = recording.create_unnamed(&project, "game")?;
                    let endless = quiver_search::audit::endlessness(engine, &recording)?
                        .map(|why| (case.name.clone(), why));
                    (Attempt::stored(case, &recording), endless)
                }
                Err(failure) => (Attempt::kept(&project, engine, play, failure)?, None),
            })
        })?;
        drop(progress);
        let (attempts, endless): (Vec<_>, Vec<_>) = attempts.into_iter().unzip();
        let endless: Vec<_> = endless.into_iter().flatten().collect();
        warn_of(&endless);
        let endless = endless.into_iter().map(|(name, _)| name).collect();
        context.finish(&Recorded { additions: Additions::new(attempts, Some(seed)), endless })
    }

    fn unfinished_cases(&self, context: &Context, project: &Project) -> Result<Vec<Case>> {
        if self.from.is_empty() {
            return Ok(Vec::new());
        }
        let files = context.select(project, &self.from)?;
        let mut cases = Vec::new();
        for file in &files {
            let case = file.load()?;
            if !case.expected.is_pending()
                && case.expected.cursor().observation(case.play.steps.len())?.result().is_none()
            {
                cases.push(case);
            }
        }
        if cases.is_empty() && !files.is_empty() {
            bail!(
                "every game that --from selects is over. Choose cases recorded with --steps, which end in mid-game"
            );
        }
        Ok(cases)
    }

    fn play(
        &self,
        session: &mut Session,
        opening: Opening,
        random: &mut Random,
    ) -> quiver_replay::Result<(Play, Checked<Recording>)> {
        let mut play = match opening {
            Opening::Setup(setup) => Play::new(Start::setup(setup.clone(), random.engine_seed())),
            Opening::EndOf(case) => match continuation(session, case)? {
                Ok(mut play) => {
                    play.notes.edit([(FROM, Some(case.file.name.as_str().into()))]);
                    play
                }
                Err(failure) => return Ok((case.play.clone(), Err(failure))),
            },
        };
        let recording = match play_on(session, &mut play, self.steps, random)? {
            Some(failure) => Err(failure.into()),
            None => Recording::of(session, &play)?,
        };
        Ok((play, recording))
    }
}

#[derive(Serialize)]
struct Recorded {
    #[serde(flatten)]
    additions: Additions,
    /// The cases whose games can never end.
    endless: Vec<String>,
}

impl Report for Recorded {
    fn show(&self, screen: &mut Screen) {
        self.additions.show(screen);
    }

    fn exit(&self) -> Exit {
        self.additions.exit()
    }
}

fn warn_of(endless: &[(String, Failure)]) {
    let [(name, failure), others @ ..] = endless else { return };
    let problem = failure.message.lines().next().unwrap_or_default();
    warn(format_args!(
        "{name} never ends: {problem}. To file that as a bug: quiver audit {} --check ending --file-bugs",
        shell_word(name)
    ));
    if !others.is_empty() {
        warn(format_args!("the same goes for {}", plural(others.len(), "other game")));
    }
}

/// A play that stands where a case ends. The case must pass, or its fault would be recorded as right.
fn continuation(session: &mut Session, case: &Case) -> quiver_replay::Result<Checked<Play>> {
    if let Some(failure) = Replay::of(&case.play).against(&case.expected).run(session)?.failure {
        return Ok(Err(failure.into()));
    }
    if !session.hello()?.can(Capability::Save) {
        return Ok(Ok(case.play.clone()));
    }
    Ok(match session.restore(&case.play.start, &case.play.steps).and_then(|_| session.save()) {
        Ok(save) => Ok(Play::new(Start::Save(save))),
        Err(stop) => Err(Failure::stopped(
            Place { step: case.play.steps.len(), ..Place::start(None) },
            stop,
        )?
        .into()),
    })
}

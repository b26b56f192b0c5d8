//! `quiver try`

mod line;
mod session;
mod view;

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use quiver_replay::corpus::{self, Case};
use quiver_replay::play::Start;
use quiver_replay::walkthrough::Walkthrough;
use quiver_replay::{Engine, Error, Json, Play, Project};
use quiver_tracker::Ledger;
use quiver_triage::{Kept, is_fixed};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Prompt, Screen, Tone, shell_word, warn};
use line::{HELP, Typed};
use session::TrySession;

/// Play by hand, add assertions, and keep the result as a case
#[derive(clap::Args)]
#[command(after_help = format!("\
Examples:
  quiver try ambush --step 12
  printf '%s\\n' end 'expect /state/units/u4/hp 2' keep | quiver try ambush

Commands, typed or piped, one a line. Piped, a bad line ends it with exit code 2.
{HELP}"))]
pub struct Args {
    /// A case, a play file or a bare save [default: a new game]
    case: Option<String>,
    /// The step to begin at
    #[arg(long, value_name = "N", default_value_t = 0)]
    step: usize,
    /// What a new game starts from [default: the engine's first setup]
    #[arg(long, value_name = "JSON", conflicts_with = "case")]
    setup: Option<String>,
    /// A new game's seed
    #[arg(long, value_name = "S", default_value_t = 1, conflicts_with = "case")]
    seed: u32,
    /// Link what is kept to this bug [default: the case's own]
    #[arg(long, value_name = "ID")]
    bug: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let ledger = Ledger::read(&project.root)?;
        let bug = self.bug.as_deref().map(|id| ledger.find(id)).transpose()?;
        let bug = bug.map(|bug| ledger.original_of(bug));
        if let Some(bug) = bug {
            ensure!(!is_fixed(bug), "bug {0} is fixed. Run `quiver bug reopen {0}` first", bug.id);
        }
        let (engine, play, origin) = self.source(context, &project)?;
        let mut session = TrySession {
            project: &project,
            source: self.case.as_deref(),
            screen: if context.json { Screen::stderr() } else { Screen::stdout() },
            game: Walkthrough::open(&engine, play.clone())?,
            origin,
            bug: bug.map(|bug| bug.id),
            stored: play,
            kept: Vec::new(),
        };
        session.obey(Typed::Step(self.step))?;
        let ending = converse(&mut session);

        // However it ended, nobody's work is lost.
        let draft = session.has_unkept_changes().then(|| session.write_draft()).transpose()?;
        if let Some(draft) = &draft {
            let bug = session.bug.map(|id| format!(" --bug {id}")).unwrap_or_default();
            warn(format_args!(
                "the changes were not kept. To go on with them: quiver try {}{bug}",
                shell_word(draft)
            ));
        }
        ending?;
        let (step, observation) = (session.game.step(), session.game.now().compared.clone());
        context.finish(&Tried { step, observation, kept: session.kept, draft })
    }

    fn source(
        &self,
        context: &Context,
        project: &Project,
    ) -> Result<(Arc<Engine>, Play, Option<Case>)> {
        let Some(text) = &self.case else {
            let engine = context.engine_for(project, None)?;
            let setup = self.setup.as_deref().map(str::parse::<Json>).transpose();
            let setup = setup.context("--setup is not JSON")?.unwrap_or(engine.setups[0].clone());
            return Ok((engine, Play::new(Start::setup(setup, self.seed.into())), None));
        };
        let file = match corpus::case_at(project, Path::new(text)) {
            Some(file) => file,
            None if Path::new(text).is_file() => {
                let read = Play::read_file(Path::new(text))?;
                read.warning.iter().for_each(warn);
                return Ok((
                    context.engine_for(project, read.play.note("engine"))?,
                    read.play,
                    None,
                ));
            }
            None => corpus::find(project, context.engine.as_deref(), text)?,
        };
        let (case, flaw) = file.load_edited()?;
        flaw.iter().for_each(warn);
        Ok((case.engine.clone(), case.play.clone(), Some(case)))
    }
}

/// Obeys lines until the input ends. A person may correct a bad one; a script has gone astray.
fn converse(session: &mut TrySession) -> Result<()> {
    let (mut prompt, is_typed) = (Prompt::new(), std::io::stdin().is_terminal());
    if is_typed {
        session.screen.toned(Tone::Faint, "Enter steps forward; `help` lists the commands.");
    }
    for number in 1.. {
        let Some(text) = prompt.ask(&format!("{}>", session.game.step()))? else { break };
        let obeyed = match Typed::parse(&text) {
            Ok(Typed::Quit) => break,
            Ok(Typed::Blank) if is_typed => session.obey(Typed::Next(1)),
            line => line.and_then(|line| session.obey(line)),
        };
        match obeyed {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Interrupted)) => {
                return Err(error);
            }
            Err(error) if is_typed => session.screen.toned(Tone::Bad, format_args!("{error:#}")),
            obeyed => obeyed.with_context(|| format!("line {number}"))?,
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Tried {
    /// Where it ended.
    step: usize,
    observation: Json,
    kept: Vec<Kept>,
    /// The file that holds what was not kept.
    draft: Option<String>,
}

impl Report for Tried {
    fn show(&self, _: &mut Screen) {}

    /// Whether it has kept a case that will fail the run.
    fn exit(&self) -> Exit {
        Exit::failed_if(self.kept.iter().any(|kept| kept.verdict.is_some() && kept.bug.is_none()))
    }
}

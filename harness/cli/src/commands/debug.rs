//! `quiver debug`

use std::ffi::OsString;
use std::process::Stdio;

use anyhow::Result;
use quiver_replay::engine::{DebugRun, Stop};
use quiver_replay::play::{Demand, Step};
use quiver_replay::{Failure, Play};
use serde::Serialize;

use crate::context::{Context, NamedPlay};
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, clip};

/// Stop in the engine's debugger just before a step
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver debug ambush                     Python opens pdb, and Node its inspector
  quiver debug ambush -- gdb --args       a compiled engine in gdb: type `run`
  quiver debug ambush --step 12 --wait    attach your editor's debugger")]
pub struct Args {
    /// A case, a play file or a bare save
    case: String,
    /// 0 is the start; step N is decision N [default: the first wrong step]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Print the engine's process id there, and wait for Enter, so that a debugger can attach
    #[arg(long)]
    wait: bool,
    /// Run this in the project's folder, in place of the engine's command. If it ends in `--args`
    /// or `--`, the engine's command is added to it
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let named = NamedPlay::open(context, &project, &self.case)?;
        let failure = if self.step.is_none() { named.first_failure(&project)? } else { None };
        let play = match (&failure, self.step) {
            (Some(failure), _) => leading_to(failure, &named.play),
            (None, step) => named.play.up_to(named.step(step.unwrap_or(named.last_step()))?),
        };
        let stops = failure.is_some() || self.step.is_some() || self.wait;
        introduce(&named.name, failure.as_ref(), stops.then_some(&play));

        let (engine, command) = (&named.engine, &self.command);
        let output = if context.json { std::io::stderr().into() } else { Stdio::inherit() };
        let debugged = DebugRun { engine, play: &play, command, stops, waits: self.wait }
            .run(&project.scratch_folder("debug")?, output)?;
        context.finish(&Ended {
            name: named.name,
            step: play.steps.len(),
            reached: debugged.reached,
            rejected: debugged.rejected.map(|(step, stop)| match stop {
                Stop::Refused(why) => Rejected { step, refused: Some(why), error: None },
                other => Rejected { step, refused: None, error: Some(other.to_string()) },
            }),
            exit_code: debugged.status.code(),
        })
    }
}

/// The play that ends in the decision at fault. That of a `refuse` line is not one of its steps.
fn leading_to(failure: &Failure, play: &Play) -> Play {
    let mut play = play.up_to(failure.step);
    let tried = play.assertions_at(play.steps.len()).iter().find_map(|line| match &line.demand {
        Demand::Refuse { decision, .. } if failure.decision.as_ref() == Some(decision) => {
            Some(decision.clone())
        }
        _ => None,
    });
    let made = play.action_at(failure.step).map(|action| action.to_json());
    if made != failure.decision || failure.message.starts_with("a refuse line") {
        play.steps.extend(tried.map(Step::decision));
    }
    play
}

fn introduce(name: &str, failure: Option<&Failure>, stopping: Option<&Play>) {
    const LONGEST: usize = 300;
    let mut screen = Screen::stderr();
    if let Some(failure) = failure {
        let (verdict, message) = (failure.verdict(), clip(&failure.message, LONGEST));
        screen.line(format_args!("{name}: {verdict} at step {}: {message}", failure.step));
        if let Some(check) = &failure.signature.check {
            screen.line(format_args!(
                "The {check} audit found that. Here the game is only replayed."
            ));
        }
    }
    let Some(play) = stopping else {
        return screen.line(format_args!(
            "Nothing is wrong with {name}, so it stops only at your own breakpoints. --step N stops before a step."
        ));
    };
    let step = play.steps.len();
    let what = play.action_at(step).map_or("the start".into(), |it| it.to_json().to_string());
    screen
        .toned(Tone::Strong, format_args!("Stopping before step {step}: {}", clip(&what, LONGEST)));
}

#[derive(Serialize)]
struct Ended {
    name: String,
    /// The last step that was sent, and the last that was answered.
    step: usize,
    reached: Option<usize>,
    rejected: Option<Rejected>,
    /// Of the command that was run; none if a signal ended it.
    exit_code: Option<i32>,
}

#[derive(Serialize)]
struct Rejected {
    step: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Report for Ended {
    fn show(&self, screen: &mut Screen) {
        match (&self.rejected, self.reached) {
            (Some(Rejected { step, refused: Some(why), .. }), _) => {
                screen.line(format_args!("The engine refused step {step}: {why}"));
            }
            (Some(Rejected { step, error, .. }), _) => {
                let error = error.as_deref().unwrap_or_default();
                screen.line(format_args!("The engine failed at step {step}: {error}"));
            }
            (None, Some(step)) if step == self.step => {
                screen.line(format_args!("The engine played step {step}."));
            }
            (None, reached) => {
                let step = reached.map_or(0, |step| step + 1);
                screen.line(format_args!("The session ended before step {step} was played."));
            }
        }
    }
}

//! `quiver shrink`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use quiver_replay::audit::Check;
use quiver_replay::corpus::{Case, case_at};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::judge::Criteria;
use quiver_replay::{Engine, Failure, Play, Project, Verdict};
use quiver_search::shrink::{Budget, Ending, Shrunk, shrink};
use serde::Serialize;

use crate::audits::check_parser;
use crate::context::{Context, seconds};
use crate::output::{Exit, Report, write_file};
use crate::terminal::{Screen, Tone, plural, show_failure, warn};

/// Find the shortest play that fails in the same way
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver shrink journal.jsonl --out short.jsonl --late last-turn.jsonl\n  quiver shrink saved-games/skirmish/combat/ambush.jsonl --check reload --out short.jsonl"
)]
pub struct Args {
    /// A journal, or the play of a case
    file: PathBuf,
    /// Where to write the shortest play from the same start
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write a play that starts from a save made just before the failure
    #[arg(long, value_name = "FILE")]
    late: Option<PathBuf>,
    /// The audit that the play fails [default: the one that its header names, or none]
    #[arg(long, value_name = "NAME", value_parser = check_parser())]
    check: Option<Check>,
    /// Stop looking after this long
    #[arg(long, value_name = "N", default_value = "60", value_parser = seconds)]
    seconds: Duration,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        self.refuse_to_overwrite(&project)?;
        let case = case_at(&project, &self.file).and_then(|file| file.load().ok());
        let (engine, play) = match &case {
            Some(case) => (case.engine.clone(), case.play.clone()),
            None => {
                let read = Play::read_file(&self.file)?;
                read.warning.iter().for_each(warn);
                (context.engine_for(&project, read.play.note("engine"))?, read.play)
            }
        };
        let mut report = Shrinking { from: play.steps.len(), shrunk: None };
        if let Some(failure) = self.first_failure(&engine, &play, case.as_ref())? {
            let mut play = play;
            play.notes.edit([("engine", Some(engine.name.as_str().into()))]);
            let shrunk = shrink(&engine, &play, &failure, Budget::Time(self.seconds))?;
            report.shrunk = Some(self.write(&project, shrunk)?);
        }
        context.finish(&report)
    }

    fn refuse_to_overwrite(&self, project: &Project) -> Result<()> {
        for out in [&self.out].into_iter().chain(&self.late) {
            let is_input = out.exists() && out.canonicalize().ok() == self.file.canonicalize().ok();
            if is_input || case_at(project, out).is_some() {
                bail!(
                    "writing {} would lose the play that is there. Name a new file",
                    out.display()
                );
            }
        }
        if self.late.as_ref() == Some(&self.out) {
            bail!("--out and --late name the same file. Give each its own");
        }
        Ok(())
    }

    fn first_failure(
        &self,
        engine: &Arc<Engine>,
        play: &Play,
        case: Option<&Case>,
    ) -> Result<Option<Failure>> {
        let (check, hello) = (self.check.or(Check::noted_in(play)?), Session::new(engine).hello()?);
        if let Some(needed) = check.and_then(Check::needs).filter(|&needed| !hello.can(needed)) {
            bail!("this check needs `{}`, which the engine does not list in `can`", needed.name());
        }
        let criteria = Criteria::of_play(play)?.under(check);
        let judge = |criteria: Criteria| criteria.judge(&mut Session::new(engine), Pace::InTurn);
        // Only a failure of the play by itself can be shrunk, so that comes first.
        Ok(match (judge(criteria)?.failure, case) {
            (None, Some(case)) => judge(criteria.against(&case.expected))?.failure,
            (failure, _) => failure,
        })
    }

    fn write(&self, project: &Project, Shrunk { whole, late, ending }: Shrunk) -> Result<Written> {
        write_file(&self.out, whole.play.to_text())?;
        let name =
            |path: &Path| project.relative(&std::path::absolute(path).unwrap_or(path.into()));
        let late_file = match (&self.late, late) {
            (Some(path), Some(late)) => {
                write_file(path, late.play.to_text())?;
                Some(name(path))
            }
            (Some(_), None) => {
                warn("no later save gives the same failure, so nothing is written for --late");
                None
            }
            (None, _) => None,
        };
        Ok(Written {
            file: name(&self.out),
            late_file,
            decisions: whole.play.steps.len(),
            verdict: whole.failure.verdict(),
            check: whole.failure.signature.check.clone(),
            step: whole.failure.step,
            phase: whole.failure.phase.clone(),
            message: whole.failure.message.clone(),
            failure: whole.failure,
            ending,
        })
    }
}

#[derive(Serialize)]
struct Shrinking {
    /// The decisions in the play that was given.
    from: usize,
    /// Absent if that does not fail.
    #[serde(flatten)]
    shrunk: Option<Written>,
}

#[derive(Serialize)]
struct Written {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    late_file: Option<String>,
    decisions: usize,
    ending: Ending,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    step: usize,
    phase: String,
    message: String,
    #[serde(skip)]
    failure: Failure,
}

impl Report for Shrinking {
    fn show(&self, screen: &mut Screen) {
        let Some(shrunk) = &self.shrunk else {
            return screen.toned(
                Tone::Warning,
                "The play does not fail, so there is nothing to shrink. If it fails an audit, name that with --check.",
            );
        };
        show_failure(screen, &shrunk.file, &shrunk.failure);
        let remark = match shrunk.ending {
            Ending::Minimal => "nothing more can be dropped",
            Ending::OutOfBudget => "time ran out, so more --seconds may drop more",
            Ending::Cut => "this kind of failure is only cut after its step",
            Ending::Unrepeatable => "a fresh process does not fail in this way, so it is only cut",
        };
        screen.line(format_args!(
            "{} → {}: {remark}.",
            plural(self.from, "decision"),
            shrunk.decisions
        ));
        if let Some(file) = &shrunk.late_file {
            screen.line(format_args!("{file} starts from a save made just before the failure."));
        }
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.shrunk.as_ref().is_none_or(|it| it.ending == Ending::Unrepeatable))
    }
}

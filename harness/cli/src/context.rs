//! The flags that every command takes, and the project that they point to.

mod named_play;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use quiver_replay::corpus::{self, Case, CaseFile, Selection};
use quiver_replay::pool::Jobs;
use quiver_replay::{Engine, Project};

pub use self::named_play::NamedPlay;
use crate::builtin::builtins;
use crate::terminal;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Context {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folder: Option<PathBuf>,
    /// Work with this engine alone
    #[arg(long, value_name = "NAME", global = true)]
    pub engine: Option<String>,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    pub json: bool,
}

/// The `-j` flag.
#[derive(Debug, Default, clap::Args)]
pub struct JobsArg {
    /// Engines to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobsArg {
    pub fn jobs(&self) -> Jobs {
        Jobs::new(self.jobs)
    }
}

/// Reads the value of a `--seconds` flag.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

impl Context {
    /// Moves to the folder of `-C`, so that every path given is taken from there.
    pub fn enter(&self) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        std::env::set_current_dir(folder).with_context(|| {
            format!("cannot enter {}. Give -C a folder that exists", folder.display())
        })
    }

    pub fn project(&self) -> Result<Project> {
        let here =
            std::env::current_dir().context("the current folder is gone. Move to the project")?;
        let project = Project::open(&Project::find_root(&here)?, &builtins())?;
        if let Some(name) = &self.engine {
            project.engine(name)?;
        }
        if let Some(what) = quiver_replay::rewrite::finish_interrupted(&project)? {
            terminal::Screen::stderr().line(format_args!("Finished what was interrupted: {what}"));
        }
        Ok(project)
    }

    /// The engine of `--engine`, or else all. There is at least one.
    pub fn engines(&self, project: &Project) -> Result<Vec<Arc<Engine>>> {
        let chosen = project
            .engines
            .values()
            .filter(|engine| self.engine.as_ref().is_none_or(|name| *name == engine.name));
        let engines: Vec<_> = chosen.cloned().collect();
        if engines.is_empty() {
            bail!("quiver.toml names no engine. Add an [engines.NAME] table with its command");
        }
        Ok(engines)
    }

    /// The engine for a file: that of `--engine`, or the one that its header names, or the only one.
    pub fn engine_for(&self, project: &Project, header: Option<&str>) -> Result<Arc<Engine>> {
        let engines = self.engines(project)?;
        match (&engines[..], header.filter(|_| self.engine.is_none())) {
            ([only], _) => Ok(only.clone()),
            (_, Some(name)) => Ok(project.engine(name)?.clone()),
            (_, None) => {
                let names: Vec<_> = engines.iter().map(|engine| engine.name.as_str()).collect();
                bail!(
                    "the project has several engines. Pick one of {} with --engine",
                    names.join(", ")
                )
            }
        }
    }

    /// The cases that the filters and `--engine` choose.
    pub fn select(&self, project: &Project, filters: &[String]) -> Result<Vec<CaseFile>> {
        self.select_in_phase(project, filters, None)
    }

    pub fn select_in_phase(
        &self,
        project: &Project,
        filters: &[String],
        phase: Option<&str>,
    ) -> Result<Vec<CaseFile>> {
        let selection = Selection {
            filters: filters.to_vec(),
            engine: self.engine.clone(),
            phase: phase.map(str::to_owned),
        };
        let cases = selection.cases(project)?;
        let idle = selection.idle_filters(&cases)?;
        for filter in &idle {
            terminal::warn(format_args!("the filter {filter:?} selects no case, so none is taken"));
        }
        // A pass would seem to speak for what that filter was meant to name.
        Ok(if idle.is_empty() { cases } else { Vec::new() })
    }

    /// The one case that `text` names.
    pub fn case(&self, project: &Project, text: &str) -> Result<Case> {
        Ok(corpus::find(project, self.engine.as_deref(), text)?.load()?)
    }
}

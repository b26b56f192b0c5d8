//! `quiver explore`

mod report;

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use quiver_replay::audit::Check;
use quiver_replay::coverage::Coverage;
use quiver_replay::engine::Session;
use quiver_replay::explore::{self, Explored, Explorer, Goal, Stage, Starts};
use quiver_replay::observation::is_within;
use quiver_replay::shrink::Budget;
use quiver_replay::{Engine, Project};
use quiver_tracker::Ledger;
use quiver_triage::bug_with_signature;
use report::{Exploration, Found};

use super::audit::{Row, check_parser, file_if_repeatable};
use super::shrink::seconds;
use crate::ci::OutputArgs;
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::replaying::read_known;
use crate::terminal::{Progress, plural, thousands, warn};

/// Play to find failures, and add cases for the phases and marks that have none
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver explore --seconds 300 --audit --file-bugs\n  quiver explore --decisions 200000 --seed 1 --per-phase 3 --steps 40\n  quiver explore --target conquest/major-power --whole"
)]
pub struct Args {
    /// Search for this long, shared among the engines
    #[arg(long, value_name = "N", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Search for this many decisions with each engine. With --seed, the result is repeatable
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    decisions: Option<NonZeroUsize>,
    /// [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Put what is played through the five audits too
    #[arg(long)]
    audit: bool,
    /// Put it through this audit
    #[arg(long = "check", value_name = "NAME", value_delimiter = ',', value_parser = check_parser())]
    checks: Vec<Check>,
    /// Aim at one phase or mark, or all under it, add cases for nothing else, and stop when there
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// How many cases should start in each phase
    #[arg(long, value_name = "N", default_value = "1")]
    per_phase: NonZeroUsize,
    /// How many decisions an added case plays on for
    #[arg(long, value_name = "N", default_value_t = 10)]
    steps: usize,
    /// Keep each added case's whole play from the setup, as proof that legal play gets there
    #[arg(long)]
    whole: bool,
    /// Say what would be added, and change nothing outside .quiver/
    #[arg(long)]
    dry_run: bool,
    /// File each finding as a bug, unless an open one has its signature
    #[arg(long, conflicts_with = "dry_run")]
    file_bugs: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.outputs.remove_stale();
        let (began, project) = (Instant::now(), context.project()?);
        let engines = self.engines_with_target(context.engines(&project)?)?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 33);
        let budget = match self.decisions {
            Some(decisions) => Budget::Decisions(decisions.get()),
            None => Budget::Time(self.seconds / engines.len() as u32),
        };
        let (cases, known) = (context.select(&project, &[])?, read_known(&project)?.failures);
        let mut report = Exploration::new(seed);
        for engine in &engines {
            let coverage = Coverage::measure(engine, &cases, &known, self.jobs.jobs())?;
            if !coverage.failing.is_empty() {
                warn(format_args!(
                    "{} has {} failing, whose phases and marks count as gaps. `quiver run` says why",
                    engine.name,
                    plural(coverage.failing.len(), "case")
                ));
            }
            let explored = self.explore(&coverage, budget, seed)?;
            self.keep(&project, &coverage, explored, &mut report)?;
            if report.interrupted {
                break;
            }
        }
        report.missed_the_target = self.target.is_some() && !report.missing.is_empty();
        report.seconds = began.elapsed().as_secs_f64();
        self.outputs.finish(context, &report.as_run(&project, &report.results()), &report)
    }

    /// Leaves out the engines whose declarations show that they do not have the target.
    fn engines_with_target(&self, engines: Vec<Arc<Engine>>) -> Result<Vec<Arc<Engine>>> {
        let Some(target) = &self.target else { return Ok(engines) };
        let (mut declaring, mut silent) = (Vec::new(), Vec::new());
        for engine in engines {
            let hello = Session::new(&engine).hello()?;
            if Goal::declared_in(&hello).any(|goal| is_within(goal.name(), target)) {
                declaring.push(engine);
            } else if hello.phases.is_empty() || hello.marks.is_empty() {
                silent.push(engine);
            }
        }
        if declaring.is_empty() && silent.is_empty() {
            bail!("no engine declares a phase or mark {target:?}. `quiver coverage` lists them");
        }
        Ok(if declaring.is_empty() { silent } else { declaring })
    }

    fn explore(&self, coverage: &Coverage, budget: Budget, seed: u64) -> Result<Explored> {
        const PERCENT: usize = 100;
        let bar = Progress::new("exploring", PERCENT);
        let on_progress = |progress: &explore::Progress| {
            bar.set((progress.spent * PERCENT as f64) as usize);
            bar.say(&format!("{}: {}", coverage.engine.name, describe(progress)));
        };
        let mut checks = Check::AUDITS.to_vec();
        checks.retain(|check| self.checks.contains(check) || self.audit && self.checks.is_empty());
        let explorer = Explorer {
            jobs: self.jobs.jobs(),
            budget,
            seed,
            checks: &checks,
            target: self.target.as_deref(),
            per_phase: self.per_phase.get(),
            steps: self.steps,
            starts: if self.whole { Starts::FromSetups } else { Starts::FromSaves },
            on_progress: &on_progress,
        };
        Ok(explorer.explore(coverage)?)
    }

    fn keep(
        &self,
        project: &Project,
        coverage: &Coverage,
        explored: Explored,
        report: &mut Exploration,
    ) -> Result<()> {
        let engine = &coverage.engine;
        report.count(coverage, &explored);
        let written = explored.findings.iter().map(|found| Found::write(project, engine, found));
        let written = written.collect::<Result<Vec<_>>>()?;
        for addition in &explored.additions {
            if self.dry_run {
                report.would_add.push(format!("{}: {}", engine.name, addition.goal));
                continue;
            }
            let stem = match &addition.goal {
                Goal::Mark(mark) => mark.as_str(),
                Goal::Phase(_) => "explored",
            };
            let stored = addition.recording.create_unnamed(project, stem)?;
            report.added.extend(stored.is_new.then_some(stored.name));
        }
        let ledger = Ledger::read(&project.root)?;
        for (mut found, finding) in written.into_iter().zip(&explored.findings) {
            let bug = if self.file_bugs {
                let filed = file_if_repeatable(project, engine, &finding.shrunk, &found.file)?;
                filed.map(|filed| filed.bug)
            } else {
                let earlier = bug_with_signature(&ledger, &engine.name, &found.group);
                earlier.filter(|bug| bug.is_open()).map(|bug| bug.id)
            };
            found.bug = bug.map(|bug| bug.to_string());
            report.findings.push(found);
        }
        let audits = explored.audits.iter();
        report.tallies.extend(audits.map(|(&check, tally)| Row::new(&engine.name, check, tally)));
        Ok(())
    }
}

fn describe(progress: &explore::Progress) -> String {
    match progress.stage {
        Stage::ReadingCorpus => "reading the corpus".into(),
        Stage::Recording => "recording new cases".into(),
        Stage::Shrinking => format!("shrinking {}", plural(progress.failures, "failure")),
        Stage::Searching => format!(
            "{} decisions, {}, {}, {}",
            thousands(progress.decisions),
            plural(progress.phases, "phase"),
            plural(progress.marks, "mark"),
            plural(progress.failures, "failure")
        ),
    }
}

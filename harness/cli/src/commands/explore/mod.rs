//! `quiver explore`

mod report;
mod seek;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use quiver_replay::audit::Check;
use quiver_replay::coverage::{Coverage, declarations};
use quiver_replay::observation::is_within;
use quiver_replay::{Engine, Project};
use quiver_search::explore::{Audits, Explored, Explorer, Finding, Goal, Starts, Wanted};
use quiver_search::shrink::Budget;
use quiver_tracker::Ledger;
use quiver_triage::bug_with_signature;
use report::{Exploration, Found};
use seek::SeekArgs;

use crate::audits::{AuditRow, check_parser, file_if_repeatable};
use crate::ci::OutputArgs;
use crate::context::{Context, JobsArg, seconds};
use crate::output::Exit;
use crate::replaying::read_known;
use crate::results::Checks;
use crate::searching::{new_seed, search_bar, show_progress};
use crate::terminal::{plural, warn};

/// These are about the corpus's gaps, which a search from one position leaves alone.
const GAP_FLAGS: [&str; 4] = ["target", "per_phase", "steps", "from_setup"];

/// Play to find failures, missing cases or a position
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("destination").conflicts_with_all(GAP_FLAGS)),
    after_help = "Examples:\n  quiver explore --seconds 300 --audit --file-bugs\n  quiver explore --decisions 200000 --seed 1 --per-phase 3 --steps 40\n  quiver explore --target conquest/major-power --from-setup\n  quiver explore --from turn12.sav --until '/state/units/*/at=Athens' --out way.jsonl\n  quiver explore --from before.sav --reaches after.sav --out between.jsonl"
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
    /// Put what is played through the audits too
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
    /// How many decisions each new case has, at most
    #[arg(long, value_name = "N", default_value_t = 10)]
    steps: usize,
    /// Start each new case from a setup, however long that makes it, as proof that legal play gets there
    #[arg(long)]
    from_setup: bool,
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
    #[command(flatten)]
    seek: SeekArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.outputs.remove_stale();
        let (began, project) = (Instant::now(), context.project()?);
        let seed = self.seed.unwrap_or_else(new_seed);
        let bar = search_bar("exploring");
        let explorer = Explorer {
            jobs: self.jobs.jobs(),
            budget: self
                .decisions
                .map_or(Budget::Time(self.seconds), |it| Budget::Decisions(it.get())),
            seed,
            audits: match &self.checks[..] {
                [] if self.audit => Audits::All,
                named => Audits::Only(named),
            },
            on_progress: &|progress| show_progress(&bar, progress),
        };
        let mut report = Exploration::new(seed);
        if self.seek.is_asked_for() {
            let start = self.seek.start(context, &project)?;
            let findings = self.seek.run(&project, &start, &explorer, self.dry_run, &mut report)?;
            self.keep_findings(&project, &start.engine, &findings, &mut report)?;
        } else {
            self.fill_gaps(context, &project, explorer, &mut report)?;
        }
        drop(bar);
        report.checks = Checks::noticed();
        report.seconds = began.elapsed().as_secs_f64();
        self.outputs.finish(context, &report.as_run(&project, &report.results()), &report)
    }

    fn fill_gaps(
        &self,
        context: &Context,
        project: &Project,
        mut explorer: Explorer,
        report: &mut Exploration,
    ) -> Result<()> {
        let engines = self.engines_with_target(context.engines(project)?)?;
        if let Budget::Time(time) = &mut explorer.budget {
            *time /= engines.len() as u32;
        }
        let wanted = Wanted {
            target: self.target.as_deref(),
            per_phase: self.per_phase.get(),
            steps: self.steps,
            starts: if self.from_setup { Starts::FromSetups } else { Starts::FromSaves },
        };
        let (cases, known) = (context.select(project, &[])?, read_known(project)?.bugs);
        for engine in &engines {
            let coverage = Coverage::measure(engine, &cases, &known, explorer.jobs)?;
            if !coverage.failing.is_empty() {
                warn(format_args!(
                    "{} has {} failing, whose phases and marks count as gaps. `quiver run` says why",
                    engine.name,
                    plural(coverage.failing.len(), "case")
                ));
            }
            if let Some(target) = wanted.target {
                report.reached_by.extend(coverage.cases_where(|case| {
                    case.marks.iter().chain(&case.phases).any(|name| is_within(name, target))
                }));
            }
            self.keep(project, engine, explorer.explore(&coverage, wanted)?, report)?;
            if report.interrupted {
                break;
            }
        }
        report.missed_the_target = self.target.is_some() && !report.missing.is_empty();
        Ok(())
    }

    /// Leaves out the engines whose declarations show that they do not have the target.
    fn engines_with_target(&self, engines: Vec<Arc<Engine>>) -> Result<Vec<Arc<Engine>>> {
        let Some(target) = &self.target else { return Ok(engines) };
        let (mut declaring, mut silent) = (Vec::new(), Vec::new());
        for engine in engines {
            let hello = declarations(&engine)?;
            if Goal::declared_in(&hello).any(|goal| is_within(goal.name(), target)) {
                declaring.push(engine);
            } else if hello.phases.is_empty()
                || hello.marks.iter().all(|it| engine.declared.marks.contains_key(it))
            {
                silent.push(engine);
            }
        }
        if declaring.is_empty() && silent.is_empty() {
            bail!("no engine declares a phase or mark {target:?}. `quiver coverage` lists them");
        }
        Ok(if declaring.is_empty() { silent } else { declaring })
    }

    fn keep(
        &self,
        project: &Project,
        engine: &Arc<Engine>,
        explored: Explored,
        report: &mut Exploration,
    ) -> Result<()> {
        report.count(engine, explored.progress, explored.was_interrupted);
        report.note_gaps(engine, &explored.missing);
        for addition in &explored.additions {
            if self.dry_run {
                report.would_add.push(format!("{}: {}", engine.name, addition.goal));
                continue;
            }
            let stem = match &addition.goal {
                Goal::Mark(mark) => mark.as_str(),
                Goal::Phase(_) | Goal::Step(_) => "explored",
            };
            let stored = addition.recording.create_unnamed(project, stem)?;
            report.added.extend(stored.is_new.then_some(stored.name));
        }
        let audits = explored.audits.iter();
        report
            .tallies
            .extend(audits.map(|(&check, tally)| AuditRow::new(&engine.name, check, tally)));
        self.keep_findings(project, engine, &explored.findings, report)
    }

    /// All are written before any is filed, so that trouble with the ledger loses none.
    fn keep_findings(
        &self,
        project: &Project,
        engine: &Arc<Engine>,
        findings: &[Finding],
        report: &mut Exploration,
    ) -> Result<()> {
        let written = findings.iter().map(|found| Found::write(project, engine, found));
        let written = written.collect::<Result<Vec<_>>>()?;
        let ledger = Ledger::read(&project.root)?;
        for (mut found, finding) in written.into_iter().zip(findings) {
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
        Ok(())
    }
}

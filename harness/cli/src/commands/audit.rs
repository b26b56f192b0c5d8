//! `quiver audit`

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::outcome::Outcome;
use quiver_search::audit::{self, Audit, Check, Reach, Standing};
use quiver_search::shrink::{Budget, shrink};
use quiver_triage::Filed;
use serde::Serialize;

use crate::audits::{AuditRow, CheckChoice, file_if_repeatable, word};
use crate::ci::OutputArgs;
use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::results::{Checks, Results, Run, show_causes};
use crate::terminal::{Progress, Screen, Tone, plural};

/// Check a game against itself: saves, undo, seats, dice
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver audit\n  quiver audit naval-combat --check reload --check undo\n  quiver audit --sample 40 --seed 7"
)]
pub struct Args {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only this check, which must then compare something [default: all but skip_audits]
    #[arg(long = "check", value_name = "NAME", value_delimiter = ',', value_parser = CheckChoice::parser())]
    checks: Vec<CheckChoice>,
    /// Only N of the cases, drawn by the seed
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 1, requires = "sample")]
    seed: u64,
    /// Shrink one case of each group of failures, and file it as a bug
    #[arg(long)]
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
        let mut cases = context.select(&project, &self.filters)?;
        if let Some(count) = self.sample {
            cases = audit::sample(cases, count.get(), self.seed);
        }
        let (checks, named) = (CheckChoice::checks(&self.checks), CheckChoice::named(&self.checks));
        let reach = if self.checks.is_empty() { Reach::Near } else { Reach::Far };

        let known = read_known(&project)?;
        let progress = Progress::new("auditing", cases.len());
        let on_outcome = |outcome: &Outcome| progress.count(outcome);
        let jobs = self.jobs.jobs();
        let corpus = &context.select(&project, &[])?;
        let report = Audit {
            jobs,
            checks: &checks,
            demanded: &named,
            reach,
            corpus,
            known: &known.bugs,
            on_outcome: &on_outcome,
        }
        .run(&cases)?;
        drop(progress);

        let totals = checks.iter().map(|&check| (check, report.total(check).standing()));
        let totals: Vec<_> = totals.collect();
        let is_idle =
            |standing| matches!(standing, Standing::NotOffered | Standing::NothingCompared);
        // Part of a corpus may hold no secret, but all of it must.
        let has_unguarded_secrets = cases.len() == corpus.len()
            && report.tallies.iter().any(|((engine, check), tally)| {
                let has_secrets =
                    project.engines.get(engine).is_some_and(|it| !it.private.is_empty());
                *check == Check::Secrecy && has_secrets && is_idle(tally.standing())
            });
        let results = Results::knowing(report.outcomes, &known);
        let audits = Audits {
            bugs: if self.file_bugs { file_bugs(&project, &results)? } else { Vec::new() },
            checks: totals.iter().map(|&(check, total)| (check.name(), word(total))).collect(),
            tallies: report
                .tallies
                .iter()
                .map(|((e, check), t)| AuditRow::new(e, *check, t))
                .collect(),
            missed_a_demand: has_unguarded_secrets
                || totals.iter().any(|&(check, total)| is_idle(total) && named.contains(&check)),
            results: Results {
                checks: Checks::noticed(),
                selected: cases.len(),
                seconds: began.elapsed().as_secs_f64(),
                ..results
            },
        };
        let run = Run {
            remarks: AuditRow::by_engine(&audits.tallies),
            ..Run::new("audit", Some(&project), &audits.results, audits.exit())
        };
        self.outputs.finish(context, &run, &audits)
    }
}

/// A play that fails by itself is left to `run` and `repro`.
fn file_bugs(project: &Project, results: &Results) -> Result<Vec<Filed>> {
    const TIME_TO_SHRINK: Budget = Budget::Time(Duration::from_secs(60));
    let mut filed = Vec::new();
    let mut failures: Vec<_> =
        results.outcomes.iter().filter_map(|it| Some((it, it.new_failure()?))).collect();
    failures
        .sort_by_key(|(outcome, failure)| (&failure.signature, failure.step, outcome.decisions));
    failures.dedup_by_key(|(_, failure)| &failure.signature);
    for (outcome, failure) in failures {
        if failure.signature.check.is_some() {
            let Case { engine, play, .. } = CaseFile::new(project, outcome.name.clone()).load()?;
            let shrunk = shrink(&engine, &play, failure, TIME_TO_SHRINK)?;
            filed.extend(file_if_repeatable(project, &engine, &shrunk, &outcome.name)?);
        }
    }
    Ok(filed)
}

#[derive(Serialize)]
struct Audits {
    checks: BTreeMap<&'static str, &'static str>,
    tallies: Vec<AuditRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bugs: Vec<Filed>,
    #[serde(flatten)]
    results: Results,
    /// Whether a check that was asked for, by name or by `private`, compared nothing.
    #[serde(skip)]
    missed_a_demand: bool,
}

impl Report for Audits {
    fn show(&self, screen: &mut Screen) {
        let results = &self.results;
        if results.outcomes.is_empty() {
            return results.show(screen);
        }
        AuditRow::show_all(screen, &self.tallies);
        screen.blank();
        show_causes(screen, results);
        results.checks.show(screen);
        self.bugs.iter().for_each(|filed| crate::terminal::show_filed(screen, filed));
        let count = |word| self.checks.values().filter(|&&other| other == word).count();
        let (tone, verdict) = match self.exit() {
            Exit::Fine => (Tone::Good, "✓ ok"),
            Exit::Nothing => (Tone::Warning, "? not checked"),
            _ => (Tone::Bad, "✗ FAILED"),
        };
        let skipped = match count("skipped") {
            0 => String::new(),
            skipped => format!(", {skipped} skipped"),
        };
        let figures = format!(
            ": {} passed, {} failed, {} not offered{skipped}; {} of {} compared in {:.2} s",
            plural(count("passed"), "check"),
            count("failed"),
            count("not-offered"),
            plural(results.compared(), "observation"),
            plural(results.selected, "case"),
            results.seconds
        );
        screen.spans(&[(tone, &verdict), (Tone::Plain, &figures)]);
    }

    fn exit(&self) -> Exit {
        match self.results.exit() {
            Exit::Fine if self.missed_a_demand => Exit::Nothing,
            exit => exit,
        }
    }
}

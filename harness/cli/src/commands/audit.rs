//! `quiver audit`

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use quiver_replay::audit::{self, Audit, Check, Standing, Tally};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::run::Outcome;
use quiver_replay::shrink::{Budget, Ending, Shrunk, shrink};
use quiver_replay::{Engine, Project};
use quiver_triage::{Filed, file_finding};
use serde::Serialize;

use crate::ci::{OutputArgs, Run};
use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::results::Results;
use crate::terminal::{Progress, Screen, Tone, plural, show_groups, thousands, warn};

/// Check an engine against itself: repeat, reload, undo, lockstep and mirror
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver audit\n  quiver audit naval-combat --check reload --check undo\n  quiver audit --sample 40 --seed 7"
)]
pub struct Args {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only this check, which must then compare something [default: all five]
    #[arg(long = "check", value_name = "NAME", value_delimiter = ',', value_parser = check_parser())]
    checks: Vec<Check>,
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

pub(super) fn check_parser() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::AUDITS.map(Check::name)).try_map(|name| name.parse::<Check>())
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.outputs.remove_stale();
        let (began, project) = (Instant::now(), context.project()?);
        let mut cases = context.select(&project, &self.filters)?;
        if let Some(count) = self.sample {
            cases = audit::sample(cases, count.get(), self.seed);
        }
        let mut checks = Check::AUDITS.to_vec();
        checks.retain(|check| self.checks.is_empty() || self.checks.contains(check));

        let known = read_known(&project)?;
        let progress = Progress::new("auditing", cases.len());
        let on_outcome = |outcome: &Outcome| progress.count(outcome);
        let (jobs, failures) = (self.jobs.jobs(), &known.failures);
        let report = Audit { jobs, checks: &checks, known: failures, on_outcome: &on_outcome }
            .run(&cases)?;
        drop(progress);

        let totals = checks.iter().map(|&check| (check, report.total(check).standing()));
        let totals: Vec<_> = totals.collect();
        let is_idle =
            |standing| matches!(standing, Standing::NotOffered | Standing::NothingCompared);
        let results = Results::knowing(report.outcomes, &known);
        let audits = Audits {
            bugs: if self.file_bugs { file_bugs(&project, &results)? } else { Vec::new() },
            checks: totals.iter().map(|&(check, total)| (check.name(), word(total))).collect(),
            tallies: report.tallies.iter().map(|((e, check), t)| Row::new(e, *check, t)).collect(),
            missed_a_demand: !self.checks.is_empty() && totals.iter().any(|&(_, s)| is_idle(s)),
            results: Results {
                selected: cases.len(),
                seconds: began.elapsed().as_secs_f64(),
                ..results
            },
        };
        let run = Run {
            remarks: Row::by_engine(&audits.tallies),
            ..Run::new("audit", Some(&project), &audits.results, audits.exit())
        };
        self.outputs.finish(context, &run, &audits)
    }
}

/// A play that fails by itself is left to `run` and `repro`.
fn file_bugs(project: &Project, results: &Results) -> Result<Vec<Filed>> {
    const TIME_TO_SHRINK: Budget = Budget::Time(Duration::from_secs(10));
    let mut filed = Vec::new();
    for group in results.groups() {
        let (outcome, failure) = group.cases[0];
        if failure.signature.check.is_some() {
            let Case { engine, play, .. } = CaseFile::new(project, outcome.name.clone()).load()?;
            let shrunk = shrink(&engine, &play, failure, TIME_TO_SHRINK)?;
            filed.extend(file_if_repeatable(project, &engine, &shrunk, &outcome.name)?);
        }
    }
    Ok(filed)
}

/// A bug's case must fail every time, or `run` could not tell a fix from luck.
pub(super) fn file_if_repeatable(
    project: &Project,
    engine: &Arc<Engine>,
    shrunk: &Shrunk,
    name: &str,
) -> Result<Option<Filed>> {
    if shrunk.ending == Ending::Unrepeatable {
        warn(format_args!(
            "{name} does not fail in the same way twice, so it is not filed. Describe it with `quiver bug new`"
        ));
        return Ok(None);
    }
    file_finding(project, engine, shrunk).inspect(crate::terminal::tell_filed).map(Some)
}

/// The three words that scripts know.
pub(super) fn word(standing: Standing) -> &'static str {
    match standing {
        Standing::Passed => "passed",
        Standing::Failed | Standing::Known => "failed",
        Standing::NotOffered | Standing::NothingCompared => "not-offered",
    }
}

#[derive(Serialize)]
struct Audits {
    checks: BTreeMap<&'static str, &'static str>,
    tallies: Vec<Row>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bugs: Vec<Filed>,
    #[serde(flatten)]
    results: Results,
    /// Whether a check that was asked for by name compared nothing.
    #[serde(skip)]
    missed_a_demand: bool,
}

/// One check on one engine.
#[derive(Serialize)]
pub(super) struct Row {
    engine: String,
    check: &'static str,
    result: &'static str,
    plays: usize,
    compared: usize,
    refused: usize,
    #[serde(skip)]
    standing: String,
}

impl Row {
    pub fn new(engine: &str, check: Check, tally: &Tally) -> Self {
        let needed = check.needs().map_or("", |capability| capability.name());
        let standing = match tally.standing() {
            Standing::Passed => "passed".into(),
            Standing::Failed => format!("FAILED in {}", thousands(tally.failed)),
            Standing::Known => "fails only as open bugs say".into(),
            Standing::NotOffered => format!("not offered: `can` lacks {needed}"),
            Standing::NothingCompared if tally.refused > 0 => "not checked: always refused".into(),
            Standing::NothingCompared => "not checked: nothing to compare".into(),
        };
        Self {
            engine: engine.to_owned(),
            check: check.name(),
            result: word(tally.standing()),
            plays: tally.checked,
            compared: tally.compared,
            refused: tally.refused,
            standing,
        }
    }

    /// A line for each engine, on how its checks stand.
    pub fn by_engine(rows: &[Self]) -> Vec<String> {
        let line = |rows: &[Self]| {
            let checks = rows.iter().map(|row| format!("{} {}", row.check, row.standing));
            format!("{}: {}", rows[0].engine, checks.collect::<Vec<_>>().join(" · "))
        };
        rows.chunk_by(|a, b| a.engine == b.engine).map(line).collect()
    }

    pub fn show_all(screen: &mut Screen, rows: &[Self]) {
        let mut above = "";
        let lines = rows.iter().map(|row| {
            let is_first = std::mem::replace(&mut above, &row.engine) != row.engine;
            let labels = [if is_first { &row.engine } else { "" }, row.check, &row.standing];
            let figures = [row.plays, row.compared, row.refused].map(thousands);
            labels.map(str::to_owned).into_iter().chain(figures).collect()
        });
        screen.table(&["engine", "check", "result", "plays", "compared", "refused"], 3, lines);
    }
}

impl Report for Audits {
    fn show(&self, screen: &mut Screen) {
        let results = &self.results;
        if results.outcomes.is_empty() {
            return results.show(screen);
        }
        Row::show_all(screen, &self.tallies);
        screen.blank();
        show_groups(screen, results);
        self.bugs.iter().for_each(|filed| crate::terminal::show_filed(screen, filed));
        let count = |word| self.checks.values().filter(|&&other| other == word).count();
        let (tone, verdict) = match self.exit() {
            Exit::Fine => (Tone::Good, "✓ ok"),
            Exit::Nothing => (Tone::Warning, "? not checked"),
            _ => (Tone::Bad, "✗ FAILED"),
        };
        let figures = format!(
            ": {} passed, {} failed, {} not offered; {} of {} compared in {:.2} s",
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

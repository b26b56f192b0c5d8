//! `quiver accept`

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};
use quiver_replay::accept::{Acceptance, Accepted, Extent, accept};
use quiver_replay::compare::{Change, Symptom};
use quiver_replay::corpus::CaseFile;
use quiver_replay::pool::Jobs;
use quiver_replay::run::Outcome;
use quiver_replay::{Failure, Project, Verdict};
use serde::Serialize;

use super::run::replay;
use super::upkeep::Declined;
use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::results::Results;
use crate::terminal::{Length, Progress, Screen, Tone, clip, plural, show_group};

/// Turn intended changes from the last run into expectations
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  quiver accept --group 5c1e\n  quiver accept --all")]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// Take new values only at this group's paths
    #[arg(long, value_name = "ID", group = "what")]
    group: Option<String>,
    /// Re-record every case that diverged
    #[arg(long, group = "what")]
    all: bool,
    /// Results downloaded from CI, in place of the last run's
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let mut results = Results::open(&project, self.results.as_deref())?;
        let summary =
            accept_cases(context, &project, &mut results, self.group.as_deref(), self.jobs.jobs())?;
        context.finish(&summary)
    }
}

/// Accepts a group, or every divergence, then replays those cases and brings `results` up to date.
pub(super) fn accept_cases(
    context: &Context,
    project: &Project,
    results: &mut Results,
    group: Option<&str>,
    jobs: Jobs,
) -> Result<Summary> {
    let mut failing: Vec<(&Outcome, &Failure)> = match group {
        Some(id) => results.group(id)?.cases,
        None => results.groups().into_iter().flat_map(|group| group.cases).collect(),
    };
    failing.retain(|(outcome, _)| {
        context.engine.as_deref().is_none_or(|engine| engine == outcome.engine())
    });
    failing.sort_by_key(|(outcome, _)| &outcome.name);
    if let Some((outcome, _)) =
        failing.iter().find(|(outcome, _)| outcome.name.split(['/', '\\']).any(|part| part == ".."))
    {
        bail!(
            "the results name {:?}, which is outside the corpus. Run `quiver run` again",
            outcome.name
        );
    }
    // Listing the corpus finishes any write that an earlier command left half done.
    quiver_replay::corpus::list(project)?;

    let progress = Progress::new("accepting", failing.len());
    let acceptances = jobs.map(&failing, |sessions, &(outcome, failure)| {
        let extent = if group.is_some() {
            Extent::Symptoms(&failure.signature.symptoms)
        } else {
            Extent::Everything
        };
        progress.advance();
        match CaseFile::new(project, outcome.name.clone()).load() {
            Ok(case) => accept(project, sessions.get(&case.engine), &case, failure, extent),
            Err(error) => Ok(Acceptance::Declined(error.to_string())),
        }
    })?;
    drop(progress);

    let mut summary = Summary::default();
    let mut touched = Vec::new();
    for ((outcome, _), acceptance) in failing.iter().zip(acceptances) {
        let case = outcome.name.clone();
        match acceptance {
            Acceptance::Accepted(accepted) => summary.add(case, accepted),
            Acceptance::Needless => {}
            Acceptance::Declined(reason) => {
                summary.declined.push(Declined { case, reason });
                continue;
            }
        }
        touched.push(CaseFile::new(project, outcome.name.clone()));
    }
    summary.after = replay(project, &touched, jobs)?;
    let after: HashMap<_, _> =
        summary.after.outcomes.iter().map(|outcome| (&outcome.name, outcome)).collect();
    for outcome in &mut results.outcomes {
        if let Some(&new) = after.get(&outcome.name) {
            outcome.clone_from(new);
        }
    }
    results.save_as_last_run(project)?;
    Ok(summary)
}

/// What was accepted. As text it is Markdown, to paste into a pull request.
#[derive(Serialize, Default)]
pub(super) struct Summary {
    accepted: Vec<String>,
    steps: usize,
    changes: Vec<AcceptedSymptom>,
    /// The cases whose plays got new rolls.
    rolls_updated: Vec<String>,
    declined: Vec<Declined>,
    /// The accepted cases, replayed.
    after: Results,
    #[serde(skip)]
    positions: BTreeMap<Symptom, usize>,
}

#[derive(Serialize)]
struct AcceptedSymptom {
    cause: String,
    cases: usize,
    values: usize,
    example: Change,
}

impl Summary {
    fn add(&mut self, case: String, accepted: Accepted) {
        self.steps += accepted.steps;
        for (cause, (values, example)) in accepted.symptoms {
            let at = *self.positions.entry(cause).or_insert_with_key(|cause| {
                self.changes.push(AcceptedSymptom {
                    cause: cause.to_string(),
                    cases: 0,
                    values: 0,
                    example,
                });
                self.changes.len() - 1
            });
            self.changes[at].cases += 1;
            self.changes[at].values += values;
        }
        if accepted.rewrote_rolls {
            self.rolls_updated.push(case.clone());
        }
        self.accepted.push(case);
    }

    fn show_changes(&self, screen: &mut Screen) {
        const MOST_CAUSES: usize = 20;
        screen.toned(
            Tone::Good,
            format_args!(
                "Accepted new expectations in {}, at {}:",
                plural(self.accepted.len(), "case"),
                plural(self.steps, "step")
            ),
        );
        screen.blank();
        let mut changes: Vec<_> = self.changes.iter().collect();
        changes.sort_by_key(|change| std::cmp::Reverse(change.cases));
        for AcceptedSymptom { cause, cases, values, example } in changes.iter().take(MOST_CAUSES) {
            let (cases, values) = (plural(*cases, "case"), plural(*values, "value"));
            screen.line(format_args!(
                "- {}: {values} in {cases}, such as {}",
                code(cause),
                code(&example.to_string())
            ));
        }
        if changes.len() > MOST_CAUSES {
            screen.line(format_args!(
                "- and {} of change",
                plural(changes.len() - MOST_CAUSES, "more kind")
            ));
        }
        if !self.rolls_updated.is_empty() {
            screen.line(format_args!(
                "- the stored rolls of {}",
                plural(self.rolls_updated.len(), "play")
            ));
        }
    }
}

/// A Markdown code span, which keeps an engine's text from being taken for markup.
fn code(text: &str) -> String {
    const LONGEST: usize = 160;
    format!("`{}`", clip(text, LONGEST).replace('`', "'"))
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        if self.accepted.is_empty() {
            screen.line(if self.exit() == Exit::Nothing {
                "Nothing to accept: no case of the last run diverged."
            } else {
                "Accepted nothing new."
            });
        } else {
            self.show_changes(screen);
        }
        Declined::show_all(&self.declined, "Not accepted", screen);
        if self.after.failed() > 0 {
            screen.blank();
            screen.toned(
                Tone::Warning,
                format_args!(
                    "Still failing, from another cause: {}",
                    plural(self.after.failed(), "case")
                ),
            );
        }
        for group in self.after.groups() {
            screen.blank();
            show_group(screen, &self.after, &group, Length::Brief);
        }
    }

    fn exit(&self) -> Exit {
        match self.declined.len() + self.after.failed() {
            0 if self.after.count(Verdict::Passed) == 0 => Exit::Nothing,
            failures => Exit::failed_if(failures > 0),
        }
    }
}

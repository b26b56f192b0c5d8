//! What an exploration found and added.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::compare::Change;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Engine, Failure, Project, Verdict};
use quiver_search::explore::{Finding, Goal, Progress};
use quiver_search::shrink::Failing;
use serde::Serialize;

use super::seek::Trip;
use crate::audits::AuditRow;
use crate::output::{Exit, Report, write_file};
use crate::results::{Checks, Results, Run, Source, Subject};
use crate::terminal::{Screen, Tone, plural, shell_word, show_failure};

pub(super) const FINDINGS_FOLDER: &str = "findings";
const MOST_NAMED: usize = 20;

#[derive(Default, Serialize)]
pub(super) struct Exploration {
    pub added: Vec<String>,
    /// In a dry run: the gaps that would get a case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub would_add: Vec<String>,
    pub findings: Vec<Found>,
    pub missing: Vec<Missing>,
    engines: Vec<Extent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<AuditRow>,
    /// The cases that were at the target already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reached_by: Vec<String>,
    #[serde(flatten)]
    pub trip: Option<Trip>,
    #[serde(flatten)]
    pub checks: Checks,
    seed: u64,
    pub interrupted: bool,
    #[serde(skip)]
    pub missed_the_target: bool,
    #[serde(skip)]
    pub seconds: f64,
}

#[derive(Serialize)]
pub(super) struct Found {
    engine: String,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    step: usize,
    phase: String,
    message: String,
    changes: Vec<Change>,
    pub group: String,
    pub file: String,
    decisions: usize,
    /// The same failure, from a save made just before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    late_file: Option<String>,
    times: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bug: Option<String>,
    #[serde(skip)]
    failure: Failure,
    #[serde(skip)]
    subject: Subject,
}

/// A phase or mark that still lacks a case.
#[derive(Serialize)]
pub(super) struct Missing {
    engine: String,
    #[serde(flatten)]
    goal: Goal,
}

/// How far the search of one engine got.
#[derive(Serialize)]
struct Extent {
    engine: String,
    decisions: usize,
    phases: usize,
    marks: usize,
}

impl Found {
    /// Writes a finding's plays under `.quiver/`.
    pub fn write(project: &Project, engine: &Arc<Engine>, finding: &Finding) -> Result<Self> {
        let Failing { play, failure } = &finding.shrunk.whole;
        let (folder, group) = (project.scratch_folder(FINDINGS_FOLDER)?, failure.signature.id());
        let write = |failing: &Failing, suffix| {
            let path = folder.join(format!("{}-{group}{suffix}.jsonl", engine.name));
            write_file(&path, failing.play.to_text()).map(|()| project.relative(&path))
        };
        Ok(Self {
            engine: engine.name.clone(),
            verdict: failure.verdict(),
            check: failure.signature.check.clone(),
            step: failure.step,
            phase: failure.phase.clone(),
            message: failure.message.clone(),
            changes: failure.changes.clone(),
            file: write(&finding.shrunk.whole, "")?,
            decisions: play.steps.len(),
            late_file: finding.shrunk.late.as_ref().map(|late| write(late, "-late")).transpose()?,
            times: finding.times,
            bug: None,
            failure: failure.clone(),
            subject: Subject { engine: engine.clone(), play: play.clone(), expected: None },
            group,
        })
    }

    fn show(&self, screen: &mut Screen) {
        show_failure(screen, &self.file, &self.failure);
        let next = match &self.bug {
            Some(bug) => format!("It is the bug {bug}."),
            None if self.verdict == Verdict::Flaky => "`quiver audit` may find what varies.".into(),
            None => format!("To file it as a bug: quiver repro {}", shell_word(&self.file)),
        };
        screen.line(format_args!("  Met {}. {next}", plural(self.times, "time")));
        screen.blank();
    }
}

impl Exploration {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn note_gaps(&mut self, engine: &Engine, missing: &[Goal]) {
        let gap = |goal: &Goal| Missing { engine: engine.name.clone(), goal: goal.clone() };
        self.missing.extend(missing.iter().map(gap));
    }

    pub fn count(&mut self, engine: &Engine, progress: Progress, was_interrupted: bool) {
        self.interrupted |= was_interrupted;
        self.engines.push(Extent {
            engine: engine.name.clone(),
            decisions: progress.decisions,
            phases: progress.phases,
            marks: progress.marks,
        });
    }

    /// The findings as the outcomes of a run, each named by its file.
    pub fn results(&self) -> Results {
        let outcome = |found: &Found| Outcome {
            decisions: found.decisions,
            compared: found.step + 1,
            ..Outcome::new(&found.file).failing(found.failure.clone())
        };
        let results = Results::new(self.findings.iter().map(outcome).collect());
        Results { seconds: self.seconds, checks: self.checks.clone(), ..results }
    }

    /// For the page and the JUnit file, with its own [`results`](Self::results).
    pub fn as_run<'a>(&self, project: &'a Project, results: &'a Results) -> Run<'a> {
        let figures = format!(
            "{} added, {} left; seed {}.",
            plural(self.added.len(), "case"),
            plural(self.missing.len(), "gap"),
            self.seed
        );
        let findings =
            self.findings.iter().map(|found| (found.file.clone(), found.subject.clone()));
        Run {
            // After Ctrl-C no engine may be launched.
            source: if self.interrupted { Source::Expectations } else { Source::Engine },
            remarks: [vec![figures], AuditRow::by_engine(&self.tallies)].concat(),
            findings: findings.collect(),
            ..Run::new("explore", Some(project), results, self.exit())
        }
    }
}

impl Report for Exploration {
    fn show(&self, screen: &mut Screen) {
        let missing: Vec<_> =
            self.missing.iter().map(|gap| format!("{}: {}", gap.engine, gap.goal)).collect();
        show_list(screen, "Already reached by:", &self.reached_by);
        show_list(screen, "Added:", &self.added);
        show_list(screen, "Would add a case for:", &self.would_add);
        show_list(screen, "Still short of a case:", &missing);
        if !self.tallies.is_empty() {
            AuditRow::show_all(screen, &self.tallies);
            screen.blank();
        }
        self.findings.iter().for_each(|found| found.show(screen));
        self.checks.show(screen);
        if let Some(trip) = &self.trip {
            let searched = plural(self.engines.iter().map(|it| it.decisions).sum(), "decision");
            let figures = format!("{searched} tried; seed {}, {:.1} s", self.seed, self.seconds);
            return trip.show(screen, self.findings.len(), &figures);
        }
        for Extent { engine, decisions, phases, marks } in &self.engines {
            screen.line(format_args!(
                "{engine}: saw {} and {} in {}",
                plural(*phases, "phase"),
                plural(*marks, "mark"),
                plural(*decisions, "decision")
            ));
        }
        let (tone, verdict) = match self.exit() {
            Exit::Fine => (Tone::Good, "✓ ok"),
            Exit::Interrupted => (Tone::Warning, "interrupted"),
            _ if self.findings.is_empty() && self.missed_the_target => {
                (Tone::Bad, "✗ target not reached")
            }
            _ => (Tone::Bad, "✗ FAILED"),
        };
        let figures = format!(
            ": {}, {} added, {} left; seed {}, {:.1} s",
            plural(self.findings.len(), "finding"),
            plural(self.added.len(), "case"),
            plural(self.missing.len(), "gap"),
            self.seed,
            self.seconds
        );
        screen.spans(&[(tone, &verdict), (Tone::Plain, &figures)]);
    }

    fn exit(&self) -> Exit {
        if self.interrupted {
            return Exit::Interrupted;
        }
        let has_failed = !self.findings.is_empty()
            || self.missed_the_target
            || !self.checks.unchecked.is_empty();
        Exit::failed_if(has_failed || self.trip.as_ref().is_some_and(|trip| !trip.reached))
    }
}

fn show_list(screen: &mut Screen, heading: &str, items: &[String]) {
    if items.is_empty() {
        return;
    }
    screen.toned(Tone::Strong, heading);
    items.iter().take(MOST_NAMED).for_each(|item| screen.line(format_args!("  {item}")));
    if items.len() > MOST_NAMED {
        screen.toned(Tone::Faint, format_args!("  … and {} more", items.len() - MOST_NAMED));
    }
    screen.blank();
}

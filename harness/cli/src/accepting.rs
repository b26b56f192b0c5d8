//! Accepting the last run's divergences, for `accept` and `review`, and the summary of that.

use std::collections::HashMap;

use anyhow::{Result, bail};
use quiver_replay::corpus::{CaseFile, Changes};
use quiver_replay::outcome::Outcome;
use quiver_replay::pool::Jobs;
use quiver_replay::{Failure, Project, Verdict};
use quiver_upkeep::accept::{Acceptance, Extent, Request, accept};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::replaying::{read_known, replay};
use crate::results::{CauseArgs, Results, show_cause};
use crate::terminal::{
    BugsCase, Declined, Length, Progress, Screen, Tone, as_kinds, plural, show_rewritten,
};

/// Accepts the chosen divergences, or else all, then replays those cases and brings `results` up to date.
/// `whole` re-records them, where otherwise only the paths of each case's group are taken.
pub fn accept_cases(
    context: &Context,
    project: &Project,
    results: &mut Results,
    chosen: &CauseArgs,
    whole: bool,
    jobs: Jobs,
) -> Result<Summary> {
    let mut failing: Vec<(&Outcome, &Failure)> =
        chosen.groups(results)?.into_iter().flat_map(|group| group.cases).collect();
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
    let known = read_known(project)?;
    let requests = failing.iter().map(|&(Outcome { name, .. }, last)| Request {
        file: CaseFile::new(project, name.clone()),
        last,
        extent: if whole { Extent::Everything } else { Extent::Symptoms(&last.signature.symptoms) },
        known: known.failures.get(name),
    });
    let requests: Vec<_> = requests.collect();
    let progress = Progress::new("accepting", requests.len());
    let rewrite = crate::rewriting::begin(project, &known, false);
    let acceptances = accept(&rewrite, jobs, &requests, &|| progress.advance())?;
    drop(progress);
    known.commit(project, rewrite)?;

    let mut summary = Summary::default();
    let mut touched = Vec::new();
    for ((outcome, _), acceptance) in failing.iter().zip(acceptances) {
        let case = outcome.name.clone();
        match acceptance {
            Acceptance::Accepted(changes) => {
                summary.bugs.extend(BugsCase::all(&known, &case));
                summary.add(case, changes);
            }
            Acceptance::Needless => {}
            Acceptance::Refused(problem) => {
                summary.declined.push(Declined::new(case, &problem));
                continue;
            }
            Acceptance::Declined(reason) => {
                summary.declined.push(Declined { case, reason });
                continue;
            }
        }
        touched.push(CaseFile::new(project, outcome.name.clone()));
    }
    summary.after = replay(&quiver_triage::Known::read(project)?, &touched, jobs)?;
    let after: HashMap<_, _> =
        summary.after.outcomes.iter().map(|outcome| (&outcome.name, outcome)).collect();
    for outcome in &mut results.outcomes {
        if let Some(&new) = after.get(&outcome.name) {
            outcome.clone_from(new);
        }
    }
    results.attribute(Some(project));
    summary.after.attributions.clone_from(&results.attributions);
    results.save_as_last_run(project)?;
    Ok(summary)
}

/// What was accepted. As text it is Markdown, to paste into a pull request.
#[derive(Serialize, Default)]
pub struct Summary {
    accepted: Vec<String>,
    steps: usize,
    #[serde(serialize_with = "as_kinds")]
    changes: Changes,
    /// Decisions that another player now makes.
    changed_hands: usize,
    bugs: Vec<BugsCase>,
    /// The cases whose plays got new rolls.
    rolls_updated: Vec<String>,
    declined: Vec<Declined>,
    /// The accepted cases, replayed.
    after: Results,
}

impl Summary {
    fn add(&mut self, case: String, changes: Changes) {
        let rewrote_rolls = changes.rewrote_rolls;
        self.changes.add(changes);
        (self.steps, self.changed_hands) = (self.changes.steps, self.changes.changed_hands);
        if rewrote_rolls {
            self.rolls_updated.push(case.clone());
        }
        self.accepted.push(case);
    }

    fn show_changes(&self, screen: &mut Screen) {
        screen.toned(
            Tone::Good,
            format_args!(
                "Accepted new expectations in {}, at {}:",
                plural(self.accepted.len(), "case"),
                plural(self.steps, "step")
            ),
        );
        screen.blank();
        show_rewritten(screen, &self.changes);
        if !self.rolls_updated.is_empty() {
            screen.line(format_args!(
                "- the stored rolls of {}",
                plural(self.rolls_updated.len(), "play")
            ));
        }
        self.bugs.iter().for_each(|bug| screen.line(format_args!("- {bug}")));
    }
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
        for cause in self.after.causes() {
            screen.blank();
            show_cause(screen, &self.after, &cause, Length::Brief);
        }
    }

    fn exit(&self) -> Exit {
        match self.declined.len() + self.after.failed() {
            0 if self.after.count(Verdict::Passed) + self.after.count(Verdict::Known) == 0 => {
                Exit::Nothing
            }
            failures => Exit::failed_if(failures > 0),
        }
    }
}

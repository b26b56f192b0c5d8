//! `quiver review`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use quiver_replay::accept::{Extent, survey};
use quiver_replay::compare::{Change, Choice};
use quiver_replay::corpus::CaseFile;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::run::Group;
use quiver_replay::{Project, Verdict};
use serde::Serialize;

use crate::accepting::accept_cases;
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::results::Results;
use crate::terminal::{Length, Prompt, Screen, Tone, plural, show_changes, show_group};

/// Go through the last run's failures by cause; at a terminal, accept those that are meant
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver review\n  quiver review --group 5c1e --full\n  quiver review --results last-run.json"
)]
pub struct Args {
    /// Only this group, with what accepting it would change at later steps of its example
    #[arg(long, value_name = "ID")]
    group: Option<String>,
    /// Every change at every step of every case, uncut
    #[arg(long)]
    full: bool,
    /// Results downloaded from CI, in place of the last run's
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let mut results = Results::open(&project, self.results.as_deref())?;
        if Prompt::is_interactive()
            && !context.json
            && !self.full
            && self.group.is_none()
            && results.failed() > 0
        {
            return converse(context, &project, &mut results);
        }
        if let Some(id) = &self.group {
            let names: HashSet<_> =
                results.group(id)?.cases.iter().map(|(outcome, _)| outcome.name.clone()).collect();
            results.outcomes.retain(|outcome| names.contains(&outcome.name));
        }
        results.outcomes.retain(|outcome| {
            context.engine.as_deref().is_none_or(|engine| engine == outcome.engine())
        });
        let length = if self.full { Length::Full } else { Length::Brief };
        let mut later = Vec::new();
        // Without either flag no engine is needed, so results from CI can be read anywhere.
        for group in results.groups().iter().filter(|_| self.full || self.group.is_some()) {
            later.extend(survey_group(&project, group, length)?);
        }
        context.finish(&Review { results: &results, later, length })
    }
}

fn converse(context: &Context, project: &Project, results: &mut Results) -> Result<Exit> {
    let (mut screen, mut prompt, mut seen) = (Screen::stdout(), Prompt::new(), HashSet::new());
    // Accepting one group can bring another to light, so the groups are made anew each time.
    while let Some(group) = results.groups().into_iter().find(|group| !seen.contains(&group.id)) {
        let (id, can_accept) = (group.id.clone(), group.cases[0].0.verdict == Verdict::Diverged);
        screen.blank();
        show_group(&mut screen, results, &group, Length::Brief);
        let question =
            if can_accept { "[a]ccept, [s]kip, [l]ater steps, [q]uit?" } else { "[s]kip, [q]uit?" };
        let accepts = loop {
            match prompt.ask(question)?.as_deref().map(|answer| answer.chars().next()) {
                Some(Some('a')) if can_accept => break true,
                Some(Some('l')) => survey_group(project, &group, Length::Brief)?
                    .iter()
                    .for_each(|case| case.show(&mut screen, Length::Brief)),
                Some(Some('s') | None) => break false,
                Some(Some('q')) | None => return Ok(Exit::Fine),
                Some(_) => {}
            }
        };
        if accepts {
            accept_cases(context, project, results, Some(&id), Jobs::new(None))?.show(&mut screen);
        }
        seen.insert(id);
    }
    screen.line(format_args!("{} still failing.", plural(results.failed(), "case")));
    Ok(Exit::Fine)
}

/// Replays the example, or in full every case, for what accepting the group would change.
fn survey_group(project: &Project, group: &Group, length: Length) -> Result<Vec<Surveyed>> {
    let diverged = group.cases.iter().filter(|(outcome, _)| outcome.verdict == Verdict::Diverged);
    let mut sessions = Sessions::default();
    let mut cases = Vec::new();
    for (outcome, failure) in diverged.take(if length == Length::Full { usize::MAX } else { 1 }) {
        let case = CaseFile::new(project, outcome.name.clone()).load()?;
        let mut steps = Vec::new();
        let stop = survey(
            sessions.get(&case.engine),
            &case,
            Extent::Symptoms(&failure.signature.symptoms),
            |found| {
                let with = |wanted| {
                    found
                        .changes
                        .iter()
                        .filter(|(_, choice)| *choice == wanted)
                        .map(|(change, _)| change.clone())
                        .collect()
                };
                steps.push(SurveyedStep {
                    step: found.step,
                    changes: with(Choice::Take),
                    other_changes: with(Choice::Keep),
                });
            },
        )?;
        let stop =
            stop.map(|stop| format!("{} at step {}: {}", stop.verdict(), stop.step, stop.message));
        cases.push(Surveyed { name: outcome.name.clone(), group: group.id.clone(), steps, stop });
    }
    Ok(cases)
}

#[derive(Serialize)]
struct Surveyed {
    name: String,
    group: String,
    steps: Vec<SurveyedStep>,
    /// What keeps it from reaching its end.
    stop: Option<String>,
}

#[derive(Serialize)]
struct SurveyedStep {
    step: usize,
    /// Those that accepting the group takes.
    changes: Vec<Change>,
    other_changes: Vec<Change>,
}

impl Surveyed {
    fn show(&self, screen: &mut Screen, length: Length) {
        const BRIEF_STEPS: usize = 10;
        screen.blank();
        screen.toned(
            Tone::Strong,
            format_args!("{} differs at {}", self.name, plural(self.steps.len(), "step")),
        );
        let shown = if length == Length::Full {
            self.steps.len()
        } else {
            self.steps.len().min(BRIEF_STEPS)
        };
        for step in &self.steps[..shown] {
            for (changes, which) in
                [(&step.changes, ""), (&step.other_changes, ", outside this group")]
            {
                if !changes.is_empty() {
                    screen.toned(Tone::Faint, format_args!("  step {}{which}", step.step));
                    show_changes(screen, changes, 0, length);
                }
            }
        }
        if shown < self.steps.len() {
            screen
                .line(format_args!("  For the rest: quiver review --group {} --full", self.group));
        }
        if let Some(stop) = &self.stop {
            screen.toned(Tone::Bad, format_args!("  {stop}"));
        }
    }
}

#[derive(Serialize)]
struct Review<'a> {
    #[serde(flatten)]
    results: &'a Results,
    later: Vec<Surveyed>,
    #[serde(skip)]
    length: Length,
}

impl Report for Review<'_> {
    fn show(&self, screen: &mut Screen) {
        let groups = self.results.groups();
        for group in &groups {
            show_group(screen, self.results, group, self.length);
            self.later
                .iter()
                .filter(|case| case.group == group.id)
                .for_each(|case| case.show(screen, self.length));
            screen.blank();
        }
        screen.line(format_args!(
            "{} failing in {}.",
            plural(self.results.failed(), "case"),
            plural(groups.len(), "group")
        ));
    }
}

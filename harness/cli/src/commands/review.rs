//! `quiver review`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use quiver_replay::compare::{Change, Choice};
use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::Group;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::{Project, Verdict};
use quiver_upkeep::accept::{Extent, survey};
use quiver_upkeep::causes::Cause;
use serde::Serialize;

use crate::accepting::accept_cases;
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::results::{CauseArgs, Results, flag, show_cause, show_title};
use crate::terminal::{Length, Prompt, Screen, Tone, plural, show_changes};

/// Go through the last run's failures by cause; at a terminal, accept those that are meant
///
/// With --cause or --group, it also shows what accepting would change at later steps of the example.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver review\n  quiver review --cause 5c1e\n  quiver review --group 07b2 --full\n  quiver review --results last-run.json"
)]
pub struct Args {
    #[command(flatten)]
    chosen: CauseArgs,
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
            && self.chosen.is_empty()
            && results.failed() > 0
        {
            return converse(context, &project, &mut results);
        }
        let groups = self.chosen.groups(&results)?;
        let names: HashSet<_> =
            groups.iter().flat_map(|group| &group.cases).map(|case| case.0.name.clone()).collect();
        let ids: HashSet<_> = self.chosen.each(&results)?.into_iter().map(|it| it.id).collect();
        results.outcomes.retain(|outcome| self.chosen.is_empty() || names.contains(&outcome.name));
        results.outcomes.retain(|outcome| {
            context.engine.as_deref().is_none_or(|engine| engine == outcome.engine())
        });
        let length = if self.full { Length::Full } else { Length::Brief };
        // A group that was named by itself is not told of as its cause.
        let apart = |cause| match cause {
            Cause { ref id, .. } if ids.contains(id) => vec![cause],
            Cause { groups, .. } => groups.into_iter().map(Cause::from).collect(),
        };
        let causes: Vec<_> = results.causes().into_iter().flat_map(apart).collect();
        let mut later = Vec::new();
        // Without a flag no engine is needed, so results from CI can be read anywhere.
        for cause in causes.iter().filter(|_| self.full || !self.chosen.is_empty()) {
            later.extend(survey_cause(&project, cause, length)?);
        }
        context.finish(&Review { results: &results, later, causes, length })
    }
}

fn converse(context: &Context, project: &Project, results: &mut Results) -> Result<Exit> {
    let (mut screen, mut prompt, mut seen) = (Screen::stdout(), Prompt::new(), HashSet::new());
    // Accepting one cause can bring another to light, so they are listed anew each time.
    while let Some(cause) = results.causes().into_iter().find(|cause| !seen.contains(&cause.id)) {
        let id = cause.id.clone();
        let can_accept = cause.cases().any(|(outcome, _)| outcome.verdict == Verdict::Diverged);
        screen.blank();
        show_cause(&mut screen, results, &cause, Length::Brief);
        let question =
            if can_accept { "[a]ccept, [s]kip, [l]ater steps, [q]uit?" } else { "[s]kip, [q]uit?" };
        let accepts = loop {
            match prompt.ask(question)?.as_deref().map(|answer| answer.chars().next()) {
                Some(Some('a')) if can_accept => break true,
                Some(Some('l')) => survey_cause(project, &cause, Length::Brief)?
                    .iter()
                    .for_each(|case| case.show(&mut screen, Length::Brief)),
                Some(Some('s') | None) => break false,
                Some(Some('q')) | None => return Ok(Exit::Fine),
                Some(_) => {}
            }
        };
        if accepts {
            accept_cases(
                context,
                project,
                results,
                &CauseArgs::of_cause(&id),
                false,
                Jobs::new(None),
            )?
            .show(&mut screen);
        }
        seen.insert(id);
    }
    screen.line(format_args!("{} still failing.", plural(results.failed(), "case")));
    Ok(Exit::Fine)
}

/// Replays the example, or in full every case, for what accepting the cause would change.
fn survey_cause(project: &Project, cause: &Cause, length: Length) -> Result<Vec<Surveyed>> {
    let diverged = cause.cases().filter(|(outcome, _)| outcome.verdict == Verdict::Diverged);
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
        cases.push(Surveyed {
            name: outcome.name.clone(),
            group: failure.signature.id(),
            flag: flag(cause),
            steps,
            stop,
        });
    }
    Ok(cases)
}

#[derive(Serialize)]
struct Surveyed {
    name: String,
    group: String,
    /// Names the cause that it is shown under.
    #[serde(skip)]
    flag: String,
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
            screen.line(format_args!("  For the rest: quiver review {} --full", self.flag));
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
    causes: Vec<Cause<'a>>,
    #[serde(skip)]
    length: Length,
}

impl Report for Review<'_> {
    fn show(&self, screen: &mut Screen) {
        for cause in &self.causes {
            show_cause(screen, self.results, cause, self.length);
            if !cause.is_one_group() {
                self.show_groups(screen, cause);
            }
            let later = self.later.iter().filter(|case| case.flag == flag(cause));
            later.for_each(|case| case.show(screen, self.length));
            screen.blank();
        }
        screen.line(format_args!(
            "{} failing, from {}.",
            plural(self.results.failed(), "case"),
            plural(self.causes.len(), "cause")
        ));
    }
}

impl Review<'_> {
    fn show_groups(&self, screen: &mut Screen, cause: &Cause) {
        const BRIEF_GROUPS: usize = 10;
        let mut groups: Vec<_> = cause.groups.iter().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.cases.len()));
        screen.blank();
        screen.line(format_args!("Its {}, for --group:", plural(groups.len(), "group")));
        for &group in groups.iter().take(self.length.limit(BRIEF_GROUPS)) {
            show_title(
                screen,
                &Cause::from(Group { id: group.id.clone(), cases: group.cases.clone() }),
            );
        }
        if groups.len() > self.length.limit(BRIEF_GROUPS) {
            screen.toned(Tone::Faint, format_args!("… and {} more", groups.len() - BRIEF_GROUPS));
        }
    }
}

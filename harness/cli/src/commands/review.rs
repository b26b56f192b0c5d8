//! `quiver review`

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result};
use quiver_replay::corpus::CaseFile;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::{Project, Verdict};
use quiver_triage::Known;
use quiver_upkeep::accept::{Request, StepChanges, survey};
use quiver_upkeep::causes::Cause;
use serde::Serialize;

use crate::accepting::accept_causes;
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::replaying::replay;
use crate::results::{CauseArgs, Next, Results, fitting_command, show_cause, show_if_not_meant};
use crate::terminal::{Length, Prompt, Screen, Tone, plural, show_changes};

/// Go through the last run's causes, one by one
///
/// At a terminal, it offers to migrate, repair or accept each.
/// With --cause, it also shows each change of the example, at the step where it is born.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver review\n  quiver review --cause 5c1e\n  quiver review --cause 5c1e --full\n  quiver review --results last-run.json"
)]
pub struct Args {
    #[command(flatten)]
    chosen: CauseArgs,
    /// Every kind, and every change of every case, uncut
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
        let is_plain = !context.json && !self.full && self.chosen.is_empty();
        if Prompt::is_interactive() && is_plain && results.failed() > 0 {
            return converse(context, &project, results);
        }
        let members = self.chosen.each(&results)?.into_iter().flat_map(|cause| cause.members);
        let names: HashSet<_> = members.map(|member| member.outcome.name.clone()).collect();
        results.outcomes.retain(|outcome| {
            (self.chosen.is_empty() || names.contains(&outcome.name))
                && context.engine.as_deref().is_none_or(|engine| engine == outcome.engine())
        });
        let length = if self.full { Length::Full } else { Length::Brief };
        let (causes, mut later) = (self.chosen.each(&results)?, Vec::new());
        // Without a flag no engine is needed, so results from CI can be read anywhere.
        for cause in causes.iter().filter(|_| self.full || !self.chosen.is_empty()) {
            later.extend(survey_cause(&project, cause, length)?);
        }
        context.finish(&Review { results: &results, later, causes, length })
    }
}

fn converse(context: &Context, project: &Project, mut results: Results) -> Result<Exit> {
    let (mut screen, mut prompt, mut seen) = (Screen::stdout(), Prompt::new(), HashSet::new());
    let jobs = Jobs::new(None);
    loop {
        // Each command changes what is left, so the causes are listed anew. A new name comes first,
        // since it hides what lies under it, and new values last, since they need whole plays.
        let mut causes = results.causes();
        causes.retain(|cause| !seen.contains(&cause.id));
        causes.retain(|it| {
            context.engine.as_deref().is_none_or(|name| name == it.example().0.engine())
        });
        let turn = |it: &&Cause| (it.attribution.migrations.is_empty(), it.stopped().cases == 0);
        let Some(cause) = causes.iter().min_by_key(turn) else { break };
        let (id, command) = (cause.id.clone(), fitting_command(cause));
        screen.blank();
        show_cause(&mut screen, &results, cause, Length::Brief);
        match (ask(&mut prompt, &mut screen, project, cause, command.as_ref())?, command) {
            (Answer::Quit, _) => return Ok(Exit::Fine),
            (Answer::Meant, Some(command)) if command.arguments[0] == "accept" => {
                let chosen = CauseArgs::of_cause(&id);
                let summary =
                    accept_causes((context, project), &mut results, &chosen, false, jobs)?;
                summary.show_own(&mut screen);
            }
            (Answer::Meant, Some(command)) => {
                results.save_as_last_run(project)?;
                let mut quiver = Command::new(std::env::current_exe()?);
                quiver.args(&command.arguments).status().context("cannot run quiver")?;
                results = replay(&Known::read(project)?, &context.select(project, &[])?, jobs)?;
                results.attribute(Some(project));
                results.save_as_last_run(project)?;
                // What a repair leaves of a cause is new values, which are yet to be asked about.
                let is_next = |it: &Cause| {
                    it.id == id
                        && fitting_command(it)
                            .is_some_and(|it| it.arguments[0] != command.arguments[0])
                };
                if results.causes().iter().any(is_next) {
                    continue;
                }
            }
            _ => {}
        }
        seen.insert(id);
    }
    show_if_not_meant(&mut screen, &results.causes());
    screen.line(format_args!("{} still failing.", plural(results.failed(), "case")));
    Ok(Exit::Fine)
}

enum Answer {
    Meant,
    Skip,
    Quit,
}

fn ask(
    prompt: &mut Prompt,
    screen: &mut Screen,
    project: &Project,
    cause: &Cause,
    command: Option<&Next>,
) -> Result<Answer> {
    let verb = command.map(|command| command.arguments[0].split_at(1));
    let offer = verb.map(|(first, rest)| format!("[{first}]{rest}, ")).unwrap_or_default();
    loop {
        let answer = prompt.ask(&format!("{offer}[s]kip, [l]ater steps, [q]uit?"))?;
        match answer.as_deref().map(|answer| answer.get(..1).unwrap_or(answer)) {
            Some(letter) if verb.is_some_and(|(first, _)| first == letter) => {
                return Ok(Answer::Meant);
            }
            Some("l") => survey_cause(project, cause, Length::Brief)?
                .iter()
                .for_each(|case| case.show(screen, Length::Brief)),
            Some("s" | "") => return Ok(Answer::Skip),
            Some("q") | None => return Ok(Answer::Quit),
            Some(_) => {}
        }
    }
}

/// Replays the example, or in full every case, for each of its changes.
fn survey_cause(project: &Project, cause: &Cause, length: Length) -> Result<Vec<Surveyed>> {
    let (mut sessions, mut cases) = (Sessions::default(), Vec::new());
    for member in cause.members.iter().filter(|it| it.outcome.verdict == Verdict::Diverged) {
        let name = member.outcome.name.clone();
        if length == Length::Brief && name != cause.example().0.name {
            continue;
        }
        let (case, mut request) =
            (CaseFile::new(project, name.clone()).load()?, Request::new(member.outcome));
        request.add(member);
        let (steps, stop) = survey(sessions.get(&case.engine), &case, &request)?;
        let stop = stop.map(|it| format!("{} at step {}: {}", it.verdict(), it.step, it.message));
        cases.push(Surveyed { name, cause: cause.id.clone(), steps, stop });
    }
    Ok(cases)
}

#[derive(Serialize)]
struct Surveyed {
    name: String,
    cause: String,
    steps: Vec<StepChanges>,
    /// What keeps it from reaching its end.
    stop: Option<String>,
}

impl Surveyed {
    fn show(&self, screen: &mut Screen, length: Length) {
        const BRIEF_STEPS: usize = 10;
        let steps = plural(self.steps.len(), "step");
        screen.blank();
        screen.toned(Tone::Strong, format_args!("{} has changes at {steps}", self.name));
        for step in self.steps.iter().take(length.limit(BRIEF_STEPS)) {
            for (changes, which) in
                [(&step.changes, ""), (&step.other_changes, ", of another cause")]
            {
                if !changes.is_empty() {
                    screen.toned(Tone::Faint, format_args!("  step {}{which}", step.step));
                    show_changes(screen, changes, 0, length);
                }
            }
        }
        if self.steps.len() > length.limit(BRIEF_STEPS) {
            screen
                .line(format_args!("  For the rest: quiver review --cause {} --full", self.cause));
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
        for (number, cause) in self.causes.iter().enumerate() {
            if number > 0 {
                screen.blank();
            }
            show_cause(screen, self.results, cause, self.length);
            let later = self.later.iter().filter(|case| case.cause == cause.id);
            later.for_each(|case| case.show(screen, self.length));
        }
        show_if_not_meant(screen, &self.causes);
        if !self.causes.is_empty() {
            screen.blank();
        }
        let (cases, causes) =
            (plural(self.results.failed(), "case"), plural(self.causes.len(), "cause"));
        screen.line(format_args!("{cases} failing, from {causes}."));
    }
}

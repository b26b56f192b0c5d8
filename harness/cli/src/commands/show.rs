//! `quiver show`

use std::path::PathBuf;

use anyhow::{Result, bail};
use quiver_replay::corpus::Case;
use quiver_replay::outcome::Outcome;
use quiver_replay::play::{Assertion, Start};
use quiver_replay::pool::Jobs;
use quiver_replay::{Error, Json, Observation, Project};
use quiver_search::audit::{Audit, Check, Reach};
use serde::Serialize;

use crate::audits::CheckChoice;
use crate::context::Context;
use crate::output::{Exit, Report, write_report};
use crate::pages::replay_page;
use crate::replaying::{read_known, replay};
use crate::terminal::{Screen, Tone, plural, warn};

/// Show a case's play, or the observation expected at a step
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver show ambush\n  quiver show ambush --step 12\n  quiver show ambush --html replay.html"
)]
pub struct Args {
    /// A case's name, or enough of it to tell it from the others
    case: String,
    /// 0 is the start; step N follows decision N
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Replay it into a page to step through, which opens at --step or at the first wrong step
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show how it fares in this audit, and not in a plain run
    #[arg(long, value_name = "NAME", requires = "html", value_parser = CheckChoice::parser())]
    check: Option<CheckChoice>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let case = context.case(&project, &self.case)?;
        let (name, last) = (case.file.name.clone(), case.play.steps.len());
        if let Some(step) = self.step.filter(|&step| step > last) {
            bail!("{name} has no step {step}. Choose from 0 to {last}");
        }
        if let Some(path) = &self.html {
            let outcome = match self.check {
                Some(check) => audited(context, &project, &case, &CheckChoice::checks(&[check]))?,
                None => replayed(&project, &case)?,
            };
            write_report(path, replay_page(&name, &case.into(), outcome.as_ref(), self.step)?)?;
            return context.finish(&WrittenPage { name, page: path.display().to_string() });
        }
        match self.step {
            None => context.finish(&Listing::of(&case)?),
            Some(step) if step >= case.expected.steps() => {
                bail!(
                    "{name} has no expectations for step {step} until its bug is closed. Step through it with `quiver try {name}`"
                )
            }
            Some(step) => {
                let observation = case.expected.cursor().observation(step)?.compared;
                context.finish(&OneStep { name, step, observation })
            }
        }
    }
}

/// `None` if the engine will not launch.
fn replayed(project: &Project, case: &Case) -> Result<Option<Outcome>> {
    match replay(&read_known(project)?, std::slice::from_ref(&case.file), Jobs::new(None)) {
        Ok(mut results) => Ok(results.outcomes.pop()),
        Err(error) if matches!(error.downcast_ref(), Some(Error::Launch { .. })) => {
            warn(
                "the engine will not launch, so the page shows the expectations. `quiver doctor` says why",
            );
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

fn audited(
    context: &Context,
    project: &Project,
    case: &Case,
    checks: &[Check],
) -> Result<Option<Outcome>> {
    let audit = Audit {
        jobs: Jobs::new(None),
        checks,
        demanded: checks,
        reach: Reach::Far,
        corpus: &context.select(project, &[])?,
        known: &read_known(project)?.bugs,
        on_outcome: &|_| {},
    };
    let report = audit.run(std::slice::from_ref(&case.file))?;
    let is_idle = checks.iter().all(|&check| report.total(check).compared == 0);
    let outcome = report.outcomes.into_iter().next();
    if is_idle && outcome.as_ref().is_none_or(|outcome| outcome.failure.is_none()) {
        bail!("that audit compares nothing in {}. `quiver audit` says why", case.file.name);
    }
    Ok(outcome)
}

#[derive(Serialize)]
struct WrittenPage {
    name: String,
    page: String,
}

impl Report for WrittenPage {
    fn show(&self, screen: &mut Screen) {
        screen.line(format_args!("Wrote the replay of {} to {}", self.name, self.page));
    }
}

#[derive(Serialize)]
struct OneStep {
    name: String,
    step: usize,
    observation: Json,
}

impl Report for OneStep {
    fn show(&self, screen: &mut Screen) {
        screen.toned(Tone::Strong, format_args!("{}, step {}", self.name, self.step));
        screen.block("", &serde_json::to_string_pretty(&self.observation).unwrap_or_default());
    }
}

#[derive(Serialize)]
struct Listing {
    name: String,
    start: Json,
    notes: Json,
    /// Those at step 0.
    assertions: Vec<Json>,
    steps: Vec<ListedStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Json>,
}

#[derive(Serialize)]
struct ListedStep {
    step: usize,
    /// Where and by whom the decision was made, if the case has expectations.
    phase: Option<String>,
    decider: Vec<String>,
    decision: Json,
    rolls: Vec<Json>,
    notes: Json,
    assertions: Vec<Json>,
}

impl Listing {
    fn of(case: &Case) -> Result<Self> {
        let lines = |assertions: &[Assertion]| assertions.iter().map(Assertion::to_line).collect();
        let mut cursor = case.expected.cursor();
        let mut at =
            |step| (step < case.expected.steps()).then(|| cursor.observation(step)).transpose();
        let mut steps = Vec::new();
        for (before, step) in case.play.steps.iter().enumerate() {
            let position = at(before)?;
            steps.push(ListedStep {
                step: before + 1,
                phase: position.as_ref().map(|position| position.phase().to_owned()),
                decider: position.as_ref().map(Observation::to_act).unwrap_or_default(),
                decision: step.action.to_json(),
                rolls: step.rolls.to_vec(),
                notes: Json::Object(step.notes.clone()),
                assertions: lines(&step.assertions),
            });
        }
        Ok(Self {
            name: case.file.name.clone(),
            start: match &case.play.start {
                Start::Setup { setup, seed, .. } => {
                    Json::object([("setup", setup.clone()), ("seed", (*seed).into())])
                }
                Start::Save(bytes) => Json::object([("save_bytes", (bytes.len() as i128).into())]),
            },
            notes: Json::Object(case.play.notes.clone()),
            assertions: lines(&case.play.assertions),
            result: at(steps.len())?.and_then(|end| end.result().cloned()),
            steps,
        })
    }
}

impl Report for Listing {
    fn show(&self, screen: &mut Screen) {
        screen.toned(
            Tone::Strong,
            format_args!("{}: {}", self.name, plural(self.steps.len(), "decision")),
        );
        screen.line(format_args!("start {}{}", self.start, notes(&self.notes)));
        let assertion =
            |line: &Json| vec![String::new(), String::new(), String::new(), line.to_string()];
        let rows = self.steps.iter().flat_map(|step| {
            let rolls = if step.rolls.is_empty() {
                String::new()
            } else {
                format!("  rolls {}", Json::array(step.rolls.to_vec()))
            };
            let decision = format!("{}{rolls}{}", step.decision, notes(&step.notes));
            let row = vec![
                step.step.to_string(),
                step.phase.clone().unwrap_or_default(),
                step.decider.join(", "),
                decision,
            ];
            [row].into_iter().chain(step.assertions.iter().map(assertion))
        });
        screen.table(
            &["step", "phase", "by", "decision"],
            4,
            self.assertions.iter().map(assertion).chain(rows),
        );
        if let Some(result) = &self.result {
            screen.line(format_args!("result {result}"));
        }
    }
}

fn notes(notes: &Json) -> String {
    let members = notes.as_object().into_iter().flat_map(|members| members.iter());
    members.map(|(name, value)| format!("  {name}: {}", value.label())).collect()
}

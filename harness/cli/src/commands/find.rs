//! `quiver find`

use anyhow::{Result, bail};
use quiver_replay::Json;
use quiver_replay::condition::Condition;
use quiver_search::find::{Match, Query};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::terminal::{Progress, Screen, Tone, clip, plural, shell_word, warn};

/// Find the steps of the corpus at which a condition is true
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver find '/state/powers/TURKEY/units/*=A GRE'
  quiver find '.state.gold < .before.state.gold' 'economy-*' --all
  quiver find --mark conquest

It reads the expectations, and launches an engine only for that engine's own marks. It exits 1 if
nothing matches.")]
pub struct Args {
    /// A path pattern and a value, or a jq expression. With --mark it may be left out
    #[arg(required_unless_present = "mark")]
    condition: Option<String>,
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only steps with this mark, or one under it
    #[arg(long, value_name = "NAME")]
    mark: Option<String>,
    /// Every matching step, and not only the first of each case
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let (condition, filters) = self.condition_and_filters()?;
        let cases = context.select(&project, &filters)?;
        let query =
            Query { condition: condition.as_ref(), mark: self.mark.as_deref(), all: self.all };
        let progress = Progress::new("searching", cases.len());
        let found = query.find(&cases, self.jobs.jobs(), &|| progress.advance())?;
        drop(progress);

        let mut warnings = found.warnings;
        warnings.iter().for_each(warn);
        let told = warnings.len();
        match found.failures {
            Some((count, first)) if count == found.steps && told == 0 => {
                bail!("the condition fails on every step, first {first}")
            }
            Some((count, first)) => warnings.push(format!(
                "the condition fails on {}, taken as no match, first {first}",
                plural(count, "step")
            )),
            None => {}
        }
        let skipped = found.skipped.iter();
        warnings.extend(
            skipped.map(|(name, why)| format!("{name} was not searched to its end: {why}")),
        );
        warnings[told..].iter().for_each(warn);
        context.finish(&Findings {
            matches: found.matches.into_iter().map(Row::from).collect(),
            cases: cases.len(),
            steps: found.steps,
            warnings,
            hint: found.hint,
        })
    }

    /// After `--mark`, a first argument that is written like a case's name is a filter.
    fn condition_and_filters(&self) -> Result<(Option<Condition>, Vec<String>)> {
        let is_name = |text: &str| {
            !text.starts_with(['.', '/'])
                && text.chars().all(|c| c.is_alphanumeric() || r"-_./\*?".contains(c))
        };
        Ok(match &self.condition {
            Some(text) if self.mark.is_some() && is_name(text) => {
                (None, [std::slice::from_ref(text), &self.filters].concat())
            }
            Some(text) => match text.parse() {
                Ok(condition) => (Some(condition), self.filters.clone()),
                Err(error) => bail!("the condition has a mistake {error}"),
            },
            None => (None, Vec::new()),
        })
    }
}

#[derive(Serialize)]
struct Findings {
    matches: Vec<Row>,
    /// How much was searched.
    cases: usize,
    steps: usize,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    step: usize,
    phase: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<Json>,
}

impl From<Match> for Row {
    fn from(Match { name, step, phase, decision }: Match) -> Self {
        Self { name, step, phase, decision }
    }
}

impl Report for Findings {
    fn show(&self, screen: &mut Screen) {
        const LONGEST_DECISION: usize = 60;
        let searched = format!("{} of {}", plural(self.steps, "step"), plural(self.cases, "case"));
        let Some(first) = self.matches.first() else {
            let hint = self.hint.as_ref().map(|hint| format!(": {hint}")).unwrap_or_default();
            return screen.toned(Tone::Warning, format_args!("No match in {searched}{hint}."));
        };
        let row = |Row { name, step, phase, decision }: &Row| {
            let decision = decision.as_ref().map(|it| clip(&it.to_string(), LONGEST_DECISION));
            vec![name.clone(), step.to_string(), phase.clone(), decision.unwrap_or_default()]
        };
        screen.table(&["case", "step", "phase", "after"], 4, self.matches.iter().map(row));
        let cases = self.matches.chunk_by(|a, b| a.name == b.name).count();
        screen.line(format_args!(
            "Found in {} of {}. To see one: quiver show {} --step {}",
            cases,
            plural(self.cases, "case"),
            shell_word(&first.name),
            first.step
        ));
    }

    fn exit(&self) -> Exit {
        if self.steps == 0 { Exit::Nothing } else { Exit::failed_if(self.matches.is_empty()) }
    }
}

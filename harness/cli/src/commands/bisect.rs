//! `quiver bisect`

use anyhow::Result;
use quiver_replay::Failure;
use quiver_triage::bisect::{Bisection, Bisector, CommitVerdict, Recipe, example_of};
use serde::Serialize;

use crate::builtin::builtins;
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::results::{CauseArgs, Results};
use crate::terminal::{Screen, Tone, plural, show_failure};

/// Find the commit that broke a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver bisect ambush --good v1.4 --build 'make engine'
  quiver bisect --cause 3fa9 --good v1.4 --build 'make engine'

Today's case and compare rules are tried on each commit, in a separate work tree. Commits that do
not build, or that fail in another way, are skipped. If that leaves several, the exit code is 1.
With --cause, only what was wrong in the last run counts, and old commits may differ in the rest.")]
pub struct Args {
    /// A case's name, or enough of it to tell it from the others
    #[arg(required_unless_present = "cause")]
    case: Option<String>,
    #[command(flatten)]
    chosen: CauseArgs,
    /// A commit at which the case passes
    #[arg(long, value_name = "REV")]
    good: String,
    /// A commit at which it fails
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    bad: String,
    /// A shell command that builds the engine, run in the project's folder at each commit
    #[arg(long, value_name = "CMD")]
    build: Option<String>,
    /// Give every commit this file or folder as it is today, and launch it as today
    #[arg(long, value_name = "PATH")]
    adapter: Vec<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let case = self.case.map(|name| context.case(&project, &name)).transpose()?;
        let recipe = Recipe { build: self.build, adapter: self.adapter, builtins: builtins() };
        let bisector = Bisector::new(&project, (&self.good, &self.bad), recipe, &tell)?;
        if let Some(case) = case.as_ref().filter(|_| self.chosen.is_empty()) {
            let known = read_known(&project)?;
            let found = bisector.find_failure(case, known.bugs.open_failure(&case.file.name))?;
            return context.finish(&Found::from(found));
        }
        let results = Results::open(&project, None)?;
        let mut causes = Vec::new();
        for cause in self.chosen.each(&results)? {
            let named = case.as_ref().map(|case| case.file.name.as_str());
            let members = cause.members.iter().map(|it| (it.outcome, it.failure())).collect();
            let (case, failure) = example_of(&project, members, named)?;
            let found = bisector.find_cause(&case, &failure)?.into();
            causes.push(Found { cause: Some(cause.id), ..found });
        }
        context.finish(&FoundForEach { causes })
    }
}

/// A line of progress, on standard error.
fn tell(commit: &str, verdict: &CommitVerdict) {
    let (tone, word, why) = match verdict {
        CommitVerdict::Good => (Tone::Good, "good", ""),
        CommitVerdict::Bad => (Tone::Bad, "bad", ""),
        CommitVerdict::Skipped(why) => (Tone::Warning, "skip", why.as_str()),
    };
    Screen::stderr().spans(&[
        (tone, &format_args!("{word:<5} ")),
        (Tone::Plain, &commit),
        (Tone::Faint, &format_args!("  {}", why.lines().next().unwrap_or_default())),
    ]);
}

#[derive(Serialize)]
struct Found {
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// Absent if skipped commits leave several candidates.
    commit: Option<String>,
    candidates: Vec<String>,
    skipped: Vec<String>,
    case: String,
    #[serde(skip)]
    descriptions: Vec<String>,
    #[serde(skip)]
    failure: Failure,
}

impl From<Bisection> for Found {
    fn from(Bisection { case, failure, candidates, descriptions, skipped }: Bisection) -> Self {
        let commit = candidates.first().filter(|_| candidates.len() == 1).cloned();
        Self { cause: None, commit, candidates, skipped, case, descriptions, failure }
    }
}

impl Report for Found {
    fn show(&self, screen: &mut Screen) {
        show_failure(screen, &self.case, &self.failure);
        match &self.commit {
            Some(commit) => {
                screen.toned(Tone::Strong, format_args!("The first bad commit is {commit}"))
            }
            None => screen.toned(
                Tone::Warning,
                format_args!(
                    "Skipped commits hide the first bad one. It is one of these {}:",
                    plural(self.candidates.len(), "candidate")
                ),
            ),
        }
        self.descriptions.iter().for_each(|commit| screen.line(format_args!("  {commit}")));
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.commit.is_none())
    }
}

#[derive(Serialize)]
struct FoundForEach {
    causes: Vec<Found>,
}

impl Report for FoundForEach {
    fn show(&self, screen: &mut Screen) {
        for (number, found) in self.causes.iter().enumerate() {
            if number > 0 {
                screen.line("");
            }
            found.show(screen);
        }
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.causes.iter().any(|found| found.commit.is_none()))
    }
}

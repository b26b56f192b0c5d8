//! `quiver split`

use std::num::NonZeroUsize;

use anyhow::Result;
use quiver_upkeep::split::split;
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::rewriting::{self, Left, Staged};
use crate::terminal::{Screen, plural, thousands};

/// Turn long cases into chains of short ones, each from a save
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver split whole-games --steps 100")]
pub struct Args {
    /// Part of a case's name, or a glob
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<String>,
    /// End each part at the first change of phase after this many decisions
    #[arg(long, value_name = "N", default_value = "50")]
    steps: NonZeroUsize,
    /// Say where they would be split, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let files = context.select(&project, &self.filters)?;
        let known = read_known(&project)?;
        let rewrite = rewriting::begin(&project, &known, self.dry_run);
        let (staged, left) =
            rewriting::each(&rewrite, ("splitting", self.jobs.jobs()), files, |sessions, case| {
                split(sessions.get(&case.engine), case, &known.bugs, self.steps.get())
            })?;
        known.commit(&project, rewrite)?;
        let chains = staged.into_iter().map(|Staged { case, changed, said }| {
            let names = [changed.name].into_iter().chain(changed.parts);
            let parts = names.zip(said).map(|(name, steps)| Part {
                case: Some(name).filter(|_| !self.dry_run),
                from_step: steps.start,
                decisions: steps.len(),
            });
            Chain { case, parts: parts.collect() }
        });
        context.finish(&Summary { dry_run: self.dry_run, split: chains.collect(), left })
    }
}

#[derive(Serialize)]
struct Summary {
    dry_run: bool,
    split: Vec<Chain>,
    #[serde(flatten)]
    left: Left,
}

#[derive(Serialize)]
struct Chain {
    case: String,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    /// Absent in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<String>,
    from_step: usize,
    decisions: usize,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        for Chain { case, parts } in &self.split {
            let lengths = parts.iter().map(|part| part.decisions);
            let (all, longest) =
                (plural(lengths.clone().sum(), "decision"), lengths.max().unwrap_or_default());
            screen.line(format_args!(
                "  {case}: {all} in {} parts, the longest of {longest}",
                parts.len()
            ));
        }
        let (verb, cases) =
            (if self.dry_run { "Would split" } else { "Split" }, plural(self.split.len(), "case"));
        let parts = thousands(self.split.iter().map(|chain| chain.parts.len()).sum());
        screen.line(format_args!(
            "{verb} {cases} into {parts}; {} needed nothing.",
            self.left.unchanged
        ));
        self.left.show(screen);
    }

    fn exit(&self) -> Exit {
        self.left.exit(self.split.len())
    }
}

//! `quiver accept`

use std::path::PathBuf;

use anyhow::Result;

use crate::accepting::accept_causes;
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::results::{CauseArgs, Results};

/// Turn intended causes of the last run into expectations
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver accept --cause 5c1e\n  quiver accept --cause 5c1e --cause 07b2 --dry-run\n  quiver accept --all"
)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true).args(["cause", "all"]))]
pub struct Args {
    #[command(flatten)]
    chosen: CauseArgs,
    /// Every cause that the last run listed
    #[arg(long, conflicts_with = "cause")]
    all: bool,
    /// Say what would be accepted, and write nothing
    #[arg(long)]
    dry_run: bool,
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
        let (chosen, jobs) = (&self.chosen, self.jobs.jobs());
        let summary = accept_causes((context, &project), &mut results, chosen, self.dry_run, jobs)?;
        context.finish(&summary)
    }
}

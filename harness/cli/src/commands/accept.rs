//! `quiver accept`

use std::path::PathBuf;

use anyhow::Result;

use crate::accepting::accept_cases;
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::results::{CauseArgs, Results};

/// Turn intended changes from the last run into expectations
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver accept --cause 5c1e\n  quiver accept --cause 5c1e --whole\n  quiver accept --all"
)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true).args(["cause", "group", "all"]))]
pub struct Args {
    #[command(flatten)]
    chosen: CauseArgs,
    /// Re-record the chosen cases, in place of taking only the paths that first differed
    #[arg(long)]
    whole: bool,
    /// Re-record every case that diverged
    #[arg(long, conflicts_with_all = ["cause", "group"])]
    all: bool,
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
        let summary = accept_cases(
            context,
            &project,
            &mut results,
            &self.chosen,
            self.whole || self.all,
            self.jobs.jobs(),
        )?;
        context.finish(&summary)
    }
}

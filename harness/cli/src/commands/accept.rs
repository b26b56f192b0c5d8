//! `quiver accept`

use std::path::PathBuf;

use anyhow::Result;

use crate::accepting::accept_cases;
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::results::Results;

/// Turn intended changes from the last run into expectations
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  quiver accept --group 5c1e\n  quiver accept --all")]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// Take new values only at this group's paths
    #[arg(long, value_name = "ID", group = "what")]
    group: Option<String>,
    /// Re-record every case that diverged
    #[arg(long, group = "what")]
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
        let summary =
            accept_cases(context, &project, &mut results, self.group.as_deref(), self.jobs.jobs())?;
        context.finish(&summary)
    }
}

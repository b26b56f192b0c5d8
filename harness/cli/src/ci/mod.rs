//! What a run leaves for a CI system: a JUnit file, a page, and GitHub's annotations and summary.

mod github;
mod junit;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use quiver_replay::Project;

use crate::context::Context;
use crate::output::{Exit, Report, write_report};
use crate::pages::run_page;
use crate::results::{Results, Run};
use crate::terminal::warn;

/// The `--junit` and `--html` flags.
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as a page that opens from disk
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl OutputArgs {
    /// Call this first: if the command is then cut short, an older pass must not speak for it.
    pub fn remove_stale(&self) {
        remove_stale(self.junit.as_deref(), "<testsuites name=\"quiver ");
        remove_stale(self.html.as_deref(), "<meta name=\"generator\" content=\"Quiver\">");
    }

    /// Ends a command with its report, in place of [`Context::finish`].
    pub fn finish(&self, context: &Context, run: &Run, report: &impl Report) -> Result<Exit> {
        // A person need not wait for the page. A script is given one object: the report or an error.
        if context.json {
            self.write(context, run)?;
            return context.finish(report);
        }
        let exit = context.finish(report)?;
        self.write(context, run).map(|()| exit)
    }

    fn write(&self, context: &Context, run: &Run) -> Result<()> {
        if github::is_watching() {
            github::report(context, run);
        }
        if let Some(path) = &self.junit {
            write_report(path, junit::render(run)?)?;
        }
        if let Some(path) = &self.html {
            write_report(path, run_page(run)?)?;
        }
        Ok(())
    }
}

/// The `--results` flag.
#[derive(Debug, clap::Args)]
pub struct ResultsArg {
    /// Write the results as JSON, for `quiver merge` and `quiver review`
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl ResultsArg {
    pub fn remove_stale(&self) {
        remove_stale(self.results.as_deref(), "\"compared\":");
    }

    /// For a command that reads results too.
    pub fn remove_stale_unless_among(&self, inputs: &[PathBuf]) {
        let whole = |path: &PathBuf| path.canonicalize().ok();
        if !inputs.iter().any(|input| whole(input) == self.results.as_ref().and_then(whole)) {
            self.remove_stale();
        }
    }

    /// Writes the file named, and makes these results the project's last run.
    pub fn keep(&self, project: Option<&Project>, results: &Results) -> Result<()> {
        if let Some(Err(error)) = project.map(|project| results.save_as_last_run(project)) {
            warn(format_args!("the results are not kept for `review` and `accept`: {error}"));
        }
        self.results.as_deref().map_or(Ok(()), |path| results.write(path))
    }
}

/// Removes a file only if `mark`, near its start, shows that quiver wrote it.
fn remove_stale(path: Option<&Path>, mark: &str) {
    const OPENING_BYTES: u64 = 200;
    let Some(path) = path.filter(|path| path.is_file() && !path.is_symlink()) else { return };
    let mut opening = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
    if read.is_ok() && String::from_utf8_lossy(&opening).contains(mark) {
        // A file that cannot be removed cannot be replaced either, which is reported then.
        let _ = std::fs::remove_file(path);
    }
}

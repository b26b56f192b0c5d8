//! `quiver resave`

use anyhow::Result;
use quiver_upkeep::resave::resave;
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::rewriting::{self, Left, Note};
use crate::terminal::{Screen, plural};

/// Rewrite saves in the engine's current format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver resave '*'")]
pub struct Args {
    /// Part of a case's name, or a glob
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<String>,
    /// Say what would be resaved, and write nothing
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
            rewriting::each(&rewrite, ("replaying", self.jobs.jobs()), files, |sessions, case| {
                resave(sessions.get(&case.engine), case, &known.bugs)
            })?;
        known.commit(&project, rewrite)?;
        let changed = staged.into_iter().map(|one| {
            let [old, new] = one.said;
            Note { case: one.case, change: format!("{old} bytes → {new}") }
        });
        context.finish(&Summary { dry_run: self.dry_run, changed: changed.collect(), left })
    }
}

#[derive(Serialize)]
struct Summary {
    dry_run: bool,
    changed: Vec<Note>,
    #[serde(flatten)]
    left: Left,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        Note::show_all(&self.changed, screen);
        let verb = if self.dry_run { "Would resave" } else { "Resaved" };
        let cases = plural(self.changed.len(), "case");
        screen.line(format_args!("{verb} {cases}; {} needed nothing.", self.left.unchanged));
        self.left.show(screen);
    }

    fn exit(&self) -> Exit {
        self.left.exit(self.changed.len())
    }
}

//! `quiver bug reopen` and `quiver bug duplicate`

use anyhow::Result;
use quiver_tracker::Date;
use quiver_triage::bugs;

use super::finish;
use crate::context::Context;
use crate::output::Exit;

/// Open a closed bug again, keeping the date it was first reported
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug reopen k3f9 --note 'Still happens in minor ports'")]
pub struct Args {
    /// The bug
    id: String,
    /// The day it was reopened, such as 2011-03-09 [default: today]
    #[arg(long)]
    date: Option<Date>,
    /// A remark for the bug's history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

/// Close a bug as the duplicate of another, which gains its cases and any earlier date
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug duplicate m7q2 k3f9")]
pub struct DuplicateArgs {
    /// The duplicate, which will count in no report
    id: String,
    /// The bug that stays
    original: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let update = bugs::reopen(&context.project()?, &self.id, self.note, self.date)?;
        finish(context, &update, "Reopened")
    }
}

impl DuplicateArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        finish(context, &bugs::duplicate(&context.project()?, &self.id, &self.original)?, "Closed")
    }
}

//! `quiver bug close`

use anyhow::{Result, bail};
use quiver_tracker::{Closing, Date, Resolution};

use super::{commit, writer};
use crate::context::Context;
use crate::output::Exit;

/// Close a bug
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug close k3f9 --in 8.00.03")]
pub struct Args {
    /// The bug
    id: String,
    /// The version that fixes it [default: the next release]
    #[arg(long = "in", value_name = "VERSION")]
    version: Option<String>,
    /// fixed, wont-fix, not-a-bug or cannot-reproduce
    #[arg(long = "as", value_name = "RESOLUTION", default_value = "fixed")]
    resolution: Resolution,
    /// The day it was closed, such as 2011-03-07 [default: today]
    #[arg(long)]
    date: Option<Date>,
    /// A remark for the bug's history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        if self.resolution == Resolution::Duplicate {
            bail!("a duplicate needs its original. Use `quiver bug duplicate ID ORIGINAL`");
        }
        let mut writer = writer(&context.project()?)?;
        let id = writer.ledger().find(&self.id)?.id;
        let version = self.version.map(|version| version.trim().to_owned());
        let version = version.filter(|version| !version.is_empty());
        let closing = Closing { version, note: self.note, ..Closing::new(self.resolution) };
        writer.close(id, closing, self.date)?;
        commit(context, writer, id, "Closed")
    }
}

//! `quiver completions` and `quiver man-pages`, for installers.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use quiver_replay::Error;

use super::Cli;
use crate::context::Context;
use crate::output::{Exit, print_json};
use crate::terminal::note_written;

/// Print the script that completes quiver's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  quiver completions bash > ~/.local/share/bash-completion/completions/quiver"
)]
pub struct CompletionsArgs {
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "quiver", &mut script);
        if context.json {
            print_json(&serde_json::json!({ "script": String::from_utf8(script)? }))?;
        } else {
            let _ = note_written(std::io::stdout().write_all(&script));
        }
        Ok(Exit::Fine)
    }
}

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver man-pages share/man/man1")]
pub struct ManPagesArgs {
    #[arg(id = "target", value_name = "FOLDER")]
    folder: PathBuf,
}

impl ManPagesArgs {
    pub fn run(self) -> Result<Exit> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .map_err(Error::io("write in", &self.folder))?;
        Ok(Exit::Fine)
    }
}

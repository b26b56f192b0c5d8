//! `quiver init`

mod git;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quiver_replay::Error;
use quiver_replay::project::{CONFIG_FILE, CORPUS_FOLDER};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone};

/// Start a project here, or set up git in a fresh clone of one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver init")]
pub struct Args {}

const BLANK_CONFIG: &str = r#"# Name your engine, then check it with `quiver doctor`.
#
# [engines.my-game]
# command = ["python3", "adapter.py"]
# setups = [{}]
#
# [engines.my-game.compare]
# ignore = ["/state/log"]
"#;

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut started = Started { written: Vec::new(), git_diff: false };
        if create(Path::new(CONFIG_FILE), BLANK_CONFIG)? {
            started.written.push(CONFIG_FILE.into());
        }
        std::fs::create_dir_all(CORPUS_FOLDER)
            .map_err(Error::io("create", CORPUS_FOLDER.as_ref()))?;
        started.written.extend(git::write_rules()?);
        started.git_diff = git::configure_diff();
        context.finish(&started)
    }
}

/// Writes a new file, and says whether it did: one that exists is the user's.
fn create(path: &Path, content: &str) -> Result<bool> {
    match std::fs::File::create_new(path) {
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(false),
        file => Ok(file
            .and_then(|mut file| file.write_all(content.as_bytes()))
            .map(|()| true)
            .map_err(Error::io("write", path))?),
    }
}

#[derive(Serialize)]
struct Started {
    written: Vec<String>,
    /// Whether `git diff` now shows expectations as text.
    git_diff: bool,
}

impl Report for Started {
    fn show(&self, screen: &mut Screen) {
        self.written.iter().for_each(|file| screen.line(format_args!("wrote {file}")));
        screen.line(match self.git_diff {
            true => "git diff shows expectations as text.",
            false => "This is no git repository. After `git init`, run `quiver init` again so that git diff shows expectations.",
        });
        screen
            .toned(Tone::Strong, "Next: name your engine in quiver.toml, and run `quiver doctor`.");
    }
}

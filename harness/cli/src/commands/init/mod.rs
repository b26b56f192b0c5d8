//! `quiver init`

mod csproj;
mod demo;
mod git;
mod template;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quiver_replay::Error;
use quiver_replay::project::{CONFIG_FILE, CORPUS_FOLDER};
use serde::Serialize;

use self::template::{Language, Service, Template};
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural};

/// Start a project here, or set up git in a fresh clone of one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver init --demo\n  quiver init --language python\n  quiver init --ci github\n  quiver init"
)]
pub struct Args {
    /// Make a project to try things in: a bundled game, with cases and a tester's file
    #[arg(long, conflicts_with = "language")]
    demo: bool,
    /// Write a small working adapter to start from
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    /// Write jobs that replay on every push, audit nightly and report monthly
    #[arg(long, value_enum, value_name = "SERVICE", ignore_case = true)]
    ci: Option<Service>,
}

const BLANK_CONFIG: &str = r#"# Name your engine, then check it with `quiver doctor`.
#
# [engines.my-game]
# command = ["python3", "adapter.py"]
# setups = [{}]
#
# [engines.my-game.compare]
# ignore = ["/state/log"]
"#;

const BELOW_TOP: &str = "Move the CI files to the top of the repository, where the service looks \
                         for them, and make their steps run in this folder.";

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = self.language.map(Template::adapter).or(self.demo.then(Template::demo));
        let template =
            project.unwrap_or_default().and(self.ci.map(Template::ci).unwrap_or_default());
        let mut started = Started {
            written: template.write()?,
            build: template.build_command(),
            ci_steps: template.ci_steps(),
            ..Started::default()
        };
        if matches!(self.language, Some(Language::Csharp | Language::Dotnet)) {
            started.written.extend(csproj::exclude_adapter()?);
        }
        if self.ci.is_some() && git::is_below_top() {
            started.ci_steps.push(BELOW_TOP.into());
        }
        if create(Path::new(CONFIG_FILE), BLANK_CONFIG)? {
            started.written.push(CONFIG_FILE.into());
            started.needs_engine = true;
        }
        std::fs::create_dir_all(CORPUS_FOLDER)
            .map_err(Error::io("create", CORPUS_FOLDER.as_ref()))?;
        started.written.extend(git::write_rules()?);
        started.git_diff = git::configure_diff();
        if self.demo {
            started.added = demo::record(&context.project()?)?;
        }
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

#[derive(Default, Serialize)]
struct Started {
    written: Vec<String>,
    /// Whether `git diff` now shows expectations as text.
    git_diff: bool,
    /// The demo's cases.
    added: Vec<String>,
    /// The command that builds the adapter.
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<String>,
    /// What the user must do before the CI jobs can run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ci_steps: Vec<String>,
    #[serde(skip)]
    needs_engine: bool,
}

impl Started {
    fn next(&self) -> &'static str {
        if !self.added.is_empty() {
            "run `quiver run`"
        } else if self.needs_engine {
            "name your engine in quiver.toml, and run `quiver doctor`"
        } else {
            "run `quiver doctor`"
        }
    }
}

impl Report for Started {
    fn show(&self, screen: &mut Screen) {
        self.written.iter().for_each(|file| screen.line(format_args!("wrote {file}")));
        if !self.added.is_empty() {
            screen.line(format_args!("recorded {}", plural(self.added.len(), "case")));
        }
        screen.line(match self.git_diff {
            true => "git diff shows expectations as text.",
            false => "This is no git repository. After `git init`, run `quiver init` again so that git diff shows expectations.",
        });
        screen.toned(Tone::Strong, format_args!("Next: {}.", self.next()));
        if !self.ci_steps.is_empty() {
            screen.toned(Tone::Strong, "Before the CI jobs can run:");
            self.ci_steps.iter().for_each(|step| screen.line(format_args!("  {step}")));
        }
    }
}

//! Turns a commit into an engine: checks it out, builds it, and gives it today's compare rules.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use quiver_replay::{Engine, Project, interrupt};
use quiver_system::process::{ProcessTree, shell_in};

use super::git::{Repository, WorkTree, forget_repository};
use crate::builtin::builtins;

/// Where a build leaves the quiver that holds a commit's bundled engines.
const BUILT_QUIVERS: [&str; 2] = ["target/release/quiver", "target/debug/quiver"];

pub struct Workshop<'a> {
    repository: &'a Repository,
    tree: WorkTree,
    today: &'a Engine,
    build: Option<&'a str>,
}

/// An engine, or why the commit has none.
pub type Built = std::result::Result<Arc<Engine>, String>;

impl<'a> Workshop<'a> {
    pub fn new(
        repository: &'a Repository,
        today: &'a Engine,
        build: Option<&'a str>,
    ) -> Result<Self> {
        Ok(Self { repository, tree: WorkTree::of(repository)?, today, build })
    }

    pub fn engine_at(&self, commit: &str) -> Result<Built> {
        self.tree.check_out(commit)?;
        let folder = self.tree.top().join(&self.repository.prefix);
        if !folder.is_dir() {
            return Ok(Err("it does not have the project's folder".into()));
        }
        // The last commit's would otherwise pass for this one's.
        self.built_quivers(&folder).for_each(|quiver| drop(fs::remove_file(quiver)));
        if let Some(problem) =
            self.build.map(|line| self.build(line, &folder)).transpose()?.flatten()
        {
            return Ok(Err(problem));
        }
        // How to launch the engine is the commit's business, as its files may have moved since.
        let project = Project::open(&folder, &builtins()).ok();
        let then = project.as_ref().and_then(|project| project.engines.get(&self.today.name));
        let then = then.map_or(self.today, |engine| engine);
        let mut command: Vec<_> = then.command.iter().map(|word| self.moved_here(word)).collect();
        if let Some(name) = &then.builtin {
            let Some(quiver) = self.built_quivers(&folder).find(|quiver| quiver.exists()) else {
                bail!(
                    "the engine {name} is built into quiver, and this quiver holds only today's rules. In Quiver's own repository, give a --build that makes {}, such as --build 'cargo build --release'",
                    BUILT_QUIVERS.join(" or ")
                );
            };
            command[0] = quiver.into();
        }
        Ok(Ok(Arc::new(Engine { command, folder, ..self.today.clone() })))
    }

    fn built_quivers(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let in_folder = |folder: PathBuf| {
            BUILT_QUIVERS
                .map(|path| folder.join(path).with_extension(std::env::consts::EXE_EXTENSION))
        };
        [folder.to_owned(), self.tree.top()].into_iter().flat_map(in_folder)
    }

    /// An absolute path into the user's work tree would run today's rules at every commit.
    fn moved_here(&self, word: &OsString) -> OsString {
        let within = Path::new(word).strip_prefix(&self.repository.top).ok();
        let moved = within.map(|path| self.tree.top().join(path)).filter(|path| path.exists());
        moved.map_or_else(|| word.clone(), Into::into)
    }

    /// Runs the user's build in their shell's language, and says what went wrong if it fails.
    fn build(&self, line: &str, folder: &Path) -> Result<Option<String>> {
        const GLANCE: Duration = Duration::from_millis(10);
        let log = File::create(self.tree.build_log()).context("cannot write the build's log")?;
        let mut command = shell_in(folder, line);
        // A shared folder for cargo's output is the user's own, and is not to be overwritten.
        forget_repository(&mut command).env_remove("CARGO_TARGET_DIR");
        command.stdout(log.try_clone()?).stderr(log);
        let mut child = ProcessTree::spawn_attended(command).context("cannot run the shell")?;
        loop {
            interrupt::check()?;
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(None),
                Some(status) => {
                    return Ok(Some(format!(
                        "it does not build ({status})\n{}",
                        self.end_of_log()
                    )));
                }
                None => std::thread::sleep(GLANCE),
            }
        }
    }

    fn end_of_log(&self) -> String {
        const LINES: usize = 15;
        let bytes = fs::read(self.tree.build_log()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.lines().collect();
        lines[lines.len().saturating_sub(LINES)..].join("\n")
    }
}

//! Turns a commit into an engine: checks it out, builds it, and gives it today's compare rules.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use quiver_replay::engine::Build;
use quiver_replay::project::Builtins;
use quiver_replay::{Engine, Project, interrupt};
use quiver_system::git::forget_repository;
use quiver_system::process::{ProcessTree, command_in, shell_in};

use super::repository::{Repository, WorkTree};

/// Where a build leaves the quiver that holds a commit's bundled engines.
const BUILT_QUIVERS: [&str; 2] = ["target/release/quiver", "target/debug/quiver"];

/// How an engine is made of a commit.
pub struct Recipe {
    /// A line for the shell, in place of the engine's own `build`.
    pub build: Option<String>,
    /// Files and folders that every commit gets as they are today, from the current folder.
    pub adapter: Vec<String>,
    pub builtins: Builtins,
}

pub struct BisectCheckout {
    pub repository: Repository,
    tree: WorkTree,
    recipe: Recipe,
    /// The files of the recipe's `adapter`, from the repository's top.
    adapter: Vec<PathBuf>,
}

/// An engine, or why the commit has none.
pub type Built = std::result::Result<Arc<Engine>, String>;

impl BisectCheckout {
    pub fn new(repository: Repository, recipe: Recipe) -> Result<Self> {
        let mut adapter = Vec::new();
        for path in &recipe.adapter {
            let files = repository.files_at(Path::new("."), path)?;
            ensure!(
                !files.is_empty(),
                "--adapter {path:?} holds no file, or only what git ignores. Name the adapter's source"
            );
            adapter.extend(files);
        }
        Ok(Self { tree: WorkTree::of(&repository)?, repository, recipe, adapter })
    }

    pub fn engine_at(&self, commit: &str, today: &Engine) -> Result<Built> {
        self.tree.check_out(commit)?;
        let folder = self.tree.top().join(&self.repository.prefix);
        // How to launch the engine is the commit's business, as its files may have moved since.
        let own =
            || Project::open(&folder, &self.recipe.builtins).ok()?.engines.remove(&today.name);
        if !self.adapter.is_empty() {
            self.lend(&self.adapter)?;
        } else if own().is_none() {
            self.lend(&self.missing_adapter(today, &folder)?)?;
        }
        if !folder.is_dir() {
            return Ok(Err("it does not have the project's folder".into()));
        }
        // The last commit's would otherwise pass for this one's.
        self.built_quivers(&folder).for_each(|quiver| drop(fs::remove_file(quiver)));
        let then = || own().filter(|_| self.adapter.is_empty());
        let unbuilt = then();
        let build = [unbuilt.as_deref().unwrap_or(today), today]
            .map(|it| &it.build.command)
            .into_iter()
            .find(|it| !it.is_empty());
        let build = match (&self.recipe.build, build.map(|words| self.moved_here(words))) {
            (Some(line), _) => Some(Ok(shell_in(&folder, line))),
            (None, Some(words)) => Some(command_in(&folder, &words[0]).map(|mut command| {
                command.args(&words[1..]);
                command
            })),
            (None, None) => None,
        };
        if let Some(build) = build
            && let Some(problem) = self.build(build)?
        {
            return Ok(Err(problem));
        }
        // A build may write the settings too.
        let then = then();
        let then = then.as_deref().unwrap_or(today);
        let (mut command, mut state) = (self.moved_here(&then.command), then.state.clone());
        if let Some(state) = &mut state {
            state.dump = self.moved_here(&state.dump);
        }
        if let Some(name) = &then.builtin {
            let Some(quiver) = self.built_quivers(&folder).find(|quiver| quiver.exists()) else {
                bail!(
                    "the engine {name} is built into quiver, and this quiver holds only today's rules. In Quiver's own repository, give a --build that makes {}, such as --build 'cargo build --release'",
                    BUILT_QUIVERS.join(" or ")
                );
            };
            command[0] = quiver.into();
        }
        let (batch, build) = (then.batch.clone(), Build::default());
        Ok(Ok(Arc::new(Engine { command, folder, state, batch, build, ..today.clone() })))
    }

    /// For a commit from before Quiver was adopted: what today's command names and the commit
    /// lacks, with the whole of a new folder around it, and any helper beside it.
    fn missing_adapter(&self, today: &Engine, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let dump = today.state.iter().flat_map(|state| &state.dump);
        for word in today.command.iter().chain(&today.build.command).chain(dump).map(Path::new) {
            let is_new = |path: &&Path| {
                path.is_relative()
                    && today.folder.join(path).exists()
                    && !folder.join(path).exists()
            };
            let paths = word.ancestors().filter(|path| path.file_name().is_some());
            let Some(new) = paths.filter(is_new).last() else { continue };
            let helpers = new.with_file_name("[Qq]uiver*");
            for path in [new, &helpers] {
                files.extend(self.repository.files_at(&today.folder, &path.to_string_lossy())?);
            }
        }
        files.retain(|file| !self.tree.top().join(file).exists());
        Ok(files)
    }

    fn lend(&self, files: &[PathBuf]) -> Result<()> {
        for file in files {
            let copy = self.tree.top().join(file);
            // What the commit has there may be a link.
            let _ = fs::remove_file(&copy);
            (copy.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::copy(self.repository.top.join(file), &copy))
                .with_context(|| format!("cannot copy {} to an old commit", file.display()))?;
        }
        Ok(())
    }

    fn built_quivers(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let in_folder = |folder: PathBuf| {
            BUILT_QUIVERS
                .map(|path| folder.join(path).with_extension(std::env::consts::EXE_EXTENSION))
        };
        [folder.to_owned(), self.tree.top()].into_iter().flat_map(in_folder)
    }

    /// An absolute path into the user's work tree would run today's rules at every commit.
    fn moved_here(&self, words: &[OsString]) -> Vec<OsString> {
        let moved = |word: &OsString| {
            let within = Path::new(word).strip_prefix(&self.repository.top).ok();
            let moved = within.map(|path| self.tree.top().join(path)).filter(|path| path.exists());
            moved.map_or_else(|| word.clone(), Into::into)
        };
        words.iter().map(moved).collect()
    }

    /// Runs the user's build, and says what went wrong if it fails.
    fn build(&self, command: io::Result<Command>) -> Result<Option<String>> {
        const GLANCE: Duration = Duration::from_millis(10);
        let log = File::create(self.tree.build_log()).context("cannot write the build's log")?;
        let mut command = command.context("cannot run the build")?;
        // A shared folder for cargo's output is the user's own, and is not to be overwritten.
        forget_repository(&mut command).env_remove("CARGO_TARGET_DIR");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let mut build = match ProcessTree::spawn_attended(command) {
            Ok(build) => build,
            Err(error) => return Ok(Some(format!("its build will not start: {error}"))),
        };
        loop {
            let ended = build.try_wait()?;
            interrupt::check()?;
            match ended {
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

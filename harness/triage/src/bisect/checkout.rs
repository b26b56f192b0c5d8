//! Turns a commit into an engine: checks it out, builds it, and gives it today's compare rules.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use quiver_replay::project::Builtins;
use quiver_replay::{Engine, Project, interrupt};
use quiver_system::git::forget_repository;
use quiver_system::process::{ProcessTree, shell_in};

use super::repository::{Repository, WorkTree};

/// Where a build leaves the quiver that holds a commit's bundled engines.
const BUILT_QUIVERS: [&str; 2] = ["target/release/quiver", "target/debug/quiver"];

/// How an engine is made of a commit.
pub struct Recipe {
    /// A line for the shell.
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
        if let Some(line) = &self.recipe.build
            && let Some(problem) = self.build(line, &folder)?
        {
            return Ok(Err(problem));
        }
        let then = own().filter(|_| self.adapter.is_empty());
        let then = then.as_deref().unwrap_or(today);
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
        Ok(Ok(Arc::new(Engine { command, folder, ..today.clone() })))
    }

    /// For a commit from before Quiver was adopted: what today's command names and the commit
    /// lacks, with the whole of a new folder around it, and any helper beside it.
    fn missing_adapter(&self, today: &Engine, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for word in today.command.iter().map(Path::new) {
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
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let mut build = ProcessTree::spawn_attended(command).context("cannot run the shell")?;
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

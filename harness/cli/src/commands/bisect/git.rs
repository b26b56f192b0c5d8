//! The user's repository, which is only ever read, and a throwaway clone to build old commits in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use quiver_replay::interrupt;
use tempfile::TempDir;

/// Set within git's hooks, where they would point every command at the user's own index.
const GIT_PLACES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Tools that can tell what is out of date keep their work from one commit to the next. Python
/// cannot: its caches go by the second in which a file was written.
const KEPT_BETWEEN_COMMITS: [&str; 2] = ["--exclude=target", "--exclude=node_modules"];

pub struct Repository {
    pub top: PathBuf,
    /// The project's folder, from `top`.
    pub prefix: PathBuf,
}

/// Removed when dropped. It shares the repository's objects, but git there knows nothing of it.
pub struct WorkTree {
    folder: TempDir,
}

impl Repository {
    pub fn around(project: &Path) -> Result<Self> {
        let top = git(project, &["rev-parse", "--show-toplevel"])
            .context("bisect needs the project to be in a git repository")?;
        let prefix = git(project, &["rev-parse", "--show-prefix"])?;
        Ok(Self { top: top.into(), prefix: prefix.into() })
    }

    /// The whole id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        git(&self.top, &["rev-parse", "--verify", "--end-of-options", &commit]).with_context(|| {
            format!("{revision:?} is no commit here. Give a tag, a branch or an id")
        })
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String> {
        git(&self.top, &["merge-base", one, other])
            .context("the good and the bad commit have no history in common")
    }

    /// The commits that may yet be the first bad one. Those that best halve the rest come first.
    pub fn suspects(&self, bad: &str, good: &[String]) -> Result<Vec<String>> {
        let mut arguments = vec!["rev-list", "--bisect-all", bad, "--not"];
        arguments.extend(good.iter().map(String::as_str));
        arguments.push("--");
        let listing = git(&self.top, &arguments)?;
        Ok(listing.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
    }

    /// Its short id and its subject.
    pub fn describe(&self, commit: &str) -> Result<String> {
        git(&self.top, &["log", "-1", "--no-show-signature", "--format=%h %s", commit, "--"])
    }
}

impl WorkTree {
    /// It lies outside the project, so that no build takes the user's files for its own.
    pub fn of(repository: &Repository) -> Result<Self> {
        let folder = TempDir::with_prefix("quiver-bisect-").context("cannot make a work tree")?;
        let source = repository.top.to_string_lossy();
        git(
            folder.path(),
            &["clone", "--quiet", "--shared", "--no-checkout", "--", &source, "tree"],
        )?;
        Ok(Self { folder })
    }

    pub fn top(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    pub fn build_log(&self) -> PathBuf {
        self.folder.path().join("build.log")
    }

    pub fn check_out(&self, commit: &str) -> Result<()> {
        git(&self.top(), &["checkout", "--quiet", "--force", "--detach", commit])?;
        git(&self.top(), &[&["clean", "-qffdx"][..], &KEPT_BETWEEN_COMMITS].concat()).map(drop)
    }
}

/// Keeps a command from reaching the user's repository through the environment.
pub fn forget_repository(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null());
    for name in GIT_PLACES {
        command.env_remove(name);
    }
    command
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output =
        forget_repository(Command::new("git").current_dir(folder)).args(arguments).output();
    interrupt::check()?;
    let output = output.context("cannot run git. Install it, or put it on the PATH")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {}: {}", arguments[0], complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\n', '\r']).to_owned())
}

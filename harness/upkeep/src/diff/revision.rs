//! A project as git has it at a merge base.

use std::path::{Path, PathBuf};

use quiver_replay::project::{CONFIG_FILE, CORPUS_FOLDER};
use quiver_replay::{Error, Result};
use quiver_system::git::Git;
use tempfile::TempDir;

/// The corpus and `quiver.toml` of a commit, in a folder that goes when this is dropped.
pub struct Revision {
    pub commit: String,
    folder: TempDir,
    /// The project's path from the repository's top.
    prefix: String,
}

impl Revision {
    /// Where `HEAD` left `revision`. The repository's own index and files are left alone.
    pub fn check_out(root: &Path, revision: &str) -> Result<Self> {
        let git = |arguments: &[&str], what: &str| {
            Git::at(root).run(arguments).map_err(|error| Error::Usage(format!("{what} ({error})")))
        };
        let prefix = git(
            &["rev-parse", "--show-prefix"],
            "diff needs the project to be in a git repository",
        )?;
        let tip = git(
            &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")],
            &format!("{revision:?} is no commit here. Give a tag, a branch or an id"),
        )?;
        let commit = git(
            &["merge-base", &tip, "HEAD"],
            &format!(
                "{revision:?} and HEAD have no commit in common here. In a shallow clone, fetch more history"
            ),
        )?;
        let unreadable = format!("cannot read the corpus of {commit:.10}");
        let corpus = git(&["ls-tree", &commit, "--", CORPUS_FOLDER], &unreadable)?;
        if corpus.starts_with("160000") {
            return Err(Error::Usage(format!(
                "{CORPUS_FOLDER} is a submodule, which diff cannot read. Keep the cases in the project's own repository"
            )));
        }
        let folder =
            TempDir::new().map_err(Error::io("make a folder in", &std::env::temp_dir()))?;
        let in_index = |arguments: &[&str], input: Option<std::fs::File>| {
            let git = Git::at(root).env("GIT_INDEX_FILE", folder.path().join("index"));
            let settings = ["-c", "core.autocrlf=false", "-c", "core.sparseCheckout=false"];
            let ran = input.into_iter().fold(git, Git::input).run(&[&settings, arguments].concat());
            ran.map_err(|error| Error::Usage(format!("{unreadable} ({error})")))
        };
        // The whole commit is read, since attributes above the corpus may keep it in Git LFS.
        in_index(&["read-tree", &commit], None)?;
        let list = folder.path().join("list");
        let files = in_index(&["ls-files", "-z", "--", CORPUS_FOLDER, CONFIG_FILE], None)?;
        let input = std::fs::write(&list, files).and_then(|()| std::fs::File::open(&list));
        let target = format!("--prefix={}/", folder.path().join("tree").display());
        let input = input.map_err(Error::io("write", &list))?;
        in_index(&["checkout-index", "-z", "--stdin", &target], Some(input))?;
        let revision = Self { commit, folder, prefix };
        std::fs::create_dir_all(revision.root()).map_err(Error::io("make", &revision.root()))?;
        Ok(revision)
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("tree").join(&self.prefix)
    }
}

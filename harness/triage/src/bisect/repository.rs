//! The user's repository, which is only ever read, and a throwaway one to build old commits in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use quiver_system::git::Git;
use tempfile::TempDir;

/// Tools that can tell what is out of date keep their work from one commit to the next. Python
/// cannot: its caches go by the second in which a file was written.
const KEPT_BETWEEN_COMMITS: [&str; 2] = ["--exclude=target", "--exclude=node_modules"];

/// What is not taken over from the user's configuration.
const OWN_SETTINGS: [(&str, &str); 6] = [
    ("core.bare", "false"),
    ("core.fsmonitor", "false"),
    ("core.hooksPath", ".git/hooks"),
    ("core.sparseCheckout", "false"),
    ("maintenance.auto", "false"),
    ("submodule.recurse", "false"),
];

pub struct Repository {
    pub top: PathBuf,
    /// The project's folder, from `top`.
    pub prefix: PathBuf,
}

/// Removed when dropped. It borrows the repository's objects, but git there knows nothing of it.
pub struct WorkTree {
    folder: TempDir,
}

impl Repository {
    pub fn around(project: &Path) -> Result<Self> {
        // Git's own words say how to trust a checkout that belongs to another user.
        let top = git(project, &["rev-parse", "--show-toplevel"])
            .context("bisect cannot read the project's git repository")?;
        let prefix = git(project, &["rev-parse", "--show-prefix"])?;
        Ok(Self { top: top.into(), prefix: prefix.into() })
    }

    /// The whole id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        let found = self.git(&["rev-parse", "--verify", "--end-of-options", &commit]);
        found.map_err(|_| {
            let remedy = self.deepening().unwrap_or("Give a tag, a branch or an id");
            anyhow!("{revision:?} is no commit here. {remedy}")
        })
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String> {
        self.git(&["merge-base", one, other]).map_err(|_| {
            let remedy = self.deepening().unwrap_or("Give --good an ancestor of the bad commit");
            anyhow!("the good and the bad commit have no history in common. {remedy}")
        })
    }

    /// The commits that may yet be the first bad one. Those that best halve the rest come first.
    pub fn suspects(&self, bad: &str, good: &[String]) -> Result<Vec<String>> {
        let mut arguments = vec!["rev-list", "--bisect-all", bad, "--not"];
        arguments.extend(good.iter().map(String::as_str));
        arguments.push("--");
        let listing = self.git(&arguments)?;
        Ok(listing.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
    }

    /// Its short id and its subject.
    pub fn describe(&self, commit: &str) -> Result<String> {
        self.git(&["log", "-1", "--no-show-signature", "--format=%h %s", commit, "--"])
    }

    /// Today's files that git does not ignore, at or under a path from `folder`. They are named
    /// from `top`.
    pub fn files_at(&self, folder: &Path, path: &str) -> Result<Vec<PathBuf>> {
        let list = ["ls-files", "-zco", "--exclude-standard", "--full-name", "--", path];
        let listing = git(folder, &list)?;
        let files = listing.split_terminator('\0').map(PathBuf::from);
        Ok(files.filter(|file| self.top.join(file).is_file()).collect())
    }

    fn deepening(&self) -> Option<&'static str> {
        let remedy = "This clone is shallow: fetch its history with `git fetch --unshallow`";
        (self.git(&["rev-parse", "--is-shallow-repository"]).ok()? == "true").then_some(remedy)
    }

    /// One of git's own files, wherever this kind of checkout keeps it.
    fn git_path(&self, name: &str) -> Result<String> {
        let path = self.top.join(self.git(&["rev-parse", "--git-path", name])?);
        Ok(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        git(&self.top, arguments)
    }
}

impl WorkTree {
    /// It lies outside the project, so that no build takes the user's files for its own.
    ///
    /// A clone would have the user's folder as its remote, which lacks what LFS, a partial clone or
    /// a submodule must fetch. This has the user's own remotes and settings instead.
    pub fn of(repository: &Repository) -> Result<Self> {
        let folder = TempDir::with_prefix("quiver-bisect-").context("cannot make a work tree")?;
        let tree = Self { folder };
        let format = repository.git(&["rev-parse", "--show-object-format"])?;
        let format = format!("--object-format={format}");
        git(tree.folder.path(), &["init", "--quiet", "--template=", &format, "tree"])?;

        let own = tree.top().join(".git");
        fs::write(own.join("objects/info/alternates"), repository.git_path("objects")? + "\n")?;
        if let Ok(shallow) = fs::read(repository.git_path("shallow")?) {
            fs::write(own.join("shallow"), shallow)?;
        }
        // Included and not copied, as it may hold passwords. Later settings win.
        tree.git(&["config", "include.path", &repository.git_path("config")?])?;
        let mut config = fs::read_to_string(own.join("config"))?;
        for (key, value) in OWN_SETTINGS {
            let (section, name) = key.split_once('.').expect("a key has a section");
            config += &format!("[{section}]\n{name} = {value}\n");
        }
        fs::write(own.join("config"), config)?;
        // On no branch, git takes a submodule's relative address from the remote called origin.
        if tree.git(&["config", "remote.origin.url"]).is_err() {
            let remotes = repository.git(&["remote"])?;
            let address = match remotes.lines().next() {
                Some(remote) => repository.git(&["config", &format!("remote.{remote}.url")])?,
                None => repository.top.to_string_lossy().into_owned(),
            };
            tree.git(&["config", "remote.origin.url", &address])?;
        }
        // A build may ask `git describe` for its version.
        let format = "--format=create %(refname) %(objectname)";
        let tags = repository.git(&["for-each-ref", format, "refs/tags"])?;
        let list = tree.folder.path().join("tags");
        fs::write(&list, tags.lines().flat_map(|line| [line, "\n"]).collect::<String>())?;
        Git::at(&tree.top()).input(File::open(list)?).run(&["update-ref", "--stdin"])?;
        Ok(tree)
    }

    pub fn top(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    pub fn build_log(&self) -> PathBuf {
        self.folder.path().join("build.log")
    }

    pub fn check_out(&self, commit: &str) -> Result<()> {
        self.git(&["checkout", "--quiet", "--force", "--detach", commit])?;
        let clean = [&["clean", "-qffdx"][..], &KEPT_BETWEEN_COMMITS].concat();
        self.git(&clean)?;
        // Git's own cleaning stops at a submodule.
        let in_each = ["submodule", "--quiet", "foreach", "--recursive", "git"];
        if self.top().join(".gitmodules").exists() {
            self.git(&[&in_each[..], &clean].concat())?;
        }
        Ok(())
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        git(&self.top(), arguments)
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(Git::at(folder).run(arguments)?)
}

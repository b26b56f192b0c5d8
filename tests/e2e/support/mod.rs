//! A temporary project, and what a command did in it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const QUIVER: &str = env!("CARGO_BIN_EXE_quiver-under-test");
pub const FAULTY: &str = env!("CARGO_BIN_EXE_faulty");

pub struct Project {
    folder: TempDir,
}

impl Project {
    /// A folder without even a `quiver.toml`.
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn with_config(config: &str) -> Self {
        let project = Self::empty();
        project.write("quiver.toml", config);
        project
    }

    /// A project whose one engine, `game`, is `faulty` with these arguments.
    pub fn faulty(arguments: &str) -> Self {
        let project = Self::empty();
        project.set_engine(arguments, "");
        project
    }

    /// A copy of the project that release 0.1 wrote.
    pub fn released() -> Self {
        Self::written_by("0.1")
    }

    pub fn written_by(release: &str) -> Self {
        let project = Self::empty();
        let fixture =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/release-{release}"));
        files_under(&fixture, ".").iter().for_each(|(path, bytes)| project.write(path, bytes));
        project
    }

    /// Changes the engine. `more` is further lines of its table.
    pub fn set_engine(&self, arguments: &str, more: &str) {
        let command: Vec<_> = [FAULTY].into_iter().chain(arguments.split_whitespace()).collect();
        self.write("quiver.toml", format!("[engines.game]\ncommand = {command:?}\n{more}\n"));
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file under a folder, with its bytes, by its path from the project.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_under(self.root(), folder)
    }

    /// The lines of an expected file between its header, which names its bugs, and its checksum.
    pub fn observations(&self, file: &str) -> Vec<String> {
        let bytes = zstd::decode_all(&std::fs::read(self.path(file)).unwrap()[..]).unwrap();
        let lines: Vec<_> = String::from_utf8(bytes).unwrap().lines().map(str::to_owned).collect();
        lines[1..lines.len() - 1].to_vec()
    }

    /// Quiver, ready to run here, with nothing of the CI that runs the tests in its environment.
    pub fn command(&self, arguments: &[&str]) -> Command {
        // `ci/release/installs` names another, to follow the tour with it.
        let mut command =
            Command::new(std::env::var_os("QUIVER_INSTALLED").unwrap_or(QUIVER.into()));
        command.args(arguments).current_dir(self.root());
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CLICOLOR_FORCE", "RUST_BACKTRACE"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs quiver with arguments that are split at spaces.
    pub fn quiver(&self, line: &str) -> Ran {
        self.quiver_with(&line.split_whitespace().collect::<Vec<_>>(), "")
    }

    pub fn quiver_with(&self, arguments: &[&str], input: &str) -> Ran {
        Ran::of(self.command(arguments), input)
    }

    /// Runs quiver with `--json`, and checks its exit code.
    #[track_caller]
    pub fn json(&self, line: &str, code: i32) -> Value {
        self.quiver(&format!("{line} --json")).exits(code).json()
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ]);
        git.args(line.split_whitespace()).current_dir(self.root());
        Ran::of(git, "").exits(0).stdout
    }
}

pub fn files_under(root: &Path, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        match std::fs::read(entry.path()) {
            Ok(bytes) => drop(files.insert(name, bytes)),
            Err(_) => files.extend(files_under(root, &name)),
        }
    }
    files
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(mut command: Command, input: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(text), "{text:?} in:\n{all}");
        self
    }

    /// Checks that either stream holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.stdout))
    }
}

/// The case that [`skirmish`] makes.
pub const CASE: &str = "game/movement/duel";
pub const PLAY_FILE: &str = "saved-games/game/movement/duel.jsonl";
pub const EXPECTED_FILE: &str = "saved-games/game/movement/duel.expected.zst";

/// A whole game of `faulty skirmish`, in which u1 moves at odd steps and is attacked at even ones.
pub fn duel() -> String {
    let turn = "{\"decision\":{\"move\":\"u1\"}}\n{\"decision\":{\"attack\":\"u1\"}}\n";
    format!("{{\"quiver\":1,\"seed\":7}}\n{}", turn.repeat(6))
}

/// A project with [`duel`] as its one case, recorded on the sound engine.
pub fn skirmish() -> Project {
    let project = Project::faulty("skirmish");
    project.write("duel.jsonl", duel());
    project.quiver("add duel.jsonl").exits(0);
    project
}

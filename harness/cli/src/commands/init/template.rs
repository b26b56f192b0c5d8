//! The files of the projects that `init` can start.

use std::path::Path;

use anyhow::{Result, bail};
use quiver_replay::project::CONFIG_FILE;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
    Javascript,
    /// C or C++
    #[value(aliases = ["c++", "cpp"])]
    C,
    /// C# on Mono or .NET Framework
    Csharp,
    /// C# on .NET 6 or later
    Dotnet,
    /// Free Pascal or Delphi
    #[value(alias = "delphi")]
    Pascal,
    Java,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Service {
    Github,
    Gitlab,
}

const GITHUB_ACTION: &str = ".github/actions/quiver/action.yml";
const GITLAB_FILE: &str = ".gitlab-ci.yml";
const GITLAB_INCLUDED: &str = ".gitlab/quiver.yml";

/// The text of each file, by its path in the project.
#[derive(Default)]
pub struct Template(Vec<(String, String)>);

macro_rules! text {
    ($file:literal) => {
        String::from(include_str!(concat!("../../../templates/", $file)))
    };
}

impl Template {
    fn of(files: Vec<(&str, String)>) -> Self {
        Self(files.into_iter().map(|(path, text)| (path.into(), text)).collect())
    }

    pub fn demo() -> Self {
        Self::of(vec![
            ("brisk-play.toml", text!("demo/brisk-play.toml")),
            ("first-try.toml", text!("demo/first-try.toml")),
            ("house-rule.toml", text!("demo/house-rule.toml")),
            ("from-a-tester.jsonl", text!("demo/from-a-tester.jsonl")),
            (CONFIG_FILE, text!("demo/quiver.toml")),
        ])
    }

    pub fn adapter(language: Language) -> Self {
        let mut template = Self::of(match language {
            Language::Rust => vec![
                ("adapter/Cargo.toml", text!("rust/Cargo.toml.in")),
                ("adapter/.gitignore", "/target\n".into()),
                ("adapter/src/main.rs", text!("rust/main.rs")),
                (CONFIG_FILE, text!("rust/quiver.toml")),
            ],
            Language::Python => vec![
                ("adapter/adapter.py", text!("python/adapter.py")),
                ("adapter/quiver_adapter.py", quiver_adapters::PYTHON.into()),
                (CONFIG_FILE, text!("python/quiver.toml")),
            ],
            Language::Javascript => vec![
                ("adapter/adapter.mjs", text!("javascript/adapter.mjs")),
                ("adapter/quiver-adapter.mjs", quiver_adapters::JAVASCRIPT.into()),
                (CONFIG_FILE, text!("javascript/quiver.toml")),
            ],
            Language::C => vec![
                ("adapter/adapter.c", text!("c/adapter.c")),
                ("adapter/quiver.h", quiver_adapters::C.into()),
                (CONFIG_FILE, text!("c/quiver.toml")),
            ],
            Language::Csharp => vec![
                ("adapter/Adapter.cs", text!("csharp/Adapter.cs")),
                ("adapter/Quiver.cs", quiver_adapters::CSHARP.into()),
                (CONFIG_FILE, text!("csharp/quiver.toml")),
            ],
            Language::Dotnet => vec![
                ("adapter/Adapter.cs", text!("csharp/Adapter.cs")),
                ("adapter/Quiver.cs", quiver_adapters::CSHARP.into()),
                ("adapter/Adapter.csproj", text!("dotnet/Adapter.csproj")),
                ("adapter/.gitignore", "/bin\n/obj\n".into()),
                (CONFIG_FILE, text!("dotnet/quiver.toml")),
            ],
            Language::Pascal => vec![
                ("adapter/adapter.pas", text!("pascal/adapter.pas")),
                ("adapter/Quiver.pas", quiver_adapters::PASCAL.into()),
                (CONFIG_FILE, text!("pascal/quiver.toml")),
            ],
            Language::Java => vec![
                ("adapter/Adapter.java", text!("java/Adapter.java")),
                ("adapter/quiver/Quiver.java", quiver_adapters::JAVA.into()),
                ("adapter/.gitignore", "/classes\n".into()),
                (CONFIG_FILE, text!("java/quiver.toml")),
            ],
        });
        if matches!(language, Language::Rust) {
            template.0.extend(protocol_crate());
        }
        template
    }

    pub fn ci(service: Service) -> Self {
        match service {
            Service::Github => Self::of(vec![
                (GITHUB_ACTION, text!("ci/github/actions/quiver/action.yml")),
                (
                    ".github/workflows/quiver-replay.yml",
                    text!("ci/github/workflows/quiver-replay.yml"),
                ),
                (
                    ".github/workflows/quiver-nightly.yml",
                    text!("ci/github/workflows/quiver-nightly.yml"),
                ),
                (
                    ".github/workflows/quiver-status.yml",
                    text!("ci/github/workflows/quiver-status.yml"),
                ),
            ]),
            Service::Gitlab => {
                let has_other_jobs = std::fs::read(GITLAB_FILE)
                    .is_ok_and(|jobs| !String::from_utf8_lossy(&jobs).contains("QUIVER_ARCHIVE"));
                let path = if has_other_jobs { GITLAB_INCLUDED } else { GITLAB_FILE };
                Self::of(vec![(path, text!("ci/gitlab-ci.yml"))])
            }
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// What the user must do before its CI jobs can run.
    pub fn ci_steps(&self) -> Vec<String> {
        let fill_in = |path| {
            format!("In {path}, name a release archive of Quiver, or its git repository and a tag.")
        };
        let build = "Build your engine where the jobs say so.".to_owned();
        let steps = self.0.iter().find_map(|(path, _)| match path.as_str() {
            GITHUB_ACTION | GITLAB_FILE => Some(vec![fill_in(path), build.clone()]),
            GITLAB_INCLUDED => {
                let include =
                    format!("Add `include: [{{ local: {path} }}]` to your {GITLAB_FILE}.");
                Some(vec![include, fill_in(path), build.clone()])
            }
            _ => None,
        });
        steps.unwrap_or_default()
    }

    /// The `build` of its `quiver.toml`, as a person would type it.
    pub fn build_command(&self) -> Option<String> {
        let (_, config) = self.0.iter().find(|(path, _)| path == CONFIG_FILE)?;
        let words = config.lines().find_map(|line| line.strip_prefix("build = "))?;
        serde_json::from_str::<Vec<String>>(words).ok().map(|words| words.join(" "))
    }

    /// Writes every file, or none if one would replace something of the user's.
    pub fn write(&self) -> Result<Vec<String>> {
        if let Some((path, _)) = self.0.iter().find(|(path, text)| is_the_users(path, text)) {
            bail!(
                "{path} is here already, so nothing was written. \
                 Run this in an empty folder, and copy what you need from there"
            );
        }
        for (path, text) in &self.0 {
            let written = quiver_system::file::replace(Path::new(path), text.as_bytes());
            written.map_err(quiver_replay::Error::io("write", Path::new(path)))?;
        }
        Ok(self.0.iter().map(|(path, _)| path.clone()).collect())
    }
}

/// Whether a file is there that an earlier `init` did not leave just so.
fn is_the_users(path: &str, text: &str) -> bool {
    let ours = |found: String| found == text || found == super::BLANK_CONFIG;
    std::fs::symlink_metadata(path).is_ok() && !std::fs::read_to_string(path).is_ok_and(ours)
}

/// A copy, so that the project needs neither quiver's source nor a release in a registry.
fn protocol_crate() -> impl Iterator<Item = (String, String)> {
    const FOLDER: &str = "adapter/quiver-protocol";
    let manifest = text!("rust/protocol.toml.in").replace("VERSION", env!("CARGO_PKG_VERSION"));
    let sources = quiver_protocol::source::FILES.iter();
    sources
        .map(|(path, text)| (format!("{FOLDER}/src/{path}"), String::from(*text)))
        .chain([(format!("{FOLDER}/Cargo.toml"), manifest)])
}

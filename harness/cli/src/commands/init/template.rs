//! The files of the projects that `init` can start.

use std::path::Path;

use anyhow::{Result, bail};
use quiver_replay::project::CONFIG_FILE;

use crate::output::write_file;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
    Javascript,
    C,
    Csharp,
    Pascal,
}

/// The text of each file, by its path in the project.
pub struct Template(Vec<(&'static str, String)>);

macro_rules! text {
    ($file:literal) => {
        String::from(include_str!(concat!("../../../templates/", $file)))
    };
}

impl Template {
    pub fn demo() -> Self {
        Self(vec![
            ("house-rule.toml", text!("demo/house-rule.toml")),
            ("from-a-tester.jsonl", text!("demo/from-a-tester.jsonl")),
            (CONFIG_FILE, text!("demo/quiver.toml")),
        ])
    }

    pub fn adapter(language: Language) -> Self {
        Self(match language {
            Language::Rust => vec![
                ("adapter/Cargo.toml", with_protocol_source(&text!("rust/Cargo.toml.in"))),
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
                (CONFIG_FILE, text!("c/quiver.toml")),
            ],
            Language::Csharp => vec![
                ("adapter/Adapter.cs", text!("csharp/Adapter.cs")),
                (CONFIG_FILE, text!("csharp/quiver.toml")),
            ],
            Language::Pascal => vec![
                ("adapter/adapter.pas", text!("pascal/adapter.pas")),
                (CONFIG_FILE, text!("pascal/quiver.toml")),
            ],
        })
    }

    /// The command in the comment at the top of its `quiver.toml`.
    pub fn build_command(&self) -> Option<&str> {
        let (_, config) = self.0.iter().find(|(path, _)| *path == CONFIG_FILE)?;
        config.lines().find_map(|line| line.strip_prefix("# Build it with: "))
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
            write_file(Path::new(path), text)?;
        }
        Ok(self.0.iter().map(|(path, _)| (*path).into()).collect())
    }
}

/// Whether a file is there that an earlier `init` did not leave just so.
fn is_the_users(path: &str, text: &str) -> bool {
    let ours = |found: String| found == text || found == super::BLANK_CONFIG;
    std::fs::symlink_metadata(path).is_ok() && !std::fs::read_to_string(path).is_ok_and(ours)
}

/// A quiver installed from git has no release in a registry to match it, so name its own source.
fn with_protocol_source(manifest: &str) -> String {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("protocol");
    match source.to_str().filter(|_| source.join("Cargo.toml").is_file()) {
        Some(source) => {
            let dependency = "quiver-protocol = { ";
            let path = toml::Value::from(source);
            manifest.replace(dependency, &format!("{dependency}path = {path}, "))
        }
        None => manifest.into(),
    }
}

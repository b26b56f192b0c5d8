//! Teaches git about a project's files.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quiver_replay::Error;
use quiver_system::git::Git;

/// Nothing in the corpus has its line endings converted, except the plays, which are only text.
const ATTRIBUTES: &[&str] = &[
    "saved-games/** -text",
    "saved-games/**/*.jsonl text eol=lf",
    "saved-games/**/*.save.zst binary",
    "saved-games/**/*.expected.zst -text -merge diff=quiver",
];

/// The usual rules for a language ignore folders such as `build/` and `releases/` at any depth.
const IGNORED: &[&str] = &[
    ".quiver/",
    "!saved-games/**/",
    "!saved-games/**/*.jsonl",
    "!saved-games/**/*.zst",
    "!reports/bugs/**/",
    "!reports/bugs/**/*.jsonl",
];

/// Adds what `.gitattributes` and `.gitignore` lack, and names the files changed.
pub fn write_rules() -> Result<Vec<String>> {
    let mut written = Vec::new();
    for (file, lines) in [(".gitattributes", ATTRIBUTES), (".gitignore", IGNORED)] {
        if append_missing(Path::new(file), lines).map_err(Error::io("write", file.as_ref()))? {
            written.push(file.to_owned());
        }
    }
    Ok(written)
}

fn append_missing(path: &Path, lines: &[&str]) -> std::io::Result<bool> {
    let text = std::fs::read(path)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .unwrap_or_default();
    let missing = lines.iter().filter(|&&line| !text.lines().any(|present| present.trim() == line));
    let addition: String = missing.map(|line| format!("{line}\n")).collect();
    if addition.is_empty() {
        return Ok(false);
    }
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    write!(file, "{separator}{addition}").map(|()| true)
}

/// Points git's `quiver` diff driver at this program. Git keeps that in each clone, not in commits.
pub fn configure_diff() -> bool {
    let program = std::env::current_exe()
        .map_or("quiver".into(), |path| path.to_string_lossy().replace('\\', "/"));
    // It may lie in a virtual environment or a cache, and git gives up if it has gone.
    let driver = format!("\"$(command -v {} || echo quiver)\" textconv", sh_word(&program));
    Git::at(".".as_ref()).run(&["config", "--local", "diff.quiver.textconv", &driver]).is_ok()
}

/// Git runs the driver with `sh` on every system.
fn sh_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Whether this folder is inside a repository, below its top.
pub fn is_below_top() -> bool {
    Git::at(".".as_ref()).run(&["rev-parse", "--show-prefix"]).is_ok_and(|it| !it.is_empty())
}

//! How a command ends: a report for people or as JSON, and an exit code.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use quiver_replay::{Error, Project};
use serde::Serialize;

use crate::context::Context;
use crate::terminal::{Screen, note_written};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Fine = 0,
    /// Something failed its check.
    Failed = 1,
    /// Quiver could not do the job.
    Unable = 2,
    /// Nothing was selected or compared.
    Nothing = 3,
    /// As shells report Ctrl-C.
    Interrupted = 130,
}

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Fine }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// What a command has to say. Its serialised form is the command's JSON output.
pub trait Report: Serialize {
    fn show(&self, screen: &mut Screen);

    fn exit(&self) -> Exit {
        Exit::Fine
    }
}

impl Context {
    /// Prints a report. A command calls this once.
    pub fn finish(&self, report: &impl Report) -> Result<Exit> {
        if self.json {
            print_json(report)?;
        } else {
            report.show(&mut Screen::stdout());
        }
        Ok(report.exit())
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    // These can only stand within strings, where escapes keep them from driving a terminal or CI.
    let mut text = String::new();
    for c in serde_json::to_string(value)?.replace("##[", r"#\u0023[").chars() {
        match c {
            c if c.is_control() => text += &format!("\\u{:04x}", c as u32),
            c => text.push(c),
        }
    }
    let _ = note_written(writeln!(std::io::stdout(), "{text}"));
    Ok(())
}

/// Writes a file that the user named, or one under `.quiver/`, whole or not at all.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    // A device or a pipe, such as /dev/stdout or NUL, cannot be replaced.
    let is_device = path.metadata().is_ok_and(|file| !file.is_file());
    let written = if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul") {
        Ok(())
    } else if is_device || path.is_symlink() {
        std::fs::write(path, content)
    } else {
        quiver_system::file::replace(path, content.as_ref())
    };
    Ok(written.map_err(Error::io("write", path))?)
}

/// A slip of the hand must not replace a case, or the tester's file that is being exported.
pub fn check_export(project: &Project, source: Option<&str>, destination: &Path) -> Result<()> {
    let Ok(existing) = destination.canonicalize() else { return Ok(()) };
    let is_within = |kept: &Path| kept.canonicalize().is_ok_and(|it| existing.starts_with(it));
    let is_source = source.map(Path::new).is_some_and(|file| file.is_file() && is_within(file));
    ensure!(
        !is_source && !is_within(&project.corpus_folder()),
        "{} is part of a case, or the file to export. Choose another name",
        destination.display()
    );
    Ok(())
}

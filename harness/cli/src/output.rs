//! How a command ends: a report for people or as JSON, and an exit code.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::context::Context;
pub use crate::destination::{check_export, write_file, write_report};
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

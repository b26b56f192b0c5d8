//! Where a report or an export goes.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context as _, Result};

use crate::output::{Exit, write_file};
use crate::status::Report;
use crate::status::formats::markdown;
use crate::terminal::Screen;

/// A pipe or a file gets the text exactly, and a terminal gets it made harmless. Unlike a message,
/// a document that cannot be written whole is an error.
pub fn print_document(text: &str) -> Result<Exit> {
    let mut out = std::io::stdout();
    if out.is_terminal() {
        Screen::stdout().block("", text);
        return Ok(Exit::Fine);
    }
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error)
            .context("cannot write to standard output. Check the free space where it goes"),
        _ => Ok(Exit::Fine),
    }
}

/// Writes the charts beside `out`, and gives the Markdown that shows them.
pub(super) fn write_charts(report: &Report, out: &Path) -> Result<String> {
    let stem = out.file_stem().unwrap_or_default().to_string_lossy();
    let (text, charts) = markdown::render_with_charts(&report.document(), &stem);
    for (name, chart) in charts {
        write_file(&out.with_file_name(name), chart)?;
    }
    Ok(text)
}

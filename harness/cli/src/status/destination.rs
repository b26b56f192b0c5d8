//! The format of a report or of release notes, and where it goes.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use quiver_tracker::export;
use serde::Serialize;

use super::Document;
use super::formats::{bbcode, html, markdown, post, text};
use crate::context::Context;
use crate::output::{Exit, print_json, write_report};
use crate::terminal::Screen;

/// What can be written in every format.
pub trait Subject {
    /// For the formats for people, with at most this many bugs in each list.
    fn document(&self, most_listed: Option<usize>) -> Document;
    fn data(&self) -> impl Serialize;
    fn csv(&self) -> String;
}

#[derive(clap::Args)]
pub struct Destination {
    /// [default: that of the ending of --out, or else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// List every bug, even if text, Markdown or BBCode then runs past 60,000 characters
    #[arg(long)]
    full: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    #[value(name = "md")]
    Markdown,
    Bbcode,
    Html,
    Csv,
    Json,
}

impl Destination {
    pub fn format(&self) -> Result<Format> {
        if let Some(format) = self.format {
            return Ok(format);
        }
        let ending = self.out.as_ref().and_then(|out| out.extension()).unwrap_or_default();
        match &*ending.to_string_lossy().to_lowercase() {
            "htm" => Ok(Format::Html),
            "txt" => Ok(Format::Text),
            // A name such as notes-8.00.03 has no ending.
            ending if !ending.contains(char::is_alphabetic) => Ok(Format::Text),
            ending => clap::ValueEnum::from_str(ending, false).map_err(|_| {
                anyhow!(
                    "cannot write a .{ending} file. End its name in .html, .md, .bbcode, .txt, .csv \
                     or .json, or give --format. For a PDF, print the HTML from a browser"
                )
            }),
        }
    }

    fn post(&self, subject: &impl Subject, render: impl Fn(&Document) -> String) -> Document {
        if self.full { subject.document(None) } else { post::fitting(subject, render) }
    }

    pub fn send(&self, context: &Context, subject: &impl Subject) -> Result<Exit> {
        let post = |render: fn(&Document) -> String| render(&self.post(subject, render));
        let text = match self.format()? {
            _ if context.json && self.out.is_none() => String::new(),
            Format::Text => post(text::render),
            Format::Markdown => post(markdown::render),
            Format::Bbcode => post(bbcode::render),
            Format::Html => html::render(&subject.document(None))?,
            Format::Csv => subject.csv(),
            Format::Json => export::json(&subject.data()) + "\n",
        };
        self.deliver(context, subject, &text)
    }

    /// Sends Markdown that shows the charts, and writes them beside `out`.
    pub fn send_with_charts(
        &self,
        context: &Context,
        subject: &impl Subject,
        out: &Path,
    ) -> Result<Exit> {
        let stem = out.file_stem().unwrap_or_default().to_string_lossy();
        let document = self.post(subject, |it| markdown::render_with_charts(it, &stem).0);
        let (text, charts) = markdown::render_with_charts(&document, &stem);
        for (name, chart) in charts {
            write_report(&out.with_file_name(name), chart)?;
        }
        self.deliver(context, subject, &text)
    }

    fn deliver(&self, context: &Context, subject: &impl Subject, text: &str) -> Result<Exit> {
        if let Some(out) = &self.out {
            write_report(out, text)?;
        }
        match &self.out {
            _ if context.json => print_json(&subject.data())?,
            Some(out) => Screen::stdout().line(format_args!("Wrote {}.", out.display())),
            None if self.format()? == Format::Text => Screen::stdout().block("", text),
            None => return print_document(text),
        }
        Ok(Exit::Fine)
    }
}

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

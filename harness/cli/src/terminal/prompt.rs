//! Lines typed or piped to standard input, without going deaf to Ctrl-C.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use quiver_replay::{Error, Result, interrupt};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::inert;

pub enum Prompt {
    /// With line editing, and a history of what was typed.
    Typed(Box<DefaultEditor>),
    Piped(Receiver<String>),
}

impl Prompt {
    pub fn new() -> Self {
        // The editor draws on the terminal itself, since standard output may be taken by JSON.
        let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm);
        if io::stdin().is_terminal()
            && let Ok(editor) = DefaultEditor::with_config(config.build())
        {
            return Self::Typed(editor.into());
        }
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut lines = io::stdin().lock().split(b'\n').map_while(io::Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Self::Piped(lines)
    }

    /// Whether a person is at both ends.
    pub fn is_interactive() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// The next line, trimmed, or `None` at the end of the input.
    pub fn ask(&mut self, question: &str) -> Result<Option<String>> {
        interrupt::check()?;
        let line = match self {
            Self::Typed(editor) => match editor.readline(&format!("{} ", inert(question))) {
                Err(ReadlineError::Interrupted) => {
                    interrupt::request();
                    return Err(Error::Interrupted);
                }
                line => line.ok(),
            },
            Self::Piped(lines) => receive(lines)?,
        };
        interrupt::check()?;
        Ok(line.map(|line| line.trim_start_matches('\u{feff}').trim().to_owned()))
    }
}

fn receive(lines: &Receiver<String>) -> Result<Option<String>> {
    const GLANCE: Duration = Duration::from_millis(50);
    loop {
        match lines.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) => interrupt::check()?,
            line => return Ok(line.ok()),
        }
    }
}

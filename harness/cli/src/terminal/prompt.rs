//! Lines typed or piped to standard input, without going deaf to Ctrl-C.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use quiver_replay::{Result, interrupt};

use super::inert;

pub struct Prompt {
    lines: Receiver<String>,
}

impl Prompt {
    pub fn new() -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut lines = io::stdin().lock().split(b'\n').map_while(io::Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Self { lines }
    }

    /// Whether a person is at both ends.
    pub fn is_interactive() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// The next line, trimmed, or `None` at the end of the input.
    pub fn ask(&mut self, question: &str) -> Result<Option<String>> {
        const GLANCE: Duration = Duration::from_millis(50);
        if io::stdin().is_terminal() {
            eprint!("{} ", inert(question));
        }
        loop {
            interrupt::check()?;
            match self.lines.recv_timeout(GLANCE) {
                Ok(line) => return Ok(Some(line.trim_start_matches('\u{feff}').trim().to_owned())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }
}

//! One running engine: finds the replies in its output, keeps deadlines, and ends its whole tree.

use std::ffi::OsStr;
use std::io;
use std::ops::Range;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use memchr::{memchr, memmem};
use quiver_protocol::MARKER;
use quiver_system::process::{self, ProcessTree};
use tempfile::TempDir;

use super::log::Log;
use super::{Answer, Flow, Pipes, Stop};
use crate::{Engine, Error, Result, interrupt, limits};

/// How often a wait looks for Ctrl-C, and for a death that a grandchild's hold on the pipes hides.
const GLANCE: Duration = Duration::from_millis(20);
/// How long an engine whose input or output has closed gets to exit by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How long to wait for what a dead engine wrote. A thread that reads for us may be behind.
const LAST_READ: Duration = if cfg!(unix) { GLANCE } else { GRACE };

/// Less than any engine takes over a request, so a pause of this for each leaves none idle.
const QUICKEST_REPLY: Duration = Duration::from_micros(4);

pub(super) struct Process {
    child: ProcessTree,
    pipes: Pipes,
    pub log: Log,
    output: Vec<u8>,
    /// Where the line being read starts in `output`.
    line: usize,
    /// There is no line end in `output[line..scanned]`.
    scanned: usize,
    reply: Range<usize>,
    /// Requests sent and not yet answered.
    pub awaited: usize,
}

impl Engine {
    /// The engine's command, with its program found, to run in the project's folder.
    pub fn launcher(&self) -> io::Result<Command> {
        let mut command = process::command_in(&self.folder, &self.command[0])?;
        // Helpers take their requests from the file that this names, which is for `debug` alone.
        command.args(&self.command[1..]).env_remove("QUIVER_REQUESTS");
        Ok(command)
    }

    pub(super) fn cannot_run(&self, program: &OsStr, error: &io::Error) -> Error {
        let reason = format!("cannot run {program:?}: {error}");
        Error::Launch { engine: self.name.clone(), reason, log: String::new() }
    }

    /// An empty folder for the files that the game is handed. It goes when it is dropped.
    pub(super) fn temporary_folder(&self) -> Result<TempDir> {
        let scratch = self.folder.join(crate::files::SCRATCH_FOLDER);
        let folder = TempDir::new_in(&scratch).or_else(|_| TempDir::new());
        folder.map_err(Error::io("write in", &scratch))
    }
}

impl Process {
    pub fn spawn(engine: &Engine) -> io::Result<Self> {
        let mut command = engine.launcher()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = ProcessTree::spawn(command)?;
        let (input, output, errors) = child.take_pipes().expect("all three streams were piped");
        let pipes = Pipes::new(input, output, errors)?;
        Ok(Self {
            child,
            pipes,
            log: Log::failing_on(&engine.fail_on_log),
            output: Vec::new(),
            line: 0,
            scanned: 0,
            reply: 0..0,
            awaited: 0,
        })
    }

    /// Sends `count` requests, each ending in a line feed.
    pub fn send(&mut self, requests: &str, count: usize) {
        self.awaited += count;
        self.pipes.send(requests.as_bytes());
    }

    /// Waits for the next reply. After an error, the process is of no more use.
    pub fn receive(&mut self, timeout: Duration) -> Answer<()> {
        interrupt::check()?;
        let deadline = Instant::now() + timeout;
        let mut was_late = false;
        self.let_replies_gather();
        while !self.find_reply()? {
            // Look once more after the deadline, in case it was quiver that was held up.
            if std::mem::replace(&mut was_late, Instant::now() >= deadline) {
                return Err(Stop::TimedOut(format!("no reply within {timeout:?}")));
            }
            let patience = deadline.saturating_duration_since(Instant::now()).min(GLANCE);
            match self.exchange(patience) {
                Flow::Moved => {}
                Flow::Idle if !self.has_exited() || self.exchange(LAST_READ) == Flow::Moved => {}
                Flow::Idle | Flow::Closed => return Err(Stop::Crashed(self.describe_death())),
            }
            interrupt::check()?;
        }
        self.awaited = self.awaited.saturating_sub(1);
        Ok(())
    }

    /// The last reply received, from after its marker.
    pub fn reply(&self) -> &[u8] {
        self.output[self.reply.clone()].trim_ascii_end()
    }

    /// Whether a reply that nobody asked for is waiting.
    pub fn has_stray_reply(&self) -> bool {
        memmem::find(&self.output[self.line..], MARKER.as_bytes()).is_some()
    }

    pub fn read_log(&mut self) -> String {
        self.pipes.read_errors(&mut self.log);
        self.log.text()
    }

    /// Closes the engine's input, and says whether it then exited as the protocol asks.
    pub fn close(&mut self) -> bool {
        self.pipes.close_input();
        self.await_exit().is_some()
    }

    /// With many replies to come, pauses so as to read several at once. Being woken for each would
    /// cost both processes more than a quick engine spends on the reply. Windows cannot pause
    /// so briefly.
    fn let_replies_gather(&self) {
        const MANY: usize = 6;
        if cfg!(unix)
            && self.awaited >= MANY
            && memchr(b'\n', &self.output[self.scanned..]).is_none()
        {
            std::thread::sleep(QUICKEST_REPLY * self.awaited as u32);
        }
    }

    fn exchange(&mut self, patience: Duration) -> Flow {
        self.output.drain(..self.line);
        (self.line, self.scanned, self.reply) = (0, self.scanned - self.line, 0..0);
        self.pipes.exchange(patience, &mut self.output, &mut self.log)
    }

    /// Moves whole lines to the log until one holds the marker.
    fn find_reply(&mut self) -> Answer<bool> {
        while let Some(offset) = memchr(b'\n', &self.output[self.scanned..]) {
            let line = self.line..self.scanned + offset + 1;
            (self.line, self.scanned) = (line.end, line.end);
            let Some(marker) = memmem::find(&self.output[line.clone()], MARKER.as_bytes()) else {
                self.log.push(&self.output[line]);
                continue;
            };
            if marker > 0 {
                self.log.push(&self.output[line.start..line.start + marker]);
                self.log.push(b"\n");
            }
            self.reply = line.start + marker + MARKER.len()..line.end;
            return if self.reply.len() > limits::REPLY_BYTES { Err(too_long()) } else { Ok(true) };
        }
        self.scanned = self.output.len();
        self.bound_unfinished_line().map(|()| false)
    }

    /// Chatter without a line end goes to the log, all but what could be the start of a marker.
    fn bound_unfinished_line(&mut self) -> Answer<()> {
        let line = &self.output[self.line..];
        let chatter = memmem::find(line, MARKER.as_bytes())
            .unwrap_or(line.len().saturating_sub(MARKER.len()));
        if line.len() - chatter > limits::REPLY_BYTES {
            return Err(too_long());
        }
        if chatter > limits::LOG_BYTES {
            self.log.push(&line[..chatter]);
            self.line += chatter;
        }
        Ok(())
    }

    /// Moves output that never became a line to the log, where it may explain a silence.
    pub fn log_unfinished_line(&mut self) {
        self.log.push(&self.output[self.line..]);
        (self.line, self.scanned) = (self.output.len(), self.output.len());
    }

    pub fn has_exited_well(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }

    fn has_exited(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(_)))
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        let mut pause = Duration::from_micros(50);
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline && interrupt::check().is_ok() => {}
                status => return status.ok().flatten(),
            }
            // Keep reading, or an engine with something left to print could never finish.
            self.log_unfinished_line();
            if self.exchange(pause) == Flow::Closed {
                std::thread::sleep(pause);
            }
            pause = GLANCE.min(pause + pause / 2);
        }
    }

    fn describe_death(&mut self) -> String {
        let how = match self.await_exit() {
            Some(status) => format!("the engine ended ({status})"),
            None => "the engine closed its standard output".to_owned(),
        };
        self.read_log();
        match self.log.last_words() {
            Some(words) => format!("{how}: {words}"),
            None => how,
        }
    }
}

fn too_long() -> Stop {
    Stop::Crashed(format!(
        "a reply is longer than the limit of {}",
        limits::in_mib(limits::REPLY_BYTES)
    ))
}

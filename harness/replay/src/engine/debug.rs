//! Runs an engine on the user's terminal, with its requests in a file, so that it can be debugged.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use memchr::memmem;
use quiver_protocol::MARKER;
use quiver_system::process::{ProcessTree, command_in};
use tempfile::TempDir;

use super::session::hello_request;
use super::{Batch, Session, Stop};
use crate::play::{Action, Step};
use crate::{Engine, Error, Json, Play, Remedy, Result, interrupt};

/// A whole play, to be sent to an engine that has no time limit.
pub struct DebugRun<'a> {
    pub engine: &'a Arc<Engine>,
    pub play: &'a Play,
    /// Runs in place of the engine's command; or before it, if it ends in `--args` or `--`.
    pub command: &'a [OsString],
    /// Whether the engine stops before the last step.
    pub stops: bool,
    /// Whether it waits there for a debugger to attach, rather than starting its own.
    pub waits: bool,
}

/// How a debugging session ended.
pub struct Debugged {
    pub status: ExitStatus,
    /// The last step that the engine answered.
    pub reached: Option<usize>,
    /// The first step that it refused or failed.
    pub rejected: Option<(usize, Stop)>,
}

impl DebugRun<'_> {
    /// Keeps its files under `scratch`. The engine's standard output goes to `output`.
    pub fn run(&self, scratch: &Path, output: Stdio) -> Result<Debugged> {
        let folder = TempDir::new_in(scratch).map_err(Error::io("write in", scratch))?;
        if let Some(batch) = &self.engine.batch {
            return self.run_batch(batch, folder.path(), output);
        }
        let save = self.engine.blank_save(&self.play.start).file_name();
        let [requests, replies, save] =
            ["requests.jsonl", "replies", &save].map(|name| folder.path().join(name));
        let write = |path: &Path, bytes: &[u8]| {
            std::fs::write(path, bytes).map_err(Error::io("write", path))
        };
        let step = self.play.steps.len();
        let sent = Session::new(self.engine).requests_to(self.play, step, &save)?;
        if self.runs_own_command() {
            write(&requests, hello_request().as_bytes())?;
            self.check_that_it_reads(&requests, &replies)?;
        }
        write(&requests, sent.text.as_bytes())?;
        write(&replies, b"")?;
        sent.save.iter().try_for_each(|bytes| write(&save, bytes))?;

        let mut command = self.launcher(self.engine).map_err(|error| self.cannot_run(error))?;
        command.env("QUIVER_REQUESTS", &requests).env("QUIVER_REPLIES", &replies).stdout(output);
        for (name, value) in [
            ("QUIVER_STOP", self.stops.then(|| step.to_string())),
            ("QUIVER_WAIT", self.waits.then(|| "1".into())),
        ] {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        // It shares quiver's process group, since Ctrl-C is how one interrupts it in a debugger.
        let status = command.status().map_err(|error| self.cannot_run(error))?;
        read_replies(&replies, status).map_err(Error::io("read", &replies))
    }

    /// A batch game is run only for the last decision, so that is where it stops.
    fn run_batch(&self, batch: &Batch, folder: &Path, output: Stdio) -> Result<Debugged> {
        let Some((Step { action: Action::Decision(decision), .. }, before)) =
            self.play.steps.split_last()
        else {
            return Err(Error::Usage(
                "a batch game is run only for a decision. Choose a step that has one".into(),
            ));
        };
        let mut session = Session::new(self.engine);
        let set_up = session.restore(&self.play.start, before).and_then(|position| {
            batch.set_up(self.engine, folder, (&session.save()?, position.state()), decision)
        });
        let (command, script) = set_up.map_err(|stop| match stop {
            Stop::Abort(error) => error,
            stop => Error::Usage(format!("the game does not get as far as that step: {stop}")),
        })?;
        // Unless the game is told where its script is, it needs the input more than a debugger does.
        let input = match command
            .iter()
            .any(|word| word.to_string_lossy().contains(&*script.to_string_lossy()))
        {
            true => Stdio::inherit(),
            false => File::open(&script).map_err(Error::io("read", &script))?.into(),
        };
        let status = (self.launcher(&Engine { command, ..Engine::clone(self.engine) }))
            .and_then(|mut command| command.stdin(input).stdout(output).status())
            .map_err(|error| self.cannot_run(error))?;
        let step = self.play.steps.len();
        let failed = (step, Stop::Crashed(format!("the game ended ({status})")));
        Ok(Debugged {
            status,
            reached: Some(step),
            rejected: (!status.success()).then_some(failed),
        })
    }

    fn runs_own_command(&self) -> bool {
        self.command.last().is_none_or(|last| last == "--args" || last == "--")
    }

    fn launcher(&self, engine: &Engine) -> io::Result<Command> {
        let Some((program, arguments)) = self.command.split_first() else {
            return engine.launcher();
        };
        let mut command = command_in(&self.engine.folder, program)?;
        command.args(arguments);
        if self.runs_own_command() {
            let engine = engine.launcher()?;
            command.arg(engine.get_program()).args(engine.get_args());
        }
        Ok(command)
    }

    fn cannot_run(&self, error: io::Error) -> Error {
        let program = self.command.first().unwrap_or(&self.engine.command[0]);
        Error::Usage(format!("cannot run {program:?}: {error}. Install it, or give its path"))
    }

    /// An engine that knows nothing of the file would wait for requests from the keyboard.
    fn check_that_it_reads(&self, hello: &Path, replies: &Path) -> Result<()> {
        const GLANCE: Duration = Duration::from_millis(5);
        let output = File::create(replies).map_err(Error::io("write", replies))?;
        let launch = |mut command: Command| {
            command.env("QUIVER_REQUESTS", hello).env_remove("QUIVER_REPLIES");
            command.stdin(Stdio::null()).stdout(output).stderr(Stdio::null());
            ProcessTree::spawn(command)
        };
        let mut engine =
            self.engine.launcher().and_then(launch).map_err(|it| self.cannot_run(it))?;
        let deadline = Instant::now() + self.engine.start_timeout;
        loop {
            let is_over = !matches!(engine.try_wait(), Ok(None)) || Instant::now() > deadline;
            let printed = std::fs::read(replies).map_err(Error::io("read", replies))?;
            if memmem::find(&printed, MARKER.as_bytes()).is_some() {
                return Ok(());
            }
            if is_over {
                return Err(Error::Usage(format!(
                    "the engine {} does not take its requests from the file that QUIVER_REQUESTS names",
                    self.engine.name
                ))
                .remedy(Remedy::RenewHelper)
                .remedy(Remedy::ExportRequests));
            }
            interrupt::check()?;
            std::thread::sleep(GLANCE);
        }
    }
}

fn read_replies(path: &Path, status: ExitStatus) -> io::Result<Debugged> {
    let mut debugged = Debugged { status, reached: None, rejected: None };
    // The first reply is to hello.
    for (step, line) in BufReader::new(File::open(path)?).split(b'\n').skip(1).enumerate() {
        let line = line?;
        debugged.reached = Some(step);
        debugged.rejected = debugged.rejected.or_else(|| Some((step, rejection(&line)?)));
    }
    Ok(debugged)
}

fn rejection(line: &[u8]) -> Option<Stop> {
    let (_, reply) = str::from_utf8(line).ok()?.split_once(MARKER)?;
    // Most replies hold neither word, and a long play has too many to parse them all.
    if !reply.contains("\"error\"") && !reply.contains("\"refused\"") {
        return None;
    }
    let reply: Json = reply.trim_end().parse().ok()?;
    let reason = |name| reply.present(name).map(Json::label).filter(|text| !text.is_empty());
    reason("error").map(Stop::Crashed).or_else(|| reason("refused").map(Stop::Refused))
}

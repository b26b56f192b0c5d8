//! Runs a program to its end, as a batch game, a dump and a build are run.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use quiver_system::process::{ProcessTree, command_in};

use super::{Answer, Stop};
use crate::{Engine, Error, interrupt, limits};

/// How often a wait looks for Ctrl-C, and for an exit that a grandchild's hold on the pipes hides.
const GLANCE: Duration = Duration::from_millis(20);

/// Standard output and standard error.
#[derive(Default)]
pub(super) struct Output {
    pub printed: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Runs `words` in the engine's folder, with a file as standard input. A stop's text continues the
/// program's name.
pub(super) fn run_once(
    engine: &Engine,
    words: &[OsString],
    input: &Path,
    timeout: Duration,
    output: &mut Output,
) -> Answer<ExitStatus> {
    let input = File::open(input).map_err(Error::io("read", input))?;
    let spawn = |mut command: Command| {
        command.args(&words[1..]).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        ProcessTree::spawn(command)
    };
    let child = command_in(&engine.folder, &words[0]).and_then(spawn);
    let child = child.map_err(|error| engine.cannot_run(&words[0], &error))?;
    finish(child, timeout, |is_error, bytes| {
        let stream = if is_error { &mut output.errors } else { &mut output.printed };
        stream.extend_from_slice(bytes);
        if stream.len() > limits::FILE_BYTES {
            let limit = limits::in_mib(limits::FILE_BYTES);
            return Err(Stop::Crashed(format!("printed more than the limit of {limit}")));
        }
        Ok(())
    })
}

/// Waits for a program whose output is piped, and then ends all that it started. `take` gets what
/// it prints, and whether that was on standard error.
pub(super) fn finish(
    mut child: ProcessTree,
    timeout: Duration,
    mut take: impl FnMut(bool, &[u8]) -> Answer<()>,
) -> Answer<ExitStatus> {
    const CHUNKS_WAITING: usize = 16;
    /// How long the pipes may stay open once the whole tree has been ended.
    const GRACE: Duration = Duration::from_secs(1);
    let lost = |error: io::Error| Stop::Crashed(format!("could not be watched: {error}"));
    let (sender, chunks) = mpsc::sync_channel(CHUNKS_WAITING);
    let (printed, errors) = child.take_output().expect("both streams were piped");
    forward(printed, false, sender.clone()).and(forward(errors, true, sender)).map_err(lost)?;

    let (began, mut pause) = (Instant::now(), Duration::from_micros(50));
    let status = loop {
        match chunks.recv_timeout(GLANCE) {
            Ok((is_error, bytes)) => take(is_error, &bytes)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(pause);
                pause = GLANCE.min(pause * 2);
            }
        }
        interrupt::check()?;
        match child.try_wait().map_err(lost)? {
            Some(status) => break status,
            None if began.elapsed() < timeout => {}
            None => return Err(Stop::TimedOut(format!("did not end within {timeout:?}"))),
        }
    };
    drop(child);
    let ended = Instant::now();
    while let Ok((is_error, bytes)) = chunks.recv_timeout(GRACE.saturating_sub(ended.elapsed())) {
        take(is_error, &bytes)?;
    }
    Ok(status)
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    is_error: bool,
    to: SyncSender<(bool, Vec<u8>)>,
) -> io::Result<()> {
    let read = move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && to.send((is_error, buffer[..count].to_vec())).is_ok()
        {}
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

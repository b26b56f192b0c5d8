//! An engine's three pipes, each served by a thread, for systems without `poll`.

use std::io::{self, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Flow;
use super::log::Log;
use crate::limits::LOG_BYTES;

const CHUNK_BYTES: usize = 64 * 1024;
/// Bounds what a flooding engine can make quiver hold.
const CHUNKS_WAITING: usize = 16;
/// Standard error has its own thread, which may be behind. It has caught up once it has been quiet
/// for the first of these. A flood, or the end of a dead engine's log, is awaited for the second.
const LOG_QUIET: Duration = Duration::from_millis(25);
const LOG_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    output_has_ended: bool,
    /// The end of standard error, which is never made to wait.
    errors: Arc<Mutex<Vec<u8>>>,
    /// Has a message when there is more in `errors`, and is closed when that has ended.
    errors_grew: Receiver<()>,
}

impl Pipes {
    pub fn new(
        mut input: ChildStdin,
        output: ChildStdout,
        errors: ChildStderr,
    ) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new()
            .spawn(move || requests.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        let (chunk_sender, chunks) = mpsc::sync_channel(CHUNKS_WAITING);
        read_in_thread(output, move |bytes| chunk_sender.send(bytes.to_vec()).is_ok())?;
        let (tell, errors_grew) = mpsc::sync_channel(1);
        let kept: Arc<Mutex<Vec<u8>>> = Arc::default();
        let shared = Arc::downgrade(&kept);
        read_in_thread(errors, move |bytes| {
            let Some(kept) = shared.upgrade() else { return false };
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            kept.extend_from_slice(bytes);
            if kept.len() > 2 * LOG_BYTES {
                *kept = kept[kept.len() - LOG_BYTES..].to_vec();
            }
            let _ = tell.try_send(());
            true
        })?;
        Ok(Self {
            input: Some(sender),
            output: chunks,
            output_has_ended: false,
            errors: kept,
            errors_grew,
        })
    }

    /// Never blocks, even if the engine has stopped reading.
    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = &self.input {
            // The missing reply will tell whether it died or only stopped listening.
            let _ = input.send(bytes.to_vec());
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits up to `patience` for standard output, adding it to `output`.
    pub fn exchange(&mut self, patience: Duration, output: &mut Vec<u8>, log: &mut Log) -> Flow {
        let received = self.output.recv_timeout(patience);
        self.move_errors(log);
        match received {
            Ok(bytes) => {
                output.extend(bytes);
                Flow::Moved
            }
            Err(RecvTimeoutError::Timeout) => Flow::Idle,
            Err(RecvTimeoutError::Disconnected) => {
                self.output_has_ended = true;
                Flow::Closed
            }
        }
    }

    pub fn read_errors(&mut self, log: &mut Log) {
        let began = Instant::now();
        let quiet = if self.output_has_ended { LOG_PATIENCE } else { LOG_QUIET };
        while self.errors_grew.recv_timeout(quiet).is_ok() && began.elapsed() < LOG_PATIENCE {}
        self.move_errors(log);
    }

    fn move_errors(&self, log: &mut Log) {
        log.push(&std::mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner)));
    }
}

/// Reads until the pipe ends or `take` wants no more.
fn read_in_thread(
    mut pipe: impl Read + Send + 'static,
    mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
) -> io::Result<()> {
    let read = move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && take(&buffer[..count])
        {}
    };
    thread::Builder::new().spawn(read).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn more_than_a_pipe_holds_goes_both_ways() {
        let mut command = Command::new("sh");
        command
            .args(["-c", "echo hello >&2; cat"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (input, output, errors) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let mut pipes = Pipes::new(input.unwrap(), output.unwrap(), errors.unwrap()).unwrap();
        let (sent, mut received, mut log) = (vec![b'x'; 3 << 20], Vec::new(), Log::default());
        pipes.send(&sent);
        pipes.close_input();
        while pipes.exchange(Duration::from_secs(1), &mut received, &mut log) != Flow::Closed {}
        child.wait().unwrap();
        pipes.read_errors(&mut log);
        assert!(received == sent);
        assert_eq!(log.text(), "hello");
    }
}

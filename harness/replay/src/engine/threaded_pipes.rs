//! An engine's three pipes, each served by a thread, for systems without `poll`.

use std::io::{self, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::Flow;
use super::log::Log;

const CHUNK_BYTES: usize = 64 * 1024;
/// Bounds what a flooding engine can make quiver hold.
const CHUNKS_WAITING: usize = 16;
/// Standard error has its own thread, which may be a moment behind.
const LOG_DELAY: Duration = Duration::from_millis(2);

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    errors: Receiver<Vec<u8>>,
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
        Ok(Self {
            input: Some(sender),
            output: read_in_thread(output)?,
            errors: read_in_thread(errors)?,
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
        let logged =
            self.errors.try_iter().take(CHUNKS_WAITING).inspect(|bytes| log.push(bytes)).count();
        match self.output.recv_timeout(patience.min(LOG_DELAY)) {
            Ok(bytes) => {
                output.extend(bytes);
                Flow::Moved
            }
            Err(RecvTimeoutError::Timeout) if logged > 0 => Flow::Moved,
            Err(RecvTimeoutError::Timeout) => Flow::Idle,
            Err(RecvTimeoutError::Disconnected) => Flow::Closed,
        }
    }

    pub fn read_errors(&mut self, log: &mut Log) {
        let chunks = std::iter::from_fn(|| self.errors.recv_timeout(LOG_DELAY).ok());
        chunks.take(CHUNKS_WAITING).for_each(|bytes| log.push(&bytes));
    }
}

fn read_in_thread(mut pipe: impl Read + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks): (SyncSender<Vec<u8>>, _) = mpsc::sync_channel(CHUNKS_WAITING);
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..count].to_vec()).is_ok()
        {}
    })?;
    Ok(chunks)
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

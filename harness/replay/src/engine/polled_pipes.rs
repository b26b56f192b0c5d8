//! An engine's three pipes, served by the calling thread with `poll`.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, read};

use super::Flow;
use super::log::Log;

const READ_BYTES: usize = 256 * 1024;

pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    unsent: VecDeque<u8>,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout, errors: ChildStderr) -> io::Result<Self> {
        ioctl_fionbio(&input, true)?;
        ioctl_fionbio(&output, true)?;
        ioctl_fionbio(&errors, true)?;
        // With room for several large replies, the engine need not wait for each to be read.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&output, 1 << 20);
        Ok(Self { input: Some(input), output, errors: Some(errors), unsent: VecDeque::new() })
    }

    /// Never blocks, even if the engine has stopped reading.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.write();
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits up to `patience` for anything to move, adding standard output to `output`.
    pub fn exchange(&mut self, patience: Duration, output: &mut Vec<u8>, log: &mut Log) -> Flow {
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let mut waits = vec![PollFd::new(&self.output, PollFlags::IN)];
        waits.extend(self.errors.as_ref().map(|errors| PollFd::new(errors, PollFlags::IN)));
        waits.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
        if !matches!(poll(&mut waits, Timespec::try_from(patience).ok().as_ref()), Ok(1..)) {
            return Flow::Idle;
        }
        if waits[1..].iter().any(|wait| !wait.revents().is_empty()) {
            self.read_errors(log);
            self.write();
        }
        output.reserve(READ_BYTES);
        match read(&self.output, spare_capacity(output)) {
            Ok(1..) | Err(Errno::AGAIN | Errno::INTR) => Flow::Moved,
            Ok(0) | Err(_) => Flow::Closed,
        }
    }

    /// Takes what standard error holds now. One read empties a pipe, and a flood cannot hold it up.
    pub fn read_errors(&mut self, log: &mut Log) {
        let Some(errors) = &self.errors else { return };
        let mut bytes = Vec::with_capacity(READ_BYTES);
        match read(errors, spare_capacity(&mut bytes)) {
            Ok(1..) | Err(Errno::AGAIN | Errno::INTR) => log.push(&bytes),
            Ok(0) | Err(_) => self.errors = None,
        }
    }

    fn write(&mut self) {
        let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match input.write(self.unsent.make_contiguous()) {
            Ok(count) => drop(self.unsent.drain(..count)),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) => {}
            // The missing reply will tell whether it died or only stopped listening.
            Err(_) => self.input = None,
        }
    }
}

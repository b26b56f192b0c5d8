//! Serves any engine with one more field in its state: a timestamp, or a constant.

use std::fs::File;
use std::io::{self, Write};
use std::time::SystemTime;

use quiver_protocol::Engine;

use crate::has;

const STATE: &[u8] = br#""state":{"#;

pub fn serve<E: Engine>() -> io::Result<()> {
    if !has("timestamp") && !has("constant") {
        return quiver_protocol::serve::<E>();
    }
    // A file of its own, since `Stdout` would search each large reply for line ends.
    #[cfg(unix)]
    let output = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into();
    #[cfg(windows)]
    let output =
        std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?.into();
    quiver_protocol::serve_on::<E>(io::stdin().lock(), Stamper { output, line: Vec::new() })
}

/// Takes one whole reply in each `write`, as `serve_on` gives them.
struct Stamper {
    output: File,
    line: Vec<u8>,
}

impl Write for Stamper {
    fn write(&mut self, reply: &[u8]) -> io::Result<usize> {
        let Some(at) = reply.windows(STATE.len()).position(|window| window == STATE) else {
            return self.output.write_all(reply).map(|()| reply.len());
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let (before, after) = reply.split_at(at + STATE.len());
        self.line.clear();
        self.line.extend_from_slice(before);
        write!(self.line, "\"stamp\":{},", if has("timestamp") { now } else { 0 })?;
        self.line.extend_from_slice(after);
        self.output.write_all(&self.line).map(|()| reply.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

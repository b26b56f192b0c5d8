//! The end of what an engine printed besides its replies.

use crate::engine::checks::LogPatterns;
use crate::limits::LOG_BYTES;

#[derive(Default)]
pub(super) struct Log {
    bytes: Vec<u8>,
    fail_on: LogPatterns,
    /// What has not been searched for those patterns yet.
    unsearched: Vec<u8>,
    violation: Option<String>,
}

impl Log {
    pub fn failing_on(patterns: &LogPatterns) -> Self {
        Self { fail_on: patterns.clone(), ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if !self.fail_on.is_empty() {
            self.unsearched.extend_from_slice(bytes);
            if self.unsearched.len() > LOG_BYTES {
                let end = memchr::memrchr(b'\n', &self.unsearched);
                self.search(end.map_or(self.unsearched.len(), |end| end + 1));
            }
        }
        self.bytes.extend_from_slice(tail(bytes));
        if self.bytes.len() > 2 * LOG_BYTES {
            self.bytes.drain(..self.bytes.len() - LOG_BYTES);
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.take_violation();
    }

    /// The first match of `fail_on_log` since this was last asked.
    pub fn take_violation(&mut self) -> Option<String> {
        self.search(self.unsearched.len());
        self.violation.take()
    }

    fn search(&mut self, end: usize) {
        if self.violation.is_none() {
            self.violation = self.fail_on.violation(&self.unsearched[..end]);
        }
        self.unsearched.drain(..end);
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(tail(&self.bytes)).replace("\r\n", "\n").trim_end().to_owned()
    }

    /// The last line that reads like a cause of death. It tells one crash from another where the
    /// exit code is the same.
    pub fn last_words(&self) -> Option<String> {
        const SIGNS: [&str; 6] =
            ["Error", "Exception", "panicked", "Assertion", "fatal", "overflow"];
        const LINES_SEARCHED: usize = 20;
        let text = self.text();
        let mut lines = text
            .lines()
            .rev()
            .take(LINES_SEARCHED)
            .filter(|line| !line.starts_with(char::is_whitespace));
        lines.find(|line| SIGNS.iter().any(|sign| line.contains(sign))).map(str::to_owned)
    }
}

fn tail(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len().saturating_sub(LOG_BYTES)..]
}

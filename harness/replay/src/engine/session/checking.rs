//! What a session does for the [checks](crate::engine::checks).

use super::Session;
use crate::Failure;
use crate::engine::checks::{self, Reading};
use crate::engine::near_miss::{self, Reply};

impl Session {
    /// Carries this reading on through the observations to come.
    pub(crate) fn begin_reading(&mut self, reading: &Reading) {
        self.watcher.reading = Some(reading.clone());
    }

    /// Brings the reading up to date, and gives the failure of an `assert` line that read nothing.
    pub(crate) fn end_reading(&mut self, reading: &mut Reading) -> Option<Failure> {
        *reading = self.watcher.reading.take()?;
        reading.finish()
    }

    /// Whether a reply must be parsed even if its hash is the stored one.
    pub fn needs_every_reply(&self) -> bool {
        self.engine.is_stepwise()
            || !self.watcher.is_idle(&self.engine)
            || !self.engine.fail_on_log.is_empty()
    }

    /// Whether this engine has written a member that the protocol ignores. Another session may
    /// have read a reply that a hash spared this one.
    pub(crate) fn misspells(&self) -> bool {
        checks::has_noticed(&self.engine)
    }

    /// Whether the observation just received may hide such a member. A session reads its first
    /// one to know, even if a hash would spare it.
    pub(in crate::engine) fn may_be_misspelt(&mut self) -> bool {
        if self.misspells.is_none() {
            let text = str::from_utf8(self.reply_bytes()).unwrap_or_default();
            let reply = text.parse().unwrap_or_default();
            self.misspells = Some(Reply::Observation.inspect(&self.engine, &reply));
        }
        self.misspells == Some(true) || near_miss::may_misspell_violations(self.reply_bytes())
    }

    /// What `fail_on_log` finds in all that the engine has printed since its last observation.
    pub(super) fn logged_violation(&mut self) -> Option<String> {
        if self.engine.batch.is_some() {
            return self.progress.log.take_violation();
        }
        let process = self.process.as_mut().filter(|_| !self.engine.fail_on_log.is_empty())?;
        process.read_log();
        process.log.take_violation()
    }
}

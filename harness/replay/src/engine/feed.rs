//! Feeds a whole play to an engine, sending requests ahead so that it never waits for quiver.

use xxhash_rust::xxh3::xxh3_128;

use super::{Answer, Session};
use crate::expected::ReplyHash;
use crate::observation::Observation;
use crate::play::{Start, Step};

/// The most requests in flight. It bounds the work wasted after a failure.
const WINDOW: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Unless the engine's `send_ahead` is off.
    Ahead,
    /// One request at a time, so that the log ends at the failing step.
    InTurn,
}

/// The replies to a play, in order. Until the last is received, the session can only start anew.
pub struct Feed<'a> {
    session: &'a mut Session,
    start: &'a Start,
    steps: &'a [Step],
    window: usize,
    /// Both count the start.
    sent: usize,
    received: usize,
}

impl Session {
    pub fn feed<'a>(&'a mut self, start: &'a Start, steps: &'a [Step], pace: Pace) -> Feed<'a> {
        let window = if pace == Pace::Ahead && self.engine().send_ahead { WINDOW } else { 1 };
        Feed { session: self, start, steps, window, sent: 0, received: 0 }
    }

    /// Plays to the end of `steps` without checking them, and leaves the game there.
    pub fn restore(&mut self, start: &Start, steps: &[Step]) -> Answer<Observation> {
        let mut feed = self.feed(start, steps, Pace::Ahead);
        for _ in steps {
            feed.next_observation()?;
        }
        feed.next_observation()
    }
}

impl Feed<'_> {
    /// Receives the next reply without parsing it.
    pub fn next_hash(&mut self) -> Answer<ReplyHash> {
        assert!(self.received <= self.steps.len(), "the play has ended");
        if self.sent - self.received <= self.window / 2 {
            self.fill_window()?;
        }
        let engine = self.session.engine();
        self.session.receive(if self.received == 0 {
            engine.start_timeout
        } else {
            engine.step_timeout
        })?;
        self.received += 1;
        Ok(xxh3_128(self.session.reply_bytes()))
    }

    /// Parses the reply last received.
    pub fn observation(&mut self) -> Answer<Observation> {
        let step = self.received.checked_sub(2).map(|at| &self.steps[at]);
        self.session.observation(step.map_or(self.start.arrival(), |step| step.action.arrival()))
    }

    pub fn next_observation(&mut self) -> Answer<Observation> {
        self.next_hash()?;
        self.observation()
    }

    pub fn log(&mut self) -> String {
        self.session.log()
    }

    fn fill_window(&mut self) -> Answer<()> {
        let (mut requests, first) = (String::new(), self.sent);
        while self.sent <= self.steps.len() && self.sent - self.received < self.window {
            let request = match self.sent.checked_sub(1) {
                None => self.session.opening_request(self.start, None),
                Some(at) => self.session.step_request(&self.steps[at]),
            };
            match request {
                Ok(request) => requests += &request,
                // A request that cannot be made fails its own step, not an earlier one.
                Err(stop) if self.sent == self.received => return Err(stop),
                Err(_) => break,
            }
            self.sent += 1;
        }
        self.session.send(&requests, self.sent - first)
    }
}

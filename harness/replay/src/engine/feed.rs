//! Feeds a whole play to an engine, sending requests ahead so that it never waits for quiver.

use xxhash_rust::xxh3::xxh3_128;

use super::session::hello_request;
use super::{Answer, Session};
use crate::observation::Observation;
use crate::observation::ReplyHash;
use crate::play::{Play, Start, Step};

/// The most requests in flight. It bounds the work wasted after a failure.
const WINDOW: usize = 64;

/// For a reply that is only part of its observation, and so is always read.
const NO_HASH: ReplyHash = 0;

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
    exit_check: ExitCheck,
}

/// The `hello` that follows a whole game.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExitCheck {
    Unwanted,
    Unsent,
    Sent,
}

/// The first requests of a play.
pub(super) struct Opening {
    start: Start,
    steps: Vec<Step>,
}

impl Session {
    pub fn feed<'a>(&'a mut self, start: &'a Start, steps: &'a [Step], pace: Pace) -> Feed<'a> {
        let may_send_ahead = self.engine().send_ahead && !self.engine().is_stepwise();
        let window = if pace == Pace::Ahead && may_send_ahead { WINDOW } else { 1 };
        // The replies that are due must be to just these requests, and to nothing before them.
        let begun = self.begun.take().filter(|begun| {
            self.awaited() == begun.steps.len() + 1
                && begun.start == *start
                && steps.starts_with(&begun.steps)
        });
        let sent = begun.map_or(0, |begun| begun.steps.len() + 1);
        Feed {
            session: self,
            start,
            steps,
            window,
            sent,
            received: 0,
            exit_check: ExitCheck::Unwanted,
        }
    }

    /// Names the play that will be fed after the next, so that its beginning can be sent ahead.
    pub fn announce(&mut self, play: Option<&Play>) {
        let steps = |play: &Play| play.steps.iter().take(WINDOW / 2).cloned().collect();
        self.announced = play.map(|play| Opening { start: play.start.clone(), steps: steps(play) });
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
    /// Makes it a whole game, to be ended with [`finish`](Self::finish).
    pub fn whole(self) -> Self {
        let wanted = self.session.answers_hello_again();
        Self { exit_check: if wanted { ExitCheck::Unsent } else { ExitCheck::Unwanted }, ..self }
    }

    /// Once every reply has been received, sees that the engine is still well.
    pub fn finish(&mut self) -> Answer<()> {
        if self.received <= self.steps.len() || self.exit_check == ExitCheck::Unwanted {
            return Ok(());
        }
        self.send_exit_check()?;
        self.exit_check = ExitCheck::Unwanted;
        self.session.hear_exit_check()
    }

    fn send_exit_check(&mut self) -> Answer<()> {
        if self.exit_check != ExitCheck::Unsent {
            return Ok(());
        }
        self.exit_check = ExitCheck::Sent;
        let session = &mut *self.session;
        let next =
            session.announced.take().filter(|_| self.window > 1 && session.can_begin_early());
        // A request that cannot be made is left to fail in its own case.
        let requests = next.as_ref().and_then(|next| {
            let start = session.start_request(&next.start, None);
            let steps = next.steps.iter().map(|step| session.step_request(step));
            [start].into_iter().chain(steps).collect::<Answer<String>>().ok()
        });
        session.begun = next.filter(|_| requests.is_some());
        let count = session.begun.as_ref().map_or(1, |begun| begun.steps.len() + 2);
        session.send(&(hello_request() + &requests.unwrap_or_default()), count)
    }

    /// Receives the next reply without parsing it.
    pub fn next_hash(&mut self) -> Answer<ReplyHash> {
        assert!(self.received <= self.steps.len(), "the play has ended");
        if self.session.engine().is_stepwise() {
            let step = self.received.checked_sub(1);
            (self.sent, self.received) = (self.sent + 1, self.received + 1);
            return match step {
                None => self.session.begin(self.start, None),
                Some(at) => self.session.advance(&self.steps[at]),
            }
            .map(|()| NO_HASH);
        }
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
        let hash = xxh3_128(self.session.reply_bytes());
        // Release 0.1 stored hashes of replies with misspelt violations. Those must not match.
        Ok(if self.session.may_be_misspelt() { !hash } else { hash })
    }

    /// Parses the reply last received.
    pub fn observation(&mut self) -> Answer<Observation> {
        let action = self.received.checked_sub(2).map(|at| &self.steps[at].action);
        self.session.observation(action.map_or(self.start.arrival(), |it| it.arrival()), action)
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
        self.session.send(&requests, self.sent - first)?;
        if self.sent > self.steps.len() && self.window > 1 {
            self.send_exit_check()
        } else {
            Ok(())
        }
    }
}

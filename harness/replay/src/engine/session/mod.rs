//! A conversation with an engine, over as many processes as it takes.

mod checking;
mod extras;
mod requests;
mod stepwise;

use std::sync::Arc;
use std::time::Duration;

pub use extras::Picture;
pub(super) use requests::{hello_request, request};
use stepwise::Progress;
use tempfile::TempDir;

use super::feed::Opening;
use super::near_miss::Reply;
use super::process::Process;
use super::{Answer, Capability, Hello, Stop};
use crate::engine::checks::Watcher;
use crate::json::{Json, Reader};
use crate::observation::{Arrival, Observation};
use crate::play::{Action, Save, Start, Step};
use crate::{Engine, Error, Result};

/// Launches its engine when first needed, reuses it from game to game, and replaces it if it dies.
/// A new session is a fresh process.
pub struct Session {
    engine: Arc<Engine>,
    process: Option<Process>,
    hello: Arc<Hello>,
    reader: Reader,
    watcher: Watcher,
    history: History,
    /// Whether its observations have misspelt members. Unknown until one has been read.
    misspells: Option<bool>,
    /// The log of a process that has been ended.
    last_log: String,
    /// For an engine that takes saves as files.
    save_folder: Option<TempDir>,
    /// Has the ending and the seed that this game's saves get.
    blank_save: Save,
    progress: Progress,
    /// Whether it is quiver that answers `suggest`, from the engine's `decisions`.
    tries_candidates: bool,
    /// The bytes of the reply to the first `hello`.
    greeting: Vec<u8>,
    /// The beginning of the play that will follow this one.
    pub(super) announced: Option<Opening>,
    /// The beginning of a play that has been sent already.
    pub(super) begun: Option<Opening>,
}

/// What the process has been through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum History {
    Fresh,
    Played,
    /// It reported an error, and may be about to exit.
    Failed,
}

impl Session {
    pub fn new(engine: &Arc<Engine>) -> Self {
        Self {
            engine: engine.clone(),
            process: None,
            hello: Arc::default(),
            reader: Reader::default(),
            watcher: Watcher::default(),
            history: History::Fresh,
            misspells: None,
            last_log: String::new(),
            save_folder: None,
            blank_save: [].into(),
            progress: Progress::default(),
            tries_candidates: false,
            greeting: Vec::new(),
            announced: None,
            begun: None,
        }
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    pub fn hello(&mut self) -> Result<Arc<Hello>> {
        let is_ready =
            self.process.is_some() || self.engine.batch.is_some() && !self.hello.can.is_empty();
        if !is_ready {
            self.launch()?;
        }
        Ok(self.hello.clone())
    }

    /// Begins a game.
    pub fn start(&mut self, start: &Start) -> Answer<Observation> {
        self.start_as(start, None)
    }

    /// Begins a game as one player's machine.
    pub fn start_as(&mut self, start: &Start, seat: Option<&str>) -> Answer<Observation> {
        self.begin(start, seat)?;
        self.observation(start.arrival(), None)
    }

    /// Makes a decision with its stored rolls, or undoes one.
    pub fn step(&mut self, step: &Step) -> Answer<Observation> {
        self.advance(step)?;
        self.observation(step.action.arrival(), Some(&step.action))
    }

    /// The end of what the engine has printed during this game.
    pub fn log(&mut self) -> String {
        if self.engine.batch.is_some() {
            return self.progress.log.text();
        }
        self.process.as_mut().map_or_else(|| self.last_log.clone(), Process::read_log)
    }

    /// Ends the process, and says whether it exited by itself when its input closed.
    pub fn close(&mut self) -> bool {
        self.process.take().is_none_or(|mut process| process.awaited == 0 && process.close())
    }

    /// Readies a process for a new game, and gives the request that begins it.
    pub(super) fn opening_request(&mut self, start: &Start, seat: Option<&str>) -> Answer<String> {
        self.begun = None;
        if !self.is_reusable()? {
            self.close();
            self.launch()?;
        }
        self.history = History::Played;
        if let Some(process) = &mut self.process {
            process.read_log();
            process.log.clear();
        }
        self.start_request(start, seat)
    }

    /// Whether another game can be sent before this one has been answered. It cannot if its log
    /// would mix with this one's, or its save take the place of this one's.
    pub(super) fn can_begin_early(&mut self) -> bool {
        !self.engine.fresh_process && !self.hello.can(Capability::Files) && self.log().is_empty()
    }

    pub(super) fn awaited(&self) -> usize {
        self.process.as_ref().map_or(0, |process| process.awaited)
    }

    /// An engine may instead exit, if it does so without an error.
    pub(super) fn hear_hello_again(&mut self) -> Answer<()> {
        let process = self.process.as_mut().ok_or_else(ended)?;
        if let Err(stop) = process.receive(self.engine.step_timeout) {
            let has_quit = matches!(stop, Stop::Crashed(_)) && process.has_exited_well();
            self.discard();
            return if has_quit { Ok(()) } else { Err(stop) };
        }
        if process.reply() == self.greeting {
            return Ok(());
        }
        let stop = match self.reply(Reply::Unknown) {
            Ok(reply) if reply.get("protocol").is_some() => return Ok(()),
            Ok(_) => breach("a request was answered twice"),
            Err(stop) => stop,
        };
        // The reply to `hello` is still to come, and would pass for that to the next request.
        self.last_log = self.log();
        self.process = None;
        Err(stop)
    }

    pub(super) fn send(&mut self, requests: &str, count: usize) -> Answer<()> {
        self.process.as_mut().ok_or_else(ended)?.send(requests, count);
        Ok(())
    }

    pub(super) fn receive(&mut self, timeout: Duration) -> Answer<()> {
        let received = self.process.as_mut().ok_or_else(ended)?.receive(timeout);
        received.inspect_err(|_| self.discard())
    }

    pub(super) fn reply_bytes(&self) -> &[u8] {
        self.process.as_ref().map_or(&[], Process::reply)
    }

    /// The reply to `action`, or to a start, with the marks and violations that `quiver.toml` adds.
    pub(super) fn observation(
        &mut self,
        arrival: Arrival,
        action: Option<&Action>,
    ) -> Answer<Observation> {
        let logged = self.logged_violation();
        let reply = self.whole_reply()?;
        let mut seen =
            Observation::from_reply(&reply, arrival).map_err(|problem| self.broke(&problem))?;
        seen.violations.extend(logged);
        self.watcher.watch(&self.engine, action, &mut seen)?;
        Ok(seen)
    }

    fn reply(&mut self, kind: Reply) -> Answer<Json> {
        const QUOTED_BYTES: usize = 200;
        let process = self.process.as_mut().ok_or_else(ended)?;
        let parsed = str::from_utf8(process.reply())
            .map_err(|_| "a reply is not UTF-8".to_owned())
            .and_then(|text| match self.reader.parse(text) {
                Ok(reply @ Json::Object(_)) => Ok(reply),
                Ok(_) => Err("a reply is not a JSON object".to_owned()),
                Err(error) => Err(format!("a reply is not JSON: {error}")),
            });
        let reply = match parsed {
            Ok(reply) => reply,
            Err(problem) => {
                let beginning: Vec<u8> =
                    process.reply().iter().copied().take(QUOTED_BYTES).collect();
                process.log.push(&[b"the reply began: ", &beginning[..], b"\n"].concat());
                return Err(self.broke(&problem));
            }
        };
        if kind.inspect(&self.engine, &reply) && matches!(kind, Reply::Observation) {
            self.misspells = Some(true);
        }
        let reason =
            |name| reply.present(name).map(Json::label).filter(|reason| !reason.is_empty());
        if let Some(error) = reason("error") {
            self.history = History::Failed;
            return Err(Stop::Crashed(error));
        }
        reason("refused").map_or(Ok(reply.clone()), |why| Err(Stop::Refused(why)))
    }

    /// After a breach of the protocol, later replies cannot be trusted to match their requests.
    fn broke(&mut self, problem: &str) -> Stop {
        self.discard();
        breach(problem)
    }

    fn discard(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.log_unfinished_line();
            self.last_log = process.read_log();
        }
    }

    fn launch(&mut self) -> Result<()> {
        let engine = self.engine.clone();
        engine.ensure_built()?;
        let cannot_run = |error| engine.cannot_run(&engine.command[0], &error);
        if engine.batch.is_some() {
            engine.launcher().map_err(cannot_run)?;
            return self.adopt(None);
        }
        self.process = Some(Process::spawn(&engine).map_err(cannot_run)?);
        self.history = History::Fresh;
        let hello = self.greet(engine.start_timeout).map_err(|stop| {
            self.discard();
            let reason = match stop {
                Stop::Abort(error) => return error,
                Stop::TimedOut(silence) => format!(
                    "{silence} to hello (a reply is one line that starts with `@quiver `, and must be flushed)"
                ),
                other => other.to_string(),
            };
            Error::Launch { engine: self.engine.name.clone(), reason, log: self.last_log.clone() }
        })?;
        self.adopt(Some(hello))
    }

    fn greet(&mut self, timeout: Duration) -> Answer<Hello> {
        self.send(&hello_request(), 1)?;
        self.receive(timeout)?;
        self.greeting = self.reply_bytes().to_vec();
        Hello::from_reply(&self.reply(Reply::Hello)?).map_err(Stop::Crashed)
    }

    fn is_reusable(&mut self) -> Result<bool> {
        let Some(process) = &self.process else { return Ok(false) };
        let (awaited, timeout) = (process.awaited, self.engine.step_timeout);
        match self.history {
            History::Fresh => return Ok(true),
            _ if self.engine.fresh_process => return Ok(false),
            History::Played if awaited == 0 => return Ok(!process.has_stray_reply()),
            History::Played | History::Failed => {}
        }
        // The last game ended badly. Let its replies pass, and see that the process still answers.
        match (0..awaited)
            .try_for_each(|_| self.receive(timeout))
            .and_then(|()| self.greet(timeout))
        {
            Err(Stop::Abort(error)) => Err(error),
            greeted => Ok(greeted.is_ok()),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // A clean exit lets coverage tools and profilers in the engine write their results.
        self.close();
    }
}

impl Start {
    pub(super) fn arrival(&self) -> Arrival {
        if matches!(self, Self::Save(_)) { Arrival::Restored } else { Arrival::Played }
    }
}

impl Action {
    pub(super) fn arrival(&self) -> Arrival {
        if *self == Self::Undo { Arrival::Restored } else { Arrival::Played }
    }
}

fn breach(problem: &str) -> Stop {
    Stop::Crashed(format!("the engine broke the protocol: {problem}"))
}

fn ended() -> Stop {
    Stop::Crashed("the engine has ended".into())
}

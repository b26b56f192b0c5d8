//! Engines for which quiver does part of the work: it reads the state from a save, takes members
//! from the state, tries candidates, or runs a batch game. They go one step at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Session, ended};
use crate::engine::log::Log;
use crate::engine::near_miss::Reply;
use crate::engine::{Answer, Batch, Capability, Hello, Stop};
use crate::json::{Json, Reader};
use crate::play::{Action, Save, Start, Step};
use crate::random::Random;
use crate::{Engine, Error, Result};

/// What a session knows of the game in progress.
#[derive(Default)]
pub(super) struct Progress {
    /// Absent if the game is unknown.
    position: Option<Position>,
    /// Has the last state that was read from a save.
    reader: Reader,
    /// Another process, in which candidates are tried. A refusal may spoil the game.
    scout: Option<Box<Session>>,
    /// What a batch game printed when it was last run.
    pub log: Log,
}

struct Position {
    start: Start,
    /// Kept only for an engine with candidates.
    steps: Vec<Step>,
    is_start: bool,
    /// The engine's own, or an empty one for a batch game.
    reply: Json,
    save: Option<Save>,
    /// That save's, once it has been read.
    state: Option<Json>,
    tried: Tried,
}

/// What is known of the candidates at one position, since each try may cost a launch.
#[derive(Default)]
struct Tried {
    refused: BTreeMap<Json, bool>,
    runs: BTreeMap<Json, Run>,
}

/// What came of running a batch game, and what it printed.
type Run = (Answer<Save>, Log);

impl Engine {
    /// Whether its reply alone is not the observation, or is not all that a session must keep.
    pub(crate) fn is_stepwise(&self) -> bool {
        self.state.is_some() || !self.pointers.is_empty() || !self.decisions.is_empty()
    }
}

impl Session {
    /// Begins a game, up to the point where its observation can be read.
    pub(in crate::engine) fn begin(&mut self, start: &Start, seat: Option<&str>) -> Answer<()> {
        self.progress.position = None;
        let (reply, save) = if self.engine.batch.is_some() {
            self.hello()?;
            self.progress.log.clear();
            let save = match start {
                Start::Setup { setup, seed, .. } => Batch::first_save(&self.engine, setup, *seed)?,
                Start::Save(save) => save.clone(),
            };
            (Json::object([]), Some(save))
        } else {
            let request = self.opening_request(start, seat)?;
            self.send(&request, 1)?;
            self.receive(self.engine.start_timeout)?;
            if !self.engine.is_stepwise() {
                return Ok(());
            }
            self.reply_and_save()?
        };
        let (start, steps, tried) = (start.clone(), Vec::new(), Tried::default());
        self.progress.position =
            Some(Position { start, steps, is_start: true, reply, save, state: None, tried });
        Ok(())
    }

    /// Makes a step, up to the point where its observation can be read.
    pub(in crate::engine) fn advance(&mut self, step: &Step) -> Answer<()> {
        if self.engine.batch.is_some() {
            let Action::Decision(decision) = &step.action else {
                return self.require(Capability::Undo);
            };
            let tried = std::mem::take(&mut self.position()?.tried).runs.remove(decision);
            let (save, log) = tried.map_or_else(|| self.run_batch(decision), Ok)?;
            self.progress.log = log;
            let position = self.position()?;
            (position.save, position.state, position.is_start) = (Some(save?), None, false);
            return Ok(());
        }
        let before = self.progress.position.take();
        let request = self.step_request(step)?;
        self.send(&request, 1)?;
        self.receive(self.engine.step_timeout)?;
        if self.engine.is_stepwise() {
            let (reply, save) = self.reply_and_save()?;
            let mut before = before.ok_or_else(ended)?;
            before.steps.extend((!self.engine.decisions.is_empty()).then(|| step.clone()));
            let tried = Tried::default();
            self.progress.position =
                Some(Position { reply, save, state: None, is_start: false, tried, ..before });
        }
        Ok(())
    }

    /// The reply to the last start or step, with all that `quiver.toml` has quiver fill in.
    pub(super) fn whole_reply(&mut self) -> Answer<Json> {
        if !self.engine.is_stepwise() {
            return self.reply(Reply::Observation);
        }
        let (engine, state) = (self.engine.clone(), self.saved_state()?);
        let position = self.position()?;
        let mut reply = position.reply.clone();
        if let (Json::Object(members), Some(state)) = (&mut reply, state) {
            members.edit([("state", Some(state))]);
        }
        engine.pointers.iter().try_for_each(|it| it.apply(&mut reply, position.is_start))?;
        Ok(reply)
    }

    /// The save from which the state was read. Asking for another might give other bytes.
    pub(super) fn known_save(&self) -> Option<Save> {
        self.progress.position.as_ref()?.save.clone()
    }

    /// One of `decisions` that the game does not refuse. One that crashes it is worth playing.
    pub(super) fn suggest_candidate(&mut self, seed: i128) -> Answer<Option<Json>> {
        let mut random = Random::new(seed as u64, 0);
        if let Some(legal) = self.position()?.reply.get("legal").and_then(Json::as_array) {
            return Ok(random.pick(legal));
        }
        let mut left = self.engine.decisions.clone();
        while !left.is_empty() {
            let candidate = left.swap_remove(random.below(left.len()));
            let known = self.position()?.tried.refused.get(&candidate).copied();
            let is_refused = known.map_or_else(|| self.refuses(&candidate), Ok)?;
            self.position()?.tried.refused.insert(candidate.clone(), is_refused);
            if !is_refused {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Finds out without leaving the position.
    fn refuses(&mut self, decision: &Json) -> Answer<bool> {
        if self.engine.batch.is_some() {
            let run = self.run_batch(decision)?;
            let is_refused = matches!(run.0, Err(Stop::Refused(_)));
            self.position()?.tried.runs.insert(decision.clone(), run);
            return Ok(is_refused);
        }
        let Progress { position, scout, .. } = &mut self.progress;
        let here = position.as_ref().ok_or_else(ended)?;
        let scout = scout.get_or_insert_with(|| Session::new(&self.engine).into());
        let behind = scout.progress.position.as_ref();
        let behind =
            behind.filter(|it| it.start == here.start && here.steps.starts_with(&it.steps));
        let made = match behind {
            Some(behind) => behind.steps.len(),
            None => scout.begin(&here.start, None).map(|()| 0)?,
        };
        here.steps[made..].iter().try_for_each(|step| scout.advance(step))?;
        match scout.advance(&Step::decision(decision.clone())) {
            Err(abort @ Stop::Abort(_)) => Err(abort),
            answer => Ok(matches!(answer, Err(Stop::Refused(_)))),
        }
    }

    fn run_batch(&mut self, decision: &Json) -> Answer<Run> {
        let (engine, state) = (self.engine.clone(), self.saved_state()?);
        let (Some(batch), Some(save), Some(state)) = (&engine.batch, self.known_save(), state)
        else {
            return Err(ended());
        };
        let mut log = Log::failing_on(&engine.fail_on_log);
        match batch.play(&engine, (&save, &state), decision, &mut log) {
            Err(abort @ Stop::Abort(_)) => Err(abort),
            next => Ok((next, log)),
        }
    }

    fn reply_and_save(&mut self) -> Answer<(Json, Option<Save>)> {
        let reply = self.reply(Reply::Observation)?;
        match self.engine.state.is_some().then(|| self.save()).transpose() {
            // It must not pass for a refusal of the decision.
            Err(Stop::Refused(why)) => Err(Stop::Crashed(format!(
                "the engine refused to save, and its state is read from its save: {why}"
            ))),
            save => Ok((reply, save?)),
        }
    }

    fn saved_state(&mut self) -> Answer<Option<Json>> {
        let Progress { position, reader, .. } = &mut self.progress;
        let position = position.as_mut().ok_or_else(ended)?;
        if let (None, Some(how), Some(save)) = (&position.state, &self.engine.state, &position.save)
        {
            let was_given = position.is_start && self.engine.batch.is_some();
            position.state = Some(match how.read(&self.engine, save, reader) {
                // No game has crashed: the file is not one of its saves.
                Err(Stop::Crashed(problem)) if was_given => return Err(Stop::Refused(problem)),
                state => state?,
            });
        }
        Ok(position.state.clone())
    }

    fn position(&mut self) -> Answer<&mut Position> {
        self.progress.position.as_mut().ok_or_else(ended)
    }

    /// Takes what the engine says of itself, or `None` for a batch game, and adds what quiver does.
    pub(super) fn adopt(&mut self, hello: Option<Hello>) -> Result<()> {
        let engine = self.engine.clone();
        let mut hello = hello.unwrap_or_else(|| Hello {
            name: engine.name.clone(),
            can: vec![Capability::Save.name().into()],
            ..Hello::default()
        });
        if hello.phases.is_empty() {
            hello.phases.clone_from(&engine.phases);
        }
        if engine.state.is_some() && !hello.can(Capability::Save) {
            self.discard();
            let reason = "`state` is set, but the engine does not list `save` in `can`".into();
            return Err(Error::Launch { engine: engine.name.clone(), reason, log: String::new() });
        }
        self.tries_candidates = !engine.decisions.is_empty() && !hello.can(Capability::Suggest);
        hello.can.extend(self.tries_candidates.then(|| Capability::Suggest.name().into()));
        self.hello = Arc::new(hello);
        Ok(())
    }
}

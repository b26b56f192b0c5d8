//! Quiver's end of the conversation, which a game with a loop of its own asks for decisions.

use std::fmt::Display;
use std::io::{self, BufRead, Write};

use serde::Serialize;
use serde_json::Value;

use crate::debugging::Stop;
use crate::wire::{Observed, Op, Request, read};
use crate::{Engine, MARKER, Observation, Rejection, Result, Step, panics, queries, writer};

/// Stands in for the person at the keyboard, in [`Engine::run`].
pub struct Player<'a> {
    /// The dice and marks of the step being played.
    pub step: Step,
    /// Whether the engine overrides [`Engine::run`].
    pub(crate) has_loop: bool,
    pub(crate) stop: Stop,
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
    reply: Vec<u8>,
    refusal: Option<Rejection>,
    /// Whether a request is waiting for its reply. If none is, the game has been abandoned.
    owes_reply: bool,
    /// A request that can be answered only once the game's loop has returned.
    put_back: Option<String>,
    broken: Option<io::Error>,
}

impl<'a> Player<'a> {
    /// Reports the position, and waits for the next decision.
    ///
    /// `phase`, unless it is empty, and `choices` take the place of the observation's `phase` and
    /// `legal`. A decision that is not among the choices is refused for you.
    ///
    /// Pass an error on with `?`: it means that Quiver has finished with this game.
    pub fn ask<E: Engine>(
        &mut self,
        game: &E,
        phase: &str,
        choices: Option<&[E::Decision]>,
    ) -> Result<E::Decision> {
        let choices: Option<Vec<Value>> =
            choices.map(|all| all.iter().map(as_value).collect()).transpose()?;
        if self.owes_reply {
            let outcome = panics::catch(|| self.report(game.observe(), phase, choices.as_deref()));
            self.send(outcome);
            while let Some(line) = self.next_request() {
                let outcome = panics::catch(|| self.answer(game, &line, choices.as_deref()));
                match outcome {
                    Ok(Some(decision)) => return Ok(decision),
                    _ if !self.owes_reply => break,
                    _ => self.send(outcome.map(drop)),
                }
            }
        }
        Err(Rejection::error("Quiver has finished with this game"))
    }

    /// Refuses the last decision. The game then asks again, as it would ask a person.
    pub fn refuse(&mut self, why: impl Display) {
        self.refusal.get_or_insert(Rejection::refused(why));
    }

    /// Answers a request that arrives during a question, and gives its decision if it has one.
    fn answer<E: Engine>(
        &mut self,
        game: &E,
        line: &str,
        choices: Option<&[Value]>,
    ) -> Result<Option<E::Decision>> {
        let mut request: Request = serde_json::from_str(line)?;
        match request.op {
            Op::Start | Op::Load | Op::Undo => {
                (self.put_back, self.owes_reply) = (Some(line.into()), false);
                Ok(None)
            }
            Op::Apply => {
                self.begin_step(&mut request);
                let decision = read("decision", request.decision, "null")?;
                match choices {
                    Some(choices) if !choices.contains(&as_value(&decision)?) => {
                        Err(Rejection::refused("that is not one of the choices"))
                    }
                    _ => Ok(Some(decision)),
                }
            }
            _ => queries::answer(Some(game), request, &mut self.reply).map(|()| None),
        }
    }

    pub(crate) fn new(input: &'a mut dyn BufRead, output: &'a mut dyn Write, stop: Stop) -> Self {
        Self {
            step: Step::default(),
            has_loop: false,
            stop,
            input,
            output,
            reply: MARKER.into(),
            refusal: None,
            owes_reply: false,
            put_back: None,
            broken: None,
        }
    }

    pub(crate) fn next_request(&mut self) -> Option<String> {
        let mut line = self.put_back.take().unwrap_or_default();
        while line.trim().is_empty() && self.broken.is_none() {
            match self.input.read_line(&mut line) {
                Ok(0) => return None,
                Ok(_) => {}
                Err(error) => self.broken = Some(error),
            }
        }
        self.owes_reply = self.broken.is_none();
        self.owes_reply.then_some(line)
    }

    pub(crate) fn begin_step(&mut self, request: &mut Request) {
        self.stop.if_before(request.op);
        let (faces, purposes) = (request.rolls.take(), request.rolls_for.take());
        self.step = Step::with_rolls_for(faces.unwrap_or_default(), purposes.unwrap_or_default());
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        !self.owes_reply
    }

    pub(crate) fn reply(&mut self) -> &mut Vec<u8> {
        &mut self.reply
    }

    /// Writes the observation as the reply, unless the game has refused the decision.
    pub(crate) fn report(
        &mut self,
        seen: Observation<impl Serialize, impl Serialize>,
        phase: &str,
        choices: Option<&[Value]>,
    ) -> Result<()> {
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        let seen = if phase.is_empty() { seen } else { seen.phase(phase) };
        let Some(choices) = choices else {
            return Ok(writer::append(&mut self.reply, &Observed::new(seen, &self.step))?);
        };
        let Observation { phase, to_act, state, result, violations, .. } = seen;
        let legal = Some(choices.to_vec());
        let seen = Observation { phase, to_act, state, result, legal, violations };
        Ok(writer::append(&mut self.reply, &Observed::new(seen, &self.step))?)
    }

    /// Sends the reply that has been written, or the rejection in its place.
    pub(crate) fn send(&mut self, outcome: Result<()>) {
        if self.owes_reply {
            self.broken = self.write_reply(outcome).err();
        }
        self.reply.truncate(MARKER.len());
        (self.owes_reply, self.refusal) = (false, None);
    }

    fn write_reply(&mut self, outcome: Result<()>) -> io::Result<()> {
        if let Err(rejection) = outcome {
            self.reply.truncate(MARKER.len());
            serde_json::to_writer(&mut self.reply, &with_reason(rejection))?;
        }
        // Half a line that the game printed belongs in the log of this step.
        let _ = io::stdout().flush();
        self.reply.push(b'\n');
        self.output.write_all(&self.reply)?;
        self.output.flush()
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.broken.map_or(Ok(()), Err)
    }
}

/// Through our own writer, since `serde_json::to_value` would turn NaN into null.
fn as_value(decision: &impl serde::Serialize) -> Result<Value> {
    let mut text = Vec::new();
    writer::append(&mut text, decision)?;
    Ok(serde_json::from_slice(&text)?)
}

/// The protocol takes an empty reason for no rejection at all.
fn with_reason(mut rejection: Rejection) -> Rejection {
    let (Rejection::Refused(reason) | Rejection::Error(reason)) = &mut rejection;
    if reason.is_empty() {
        reason.push_str("no reason given");
    }
    rejection
}

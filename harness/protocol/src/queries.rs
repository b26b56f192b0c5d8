//! Answers the requests that change nothing, which may also come while a game waits for a decision.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::wire::{Op, Request, Save, Suggestion};
use crate::{Engine, Mirror, Rejection, Result, writer};

pub fn answer<E: Engine>(game: Option<&E>, request: Request, reply: &mut Vec<u8>) -> Result<()> {
    match request.op {
        Op::Hello => write(reply, E::hello()),
        Op::Picture => write(reply, current(game)?.picture()?),
        Op::Suggest => {
            let decision = current(game)?.suggest(request.seed.unwrap_or(1))?;
            write(reply, Suggestion { decision })
        }
        Op::Save => {
            let bytes = current(game)?.save()?;
            let Some(path) = request.file else { return write(reply, Save::from(bytes)) };
            std::fs::write(path, bytes)?;
            write(reply, json!({}))
        }
        Op::Mirror => {
            let (what, value) = mirror_subject(request)?;
            write(reply, BTreeMap::from([(what, E::mirror(game, what, value)?)]))
        }
        Op::Start | Op::Load | Op::Apply | Op::Undo => unreachable!("a step is no query"),
    }
}

pub fn current<G>(game: Option<G>) -> Result<G> {
    game.ok_or_else(|| Rejection::error("no game is in progress: start or load one"))
}

fn mirror_subject(request: Request) -> Result<(Mirror, Value)> {
    let (what, text) = match request {
        Request { save: Some(save), .. } => return Ok((Mirror::Save, save.into())),
        Request { setup: Some(text), .. } => (Mirror::Setup, text),
        Request { decision: Some(text), .. } => (Mirror::Decision, text),
        Request { observation: Some(text), .. } => (Mirror::Observation, text),
        _ => return Err(Rejection::error("mirror needs setup, save, decision or observation")),
    };
    Ok((what, serde_json::from_str(text.get())?))
}

fn write(reply: &mut Vec<u8>, value: impl Serialize) -> Result<()> {
    Ok(writer::append(reply, &value)?)
}

//! Answers Quiver's requests for an [`Engine`].

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::debugging::{REPLIES, REQUESTS, Stop, variable};
use crate::wire::{Observed, Op, Request, Save, Suggestion};
use crate::{Engine, MARKER, Mirror, Rejection, Result, Step, panics, writer};

/// Speaks the protocol on standard input and output until the input closes.
///
/// A panic becomes an `error` reply. The game may print what it likes: that becomes its log.
///
/// Under `quiver debug`, requests come from the file that `QUIVER_REQUESTS` names.
pub fn serve<E: Engine>() -> io::Result<()> {
    let Some(requests) = variable(REQUESTS) else {
        return serve_on::<E>(io::stdin().lock(), claim_stdout()?);
    };
    let requests = BufReader::new(File::open(requests)?);
    let stop = Stop::from_environment();
    match variable(REPLIES) {
        Some(replies) => answer_all::<E>(requests, File::create(replies)?, stop),
        None => answer_all::<E>(requests, claim_stdout()?, stop),
    }
}

/// Like [`serve`], on any streams.
pub fn serve_on<E: Engine>(input: impl BufRead, output: impl Write) -> io::Result<()> {
    answer_all::<E>(input, output, Stop::default())
}

fn answer_all<E: Engine>(
    input: impl BufRead,
    mut output: impl Write,
    mut stop: Stop,
) -> io::Result<()> {
    let mut game: Option<E> = None;
    let mut reply = Vec::from(MARKER);
    for line in input.lines() {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        if let Err(rejection) = panics::catch(|| answer(&mut game, &line, &mut reply, &mut stop)) {
            reply.truncate(MARKER.len());
            serde_json::to_writer(&mut reply, &with_reason(rejection))?;
        }
        // Half a line that the game printed belongs in the log of this step.
        let _ = io::stdout().flush();
        reply.push(b'\n');
        output.write_all(&reply)?;
        output.flush()?;
        reply.truncate(MARKER.len());
    }
    Ok(())
}

/// Keeps standard output for replies, and sends all other printing, C's too, to standard error.
#[cfg(unix)]
fn claim_stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;

    io::stdout().flush()?;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(File::from(replies))
}

/// One `write_all` holds the lock on standard output, so no `print!` can land inside a reply.
#[cfg(not(unix))]
fn claim_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}

/// The protocol takes an empty reason for no rejection at all.
fn with_reason(mut rejection: Rejection) -> Rejection {
    let (Rejection::Refused(reason) | Rejection::Error(reason)) = &mut rejection;
    if reason.is_empty() {
        reason.push_str("no reason given");
    }
    rejection
}

fn answer<E: Engine>(
    game: &mut Option<E>,
    line: &str,
    reply: &mut Vec<u8>,
    stop: &mut Stop,
) -> Result<()> {
    let mut request: Request = serde_json::from_str(line)?;
    stop.if_before(request.op);
    let mut step = Step::with_rolls(request.rolls.take().unwrap_or_default());
    let seed = request.seed.unwrap_or(1);
    match request.op {
        Op::Start | Op::Load => {
            *game = None;
            let mut new = match request.op {
                Op::Start => E::start(read("setup", request.setup, "{}")?, seed, &mut step)?,
                _ => E::load(&request.take_save()?)?,
            };
            if let Some(seat) = &request.seat {
                new.take_seat(seat)?;
            }
            *game = Some(new);
        }
        Op::Apply => {
            current(game)?.apply(read("decision", request.decision, "null")?, &mut step)?
        }
        Op::Undo => current(game)?.undo()?,
        Op::Hello => return write(reply, E::hello()),
        Op::Picture => return write(reply, current(game)?.picture()?),
        Op::Suggest => return write(reply, Suggestion { decision: current(game)?.suggest(seed)? }),
        Op::Save => {
            let bytes = current(game)?.save()?;
            let Some(path) = request.file else { return write(reply, Save::from(bytes)) };
            std::fs::write(path, bytes)?;
            return write(reply, json!({}));
        }
        Op::Mirror => {
            let (what, value) = mirror_subject(request)?;
            return write(reply, BTreeMap::from([(what, E::mirror(game.as_ref(), what, value)?)]));
        }
    }
    write(reply, Observed::new(current(game)?.observe(), &step))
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

fn current<E>(game: &mut Option<E>) -> Result<&mut E> {
    game.as_mut().ok_or_else(|| Rejection::error("no game is in progress: start or load one"))
}

/// A value of the wrong shape is an error, not a refusal: a misspelt `refuse` line must not pass.
fn read<T: DeserializeOwned>(member: &str, text: Option<&RawValue>, absent: &str) -> Result<T> {
    serde_json::from_str(text.map_or(absent, RawValue::get))
        .map_err(|error| Rejection::error(format!("cannot read the {member}: {error}")))
}

fn write(reply: &mut Vec<u8>, value: impl Serialize) -> Result<()> {
    Ok(writer::append(reply, &value)?)
}

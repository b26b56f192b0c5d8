//! Answers Quiver's requests for an [`Engine`].

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};

use crate::debugging::{REPLIES, REQUESTS, Stop, variable};
use crate::queries::{self, current};
use crate::wire::{Op, Request, read};
use crate::{Engine, Player, Rejection, Result, panics};

/// Speaks the protocol on standard input and output until the input closes.
///
/// A panic becomes an `error` reply. The game may print what it likes: that becomes its log.
///
/// Under `quiver debug`, requests come from the file that `QUIVER_REQUESTS` names.
pub fn serve<E: Engine>() -> io::Result<()> {
    panics::watch_other_threads();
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
    mut input: impl BufRead,
    mut output: impl Write,
    stop: Stop,
) -> io::Result<()> {
    let mut game: Option<E> = None;
    let mut player = Player::new(&mut input, &mut output, stop);
    while let Some(line) = player.next_request() {
        let outcome = panics::catch(|| answer(&mut game, &line, &mut player));
        player.send(outcome);
    }
    player.finish()
}

fn answer<E: Engine>(game: &mut Option<E>, line: &str, player: &mut Player) -> Result<()> {
    let mut request: Request = serde_json::from_str(line)?;
    player.begin_step(&mut request);
    match request.op {
        Op::Start | Op::Load => {
            *game = None;
            *game = Some(begin(request, player)?);
            run(game, player)?;
        }
        Op::Undo => {
            current(game.as_mut())?.undo()?;
            run(game, player)?;
        }
        Op::Apply => {
            let game = current(game.as_mut())?;
            if player.has_loop {
                return Err(Rejection::refused("the game is over"));
            }
            game.apply(read("decision", request.decision, "null")?, &mut player.step)?;
        }
        _ => return queries::answer(game.as_ref(), request, player.reply()),
    }
    let mut seen = current(game.as_ref())?.observe();
    if player.has_loop {
        seen.result.get_or_insert("over".into());
    }
    player.report(seen, "", None)
}

fn begin<E: Engine>(mut request: Request, player: &mut Player) -> Result<E> {
    let mut game = if let Op::Start = request.op {
        let setup = read("setup", request.setup, "{}")?;
        E::start(setup, request.seed.unwrap_or(1), &mut player.step)?
    } else {
        let mut game = E::load(&request.take_save()?)?;
        if let Some(seed) = request.seed {
            game.reseed(seed);
        }
        game
    };
    if let Some(seat) = &request.seat {
        game.take_seat(seat)?;
    }
    Ok(game)
}

/// Runs the game's own loop, if it has one. A loop that fails takes its game with it.
fn run<E: Engine>(game: &mut Option<E>, player: &mut Player) -> Result<()> {
    let mut playing = current(game.take())?;
    player.has_loop = true;
    let outcome = playing.run(player);
    if outcome.is_ok() || player.is_abandoned() {
        *game = Some(playing);
    }
    outcome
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

/// Keeps standard output for replies, and sends all other printing to standard error.
#[cfg(windows)]
fn claim_stdout() -> io::Result<impl Write> {
    use filedescriptor::{FileDescriptor, StdioDescriptor};

    io::stdout().flush()?;
    FileDescriptor::redirect_stdio(&io::stderr(), StdioDescriptor::Stdout).map_err(io::Error::other)
}

/// One `write_all` holds the lock on standard output, so no `print!` can land inside a reply.
#[cfg(not(any(unix, windows)))]
fn claim_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}

//! What `reload` asks beyond the observations, at a few steps of a play: that a save does not keep
//! growing by being reloaded, and that the bot suggests the same in the loaded game.

use std::collections::BTreeSet;

use quiver_replay::Json;
use quiver_replay::engine::{Answer, Session, Stop};
use quiver_replay::play::{Save, Start};

use crate::audit::trace::{Checking, Counts, Refusals, Spot, Trace, follow, logged};

/// Steps that are spread over the play. The first in each phase is taken too.
const SPREAD: usize = 4;
/// A save may settle, or gain a digit. It keeps growing if it does so this many times in a row.
const RELOADS: usize = 8;
/// A bot may ignore its seed. One that gives an answer this often in a row is taken to be steady.
const ASKS: usize = 16;
const SEED: i128 = 1;

pub(super) fn check(
    trace: &Trace,
    main: &mut Session,
    other: &mut Session,
    counts: &mut Counts,
    refusals: &mut Refusals,
) -> Checking {
    let (stride, mut phases) = (trace.seen.len().div_ceil(SPREAD), BTreeSet::new());
    let has_bot = crate::audit::has_own_bot(main)?;
    for (step, seen) in trace.seen.iter().enumerate() {
        follow(main, trace.at(step, "in a game whose bot is asked"))?;
        if !phases.insert(seen.phase()) && step % stride != 0 {
            continue;
        }
        let save = refusals.ask((step, 0), || main.save());
        let Some(save) = logged(main, trace.at(step, "saving").answer(save))? else { continue };
        counts.compared += 1;
        stops_growing(trace.at(step, "saving and loading"), other, &save)?;
        if has_bot && seen.result().is_none() {
            let asked = refusals.ask((step, 1), || main.suggest(SEED));
            let Some(asked) = logged(main, trace.at(step, "asking the bot").answer(asked))? else {
                continue;
            };
            counts.compared += 1;
            let checked = suggests_alike(trace, step, other, save, asked);
            logged(other, checked)?;
        }
    }
    Ok(())
}

pub(super) fn stops_growing(spot: Spot, session: &mut Session, save: &Save) -> Checking {
    /// Going on would only fill memory.
    const PLAIN_GROWTH: usize = 8;
    let (mut sizes, mut save) = (vec![save.len()], save.clone());
    while sizes.len() <= RELOADS && (sizes.len() <= 2 || save.len() < PLAIN_GROWTH * sizes[1]) {
        let size = save.len();
        let again = session.start(&Start::Save(save)).and_then(|_| unless_refused(session.save()));
        match logged(session, spot.answer(again))? {
            Some(again) if again.len() > size => save = again,
            _ => return Ok(()),
        }
        sizes.push(save.len());
    }
    let mut failure = spot.violation("the save grows each time that it is loaded and saved again");
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    failure.message += &format!("\nIts bytes: {}", sizes.join(", "));
    failure.signature.phase = None;
    Err(spot.fail(failure))
}

fn suggests_alike(
    trace: &Trace,
    step: usize,
    session: &mut Session,
    save: Save,
    before: Option<Json>,
) -> Checking {
    let spot = trace.at(step, "asking the bot after a reload");
    let after =
        spot.answer(session.start(&Start::Save(save)).and_then(|_| session.suggest(SEED)))?;
    if after == before || !spot.answer(is_steady(session, &after))? {
        return Ok(());
    }
    // The save is to blame only if this same process agrees with the first once it has replayed.
    spot.answer(session.restore(&trace.play.start, &trace.steps()[..step]))?;
    if !spot.answer(is_steady(session, &before))? {
        return Ok(());
    }
    let mut failure =
        spot.violation("it suggests another decision than in the game that was saved");
    let [before, after] =
        [before, after].map(|it| it.map_or("nothing".into(), |it| it.canonical()));
    failure.message += &format!("\n{before} before the save, and {after} after the load");
    failure.signature.phase = None;
    Err(spot.fail(failure))
}

fn is_steady(session: &mut Session, suggestion: &Option<Json>) -> Answer<bool> {
    for _ in 0..ASKS {
        if session.suggest(SEED)? != *suggestion {
            return Ok(false);
        }
    }
    Ok(true)
}

fn unless_refused<T>(answer: Answer<T>) -> Answer<Option<T>> {
    if matches!(answer, Err(Stop::Refused(_))) { Ok(None) } else { answer.map(Some) }
}

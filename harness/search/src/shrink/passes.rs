//! What to try dropping, the cheapest and most promising first.

use std::ops::Range;

use super::lists;
use super::shrinker::Shrinker;
use quiver_replay::Result;

/// How far apart, in steps or turns, the thorough passes look for things to drop together.
const REACH: usize = 24;

type Pass = fn(&mut Shrinker) -> Result<()>;

/// Each pass runs only when those before it can do no more.
pub(super) fn run(shrinker: &mut Shrinker) -> Result<()> {
    const PASSES: [Pass; 8] =
        [undone, halves, turns, items, short_runs, pairs, pairs_of_turns, swaps];
    let mut next = 0;
    while next < PASSES.len() && !shrinker.is_spent() {
        let before = shrinker.size();
        PASSES[next](shrinker)?;
        next = if shrinker.size() < before { 0 } else { next + 1 };
    }
    Ok(())
}

/// Every decision that was taken back, with its undo.
fn undone(shrinker: &mut Shrinker) -> Result<()> {
    let (mut standing, mut runs) = (Vec::new(), Vec::new());
    for at in 0..shrinker.len().saturating_sub(1) {
        if shrinker.is_undo(at) {
            runs.extend(standing.pop().map(|decision| decision..at + 1));
        } else {
            standing.push(at);
        }
    }
    if !runs.is_empty() {
        shrinker.drop_runs(&runs)?;
    }
    Ok(())
}

/// Halves of the play, then quarters, down to single steps, rounded to whole turns where possible.
fn halves(shrinker: &mut Shrinker) -> Result<()> {
    let mut size = shrinker.len();
    while size > 1 {
        size = size.min(shrinker.len()).div_ceil(2);
        let mut from = 0;
        while from + 1 < shrinker.len() && !shrinker.is_spent() {
            // The last step is nearly always the one that fails.
            let end = (from + size).min(shrinker.len() - 1);
            let whole_turns = (from + 1..=end).rev().find(|&to| shrinker.are_alike(from, to));
            let to = whole_turns.filter(|to| 2 * (to - from) >= end - from).unwrap_or(end);
            if !drop_run(shrinker, from..to)? {
                from = to;
            }
        }
    }
    Ok(())
}

/// From each step to each of the next few places where the same people decide in the same phase.
fn turns(shrinker: &mut Shrinker) -> Result<()> {
    const MOST_TURNS: usize = 4;
    at_each_step(shrinker, |shrinker, from| {
        let ends = (from + 1..shrinker.len()).filter(|&to| shrinker.are_alike(from, to));
        ends.take(MOST_TURNS).map(|to| [from..to, 0..0]).collect()
    })
}

/// Items of the lists in each decision, such as a turn's orders. The last decision goes first,
/// since an early order cannot be dropped while later ones depend on it.
fn items(shrinker: &mut Shrinker) -> Result<()> {
    for at in (0..shrinker.len()).rev() {
        let mut list = 0;
        while let Some(length) = shrinker.decision(at).and_then(|it| lists::length(it, list)) {
            if shrinker.is_spent() {
                return Ok(());
            }
            items_of(shrinker, at, list, length)?;
            list += 1;
        }
    }
    Ok(())
}

/// All of them, then halves, down to one.
fn items_of(shrinker: &mut Shrinker, at: usize, list: usize, mut size: usize) -> Result<()> {
    while size > 0 {
        let mut from = 0;
        while let Some(shorter) =
            shrinker.decision(at).and_then(|it| lists::without(it, list, from..from + size))
        {
            if !shrinker.replace(at, shorter)? {
                from += size;
            }
        }
        size /= 2;
    }
    Ok(())
}

fn short_runs(shrinker: &mut Shrinker) -> Result<()> {
    at_each_step(shrinker, |shrinker, from| {
        (from + 1..=shrinker.len()).take(REACH).map(|to| [from..to, 0..0]).collect()
    })
}

/// Two steps that only go together, such as taking something and putting it back.
fn pairs(shrinker: &mut Shrinker) -> Result<()> {
    at_each_step(shrinker, |shrinker, first| {
        let seconds = (first + 2..shrinker.len()).take(REACH);
        seconds.map(|second| [first..first + 1, second..second + 1]).collect()
    })
}

fn pairs_of_turns(shrinker: &mut Shrinker) -> Result<()> {
    at_each_step(shrinker, |shrinker, from| {
        let Some(first) = turn_from(shrinker, from) else { return Vec::new() };
        let seconds = (first.end + 1..shrinker.len()).filter_map(|from| turn_from(shrinker, from));
        seconds.take(REACH).map(|second| [first.clone(), second]).collect()
    })
}

/// A turn may be needed only to make up for a step that was kept in place of a harmless one.
fn swaps(shrinker: &mut Shrinker) -> Result<()> {
    if shrinker.len() > REACH {
        return Ok(());
    }
    let turns: Vec<_> = (0..shrinker.len()).filter_map(|from| turn_from(shrinker, from)).collect();
    for at in 0..shrinker.len() {
        for stand_in in shrinker.stand_ins(at) {
            for turn in turns.iter().filter(|turn| !turn.contains(&at)) {
                if shrinker.drop_and_swap(turn.clone(), at, stand_in)? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

fn turn_from(shrinker: &Shrinker, from: usize) -> Option<Range<usize>> {
    (from + 1..shrinker.len()).find(|&to| shrinker.are_alike(from, to)).map(|to| from..to)
}

/// Tries each attempt that `attempts` gives for a step, and stays at the step while one works.
fn at_each_step(
    shrinker: &mut Shrinker,
    attempts: impl Fn(&Shrinker, usize) -> Vec<[Range<usize>; 2]>,
) -> Result<()> {
    let mut at = 0;
    'steps: while at < shrinker.len() && !shrinker.is_spent() {
        for runs in attempts(shrinker, at) {
            if shrinker.drop_runs(&runs)? {
                continue 'steps;
            }
        }
        at += 1;
    }
    Ok(())
}

fn drop_run(shrinker: &mut Shrinker, run: Range<usize>) -> Result<bool> {
    shrinker.drop_runs(&[run])
}

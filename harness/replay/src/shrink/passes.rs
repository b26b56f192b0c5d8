//! What to try dropping, the cheapest and most promising first.

use std::ops::Range;

use super::search::Search;
use crate::Result;

/// How far apart, in steps or turns, the thorough passes look for things to drop together.
const REACH: usize = 24;

type Pass = fn(&mut Search) -> Result<()>;

/// Each pass runs only when those before it can do no more.
pub(super) fn run(search: &mut Search) -> Result<()> {
    const PASSES: [Pass; 7] = [undone, halves, turns, short_runs, pairs, pairs_of_turns, swaps];
    let mut next = 0;
    while next < PASSES.len() && !search.is_spent() {
        let before = search.len();
        PASSES[next](search)?;
        next = if search.len() < before { 0 } else { next + 1 };
    }
    Ok(())
}

/// Every decision that was taken back, with its undo.
fn undone(search: &mut Search) -> Result<()> {
    let (mut standing, mut runs) = (Vec::new(), Vec::new());
    for at in 0..search.len().saturating_sub(1) {
        if search.is_undo(at) {
            runs.extend(standing.pop().map(|decision| decision..at + 1));
        } else {
            standing.push(at);
        }
    }
    if !runs.is_empty() {
        search.drop_runs(&runs)?;
    }
    Ok(())
}

/// Halves of the play, then quarters, down to single steps, rounded to whole turns where possible.
fn halves(search: &mut Search) -> Result<()> {
    let mut size = search.len();
    while size > 1 {
        size = size.min(search.len()).div_ceil(2);
        let mut from = 0;
        while from + 1 < search.len() && !search.is_spent() {
            // The last step is nearly always the one that fails.
            let end = (from + size).min(search.len() - 1);
            let whole_turns = (from + 1..=end).rev().find(|&to| search.are_alike(from, to));
            let to = whole_turns.filter(|to| 2 * (to - from) >= end - from).unwrap_or(end);
            if !drop_run(search, from..to)? {
                from = to;
            }
        }
    }
    Ok(())
}

/// From each step to each of the next few places where the same people decide in the same phase.
fn turns(search: &mut Search) -> Result<()> {
    const MOST_TURNS: usize = 4;
    at_each_step(search, |search, from| {
        let ends = (from + 1..search.len()).filter(|&to| search.are_alike(from, to));
        ends.take(MOST_TURNS).map(|to| [from..to, 0..0]).collect()
    })
}

fn short_runs(search: &mut Search) -> Result<()> {
    at_each_step(search, |search, from| {
        (from + 1..=search.len()).take(REACH).map(|to| [from..to, 0..0]).collect()
    })
}

/// Two steps that only go together, such as taking something and putting it back.
fn pairs(search: &mut Search) -> Result<()> {
    at_each_step(search, |search, first| {
        let seconds = (first + 2..search.len()).take(REACH);
        seconds.map(|second| [first..first + 1, second..second + 1]).collect()
    })
}

fn pairs_of_turns(search: &mut Search) -> Result<()> {
    at_each_step(search, |search, from| {
        let Some(first) = turn_from(search, from) else { return Vec::new() };
        let seconds = (first.end + 1..search.len()).filter_map(|from| turn_from(search, from));
        seconds.take(REACH).map(|second| [first.clone(), second]).collect()
    })
}

/// A turn may be needed only to make up for a step that was kept in place of a harmless one.
fn swaps(search: &mut Search) -> Result<()> {
    if search.len() > REACH {
        return Ok(());
    }
    let turns: Vec<_> = (0..search.len()).filter_map(|from| turn_from(search, from)).collect();
    for at in 0..search.len() {
        for stand_in in search.stand_ins(at) {
            for turn in turns.iter().filter(|turn| !turn.contains(&at)) {
                if search.drop_and_swap(turn.clone(), at, stand_in)? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

fn turn_from(search: &Search, from: usize) -> Option<Range<usize>> {
    (from + 1..search.len()).find(|&to| search.are_alike(from, to)).map(|to| from..to)
}

/// Tries each attempt that `attempts` gives for a step, and stays at the step while one works.
fn at_each_step(
    search: &mut Search,
    attempts: impl Fn(&Search, usize) -> Vec<[Range<usize>; 2]>,
) -> Result<()> {
    let mut at = 0;
    'steps: while at < search.len() && !search.is_spent() {
        for runs in attempts(search, at) {
            if search.drop_runs(&runs)? {
                continue 'steps;
            }
        }
        at += 1;
    }
    Ok(())
}

fn drop_run(search: &mut Search, run: Range<usize>) -> Result<bool> {
    search.drop_runs(&[run])
}

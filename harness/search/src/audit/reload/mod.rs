//! `reload`: a game saved at any step and loaded in another process goes on as if nothing happened.

mod spots;

use super::trace::{Checking, Counts, Halt, Refusals, Trace, follow, logged};
use quiver_replay::Observation;
use quiver_replay::engine::{Capability, Pace, Session};
use quiver_replay::play::{Action, Start, Step};

/// How many further steps each loaded game is compared for.
const LOOK_AHEAD: usize = 8;

pub(super) fn check(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    if main.hello()?.can(Capability::Reseed) {
        with_no_generator(trace, main, others, counts)?;
    } else {
        with_its_generator(trace, main, others, counts)?;
    }
    let refused = counts.refused;
    let checked = counts.despite_refusals(|counts, refusals| {
        spots::check(trace, main, &mut others[0], counts, refusals)
    });
    // The same saves were refused before, and have been counted.
    counts.refused = refused;
    checked
}

/// A loaded game draws other dice by design, so it goes on alike only if they are supplied.
fn with_no_generator(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    if main.hello()?.can(Capability::Rolls) {
        let stored = trace.with_rolls(main)?;
        return Reload::new(&stored, "", Some(LOOK_AHEAD)).check(main, others, counts);
    }
    let mut reload = Reload::new(trace, "", Some(0));
    counts.despite_refusals(|counts, refusals| {
        reload.each_save(main, &mut others[0], counts, refusals)
    })?;
    counts.skipped = counts.skipped.max(trace.steps().len());
    Ok(())
}

fn with_its_generator(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    let before = counts.clone();
    // Most cases store the very dice that the engine draws, and one look ahead then serves for both.
    // A failure is sought again the long way, so that it blames the dice only if they are to blame.
    let has_own_dice = match trace.without_rolls(main) {
        Ok(Some(bare)) => {
            bare.seen.iter().map(Observation::rolls).eq(trace.seen.iter().map(Observation::rolls))
        }
        Err(Halt::Abort(error)) => return Err(error.into()),
        _ => false,
    };
    match with_both_dice(trace, main, others, counts, !has_own_dice) {
        Err(Halt::Failed(failure)) if has_own_dice => {
            let first = std::mem::replace(counts, before);
            with_both_dice(trace, main, others, counts, true)?;
            *counts = first;
            Err(Halt::Failed(failure))
        }
        checked => checked,
    }
}

fn with_both_dice(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
    looks_ahead_with_stored: bool,
) -> Checking {
    let look_ahead = looks_ahead_with_stored.then_some(LOOK_AHEAD);
    Reload::new(trace, "", look_ahead).check(main, others, counts)?;
    let Some(bare) = trace.without_rolls(main)? else { return Ok(()) };
    Reload::new(bare, ", without stored rolls", Some(LOOK_AHEAD)).check(main, others, counts)
}

struct Reload<'a> {
    trace: &'a Trace,
    /// Ends the description of each way of playing.
    dice: &'a str,
    /// The further steps for which each loaded save is compared. With `None`, only the relay loads.
    look_ahead: Option<usize>,
    /// For each step whose save has been found sound, how much that compared. A second pass does
    /// not load those again.
    looked_ahead: Vec<usize>,
}

impl<'a> Reload<'a> {
    fn new(trace: &'a Trace, dice: &'a str, look_ahead: Option<usize>) -> Self {
        Self { trace, dice, look_ahead, looked_ahead: Vec::new() }
    }

    fn check(
        mut self,
        main: &mut Session,
        others: &mut [Session],
        counts: &mut Counts,
    ) -> Checking {
        counts.despite_refusals(|counts, refusals| {
            self.each_save(main, &mut others[0], counts, refusals)?;
            self.relay(others, counts, refusals)
        })
    }

    fn each_save(
        &mut self,
        main: &mut Session,
        other: &mut Session,
        counts: &mut Counts,
        refusals: &mut Refusals,
    ) -> Checking {
        let trace = self.trace;
        let how = format!("in a game that is saved at every step{}", self.dice);
        for step in 0..trace.seen.len() {
            follow(main, trace.at(step, &how))?;
            let answer = refusals.ask((step, 0), || main.save());
            let save = logged(main, trace.at(step, "saving").answer(answer))?;
            counts.skipped += usize::from(save.is_none());
            if step == self.looked_ahead.len() {
                let before = counts.compared;
                if let Some(save) = save.filter(|_| self.look_ahead.is_some()) {
                    let checked = self.look_ahead(other, &Start::Save(save), step, counts);
                    logged(other, checked)?;
                }
                self.looked_ahead.push(counts.compared - before);
            } else {
                counts.compared += self.looked_ahead[step];
            }
        }
        Ok(())
    }

    fn look_ahead(
        &self,
        session: &mut Session,
        save: &Start,
        saved_at: usize,
        counts: &mut Counts,
    ) -> Checking {
        let trace = self.trace;
        let position = &trace.seen[saved_at];
        let how = format!(
            "after loading a save made at step {saved_at} in {}{}",
            position.phase(),
            self.dice
        );
        let last = saved_at + self.look_ahead.unwrap_or_default();
        let end = trace.refused_step().unwrap_or(trace.steps().len()).min(last);
        let further = within_reach(&trace.play.steps[saved_at..end]);
        let mut feed = session.feed(save, further, Pace::Ahead);
        counts.compared += 1;
        let (spot, hash) = (trace.at(saved_at, &how), feed.next_hash());
        if !hash.as_ref().is_ok_and(|&hash| spot.has_hash(hash)) {
            spot.gives(&position.without_rolls(), hash.and_then(|_| feed.observation()))?;
        }
        (saved_at + 1..=saved_at + further.len()).try_for_each(|step| {
            counts.compared += 1;
            trace.at(step, &how).agrees_with_next(&mut feed)
        })
    }

    /// Hands the game from one process to the other at every step. What a save drops stays lost, so
    /// this finds a loss that matters only beyond the look-ahead, and is still linear.
    fn relay(
        &self,
        pair: &mut [Session],
        counts: &mut Counts,
        refusals: &mut Refusals,
    ) -> Checking {
        let trace = self.trace;
        let how = format!("in a game that is reloaded at every step{}", self.dice);
        let (undone, mut last_size) = (undone_later(trace.steps()), usize::MAX);
        follow(&mut pair[0], trace.at(0, &how))?;
        for step in 1..trace.seen.len() {
            let before = trace.at(step - 1, &how);
            if !undone[step - 1]
                && let Some(save) = before.answer(refusals.ask((step - 1, 0), || pair[0].save()))?
            {
                // A save that doubles at each load would fill memory long before the play ends.
                if save.len() / 3 > std::mem::replace(&mut last_size, save.len()) / 2 {
                    spots::stops_growing(before, &mut pair[1], &save)?;
                }
                pair.swap(0, 1);
                let loaded = pair[0].start(&Start::Save(save));
                logged(&mut pair[0], before.gives(&trace.seen[step - 1].without_rolls(), loaded))?;
                counts.compared += 1;
            }
            follow(&mut pair[0], trace.at(step, &how))?;
        }
        Ok(())
    }
}

/// The steps before the first undo that reaches back past the save, which need not hold a history.
fn within_reach(steps: &[Step]) -> &[Step] {
    let mut depth = 0;
    let stays_after_the_save = |step: &&Step| {
        depth += if step.action == Action::Undo { -1 } else { 1 };
        depth >= 0
    };
    &steps[..steps.iter().take_while(stays_after_the_save).count()]
}

/// For each position but the last, whether a later undo reaches back past it.
fn undone_later(steps: &[Step]) -> Vec<bool> {
    let owed = steps.iter().rev().scan(0_usize, |owed, step| {
        *owed = if step.action == Action::Undo { *owed + 1 } else { owed.saturating_sub(1) };
        Some(*owed > 0)
    });
    let mut undone: Vec<_> = owed.collect();
    undone.reverse();
    undone
}

//! `reload`: a game saved at any step and loaded in another process goes on as if nothing happened.

use std::sync::Arc;

use super::trace::{Checking, Counts, Trace, follow, logged};
use crate::engine::{Pace, Session};
use crate::play::{Action, Start, Step};

/// How many further steps each loaded game is compared for.
const LOOK_AHEAD: usize = 8;

pub(super) fn check(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    let mut check = |trace: &Trace, main: &mut Session, dice: &str| {
        let mut reload = Reload { trace, dice, counts };
        reload.each_save(main, &mut others[0])?;
        reload.relay(others)
    };
    check(trace, main, "")?;
    match trace.without_rolls(main)? {
        Some(bare) if !bare.seen.is_empty() => check(&bare, main, ", without stored rolls"),
        _ => Ok(()),
    }
}

struct Reload<'a> {
    trace: &'a Trace,
    /// Ends the description of each way of playing.
    dice: &'a str,
    counts: &'a mut Counts,
}

impl Reload<'_> {
    fn each_save(&mut self, main: &mut Session, other: &mut Session) -> Checking {
        let trace = self.trace;
        let how = format!("in a game that is saved at every step{}", self.dice);
        for step in 0..trace.seen.len() {
            self.keep_up(main, step, &how)?;
            if let Some(save) = self.save(main, step)? {
                let checked = self.look_ahead(other, &Start::Save(save), step);
                logged(other, checked)?;
            }
        }
        Ok(())
    }

    /// Plays a step. A refused save may have spoilt the game, so after one a failure counts only if
    /// it recurs from a position reached by replay.
    fn keep_up(&self, main: &mut Session, step: usize, how: &str) -> Checking {
        let (trace, spot) = (self.trace, self.trace.at(step, how));
        match follow(main, spot) {
            Err(_) if self.counts.refused > 0 => {
                let answer = main.restore(&trace.play.start, &trace.play.steps[..step]);
                logged(main, spot.agrees(answer))
            }
            checked => checked,
        }
    }

    fn save(&mut self, session: &mut Session, step: usize) -> Checking<Option<Arc<[u8]>>> {
        let answer = self.counts.unless_refused(session.save());
        logged(session, self.trace.at(step, "saving").answer(answer))
    }

    fn look_ahead(&mut self, session: &mut Session, save: &Start, saved_at: usize) -> Checking {
        let trace = self.trace;
        let position = &trace.seen[saved_at];
        let how = format!(
            "after loading a save made at step {saved_at} in {}{}",
            position.phase(),
            self.dice
        );
        let end = trace.refused_step().unwrap_or(trace.steps().len()).min(saved_at + LOOK_AHEAD);
        let further = within_reach(&trace.play.steps[saved_at..end]);
        let mut feed = session.feed(save, further, Pace::Ahead);
        self.counts.compared += 1;
        trace.at(saved_at, &how).gives(&position.without_rolls(), feed.next_observation())?;
        (saved_at + 1..=saved_at + further.len()).try_for_each(|step| {
            self.counts.compared += 1;
            trace.at(step, &how).agrees(feed.next_observation())
        })
    }

    /// Hands the game from one process to the other at every step. What a save drops stays lost, so
    /// this finds a loss that matters only beyond the look-ahead, and is still linear.
    fn relay(&mut self, pair: &mut [Session]) -> Checking {
        let trace = self.trace;
        let how = format!("in a game that is reloaded at every step{}", self.dice);
        let last_undo = trace.steps().iter().rposition(|step| step.action == Action::Undo);
        let first = last_undo.map_or(0, |at| at + 1);
        let answer = pair[0].restore(&trace.play.start, &trace.play.steps[..first]);
        trace.at(first, &how).agrees(answer)?;
        for step in first + 1..trace.seen.len() {
            let answer = Counts::default().unless_refused(pair[0].save());
            let before = trace.at(step - 1, &how);
            if let Some(save) = before.answer(answer)? {
                pair.swap(0, 1);
                let loaded = pair[0].start(&Start::Save(save));
                logged(&mut pair[0], before.gives(&trace.seen[step - 1].without_rolls(), loaded))?;
                self.counts.compared += 1;
                follow(&mut pair[0], trace.at(step, &how))?;
            } else {
                self.keep_up(&mut pair[0], step, &how)?;
            }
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

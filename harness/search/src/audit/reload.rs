//! `reload`: a game saved at any step and loaded in another process goes on as if nothing happened.

use super::trace::{Checking, Counts, Refusals, Trace, follow, logged};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::play::{Action, Start, Step};

/// How many further steps each loaded game is compared for.
const LOOK_AHEAD: usize = 8;

pub(super) fn check(
    trace: &Trace,
    main: &mut Session,
    others: &mut [Session],
    counts: &mut Counts,
) -> Checking {
    let mut check = |trace: &Trace, main: &mut Session, dice: &str| {
        let mut reload = Reload { trace, dice, looked_ahead: Vec::new() };
        counts.despite_refusals(|counts, refusals| {
            reload.each_save(main, &mut others[0], counts, refusals)?;
            reload.relay(others, counts, refusals)
        })
    };
    check(trace, main, "")?;
    trace.without_rolls(main)?.map_or(Ok(()), |bare| check(&bare, main, ", without stored rolls"))
}

struct Reload<'a> {
    trace: &'a Trace,
    /// Ends the description of each way of playing.
    dice: &'a str,
    /// For each step whose save has been found sound, how much that compared. A second pass does
    /// not load those again.
    looked_ahead: Vec<usize>,
}

impl Reload<'_> {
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
                if let Some(save) = save {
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
        let end = trace.refused_step().unwrap_or(trace.steps().len()).min(saved_at + LOOK_AHEAD);
        let further = within_reach(&trace.play.steps[saved_at..end]);
        let mut feed = session.feed(save, further, Pace::Ahead);
        counts.compared += 1;
        trace.at(saved_at, &how).gives(&position.without_rolls(), feed.next_observation())?;
        (saved_at + 1..=saved_at + further.len()).try_for_each(|step| {
            counts.compared += 1;
            trace.at(step, &how).agrees(feed.next_observation())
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
        let last_undo = trace.steps().iter().rposition(|step| step.action == Action::Undo);
        let first = last_undo.map_or(0, |at| at + 1);
        let answer = pair[0].restore(&trace.play.start, &trace.play.steps[..first]);
        trace.at(first, &how).agrees(answer)?;
        for step in first + 1..trace.seen.len() {
            let before = trace.at(step - 1, &how);
            if let Some(save) = before.answer(refusals.ask((step - 1, 0), || pair[0].save()))? {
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

//! `deep-undo`: several undos in a row, and an undo after another decision was undone, restore the
//! right observations.
//!
//! One way of undoing can repair what another breaks, so each has a pass through the play.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::trace::{Checking, Counts, Refusals, Trace, follow, logged};
use quiver_replay::bot::Random;
use quiver_replay::engine::{Capability, Session, Stop};
use quiver_replay::play::{Action, Step};
use quiver_replay::{Json, shapes};

/// How many decisions are taken back after each step.
const DEPTH: usize = 3;
/// A detour that cannot be undone costs a replay. This many keep the work linear.
const MOST_REPLAYS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// The whole play, and then back to its start.
    ToTheStart,
    /// A few steps back after each.
    Rewinds,
    /// Before each decision another is made and undone.
    Detours,
    Both,
}

pub(super) fn check(trace: &Trace, session: &mut Session, counts: &mut Counts) -> Checking {
    // The short ways come first, since what they find shrinks to a few steps.
    for way in [Route::Rewinds, Route::Detours, Route::Both, Route::ToTheStart] {
        let mut irreversible = BTreeSet::new();
        counts.despite_refusals(|counts, refusals| {
            let (irreversible, history) = (&mut irreversible, Vec::new());
            DeepUndoCheck { trace, session, counts, refusals, irreversible, history }.pass(way)
        })?;
    }
    Ok(())
}

struct DeepUndoCheck<'a> {
    trace: &'a Trace,
    session: &'a mut Session,
    counts: &'a mut Counts,
    refusals: &'a mut Refusals,
    /// The kinds of decision whose detours could not be undone.
    irreversible: &'a mut BTreeSet<String>,
    /// The steps whose decisions stand, oldest first.
    history: Vec<usize>,
}

impl DeepUndoCheck<'_> {
    fn pass(&mut self, way: Route) -> Checking {
        let trace = self.trace;
        let mut how = "starting again".to_owned();
        follow(self.session, trace.at(0, &how))?;
        for (step, Step { action, .. }) in (1..).zip(trace.steps()) {
            if let (Route::Detours | Route::Both, Action::Decision(decision)) = (way, action)
                && let Some(other) = self.detour(step, decision)?
            {
                how = format!("after {other} was made at step {step} and undone");
            }
            follow(self.session, trace.at(step, &how))?;
            match action {
                Action::Decision(_) => self.history.push(step),
                Action::Undo => drop(self.history.pop()),
            }
            let depth = match way {
                Route::ToTheStart if step == trace.steps().len() => usize::MAX,
                Route::ToTheStart | Route::Detours => continue,
                Route::Rewinds | Route::Both => DEPTH,
            };
            let undone = self.rewind(step, depth, (way == Route::Both).then_some(&how))?;
            self.counts.skipped += usize::from(way == Route::Rewinds && undone == 0);
            if way == Route::Rewinds {
                how = "after earlier decisions were undone and redone".into();
            }
        }
        Ok(())
    }

    /// Takes back as many as `depth` decisions, makes them again, and says how many they were.
    fn rewind(&mut self, step: usize, depth: usize, after: Option<&String>) -> Checking<usize> {
        let (trace, mut undone) = (self.trace, Vec::new());
        let after = after.map(|after| format!("{after}, ")).unwrap_or_default();
        for (nth, &made) in (1..).zip(self.history.iter().rev().take(depth)) {
            let undo = || self.session.step(&Step::new(Action::Undo));
            let Some(answer) = self.refusals.ask((step, nth), undo).transpose() else { break };
            self.counts.compared += 1;
            let how = format!("{after}undoing back to step {}", made - 1);
            let before = trace.seen[made - 1].without_rolls();
            logged(self.session, trace.at(step, &how).gives(&before, answer))?;
            undone.push(made);
        }
        for &made in undone.iter().rev() {
            self.counts.compared += 1;
            let how = format!("{after}undoing {} decisions and redoing step {made}", undone.len());
            let answer = trace.request(self.session, made);
            logged(self.session, trace.at(step, &how).gives(&trace.seen[made].compared, answer))?;
        }
        Ok(undone.len())
    }

    /// Makes some other decision than the one that leads to `step`, and undoes it.
    fn detour(&mut self, step: usize, decision: &Json) -> Checking<Option<Json>> {
        let trace = self.trace;
        let Some(other) = self.other_than(step, decision)? else { return Ok(None) };
        let how = format!("making {other} instead, and undoing it");
        let (spot, kind) = (trace.at(step, &how), shapes::form(&other));
        let answer = self.session.step(&Step::decision(other.clone()));
        let answer = answer.and_then(|_| self.session.step(&Step::new(Action::Undo)));
        self.refusals.granted.push(!matches!(answer, Err(Stop::Refused(_))));
        match answer {
            Err(Stop::Refused(_)) => {
                self.counts.refused += 1;
                self.irreversible.insert(kind);
                let restored = self.session.restore(&trace.play.start, &trace.steps()[..step - 1]);
                logged(self.session, trace.at(step - 1, "starting again").agrees(restored))?;
                Ok(None)
            }
            undone => {
                self.counts.compared += 1;
                logged(self.session, spot.gives(&trace.seen[step - 1].without_rolls(), undone))?;
                Ok(Some(other))
            }
        }
    }

    /// The choice depends on the position and not on its step, so that it survives shrinking.
    fn other_than(&mut self, step: usize, decision: &Json) -> Checking<Option<Json>> {
        if self.irreversible.len() >= MOST_REPLAYS {
            return Ok(None);
        }
        let mut random = Random::new(xxh3_64(decision.canonical().as_bytes()), 0);
        let mut others = match self.trace.seen[step - 1].legal() {
            Some(legal) => legal.to_vec(),
            None if self.session.hello()?.can(Capability::Suggest) => {
                let ask = || self.session.suggest(random.engine_seed());
                let answer = self.refusals.ask((step, 0), ask);
                self.trace
                    .at(step, "asking the bot")
                    .answer(answer)?
                    .into_iter()
                    .flatten()
                    .collect()
            }
            None => Vec::new(),
        };
        let is_irreversible = |other: &Json| {
            !self.irreversible.is_empty() && self.irreversible.contains(&shapes::form(other))
        };
        others.retain(|other| other != decision && !is_irreversible(other));
        Ok(random.pick(&others))
    }
}

//! What to play where the engine will not take the next old decision, likeliest first.

use std::collections::{BTreeMap, BTreeSet};

use super::GiveUp;
use super::lessons::{Example, likeliest};
use super::line::Line;
use super::original::changes_hands;
use super::search::{REACH, Search};
use quiver_replay::Json;
use quiver_replay::play::Action;

/// Without `legal`, each guess of one sort may cost a replay.
const GUESSES: usize = 4;
/// So many legal decisions can all be tried. Among more, the game's bot knows better.
const FEW: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Offer {
    /// The decision of this old step, out of its order.
    Move(usize),
    Insert(Action),
}

impl Search<'_> {
    pub fn offers(&self, line: &Line) -> Vec<Offer> {
        let position = &self.driver[line.position];
        let (now, then) = (&position.seen, &self.original.seen[line.step]);
        let inserts = self.inserts(line).into_iter().map(Action::Decision);
        // An undo that took back one decision may now have two to take back.
        let undo = position
            .step
            .iter()
            .map(|step| step.action.clone())
            .filter(|last| *last == Action::Undo);
        let inserts = undo.chain(inserts).filter(|action| position.rejection(action).is_none());
        let mut offers: Vec<_> = inserts.map(Offer::Insert).collect();

        let (dropped, later) = self.moves(line);
        let is_in_block = position.source.is_some_and(|step| line.early.contains(&step));
        // A phase that has led to the expected one before is merely being asked about more often.
        let is_familiar =
            now.phase() != then.phase() && self.original.goes(now.phase(), then.phase());
        let inserts_worked =
            self.lessons.inserts.keys().any(|example| example.phase == now.phase());
        let moves_first = is_in_block
            || self.lessons.moves.contains(now.phase())
            || !(is_familiar || inserts_worked);
        let at = if moves_first { 0 } else { offers.len().min(GUESSES) };
        offers.splice(at..at, later.map(Offer::Move));
        offers.splice(0..0, dropped.map(Offer::Move));
        offers
    }

    /// The bot's choices, which cost a request and so come after the others have failed.
    pub fn suggestions(&mut self, line: &Line) -> Result<Vec<Offer>, GiveUp> {
        let mut offers = Vec::new();
        if self.driver[line.position].seen.legal().is_none_or(|legal| legal.len() > FEW) {
            for seed in 1..=GUESSES as i128 {
                let offer = self
                    .driver
                    .suggest(line.position, seed)?
                    .map(Action::Decision)
                    .map(Offer::Insert);
                offers.extend(offer.filter(|offer| !offers.contains(offer)));
            }
        }
        Ok(offers)
    }

    /// The old decisions that this player made on the last visit to this phase and on the next: one
    /// that was dropped, and one to come. Those of other visits belong to other turns.
    fn moves(&self, line: &Line) -> (Option<usize>, Option<usize>) {
        let now = &self.driver[line.position].seen;
        let was_made_here = |&step: &usize| {
            let action = &self.play.steps[step - 1].action;
            *action != Action::Undo
                && self.is_in_phase(line, step - 1)
                && !changes_hands(action, &self.original.seen[step - 1], now)
        };
        let earlier = (line.step.saturating_sub(REACH) + 1..=line.step).rev();
        let last_visit = earlier.skip_while(|step| !was_made_here(step)).take_while(was_made_here);
        let dropped = last_visit
            .filter(|step| line.dropped.contains(step) && self.may_play(line, *step))
            .last();
        let later = (line.step + 1..=self.original.last_step().min(line.step + REACH))
            .filter(|step| !line.early.contains(step));
        let mut next_visit =
            later.skip_while(|step| !was_made_here(step)).take_while(was_made_here);
        (dropped, next_visit.find(|&step| step > line.step + 1 && self.may_play(line, step)))
    }

    fn inserts(&self, line: &Line) -> Vec<Json> {
        let now = &self.driver[line.position].seen;
        let legal: Option<BTreeSet<&Json>> = now.legal().map(|legal| legal.iter().collect());
        let best = |decisions: Vec<Json>| {
            let allowed = decisions
                .into_iter()
                .filter(|one| legal.as_ref().is_none_or(|legal| legal.contains(one)));
            distinct(allowed).take(GUESSES)
        };
        let worked = |here: bool| {
            let examples = self
                .lessons
                .inserts
                .iter()
                .filter(|(example, _)| (example.phase == now.phase()) == here);
            best(likeliest(examples, now))
        };
        let given = self.inserts.iter().flat_map(|decision| Example::given(decision).at(now));
        let quiet = best(likeliest(&self.lessons.quiet, now));

        let mut others: Vec<Json> = match now.legal() {
            Some(legal) => legal.to_vec(),
            None => {
                distinct(likeliest(&self.made_in_phase(now.phase()), now).into_iter()).collect()
            }
        };
        let blocked = self.play.action_at(line.step + 1).filter(|_| self.is_forbidden(line));
        if let Some(blocked) = blocked.map(|action| action.to_json().canonical()) {
            let likeness =
                |other: &Json| (strsim::sorensen_dice(&blocked, &other.canonical()) * 1e6) as u32;
            others.sort_by_cached_key(|other| (std::cmp::Reverse(likeness(other)), other.clone()));
        } else if legal.is_some() {
            others.sort();
        }
        others.truncate(if legal.is_some() { usize::MAX } else { FEW });
        let alike = others
            .iter()
            .take(if blocked.is_some() && legal.is_some() { GUESSES } else { 0 })
            .cloned();

        let ranked = worked(true).chain(given).chain(alike).chain(quiet).chain(worked(false));
        distinct(ranked.chain(others.iter().cloned())).collect()
    }

    fn made_in_phase(&self, phase: &str) -> BTreeMap<Example, usize> {
        let mut made = BTreeMap::new();
        for (step, before) in self.play.steps.iter().zip(&self.original.seen) {
            if let (Action::Decision(decision), true) = (&step.action, before.phase() == phase) {
                *made.entry(Example::new(decision, before)).or_default() += 1;
            }
        }
        made
    }
}

fn distinct(decisions: impl Iterator<Item = Json>) -> impl Iterator<Item = Json> {
    let mut known = BTreeSet::new();
    decisions.filter(move |decision| known.insert(decision.clone()))
}

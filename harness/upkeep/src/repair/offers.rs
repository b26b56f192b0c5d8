//! What to play where the engine will not take the next old decision, likeliest first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::GiveUp;
use super::lessons::{Example, likeliest};
use super::line::Line;
use super::search::Follower;
use crate::alignment::REACH;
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
    /// What the game's bot suggests, with this seed.
    Suggestion(i128),
}

impl Follower<'_> {
    pub fn offers(&self, line: &Line) -> Vec<Offer> {
        let position = &self.tree[line.at];
        // A decision that the engine fails on may only be dropped.
        if self.failure(line, line.step).is_some()
            || position.seen.result().is_some()
            || self.overruns(line)
        {
            return Vec::new();
        }
        let was_forbidden = line.early.is_empty() && self.is_in_step(line, line.step);
        let (dropped, later) = (self.dropped_decision(line), self.later_decision(line));
        // Of two visits to this phase, the nearer is the one that the engine has moved.
        let away = |old: usize| old.abs_diff(line.step + 1);
        let dropped = dropped.filter(|&it| later.is_none_or(|later| away(it) <= away(later)));
        // The engine only asks for it at another time, so nothing else may take its place.
        if let Some(old) = dropped.or(later).filter(|_| !self.is_in_step(line, line.step)) {
            return vec![Offer::Move(old)];
        }
        // An undo that took back one decision may now have two to take back.
        let undo = position.from.iter().map(|(_, step)| step.action.clone());
        let undo = undo.filter(|last| *last == Action::Undo);
        let inserts = undo.chain(self.inserts(line).into_iter().map(Action::Decision));
        let inserts = inserts.filter(|action| position.rejection(action).is_none());
        let mut offers: Vec<_> = inserts.map(Offer::Insert).collect();
        if position.seen.legal().is_none_or(|legal| legal.len() > FEW) {
            let at = offers.len().min(2 * GUESSES);
            offers.splice(at..at, (1..=GUESSES as i128).map(Offer::Suggestion));
        }
        let inserts_worked =
            self.lessons.inserts.keys().any(|it| it.phase == position.seen.phase());
        let at = offers.len().min(usize::from(inserts_worked || was_forbidden));
        offers.splice(at..at, later.map(Offer::Move));
        offers.splice(0..0, dropped.map(Offer::Move));
        offers
    }

    /// Plays an offer, and says whether the engine took it with no new violation.
    pub fn take(&mut self, line: &mut Line, offer: &Offer) -> Result<bool, GiveUp> {
        let (action, rolls, made) = match offer {
            &Offer::Move(old) => {
                let step = &self.guide.steps[old - 1];
                (step.action.clone(), step.rolls.clone(), Some(old))
            }
            Offer::Insert(action) => (action.clone(), self.spare_dice(line), None),
            &Offer::Suggestion(seed) => match self.tree.suggest(line.at, seed)? {
                Some(decision) => (Action::Decision(decision), self.spare_dice(line), None),
                None => return Ok(false),
            },
        };
        if let Some(old) = self.later_decision(line).filter(|_| made.is_none()) {
            let step = &self.guide.steps[old - 1];
            if step.action != action
                && self.tree.apply(line.at, &step.action, &step.rolls)?.is_some()
            {
                line.passed_over.insert(old);
            }
        }
        let Some(reached) = self.tree.apply(line.at, &action, &rolls)? else { return Ok(false) };
        let (before, after) = (&self.tree[line.at].seen, &self.tree[reached].seen);
        match (made, &mut line.detour) {
            (Some(old), _) if old > line.step => _ = line.early.insert(old),
            (Some(old), _) => _ = line.dropped.remove(&old),
            _ if after.violations.len() > before.violations.len() => return Ok(false),
            (_, detour) => detour.iter_mut().for_each(|detour| {
                detour.inserts.push(Example::new(&action.to_json(), before));
            }),
        }
        (line.at, line.made) = (reached, None);
        made.into_iter().for_each(|old| line.has_played(old));
        self.restore_dice(line, true)?;
        Ok(true)
    }

    /// The old step that the engine may now want first: the next that this player made in this
    /// phase, unless the old play goes a whole round before it.
    pub fn later_decision(&self, line: &Line) -> Option<usize> {
        let then = &self.guide.seen[line.step];
        let is_as_then = |step: &usize| {
            let seen = &self.guide.seen[*step];
            // Play may go round within a phase, from one subphase to another.
            let [phase, old] = [seen, then].map(|it| it.phase().split('/').next());
            phase == old && seen.to_act() == then.to_act()
        };
        let ahead = line.step..self.guide.last_step().min(line.step + REACH);
        let next_round = ahead.clone().skip_while(is_as_then).find(is_as_then);
        let ahead = ahead.start + 1..next_round.unwrap_or(ahead.end);
        let ahead = ahead.filter(|step| !line.early.contains(&(step + 1)));
        let visit = ahead.skip_while(|&step| !self.is_in_step(line, step));
        let mut visit = visit.take_while(|&step| self.is_in_step(line, step));
        visit.find(|&step| self.may_move(line, step)).map(|step| step + 1)
    }

    /// The first old step that was dropped from this player's last visit to this phase.
    fn dropped_decision(&self, line: &Line) -> Option<usize> {
        let behind = (line.step.saturating_sub(REACH)..line.step).rev();
        let visit = behind.skip_while(|&step| !self.is_in_step(line, step));
        let visit = visit.take_while(|&step| self.is_in_step(line, step));
        let dropped = visit.filter(|step| line.dropped.contains(&(step + 1)));
        dropped.filter(|&step| self.may_move(line, step)).last().map(|step| step + 1)
    }

    fn may_move(&self, line: &Line, after: usize) -> bool {
        self.guide.action(after + 1) != Some(&Action::Undo) && self.is_allowed(line, after)
    }

    /// Whether inserts at the play's end have come round to where its last decision was made.
    fn overruns(&self, line: &Line) -> bool {
        line.step == self.guide.last_step()
            && line.step.checked_sub(1).is_some_and(|step| {
                let is_same_turn = self.is_in_step(line, step)
                    && self.tree[line.at].from.as_ref().is_some_and(|(before, _)| {
                        let [before, now] = [*before, line.at].map(|id| &self.tree[id].seen);
                        before.phase() != now.phase() || before.to_act() != now.to_act()
                    });
                is_same_turn && line.made.is_none()
            })
    }

    fn inserts(&self, line: &Line) -> Vec<Json> {
        let (now, then) = (&self.tree[line.at].seen, &self.guide.seen[line.step]);
        let legal: Option<BTreeSet<&Json>> = now.legal().map(|legal| legal.iter().collect());
        let best = |decisions: Vec<Json>| {
            let is_legal = |one: &Json| legal.as_ref().is_none_or(|legal| legal.contains(one));
            distinct(decisions.into_iter().filter(is_legal)).take(GUESSES)
        };
        let worked = |here: bool| {
            let examples = self.lessons.inserts.iter();
            best(likeliest(examples.filter(|(it, _)| (it.phase == now.phase()) == here), now))
        };
        let given = self.inserts.iter().flat_map(|decision| Example::given(decision).at(now));
        let quiet = best(likeliest(&self.lessons.quiet, now));

        let mut others: Vec<Json> = match &legal {
            Some(legal) => legal.iter().copied().cloned().collect(),
            None => {
                let steps = 1..=self.guide.last_step();
                let here = steps.filter(|step| self.guide.seen[step - 1].phase() == now.phase());
                distinct(likeliest(&Example::count(self.guide, here), now).into_iter()).collect()
            }
        };
        // The next old decision may only have another spelling, or its phase another name.
        let next =
            self.guide.action(line.step + 1).filter(|_| self.has_same_player(line, line.step));
        let mut alike = Vec::new();
        if let Some(action @ Action::Decision(decision)) = next {
            let (text, kind) = (decision.canonical(), self.guide.kind(action));
            let was_legal: BTreeSet<&Json> = then.legal().unwrap_or_default().iter().collect();
            others.extend(legal.is_none().then(|| decision.clone()));
            let kinship = |other: &Json| {
                let is_same_kind = self.guide.kind(&Action::Decision(other.clone())) == kind;
                let is_new = !was_legal.is_empty() && !was_legal.contains(other);
                let likeness = strsim::sorensen_dice(&text, &other.canonical());
                (other == decision, is_same_kind, is_new, (likeness * 1e6) as u32)
            };
            others.sort_by_cached_key(|other| Reverse(kinship(other)));
            let is_in_place = self.is_in_step(line, line.step);
            let is_near = |it: &&Json| {
                is_in_place || *it == decision || legal.is_some() && kinship(it).3 > 600_000
            };
            alike.extend(others.iter().filter(is_near).take(GUESSES).cloned());
        }
        others.truncate(if legal.is_some() { usize::MAX } else { FEW });
        // Where `legal` does not say, the user's word comes before a guess.
        let (sure, guessed) =
            if legal.is_some() { (alike, Vec::new()) } else { (Vec::new(), alike) };
        let may_be_renamed = !self.tree.phases.contains(then.phase());
        let first = sure.iter().chain(guessed.iter().filter(|_| may_be_renamed)).next().cloned();
        let ranked = first.into_iter().chain(worked(true)).chain(given).chain(sure);
        distinct(ranked.chain(quiet).chain(guessed).chain(worked(false)).chain(others)).collect()
    }
}

fn distinct(decisions: impl Iterator<Item = Json>) -> impl Iterator<Item = Json> {
    let mut known = BTreeSet::new();
    decisions.filter(move |decision| known.insert(decision.clone()))
}

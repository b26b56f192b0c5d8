//! One way of playing the old game on the new engine, as far as it has got.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::GiveUp;
use super::distance::{Drift, SAME};
use super::driver::PositionId;
use super::offers::Offer;
use super::original::changes_hands;
use super::search::{REACH, Search};
use quiver_replay::play::{Action, Step};

/// What edits cost, on the scale of distances. A lost decision costs more than a new one.
const DROP: f64 = 1.5;
const QUIET_DROP: f64 = 0.5;
const INSERT: f64 = 0.75;
/// For the second and later decisions of a run that moves as one.
const MOVE_ALONG: f64 = 0.05;
/// For standing in another phase than the old game did, or at another player's turn.
pub(super) const OUT_OF_STEP: f64 = 2.0;

#[derive(Clone)]
pub(super) struct Line {
    pub position: PositionId,
    /// The old step that the position should stand for. Those up to it are played or dropped.
    pub step: usize,
    /// Old steps after it that were played early.
    pub early: BTreeSet<usize>,
    /// Those of them that the last step brought it past.
    pub just_passed: Vec<usize>,
    pub dropped: BTreeSet<usize>,
    /// Old phases with the names that they have turned out to have now.
    pub renamed: BTreeSet<(String, String)>,
    /// The old dice that have been rolled, by step and place, with the position that each was rolled from.
    pub claimed: BTreeMap<(usize, usize), PositionId>,
    pub anchor: Rc<Anchor>,
    /// Of its edits since the last trouble.
    pub cost: f64,
}

/// The last position from which an old decision was played, and the old step that it stood for.
#[derive(Default)]
pub(super) struct Anchor {
    pair: Option<(PositionId, usize)>,
    drift: OnceCell<Drift>,
}

/// An old step from which play could go on, once those before it are dropped.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub step: usize,
    pub drops: usize,
    pub distance: f64,
    /// The distance, and what the drops lose.
    pub cost: f64,
}

impl Line {
    pub fn start() -> Self {
        Self {
            position: 0,
            step: 0,
            early: BTreeSet::new(),
            just_passed: Vec::new(),
            dropped: BTreeSet::new(),
            renamed: BTreeSet::new(),
            claimed: BTreeMap::new(),
            anchor: Rc::default(),
            cost: 0.0,
        }
    }

    pub fn land(&mut self, landing: Landing) {
        while self.step < landing.step {
            self.dropped.insert(self.step + 1);
            self.advance();
        }
        self.cost += landing.cost - landing.distance;
    }

    fn advance(&mut self) {
        self.step += 1;
        self.just_passed.clear();
        while self.early.remove(&(self.step + 1)) {
            self.step += 1;
            self.just_passed.push(self.step);
        }
    }
}

impl Search<'_> {
    pub fn has_ended(&self, line: &Line) -> bool {
        line.step == self.original.last_step()
    }

    pub fn is_in_phase(&self, line: &Line, step: usize) -> bool {
        let (old, new) =
            (self.original.seen[step].phase(), self.driver[line.position].seen.phase());
        old == new || line.renamed.iter().any(|renamed| renamed.0 == old && renamed.1 == new)
    }

    /// Whether an old step's decision is still its player's, and is not known to be refused.
    pub fn may_play(&self, line: &Line, step: usize) -> bool {
        let (position, then) = (&self.driver[line.position], &self.original.seen[step - 1]);
        let action = &self.play.steps[step - 1].action;
        // A play may spell a decision otherwise than `legal` does.
        let is_delisted = match (action, position.seen.legal(), then.legal()) {
            (Action::Decision(decision), Some(now), Some(then)) => {
                !now.contains(decision) && then.contains(decision)
            }
            _ => false,
        };
        !is_delisted
            && position.rejection(action).is_none()
            && !changes_hands(action, then, &position.seen)
    }

    /// Whether it is the right phase and player for the next old decision, and yet it cannot be played.
    pub fn is_forbidden(&self, line: &Line) -> bool {
        let (then, now) = (&self.original.seen[line.step], &self.driver[line.position].seen);
        self.play.action_at(line.step + 1).is_some_and(|action| !changes_hands(action, then, now))
            && self.is_in_phase(line, line.step)
            && !self.may_play(line, line.step + 1)
    }

    /// Whether the old play could go on from `step` here, or end here.
    pub fn fits(&self, line: &Line, step: usize) -> bool {
        let (then, now) = (&self.original.seen[step], &self.driver[line.position].seen);
        self.is_in_phase(line, step)
            && if step < self.original.last_step() {
                self.may_play(line, step + 1)
            } else {
                then.to_act() == now.to_act() && then.result().is_some() == now.result().is_some()
            }
    }

    pub fn distance(&self, anchor: &Anchor, position: PositionId, step: usize) -> f64 {
        let drift = || {
            anchor
                .pair
                .map(|(position, step)| self.original.drift(step, &self.driver[position].seen))
                .unwrap_or_default()
        };
        self.original
            .distance(step, &self.driver[position].seen, || anchor.drift.get_or_init(drift))
    }

    /// The cheapest old step to go on from, no earlier than `first`.
    pub fn landing(&self, line: &Line, first: usize) -> Option<Landing> {
        let last = self.original.last_step();
        let is_over = self.driver[line.position].seen.result().is_some();
        let reach = if is_over { last } else { last.min(line.step + line.early.len() + REACH) };
        let (mut best, mut drops, mut loss) = (None::<Landing>, 0, 0.0);
        for step in (line.step..=reach).filter(|step| !line.early.contains(&(step + 1))) {
            let penalty = match step {
                _ if step < first => None,
                _ if self.fits(line, step) => Some(0.0),
                _ => (step == last && (is_over || drops <= 1)).then_some(OUT_OF_STEP),
            };
            if let Some(penalty) = penalty {
                let distance = penalty + self.distance(&line.anchor, line.position, step);
                // What the engine has done by itself is not lost.
                let cost = distance + loss * distance.clamp(0.01, 1.0);
                if best.is_none_or(|best| cost < best.cost) {
                    best = Some(Landing { step, drops, distance, cost });
                }
                if distance < SAME {
                    break;
                }
            }
            drops += 1;
            loss += if step < last && self.original.is_quiet(step + 1) { QUIET_DROP } else { DROP };
        }
        best
    }

    /// Plays the next old decision, and says whether the engine took it.
    pub fn keep(&mut self, line: &mut Line) -> Result<bool, GiveUp> {
        let source = line.step + 1;
        let Some(reached) =
            self.driver.apply(line.position, self.play.steps[line.step].clone(), Some(source))?
        else {
            return Ok(false);
        };
        line.anchor =
            Rc::new(Anchor { pair: Some((line.position, line.step)), ..Anchor::default() });
        line.position = reached;
        line.advance();
        self.claim_rolls(line);
        Ok(true)
    }

    /// Plays an offer, and says whether the engine took it with no new violation.
    pub fn take(&mut self, line: &mut Line, offer: &Offer) -> Result<bool, GiveUp> {
        let from = &self.driver[line.position];
        let (step, source) = match offer {
            &Offer::Move(source) => (self.play.steps[source - 1].clone(), Some(source)),
            Offer::Insert(action) => {
                // It may roll the dice that the step before it used to, or the one that it replaces.
                let rolls = match from.unused_rolls() {
                    [] if self.is_forbidden(line) => &self.play.steps[line.step].rolls[..],
                    unused => unused,
                };
                (Step { rolls: rolls.iter().cloned().collect(), ..Step::new(action.clone()) }, None)
            }
        };
        let follows_on = source.is_some() && source == from.source.map(|before| before + 1);
        let violations = from.seen.violations.len();
        let Some(reached) = self.driver.apply(line.position, step, source)? else {
            return Ok(false);
        };
        if source.is_none() && self.driver[reached].seen.violations.len() > violations {
            return Ok(false);
        }
        line.position = reached;
        line.cost += if follows_on { MOVE_ALONG } else { INSERT };
        match source {
            Some(source) if source > line.step => drop(line.early.insert(source)),
            Some(source) => drop(line.dropped.remove(&source)),
            None => {}
        }
        self.mend_rolls(line)?;
        Ok(true)
    }
}

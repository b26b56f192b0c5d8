//! One way of playing the old game on the new engine, as far as it has got, and what that costs.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::lessons::Example;
use super::search::Follower;
use super::tree::PositionId;
use crate::alignment::{Drift, EXACT, OUT_OF_STEP, REACH, SAME, SLIGHT, changes_hands};
use quiver_replay::play::Action;

/// What edits cost where the game does not rejoin its old course, on the scale of distances.
const DROP: f64 = 1.5;
const IDLE_DROP: f64 = 0.25;
const INSERT: f64 = 0.75;
/// For dropping or putting off a decision that could have been played. It is more than any wrong
/// values cost, or repair would steer round a regression.
const EVASION: f64 = 20.0;

#[derive(Clone, Default)]
pub(super) struct Line {
    pub at: PositionId,
    /// The old step that the position should stand for. Those up to it are played or dropped.
    pub step: usize,
    /// Old steps after it that were played early.
    pub early: BTreeSet<usize>,
    pub dropped: BTreeSet<usize>,
    /// Old steps that could have been played early, where something else was inserted.
    pub passed_over: BTreeSet<usize>,
    /// The old dice that have been rolled, by step and place.
    pub claimed: BTreeSet<(usize, usize)>,
    /// The old step whose decision led here.
    pub made: Option<usize>,
    /// The differences at the last position that stood for an old one.
    pub drift: Rc<Drift>,
    pub detour: Option<Detour>,
    /// Of the detours that it has finished since the search last chose.
    pub cost: f64,
    /// The inserts after which it has rejoined since then.
    pub proven: Vec<Example>,
    pub lost: usize,
    /// It stands for the old play's last step, however badly.
    pub is_over: bool,
}

/// Edits that have not yet brought a line back to a step of the old play.
#[derive(Clone, Default)]
pub(super) struct Detour {
    /// The old step at which it began, and whether only the decision was wrong there.
    pub from: usize,
    pub was_forbidden: bool,
    pub inserts: Vec<Example>,
    pub drops: Drops,
    /// How far down the lists of offers it has gone. It orders the search, and is no cost.
    pub doubt: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Drops {
    pub cost: f64,
    /// Those that changed the state.
    deeds: usize,
}

/// An old step from which play could go on, once those before it are dropped.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub step: usize,
    pub distance: f64,
    pub drops: Drops,
    /// What the detour costs if it ends here.
    pub cost: f64,
}

impl Detour {
    /// Whether ending here puts the inserts in the place of one forbidden decision.
    pub fn replaces_one(&self, landing: Landing) -> bool {
        self.was_forbidden && !self.inserts.is_empty() && landing.step == self.from + 1
    }
}

impl Line {
    pub fn advance(&mut self) {
        self.step += 1;
        while self.early.remove(&(self.step + 1)) {
            self.step += 1;
        }
    }

    /// Notes that an old step has been played, perhaps ahead of one that was passed over.
    pub fn has_played(&mut self, step: usize) {
        let later = self.passed_over.split_off(&(step + 1));
        if std::mem::replace(&mut self.passed_over, later).first().is_some_and(|&it| it < step) {
            self.cost += EVASION;
        }
        self.made = Some(step);
    }

    /// Drops what precedes the landing, and ends the detour unless a move is still under way.
    pub fn land(&mut self, landing: Landing) {
        while self.step < landing.step {
            self.dropped.insert(self.step + 1);
            if self.passed_over.remove(&(self.step + 1)) {
                self.cost += EVASION;
            }
            self.advance();
        }
        self.dropped.retain(|step| step + REACH > landing.step);
        let Some(detour) = self.detour.take() else { return };
        if !self.early.is_empty() {
            self.detour = Some(Detour { drops: landing.drops, ..detour });
        } else if landing.distance < EXACT {
            self.proven.extend(detour.inserts);
        } else {
            self.cost += landing.cost;
            self.lost += landing.drops.deeds;
        }
    }
}

impl Follower<'_> {
    /// Whether the old play was in this phase at a step, with this player to decide.
    pub fn is_in_step(&self, line: &Line, step: usize) -> bool {
        self.guide.seen[step].phase() == self.tree[line.at].seen.phase()
            && self.has_same_player(line, step)
    }

    pub fn has_same_player(&self, line: &Line, step: usize) -> bool {
        let (then, now) = (&self.guide.seen[step], &self.tree[line.at].seen);
        match self.guide.action(step + 1) {
            Some(action) => !changes_hands(action, then, now),
            None => {
                then.to_act() == now.to_act() && then.result().is_some() == now.result().is_some()
            }
        }
    }

    /// Whether nothing known speaks against making the decision that followed an old step.
    pub fn is_allowed(&self, line: &Line, step: usize) -> bool {
        let (position, then) = (&self.tree[line.at], &self.guide.seen[step]);
        let Some(action) = self.guide.action(step + 1) else { return true };
        // A play may spell a decision otherwise than `legal` does.
        let is_delisted = match (action, position.seen.legal(), then.legal()) {
            (Action::Decision(it), Some(now), Some(then)) => !now.contains(it) && then.contains(it),
            _ => false,
        };
        !is_delisted && position.rejection(action).is_none()
    }

    /// Whether the old play could go on from `step` here, or end here.
    pub fn fits(&self, line: &Line, step: usize) -> bool {
        self.is_in_step(line, step) && self.is_allowed(line, step)
    }

    pub fn distance(&self, line: &Line, step: usize) -> f64 {
        self.guide.distance(step, &self.tree[line.at].seen, &line.drift)
    }

    /// How far a detour still is from doing what the old play did there.
    pub fn shortfall(&self, line: &Line) -> f64 {
        let after = || self.distance(line, self.guide.last_step().min(line.step + 1));
        match &line.detour {
            _ if !line.early.is_empty() => 0.0,
            Some(detour) if detour.was_forbidden && detour.from == line.step => after(),
            _ => after().min(self.distance(line, line.step)),
        }
    }

    /// The cheapest old step to go on from. It never passes a decision that could be played here.
    pub fn landing(&self, line: &Line, detour: &Detour) -> Option<Landing> {
        let (last, has_result) =
            (self.guide.last_step(), self.tree[line.at].seen.result().is_some());
        let reach = if has_result { last } else { last.min(line.step + line.early.len() + REACH) };
        let (mut best, mut drops) = (None::<Landing>, detour.drops);
        for step in (line.step..=reach).filter(|step| !line.early.contains(&(step + 1))) {
            let fits = self.fits(line, step) || self.crash(line, step).is_some();
            let has_got_somewhere = step > line.step
                || line.early.is_empty() && (step > detour.from || !detour.was_forbidden);
            let distance = match self.is_in_step(line, step) {
                true => (fits || has_got_somewhere).then(|| self.distance(line, step)),
                false if step == last && (has_result || drops.cost <= DROP) => {
                    Some(OUT_OF_STEP + self.distance(line, step))
                }
                false => self.after_a_counterpart(line, detour, step),
            };
            let landing = distance.map(|distance| Landing::new(step, distance, drops, detour));
            best = [best, landing].into_iter().flatten().min_by(|a, b| a.cost.total_cmp(&b.cost));
            if fits || step == last {
                break;
            }
            if !(step == line.step && self.has_just_made(line, detour, step + 1)) {
                drops = self.dropping(drops, step + 1);
            }
        }
        best
    }

    /// Whether nothing could do better than the inserts: they are the old decision itself, or did
    /// just what one forbidden decision did.
    pub fn is_a_counterpart(&self, line: &Line, landing: Landing) -> bool {
        let Some(detour) = &line.detour else { return false };
        let is_kept =
            landing.step == detour.from + 1 && self.has_just_made(line, detour, landing.step);
        (is_kept || detour.replaces_one(landing) && landing.distance <= SLIGHT)
            && line.early.is_empty()
            && !self.guide.is_quiet(landing.step)
    }

    /// Where dropping the next decision, though it can be played, leaves the game just as it was.
    pub fn landing_past_a_pass(&self, line: &Line) -> Option<Landing> {
        let step = Some(line.step + 1).filter(|&step| self.fits(line, step))?;
        let distance = Some(self.distance(line, step)).filter(|&distance| distance < EXACT)?;
        Some(Landing::new(step, distance, Drops::default(), &Detour::default()))
    }

    /// Once the engine has done just what the next old decision did, the phase's name is no matter.
    fn after_a_counterpart(&self, line: &Line, detour: &Detour, step: usize) -> Option<f64> {
        let may_be = step == line.step + 1
            && !detour.inserts.is_empty()
            && self.has_same_player(line, step)
            && (!self.guide.is_quiet(step) || self.has_just_made(line, detour, step));
        may_be.then(|| self.distance(line, step)).filter(|&distance| distance < SAME)
    }

    /// Whether the last insert was this old step's own decision, in a phase of another name.
    fn has_just_made(&self, line: &Line, detour: &Detour, step: usize) -> bool {
        let last = self.tree[line.at].from.as_ref().map(|(_, made)| &made.action);
        detour.inserts.len() == 1 && line.made.is_none() && last == self.guide.action(step)
    }

    fn dropping(&self, drops: Drops, step: usize) -> Drops {
        let was_forced = self.guide.seen[step - 1].legal().is_some_and(|legal| legal.len() == 1);
        let is_deed = !self.guide.is_quiet(step);
        let cost = if is_deed && !was_forced { DROP } else { IDLE_DROP };
        Drops { cost: drops.cost + cost, deeds: drops.deeds + usize::from(is_deed) }
    }
}

impl Landing {
    /// What the engine has done by itself, or by other decisions, is not lost.
    fn new(step: usize, distance: f64, drops: Drops, detour: &Detour) -> Self {
        let edits = drops.cost + INSERT * detour.inserts.len() as f64;
        let share = if distance < EXACT { 0.0 } else { distance.min(1.0) };
        Self { step, distance, drops, cost: distance + edits * share }
    }

    /// If the position is as like the present step, only drops that are few count as evidence.
    pub fn doubt(&self) -> f64 {
        (self.drops.cost - 2.0 * IDLE_DROP).max(0.0)
    }
}

//! The positions that a search has reached, and getting the engine back to one.

use super::GiveUp;
use quiver_replay::engine::{Answer, Capability, Pace, Session, Stop};
use quiver_replay::play::{Action, Start, Step};
use quiver_replay::{Json, Observation};

/// A position, by its place in the driver's list. The start is 0.
pub(super) type PositionId = usize;

/// What loading a save is taken to cost, in decisions.
const LOAD: usize = 10;

pub(super) struct Position {
    before: PositionId,
    /// What led here, and the old step that it is, unless it is new. The start has neither.
    pub step: Option<Step>,
    pub source: Option<usize>,
    pub seen: Observation,
    rejected: Vec<(Action, Rejection)>,
    save: Option<quiver_replay::play::Save>,
}

pub(super) enum Rejection {
    Refused(String),
    /// The engine crashed or hung.
    Failed(String),
}

/// Moves the engine only when a request needs it elsewhere. Going forward costs nothing extra, and
/// going back costs a load, or a replay from the start.
pub(super) struct Driver<'a> {
    session: &'a mut Session,
    start: &'a Start,
    positions: Vec<Position>,
    engine_at: Option<PositionId>,
    uses_saves: bool,
    /// Decisions sent so far.
    pub effort: usize,
}

impl std::ops::Index<PositionId> for Driver<'_> {
    type Output = Position;

    fn index(&self, id: PositionId) -> &Position {
        &self.positions[id]
    }
}

impl Position {
    fn new(
        before: PositionId,
        step: Option<Step>,
        source: Option<usize>,
        seen: Observation,
    ) -> Self {
        Self { before, step, source, seen, rejected: Vec::new(), save: None }
    }

    pub fn rejection(&self, action: &Action) -> Option<&Rejection> {
        self.rejected.iter().find(|(tried, _)| tried == action).map(|(_, why)| why)
    }

    /// The faces that were supplied for this step and not rolled.
    pub fn unused_rolls(&self) -> &[Json] {
        let supplied = self.step.as_ref().map_or(&[][..], |step| &step.rolls);
        supplied.get(self.seen.rolls().len()..).unwrap_or_default()
    }
}

impl<'a> Driver<'a> {
    pub fn start(
        session: &'a mut Session,
        start: &'a Start,
        may_save: bool,
    ) -> Result<Self, GiveUp> {
        let uses_saves = may_save && session.hello()?.can(Capability::Save);
        let seen =
            session.start(start).map_err(|stop| GiveUp::stopped("it does not start", stop))?;
        let positions = vec![Position::new(0, None, None, seen)];
        Ok(Self { session, start, positions, engine_at: Some(0), uses_saves, effort: 0 })
    }

    /// The position that a step leads to, unless the engine rejects it.
    pub fn apply(
        &mut self,
        from: PositionId,
        step: Step,
        source: Option<usize>,
    ) -> Result<Option<PositionId>, GiveUp> {
        if self[from].rejection(&step.action).is_some() {
            return Ok(None);
        }
        self.go_to(from)?;
        self.effort += 1;
        self.engine_at = None;
        let rejection = match self.session.step(&step) {
            Ok(seen) => {
                self.engine_at = Some(self.positions.len());
                self.positions.push(Position::new(from, Some(step), source, seen));
                return Ok(self.engine_at);
            }
            Err(Stop::Abort(error)) => return Err(error.into()),
            Err(Stop::Refused(why)) => Rejection::Refused(why),
            Err(Stop::Crashed(what) | Stop::TimedOut(what)) => Rejection::Failed(what),
        };
        self.positions[from].rejected.push((step.action, rejection));
        Ok(None)
    }

    /// What the game's own bot would do, if it has one.
    pub fn suggest(&mut self, at: PositionId, seed: i128) -> Result<Option<Json>, GiveUp> {
        if !self.session.hello()?.can(Capability::Suggest) {
            return Ok(None);
        }
        self.go_to(at)?;
        let suggested = optional(self.session.suggest(seed))?;
        self.engine_at = suggested.as_ref().and(Some(at));
        Ok(suggested.flatten())
    }

    pub fn before(&self, id: PositionId) -> PositionId {
        self[id].before
    }

    /// The positions that lead from `from` to `to`, without `from` itself.
    pub fn path(&self, from: PositionId, to: PositionId) -> Vec<PositionId> {
        let mut path: Vec<_> = self.back_from(to).take_while(|&id| id > from).collect();
        path.reverse();
        path
    }

    /// Frees the observations of every position after `from` that does not lead to `to`.
    pub fn forget_others(&mut self, from: PositionId, to: PositionId) {
        let kept = self.path(from, to);
        for id in (from + 1..self.positions.len()).filter(|id| kept.binary_search(id).is_err()) {
            self.positions[id].seen = Observation::default();
            self.positions[id].save = None;
        }
    }

    pub fn newest(&self) -> PositionId {
        self.positions.len() - 1
    }

    fn back_from(&self, id: PositionId) -> impl Iterator<Item = PositionId> {
        std::iter::successors(Some(id), |&id| (id > 0).then(|| self[id].before))
    }

    fn go_to(&mut self, id: PositionId) -> Result<(), GiveUp> {
        if self.engine_at == Some(id) {
            return Ok(());
        }
        let saved = self.back_from(id).find(|&id| self.uses_saves && self[id].save.is_some());
        let start = saved
            .and_then(|id| self[id].save.clone())
            .map_or_else(|| self.start.clone(), Start::Save);
        let path = self.path(saved.unwrap_or(0), id);
        let steps: Vec<Step> = path.iter().filter_map(|&id| self[id].step.clone()).collect();
        self.effort += steps.len() + if saved.is_some() { LOAD } else { 0 };
        let reached = optional(self.replay(&start, &steps))?;
        let rules = &self.session.engine().rules;
        if !reached.is_some_and(|seen| {
            rules.compare(&self[id].seen.without_rolls(), &seen.without_rolls()).is_empty()
        }) {
            if saved.is_none() {
                return Err(GiveUp::not_repeatable());
            }
            // The save lacks something, so the long way is the only one.
            self.uses_saves = false;
            return self.go_to(id);
        }
        self.engine_at = Some(id);
        if self.uses_saves && steps.len() > 2 {
            self.positions[id].save = optional(self.session.save())?;
            if self[id].save.is_none() {
                (self.uses_saves, self.engine_at) = (false, None);
                return self.go_to(id);
            }
        }
        Ok(())
    }

    fn replay(&mut self, start: &Start, steps: &[Step]) -> Answer<Observation> {
        let mut feed = self.session.feed(start, steps, Pace::Ahead);
        for _ in steps {
            feed.next_hash()?;
        }
        feed.next_observation()
    }
}

/// For a request that the search can do without.
fn optional<T>(answer: Answer<T>) -> Result<Option<T>, GiveUp> {
    match answer {
        Err(Stop::Abort(error)) => Err(error.into()),
        answer => Ok(answer.ok()),
    }
}

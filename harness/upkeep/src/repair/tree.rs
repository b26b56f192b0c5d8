//! The positions that a search has reached. The engine is asked each thing once, and is moved only
//! when a request needs it elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::GiveUp;
use quiver_replay::cursor::{self, Checkpoint, Cursor, Steps};
use quiver_replay::engine::{Capability, Session, Stop};
use quiver_replay::play::{Action, Rolls, Start, Step};
use quiver_replay::{Json, Observation, Play};

/// A position's id is greater than those of the positions that lead to it.
pub(super) type PositionId = usize;

pub(super) struct Position {
    /// The position before, and what led here from it. A start has neither.
    pub from: Option<(PositionId, Step)>,
    pub seen: Observation,
    start: Rc<Start>,
    depth: usize,
    next: Vec<PositionId>,
    rejected: Vec<(Action, Rejection)>,
    save: Option<Checkpoint>,
}

pub(super) enum Rejection {
    Refused(String),
    /// The engine crashed or hung.
    Failed(String),
}

pub(super) struct Tree<'a> {
    session: &'a mut Session,
    pub cursor: Cursor,
    positions: BTreeMap<PositionId, Position>,
    count: usize,
    engine_at: Option<PositionId>,
    /// How often the engine has had to go back.
    pub returns: usize,
    /// Every phase that the engine has reported.
    pub phases: BTreeSet<String>,
}

/// The steps that lead to a position.
struct Ancestors<'a>(&'a BTreeMap<PositionId, Position>, PositionId);

impl std::ops::Index<PositionId> for Tree<'_> {
    type Output = Position;

    fn index(&self, id: PositionId) -> &Position {
        &self.positions[&id]
    }
}

impl Position {
    pub fn rejection(&self, action: &Action) -> Option<&Rejection> {
        self.rejected.iter().find(|(tried, _)| tried == action).map(|(_, why)| why)
    }
}

impl<'a> Tree<'a> {
    pub fn new(session: &'a mut Session, distrusts_saves: bool) -> Self {
        let cursor = Cursor { distrusts_saves, ..Cursor::default() };
        let (positions, phases) = Default::default();
        Self { session, cursor, positions, count: 0, engine_at: None, returns: 0, phases }
    }

    /// The work that the engine has done, in decisions.
    pub fn effort(&self) -> usize {
        const LOAD: usize = 10;
        self.cursor.decisions + LOAD * self.cursor.loads
    }

    pub fn start(&mut self, start: Start) -> Result<PositionId, GiveUp> {
        let seen = self.session.start(&start);
        let seen = seen.map_err(|stop| GiveUp::stopped("it does not start", stop))?;
        Ok(self.add(None, Rc::new(start), seen))
    }

    /// The position that an action leads to, unless the engine rejects it.
    pub fn apply(
        &mut self,
        from: PositionId,
        action: &Action,
        rolls: &Rolls,
    ) -> Result<Option<PositionId>, GiveUp> {
        let step = Step { rolls: rolls.clone(), ..Step::new(action.clone()) };
        let is_it = |id| self.positions.get(id)?.from.as_ref().map(|(_, made)| *made == step);
        let known = self[from].next.iter().find(|&id| is_it(id) == Some(true)).copied();
        if known.is_some() || self[from].rejection(action).is_some() {
            return Ok(known);
        }
        self.go_to(from)?;
        self.cursor.decisions += 1;
        self.engine_at = None;
        let rejection = match self.session.step(&step) {
            Ok(seen) => {
                return Ok(Some(self.add(Some((from, step)), self[from].start.clone(), seen)));
            }
            Err(Stop::Abort(error)) => return Err(error.into()),
            Err(Stop::Refused(why)) => Rejection::Refused(why),
            Err(Stop::Crashed(what) | Stop::TimedOut(what)) => Rejection::Failed(what),
        };
        self.edit(from, |position| position.rejected.push((step.action, rejection)));
        Ok(None)
    }

    /// The position that the same step, or the same start, gives with other dice.
    pub fn reroll(&mut self, id: PositionId, rolls: Rolls) -> Result<Option<PositionId>, GiveUp> {
        if let Some((before, step)) = self[id].from.clone() {
            return self.apply(before, &step.action, &rolls);
        }
        let mut play = Play::new(Start::clone(&self[id].start));
        play.set_rolls(0, rolls);
        self.start(play.start).map(Some)
    }

    /// What the game's own bot would do, if it has one.
    pub fn suggest(&mut self, at: PositionId, seed: i128) -> Result<Option<Json>, GiveUp> {
        if !self.session.hello()?.can(Capability::Suggest) {
            return Ok(None);
        }
        self.go_to(at)?;
        match self.session.suggest(seed) {
            Ok(suggested) => return Ok(suggested),
            Err(Stop::Abort(error)) => return Err(error.into()),
            Err(_) => self.engine_at = None,
        }
        Ok(None)
    }

    /// The play that leads to a position, and its observations.
    pub fn course(&self, to: PositionId) -> (Play, Vec<Observation>) {
        let way = Ancestors(&self.positions, to);
        let mut seen: Vec<_> = way.back().map(|(_, position)| position.seen.clone()).collect();
        seen.reverse();
        (Play { steps: way.after(0), ..Play::new(Start::clone(&self[to].start)) }, seen)
    }

    /// Forgets every position after `since` that neither leads to `kept` nor follows from it.
    pub fn prune(&mut self, since: PositionId, kept: PositionId) {
        let mut after = BTreeSet::from([kept]);
        for (&id, position) in self.positions.range(kept..) {
            if position.from.as_ref().is_some_and(|(before, _)| after.contains(before)) {
                after.insert(id);
            }
        }
        let way = Ancestors(&self.positions, kept);
        after.extend(way.back().map(|(id, _)| id).take_while(|&id| id > since));
        let later = self.positions.split_off(&(since + 1));
        self.positions.extend(later.into_iter().filter(|(id, _)| after.contains(id)));
    }

    fn add(
        &mut self,
        from: Option<(PositionId, Step)>,
        start: Rc<Start>,
        seen: Observation,
    ) -> PositionId {
        let (id, before) = (self.count, from.as_ref().map(|(before, _)| *before));
        before.into_iter().for_each(|before| self.edit(before, |it| it.next.push(id)));
        let depth = before.map_or(0, |before| self[before].depth + 1);
        let (next, rejected, save) = Default::default();
        self.phases.insert(seen.phase().to_owned());
        self.positions.insert(id, Position { from, seen, start, depth, next, rejected, save });
        (self.count, self.engine_at) = (id + 1, Some(id));
        id
    }

    fn edit(&mut self, id: PositionId, edit: impl FnOnce(&mut Position)) {
        self.positions.get_mut(&id).map(edit);
    }

    fn go_to(&mut self, id: PositionId) -> Result<(), GiveUp> {
        /// So many steps are replayed sooner than saved.
        const FEW: usize = 2;
        if self.engine_at.take() != Some(id) {
            self.returns += 1;
            let (way, position) = (Ancestors(&self.positions, id), &self.positions[&id]);
            let save = way.back().find_map(|(_, position)| position.save.clone());
            let replayed = position.depth - save.as_ref().map_or(0, |save| save.step);
            let to = cursor::Position::after(&position.start, &way);
            let to = cursor::Position { save, seen: Some(&position.seen), ..to };
            self.cursor.go_to(self.session, &to)?;
            if replayed > FEW {
                let save = self.cursor.save(self.session, &to)?;
                self.edit(id, |position| position.save = save);
            }
        }
        self.engine_at = Some(id);
        Ok(())
    }
}

impl Ancestors<'_> {
    fn back(&self) -> impl Iterator<Item = (PositionId, &Position)> {
        let before = |id: &PositionId| self.0[id].from.as_ref().map(|(before, _)| *before);
        std::iter::successors(Some(self.1), before).map(|id| (id, &self.0[&id]))
    }
}

impl Steps for Ancestors<'_> {
    fn count(&self) -> usize {
        self.0[&self.1].depth
    }

    fn after(&self, skipped: usize) -> Vec<Step> {
        let steps = self.back().filter_map(|(_, it)| Some(it.from.as_ref()?.1.clone()));
        let mut steps: Vec<_> = steps.take(self.count() - skipped).collect();
        steps.reverse();
        steps
    }
}

//! One rollout: return to a position, and play on while new things keep turning up.

mod choosing;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use choosing::hazard;

use super::archive::{Archive, Sighting};
use super::feature::{self, Feature};
use super::findings::Lead;
use super::frontier::Waypoint;
use super::goal::Goal;
use super::heading::{Heading, Navigator};
use super::planner::Plan;
use super::route::{Cell, Move, Route, SharedPlay};
use super::words::Words;
use crate::audit::{Check, dead_end};
use crate::step_kinds::{StepKind, StepKinds, each_change};
use quiver_replay::bot::Random;
use quiver_replay::condition::PathCheck;
use quiver_replay::cursor::{Cursor, Lost};
use quiver_replay::engine::{Capability, Hello, Session, Stop};
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::play::Action;
use quiver_replay::replay::find_broken_invariant;
use quiver_replay::{Observation, Result};

/// No play grows longer than this, so that a game without an end does not take all memory.
const LONGEST_PLAY: usize = 20_000;

/// What the rollouts of a round share.
pub(super) struct Known<'a> {
    pub archive: &'a Archive,
    pub hello: &'a Hello,
    /// Decisions that have hung the engine, by [`hazard`], with how often they hung it and did not.
    pub hazards: &'a HashMap<u64, (usize, usize)>,
    pub deadline: Option<Instant>,
    pub heading: Option<Heading<'a>>,
    /// Those of the corpus, if the ones that it lacks are wanted.
    pub step_kinds: Option<&'a StepKinds>,
    pub distrusts_saves: bool,
}

/// What a rollout brings back.
#[derive(Default)]
pub(super) struct RolloutResult {
    pub decisions: usize,
    pub sightings: Vec<Sighting>,
    /// The way to the first sight of each phase and mark.
    pub reached: BTreeMap<Goal, SharedPlay>,
    /// The same for each kind of step that the corpus lacks.
    pub rare_steps: BTreeMap<StepKind, SharedPlay>,
    pub distrusts_saves: bool,
    /// The way to the last position that had nothing wrong with it.
    pub end: Option<SharedPlay>,
    pub leads: Vec<Lead>,
    pub hung: Option<u64>,
    pub survived: Vec<u64>,
    /// A save that was made where it began.
    pub save: Option<Arc<Cell>>,
    /// These four are for a search with a destination.
    pub arrival: Option<SharedPlay>,
    pub waypoints: Vec<Waypoint>,
    pub paths: Option<PathCheck>,
    pub was_steered: bool,
}

pub(super) struct Rollout<'a> {
    known: &'a Known<'a>,
    plan: &'a Plan,
    session: &'a mut Session,
    result: &'a mut RolloutResult,
    random: Random,
    base: Arc<Cell>,
    play: SharedPlay,
    navigator: Option<Navigator<'a>>,
    position: Observation,
    sighted: HashSet<u64>,
    /// New features by family, which the archive does not yet count.
    pending: HashMap<u64, usize>,
    since_news: usize,
    /// The most sides that a die has had.
    sides: usize,
}

impl<'a> Rollout<'a> {
    /// Fills `result` as it goes, so that an interruption loses nothing.
    pub fn go(
        known: &'a Known<'a>,
        plan: &'a Plan,
        session: &'a mut Session,
        result: &'a mut RolloutResult,
    ) -> Result<()> {
        const SIDES_OF_A_PLAIN_DIE: usize = 6;
        let mut rollout = Self {
            known,
            plan,
            session,
            result,
            random: plan.random.clone(),
            base: plan.from.base.clone(),
            play: plan.from.play.clone(),
            navigator: known.heading.map(|heading| Navigator::new(heading, plan)),
            position: Observation::default(),
            sighted: HashSet::new(),
            pending: HashMap::new(),
            since_news: 0,
            sides: SIDES_OF_A_PLAIN_DIE,
        };
        let mut goes_on = rollout.go_back()?;
        for step in &plan.script {
            goes_on = goes_on && rollout.make(step.into())?;
        }
        while goes_on && rollout.may_go_on() {
            let Some(made) = rollout.choose()? else { break };
            goes_on = rollout.make(made)?;
        }
        Ok(())
    }

    fn go_back(&mut self) -> Result<bool> {
        let Some(position) = self.restore()? else { return Ok(false) };
        let place = Place::start(Some(position.phase()));
        self.position = position;
        if self.plan.source.is_some() { self.resume() } else { self.arrive(None, place) }
    }

    /// Puts the engine at the end of the play. Not getting there is a failure, and so is a save that
    /// leads elsewhere.
    fn restore(&mut self) -> Result<Option<Observation>> {
        let distrusted = self.distrusts_saves();
        let mut cursor = Cursor { distrusts_saves: distrusted, ..Cursor::default() };
        let reached = self.route().go(&mut cursor, self.session);
        self.result.decisions += cursor.decisions;
        let violation = |what: &str| Failure::new(Verdict::Violated, Place::start(None), what);
        let failure = match reached {
            Err(Lost::Stopped(stop)) => Failure::stopped(Place::start(None), stop)?,
            Err(Lost::Differs(change)) => violation(&format!("a replay led elsewhere: {change}")),
            Ok(position) => {
                self.result.distrusts_saves |= cursor.distrusts_saves;
                let is_excused = self.session.engine().skip_audits.contains(&Check::Reload);
                if cursor.distrusts_saves && !distrusted && !is_excused {
                    self.fail(violation("a save did not restore the game"), Some(Check::Reload))?;
                }
                return Ok(Some(position));
            }
        };
        self.fail(failure, None).map(|_| None)
    }

    fn distrusts_saves(&self) -> bool {
        self.known.distrusts_saves || self.result.distrusts_saves
    }

    /// Takes up a position that was checked when it was first met.
    fn resume(&mut self) -> Result<bool> {
        /// A longer replay costs more than a save, which shortens it for all that follow.
        const CHEAP_REPLAY: usize = 2;
        let rules = &self.session.engine().rules;
        let Some(navigator) = &mut self.navigator else { return Ok(true) };
        navigator.take_bearing(None, &self.position, self.play.length, rules)?;
        if self.play.length - self.base.play.length <= CHEAP_REPLAY || !navigator.may_save() {
            return Ok(true);
        }
        let (cell, goes_on) = self.save()?;
        if cell.has_save() {
            (self.base, self.result.save) = (cell.clone(), Some(cell));
        }
        Ok(goes_on)
    }

    fn may_go_on(&self) -> bool {
        self.position.result().is_none()
            && self.since_news < self.plan.patience
            && self.play.length - self.plan.from.play.length < self.plan.allowance
            && self.play.length < LONGEST_PLAY
            && self.known.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Makes a move, and says whether play can go on.
    fn make(&mut self, mut made: Move) -> Result<bool> {
        let (answer, decision) = (self.session.step(&made.to_step()), made.action.to_json());
        let place = Place::after(&self.position, &made.action, self.play.length + 1);
        self.result.decisions += 1;
        self.since_news += 1;
        if let Ok(after) = &answer {
            let sides = after.rolls().iter().filter_map(|roll| roll.get("sides")?.as_integer());
            self.sides = sides.max().map_or(self.sides, |sides| sides.max(1) as usize);
            if !made.rolls.is_empty() {
                made.rolls = after.roll_values();
            }
        }
        let action = made.action.clone();
        self.play.push(made);
        match answer {
            Ok(after) => {
                self.result.survived.extend(self.hazard(&decision));
                let before = std::mem::replace(&mut self.position, after);
                self.arrive(Some((&before, &action)), place)
            }
            Err(stop) => {
                let failure = Failure::stopped(place, stop)?;
                if failure.verdict() == Verdict::TimedOut {
                    self.result.hung = Some(hazard(&self.position, &decision));
                }
                self.fail(failure, None)
            }
        }
    }

    /// Checks the new position, and notes what it shows.
    fn arrive(&mut self, step: Option<(&Observation, &Action)>, place: Place) -> Result<bool> {
        let (engine, position) = (self.session.engine().clone(), self.position.clone());
        if let Some(navigator) = &mut self.navigator {
            let route = Route { base: self.base.clone(), play: self.play.clone() };
            if navigator.pass(step, &position, route, &engine.rules, self.result)? {
                self.since_news = 0;
            }
            if self.result.arrival.is_some() {
                return Ok(false);
            }
        }
        let failure = find_broken_invariant(&position, &engine.rules, || place.clone());
        if let Some(failure) = failure.or_else(|| dead_end(&position, self.play.length)) {
            return self.fail(failure, None);
        }
        self.result.end = Some(self.play.clone());
        if self.plan.waypoint().is_some() {
            return Ok(true);
        }
        for goal in Goal::reached_in(&position) {
            self.result.reached.entry(goal).or_insert_with(|| self.play.clone());
        }
        let (known, setup, mut wanted) = (self.known, self.play.root.setup, Vec::new());
        let mut sink = |feature: Feature, describe: &dyn Fn() -> String| {
            if self.sight(feature) {
                wanted.push((feature, Words::of(&describe()) | Words::of(position.phase())));
            }
        };
        feature::of_position(&position, setup, &mut sink);
        if let Some((before, action)) = step {
            let decision = action.to_json();
            feature::of_decision(before, &decision, &position, &mut sink);
            let corpus = known.step_kinds.filter(|_| *action != Action::Undo);
            let mut kinds = Vec::from_iter(corpus.map(|_| StepKind::of_decision(&decision)));
            each_change(&engine.rules, before, &position, |found| {
                feature::of_change(found, before.phase(), &mut sink);
                kinds.extend(corpus.map(|_| StepKind::of_change(found)));
            });
            for kind in kinds.into_iter().filter(|it| corpus.is_some_and(|kinds| kinds.lacks(it))) {
                self.result.rare_steps.entry(kind).or_insert_with(|| self.play.clone());
            }
        }
        if wanted.is_empty() { Ok(true) } else { self.offer(wanted) }
    }

    /// Notes a feature, and says whether the archive wants this position for it.
    fn sight(&mut self, feature: Feature) -> bool {
        let archive = self.known.archive;
        if !self.sighted.insert(feature.key) {
            return false;
        }
        if let Some(entry) = archive.get(&feature) {
            let is_wanted = entry.wants_a_cell_at(self.play.length);
            self.result.sightings.extend((!is_wanted).then_some(Sighting { feature, offer: None }));
            return is_wanted;
        }
        let pending = self.pending.entry(feature.family).or_default();
        let is_new = archive.has_room_for(&feature, *pending);
        if is_new {
            *pending += 1;
            self.since_news = 0;
        }
        is_new
    }

    /// Offers this position to the archive for some features.
    fn offer(&mut self, wanted: Vec<(Feature, Words)>) -> Result<bool> {
        let (cell, goes_on) = match self.position.result() {
            Some(_) => (None, true),
            None => self.save().map(|(cell, goes_on)| (Some(cell), goes_on))?,
        };
        let offer = |(feature, words)| Sighting { feature, offer: Some((words, cell.clone())) };
        self.result.sightings.extend(wanted.into_iter().map(offer));
        Ok(goes_on)
    }

    /// This position, with a save if the engine gives one, and whether play can go on.
    fn save(&mut self) -> Result<(Arc<Cell>, bool)> {
        let saves = self.known.hello.can(Capability::Save) && !self.distrusts_saves();
        let (save, goes_on) = match saves.then(|| self.session.save()).transpose() {
            Ok(save) => (save, true),
            // A refusal may have spoilt the game.
            Err(Stop::Refused(_)) => (None, self.restore()?.is_some()),
            Err(stop) => {
                let place = Place::start(Some(self.position.phase()));
                (None, self.fail(Failure::stopped(place, stop)?, Some(Check::Reload))?)
            }
        };
        let saved = save.as_ref().map(|save| (save, &self.position));
        Ok((Arc::new(Cell::new(self.play.clone(), saved)), goes_on))
    }

    fn fail(&mut self, failure: Failure, check: Option<Check>) -> Result<bool> {
        let failure = failure.with_log(self.session.log());
        self.result.leads.push(Lead { check, ..Lead::new(failure, self.route()) });
        Ok(false)
    }

    fn route(&self) -> Route {
        Route { base: self.base.clone(), play: self.play.clone() }
    }
}

//! One outing: return to a position, and play on while new things keep turning up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use super::archive::{Archive, Sighting};
use super::choice::{self, Dice};
use super::feature::{self, Feature};
use super::findings::Lead;
use super::goal::Goal;
use super::planner::Plan;
use super::trail::{Cell, Move, Route, Trail, mix};
use super::words::Words;
use crate::audit::{Check, ask_bot, dead_end};
use crate::bot::Random;
use crate::engine::{Capability, Hello, Session, Stop};
use crate::failure::{Failure, Place, Verdict};
use crate::play::Action;
use crate::replay::find_broken_invariant;
use crate::{Error, Json, Observation, Result};

/// No play grows longer than this, so that a game without an end does not take all memory.
const LONGEST_PLAY: usize = 20_000;

/// What the outings of a round share.
pub(super) struct Ground<'a> {
    pub archive: &'a Archive,
    pub hello: &'a Hello,
    /// Decisions that have hung the engine, by [`hazard`], with how often they hung it and did not.
    pub hazards: &'a HashMap<u64, (usize, usize)>,
    pub deadline: Option<Instant>,
}

/// What an outing brings back.
#[derive(Default)]
pub(super) struct Haul {
    pub decisions: usize,
    pub sightings: Vec<Sighting>,
    /// The way to the first sight of each phase and mark.
    pub reached: BTreeMap<Goal, Trail>,
    /// The way to the last position that had nothing wrong with it.
    pub end: Option<Trail>,
    pub leads: Vec<Lead>,
    pub hung: Option<u64>,
    pub survived: Vec<u64>,
}

pub(super) struct Outing<'a> {
    ground: &'a Ground<'a>,
    plan: &'a Plan,
    session: &'a mut Session,
    haul: &'a mut Haul,
    random: Random,
    trail: Trail,
    position: Observation,
    sighted: HashSet<u64>,
    /// New features by family, which the archive does not yet count.
    pending: HashMap<u64, usize>,
    since_news: usize,
    /// The most sides that a die has had.
    sides: usize,
}

impl<'a> Outing<'a> {
    /// Fills `haul` as it goes, so that an interruption loses nothing.
    pub fn go(
        ground: &'a Ground,
        plan: &'a Plan,
        session: &'a mut Session,
        haul: &'a mut Haul,
    ) -> Result<()> {
        const SIDES_OF_A_PLAIN_DIE: usize = 6;
        let mut outing = Self {
            ground,
            plan,
            session,
            haul,
            random: plan.random.clone(),
            trail: plan.base.trail.clone(),
            position: Observation::default(),
            sighted: HashSet::new(),
            pending: HashMap::new(),
            since_news: 0,
            sides: SIDES_OF_A_PLAIN_DIE,
        };
        let mut goes_on = outing.go_back()?;
        for step in &plan.script {
            goes_on = goes_on && outing.make(step.into())?;
        }
        while goes_on && outing.may_go_on() {
            let Some(made) = outing.choose()? else { break };
            goes_on = outing.make(made)?;
        }
        Ok(())
    }

    fn go_back(&mut self) -> Result<bool> {
        let way = self.route().shortcut();
        self.haul.decisions += way.steps.len();
        match self.session.restore(&way.start, &way.steps) {
            Ok(position) => {
                let place = Place::start(Some(position.phase()));
                self.position = position;
                if self.plan.source.is_some() { Ok(true) } else { self.arrive(None, place) }
            }
            Err(stop) => self.fail(Failure::stopped(Place::start(None), stop)?, None),
        }
    }

    fn may_go_on(&self) -> bool {
        self.position.result().is_none()
            && self.since_news < self.plan.patience
            && self.trail.length - self.plan.base.trail.length < self.plan.allowance
            && self.trail.length < LONGEST_PLAY
            && self.ground.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Chooses again, a few times, if the choice is likely to hang: each hang costs a whole timeout.
    fn choose(&mut self) -> Result<Option<Move>> {
        const ATTEMPTS: usize = 8;
        for attempt in 0..ATTEMPTS {
            let Some((decision, bot)) = self.choose_once(attempt)? else { break };
            let record = self.hazard(&decision).and_then(|key| self.ground.hazards.get(&key));
            let is_shunned = record.is_some_and(|&(hung, survived)| {
                self.random.below(hung * hung + survived + 1) < hung * hung
            });
            if !is_shunned {
                let action = Action::Decision(decision);
                return Ok(Some(Move { action, rolls: self.dice(), bot }));
            }
        }
        Ok(None)
    }

    /// A decision, and the seed with which the bot was asked if it was.
    fn choose_once(&mut self, attempt: usize) -> Result<Option<(Json, Option<i128>)>> {
        let (position, style) = (self.position.clone(), self.plan.style);
        let has_bot = self.ground.hello.can(Capability::Suggest);
        let legal = match position.legal() {
            None if !has_bot => return Err(no_way_to_play(self.session)),
            legal => legal,
        };
        if let Some(((_, outings), legal)) = self.plan.source.zip(legal)
            && self.trail.length == self.plan.base.trail.length
            && let Some(decision) = choice::in_turn(legal, outings as usize + attempt)
        {
            return Ok(Some((decision, None)));
        }
        let asks = has_bot && (legal.is_none() || style.asks_the_bot(&mut self.random));
        let bot = asks.then(|| self.random.engine_seed());
        if let Some(seed) = bot {
            match ask_bot(self.session, seed, &position, self.trail.length)? {
                Ok(Some(decision)) => return Ok(Some((decision, bot))),
                Ok(None) => {}
                Err(failure) => {
                    self.haul.leads.push(Lead { bot, ..Lead::new(*failure, self.route()) });
                    return Ok(None);
                }
            }
        }
        let (legal, archive) = (legal.unwrap_or_default(), self.ground.archive);
        let picked = style.pick(legal, position.phase(), archive, &mut self.random);
        Ok(picked.map(|decision| (decision, bot)))
    }

    /// Faces to supply. The engine drops those that it does not need or that are out of range.
    fn dice(&mut self) -> Vec<Json> {
        const DICE: usize = 4;
        if self.plan.style.dice == Dice::Own || !self.ground.hello.can(Capability::Rolls) {
            return Vec::new();
        }
        (0..DICE).map(|_| Json::Int(1 + self.random.below(self.sides) as i64)).collect()
    }

    /// Makes a move, and says whether play can go on.
    fn make(&mut self, mut made: Move) -> Result<bool> {
        let (answer, decision) = (self.session.step(&made.to_step()), made.action.to_json());
        let place = Place::after(&self.position, &made.action, self.trail.length + 1);
        self.haul.decisions += 1;
        self.since_news += 1;
        if let Ok(after) = &answer {
            let sides = after.rolls().iter().filter_map(|roll| roll.get("sides")?.as_integer());
            self.sides = sides.max().map_or(self.sides, |sides| sides.max(1) as usize);
            if !made.rolls.is_empty() {
                made.rolls = after.roll_values();
            }
        }
        self.trail.push(made);
        match answer {
            Ok(after) => {
                self.haul.survived.extend(self.hazard(&decision));
                let before = std::mem::replace(&mut self.position, after);
                self.arrive(Some((&before, &decision)), place)
            }
            Err(stop) => {
                let failure = Failure::stopped(place, stop)?;
                if failure.verdict() == Verdict::TimedOut {
                    self.haul.hung = Some(hazard(&self.position, &decision));
                }
                self.fail(failure, None)
            }
        }
    }

    /// Checks the new position, and notes what it shows.
    fn arrive(&mut self, step: Option<(&Observation, &Json)>, place: Place) -> Result<bool> {
        let (engine, position) = (self.session.engine().clone(), self.position.clone());
        let failure = find_broken_invariant(&position, &engine.rules, || place.clone());
        if let Some(failure) = failure.or_else(|| dead_end(&position, self.trail.length)) {
            return self.fail(failure, None);
        }
        self.haul.end = Some(self.trail.clone());
        for goal in Goal::reached_in(&position) {
            self.haul.reached.entry(goal).or_insert_with(|| self.trail.clone());
        }
        let (setup, mut wanted) = (self.trail.origin.setup, Vec::new());
        let mut sink = |feature: Feature, describe: &dyn Fn() -> String| {
            if self.sight(feature) {
                wanted.push((feature, Words::of(&describe()) | Words::of(position.phase())));
            }
        };
        feature::of_position(&position, setup, &mut sink);
        if let Some((before, decision)) = step {
            feature::of_step(&engine.rules, before, decision, &position, &mut sink);
        }
        if wanted.is_empty() { Ok(true) } else { self.offer(wanted) }
    }

    /// Notes a feature, and says whether the archive wants this position for it.
    fn sight(&mut self, feature: Feature) -> bool {
        let archive = self.ground.archive;
        if !self.sighted.insert(feature.key) {
            return false;
        }
        if let Some(entry) = archive.get(&feature) {
            let is_wanted = entry.wants_a_cell_at(self.trail.length);
            self.haul.sightings.extend((!is_wanted).then_some(Sighting { feature, offer: None }));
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
        let is_over = self.position.result().is_some();
        let saves = !is_over && self.ground.hello.can(Capability::Save);
        let (save, stop) = match saves.then(|| self.session.save()).transpose() {
            Ok(save) => (save, None),
            Err(stop) => (None, Some(stop)),
        };
        let cell = (!is_over).then(|| Arc::new(Cell::new(self.trail.clone(), save.as_deref())));
        let offer = |(feature, words)| Sighting { feature, offer: Some((words, cell.clone())) };
        self.haul.sightings.extend(wanted.into_iter().map(offer));
        match stop {
            None => Ok(true),
            Some(Stop::Refused(_)) => self.go_back_here(),
            Some(stop) => {
                let place = Place::start(Some(self.position.phase()));
                self.fail(Failure::stopped(place, stop)?, Some(Check::Reload))
            }
        }
    }

    /// Restores the game after a refusal, which may have spoilt it.
    fn go_back_here(&mut self) -> Result<bool> {
        let way = self.route().shortcut();
        self.haul.decisions += way.steps.len();
        match self.session.restore(&way.start, &way.steps) {
            Err(Stop::Abort(error)) => Err(error),
            restored => Ok(restored.is_ok()),
        }
    }

    fn fail(&mut self, failure: Failure, check: Option<Check>) -> Result<bool> {
        let failure = failure.with_log(self.session.log());
        self.haul.leads.push(Lead { check, ..Lead::new(failure, self.route()) });
        Ok(false)
    }

    fn route(&self) -> Route {
        Route { base: self.plan.base.clone(), trail: self.trail.clone() }
    }

    /// The key of a decision here, if it has hung the engine before.
    fn hazard(&self, decision: &Json) -> Option<u64> {
        let hazards = self.ground.hazards;
        let key = (!hazards.is_empty()).then(|| hazard(&self.position, decision));
        key.filter(|key| hazards.contains_key(key))
    }
}

fn hazard(position: &Observation, decision: &Json) -> u64 {
    mix(mix(0, position.phase()), decision.canonical())
}

fn no_way_to_play(session: &Session) -> Error {
    Error::Usage(format!(
        "the engine {} gives neither `legal` nor `suggest`, so it cannot be explored. Offer one of them",
        session.engine().name
    ))
}

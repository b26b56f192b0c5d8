//! A search from one play: for a destination, or with none for any failure.
//!
//! Most rollouts begin on the `frontier` and follow the destination's clues. The others look for
//! what is new, as when filling gaps, which finds a way where distance gives no sign of one.

use std::sync::Arc;

use super::archive::Archive;
use super::arrival::Arrival;
use super::destination::{Destination, unplayable};
use super::findings::{Finding, Leads};
use super::frontier::Frontier;
use super::heading::Heading;
use super::planner::{Plan, Planner};
use super::rollout::RolloutResult;
use super::route::SharedPlay;
use super::search::{Exploration, Purpose, Round};
use super::words::Words;
use super::{Explorer, Patience, Progress, Stage};
use crate::audit::forget_bot;
use crate::shrink::{Budget, Ending, shorten};
use quiver_replay::compare::Change;
use quiver_replay::condition::PathCheck;
use quiver_replay::engine::Session;
use quiver_replay::{Engine, Observation, Play, Result};

/// Where a search begins.
#[derive(Debug, Clone, Copy)]
pub enum Departure<'a> {
    /// Any position of this play. The name is for messages.
    Play(&'a Play, &'a str),
    /// New games from the engine's setups.
    Setups,
}

#[derive(Debug)]
pub struct Sought {
    pub progress: Progress,
    /// A short play to the destination. If that is a position and was never reached, to the nearest.
    pub way: Option<Way>,
    /// The failures that were met.
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
    pub was_interrupted: bool,
}

#[derive(Debug)]
pub struct Way {
    pub play: Play,
    pub arrives: bool,
    /// From where it ends to the position that was sought.
    pub differences: Vec<Change>,
    /// Whether shrinking ran out of budget.
    is_cut_short: bool,
}

impl Explorer<'_> {
    /// Searches until it arrives, or with no destination until something fails.
    pub fn seek(
        &self,
        engine: &Arc<Engine>,
        departure: Departure,
        destination: Option<&Destination>,
    ) -> Result<Sought> {
        let mut session = Session::new(engine);
        let base = match departure {
            Departure::Play(play, name) => {
                session.start(&play.start).map_err(|stop| unplayable(name, &play.start, stop))?
            }
            Departure::Setups => Observation::default(),
        };
        let pursuit = Pursuit::new(engine, destination, base);
        let mut search = Exploration::new(self, engine, session.hello()?, pursuit);
        let mut patience = Patience::Whole;
        let followed = match departure {
            Departure::Play(play, name) => patience.absorb(search.depart_from(play, name))?,
            Departure::Setups => Some(()),
        };
        if followed.is_some() {
            patience.absorb(search.run())?;
        }

        search.announce(Stage::Shrinking);
        let has_arrived = search.purpose.arrival.is_some();
        let way = patience.retry(|patience| {
            let budget = match (self.budget_to_shrink(patience), self.budget, patience) {
                // The way is what was asked for, and a slow engine needs long to shorten it.
                (Budget::Time(least), Budget::Time(time), Patience::Whole) if has_arrived => {
                    Budget::Time(least.max(time))
                }
                (budget, ..) => budget,
            };
            search.purpose.way(budget)
        })?;
        // Failures beside the way are not what was asked for, so they get little time.
        let hurry = if way.as_ref().is_some_and(|way| way.arrives) { 10 } else { 1 };
        let findings = patience.retry(|patience| {
            search.leads.settle(
                engine,
                self.jobs,
                self.budget_to_shrink(patience).divided_by(hurry),
            )
        })?;
        Ok(Sought {
            progress: search.progress(Stage::Shrinking),
            warnings: search.purpose.warnings(way.as_ref()),
            way,
            findings,
            was_interrupted: patience == Patience::Interrupted,
        })
    }
}

struct Pursuit<'a> {
    engine: &'a Arc<Engine>,
    destination: Option<&'a Destination>,
    /// The first position, from which others are told apart.
    base: Observation,
    frontier: Frontier,
    paths: Option<PathCheck>,
    was_steered: bool,
    arrival: Option<Play>,
    /// Arrivals that a fresh process did not repeat.
    unrepeated: usize,
    /// Decisions spent from the frontier, and in looking for what is new.
    spent: (usize, usize),
}

impl<'a> Pursuit<'a> {
    fn new(
        engine: &'a Arc<Engine>,
        destination: Option<&'a Destination>,
        base: Observation,
    ) -> Self {
        Self {
            engine,
            destination,
            base,
            frontier: Frontier::default(),
            paths: destination.and_then(Destination::condition).map(PathCheck::new),
            was_steered: false,
            arrival: None,
            unrepeated: 0,
            spent: (0, 0),
        }
    }

    fn way(&self, budget: Budget) -> Result<Option<Way>> {
        let Some(destination) = self.destination else { return Ok(None) };
        let (engine, nearest) = (self.engine, self.frontier.nearest());
        let nearest =
            nearest.filter(|_| self.arrival.is_none() && destination.condition().is_none());
        let arrival = Arrival { engine, destination, within: nearest.map(|it| it.distance) };
        let found = match nearest {
            Some(nearest) => arrival.confirm(&without_bot(&nearest.route.play))?,
            None => self.arrival.clone(),
        };
        let Some(found) = found else { return Ok(None) };
        let (shorter, ending) =
            shorten(engine, &found, &arrival, budget, |it| arrival.confirm(it))?;
        let mut play = shorter.unwrap_or(found);
        play.notes.edit([("engine", Some(engine.name.as_str().into()))]);
        let end = Session::new(self.engine).restore(&play.start, &play.steps);
        let end = end.map_err(|stop| unplayable("the play that was found", &play.start, stop))?;
        let differences = destination.differences(&end, &engine.rules);
        Ok(Some(Way {
            is_cut_short: ending == Ending::OutOfBudget && !play.steps.is_empty(),
            play,
            arrives: self.arrival.is_some() && differences.is_empty(),
            differences,
        }))
    }

    fn warnings(&self, way: Option<&Way>) -> Vec<String> {
        let paths = self.paths.iter().flat_map(|paths| paths.warnings(&self.engine.rules));
        let mut warnings: Vec<_> = paths.collect();
        if let Some(toward) = self.destination.and_then(Destination::steering)
            && !self.was_steered
        {
            warnings
                .push(format!("`{toward}` never gave a number, so it did not steer the search"));
        }
        if self.unrepeated > 0 && self.arrival.is_none() {
            warnings.push(
                "the search arrived, but a fresh process did not by the same decisions, so something in the game varies".into(),
            );
        }
        if way.is_some_and(|way| way.is_cut_short) {
            warnings
                .push("shrinking was cut short, so the play may hold more than it needs".into());
        }
        warnings
    }
}

fn without_bot(play: &SharedPlay) -> Play {
    let mut play = play.to_play();
    forget_bot(&mut play);
    play
}

impl Purpose for Pursuit<'_> {
    fn is_met(&self, leads: &Leads) -> bool {
        if self.destination.is_some() { self.arrival.is_some() } else { leads.len() > 0 }
    }

    fn heading(&self) -> Option<Heading<'_>> {
        let Self { base, frontier, paths, .. } = self;
        Some(Heading { destination: self.destination?, base, frontier, paths: paths.as_ref() })
    }

    fn plan(&mut self, planner: &mut Planner, archive: &mut Archive, round: Round) -> Vec<Plan> {
        /// Decisions from the frontier for each one spent on what is new.
        const GUIDED_SHARE: usize = 3;
        /// The frontier has these first, as most destinations are near.
        const HEAD_START: usize = 1000;
        let (guided, unguided) = self.spent;
        if guided < HEAD_START + GUIDED_SHARE * unguided {
            let plans = planner.guided_round(&mut self.frontier, round);
            if !plans.is_empty() {
                return plans;
            }
        }
        let condition = self.destination.and_then(Destination::condition);
        let aim = condition.map(|condition| Words::of(&condition.to_string()));
        let groups = if self.destination.is_some() { round.workers } else { round.groups };
        let aims: Vec<_> = (0..groups).map(|at| aim.filter(|_| at % 2 == 0)).collect();
        planner.round(archive, &aims, round.allowance)
    }

    fn learn(&mut self, plan: &Plan, result: &mut RolloutResult) -> Result<()> {
        let Some(destination) = self.destination else { return Ok(()) };
        match plan.waypoint() {
            Some(at) => {
                self.spent.0 += result.decisions.max(1);
                if let Some(cell) = result.save.take() {
                    self.frontier.keep_save(at, cell);
                }
            }
            None if plan.script.is_empty() => self.spent.1 += result.decisions.max(1),
            None => {}
        }
        result.waypoints.drain(..).for_each(|waypoint| self.frontier.add(waypoint));
        self.was_steered |= result.was_steered;
        if let Some((paths, seen)) = self.paths.as_mut().zip(result.paths.take()) {
            paths.merge(seen);
        }
        if let Some(play) = result.arrival.take().filter(|_| self.arrival.is_none()) {
            let arrival = Arrival { engine: self.engine, destination, within: None };
            self.arrival = arrival.confirm(&without_bot(&play))?;
            self.unrepeated += usize::from(self.arrival.is_none());
        }
        Ok(())
    }
}

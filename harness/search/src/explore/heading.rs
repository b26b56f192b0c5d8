//! A rollout's sense of where it stands to the destination.

use super::clues::Clues;
use super::destination::{Bearing, Destination, fingerprint};
use super::frontier::{Frontier, Waypoint};
use super::planner::Plan;
use super::rollout::RolloutResult;
use super::route::{Route, mix};
use quiver_replay::compare::Rules;
use quiver_replay::condition::{Moment, PathCheck};
use quiver_replay::play::Action;
use quiver_replay::{Observation, Result};

/// How often it is worth asking the bot at one position, where nothing lists what is legal.
const SUGGESTIONS: u32 = 16;

/// What the rollouts of a round know of the destination.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    pub destination: &'a Destination,
    pub base: &'a Observation,
    pub frontier: &'a Frontier,
    pub paths: Option<&'a PathCheck>,
}

pub(super) struct Navigator<'a> {
    heading: Heading<'a>,
    plan: &'a Plan,
    here: Option<(Moment, Bearing)>,
    least_distance: f64,
}

impl<'a> Navigator<'a> {
    pub fn new(heading: Heading<'a>, plan: &'a Plan) -> Self {
        Self { heading, plan, here: None, least_distance: f64::INFINITY }
    }

    /// Only rollouts from the frontier follow them, so that a misleading clue does not stop all.
    pub fn clues(&self) -> Option<&Clues> {
        self.plan.waypoint().and(self.here.as_ref()).map(|(_, bearing)| &bearing.clues)
    }

    pub fn may_save(&self) -> bool {
        self.heading.frontier.has_room_for_saves()
    }

    /// Says whether this position is the nearest that the rollout has come.
    pub fn take_bearing(
        &mut self,
        action: Option<&Action>,
        position: &Observation,
        step: usize,
        rules: &Rules,
    ) -> Result<bool> {
        let moment = match self.here.take().zip(action) {
            Some(((before, _), action)) => before.followed_by(action, position),
            None => Moment::at(step, position),
        };
        let bearing = self.heading.destination.bearing(&moment, position, rules)?;
        let is_nearest = bearing.distance < self.least_distance;
        self.least_distance = self.least_distance.min(bearing.distance);
        self.here = Some((moment, bearing));
        Ok(is_nearest)
    }

    /// The same for a new position, which it notes as an arrival or a waypoint.
    pub fn pass(
        &mut self,
        step: Option<(&Observation, &Action)>,
        position: &Observation,
        route: Route,
        rules: &Rules,
        result: &mut RolloutResult,
    ) -> Result<bool> {
        let length = route.play.length;
        let is_nearest = self.take_bearing(step.map(|step| step.1), position, length, rules)?;
        let Some((moment, bearing)) = &self.here else { return Ok(is_nearest) };
        result.was_steered |= bearing.is_steered;
        if let Some(paths) = self.heading.paths {
            result.paths.get_or_insert_with(|| paths.clone()).see(moment, rules);
        }
        if bearing.has_arrived {
            result.arrival = Some(route.play);
            return Ok(is_nearest);
        }
        let fingerprint = fingerprint(self.heading.base, position, rules);
        if position.violations.is_empty() && !self.heading.frontier.has(fingerprint) {
            let approach = step.map_or(0, |(before, action)| {
                mix(mix(0, before.phase()), action.to_json().canonical())
            });
            // Along a play that was given, the end is where the search is meant to begin.
            let taken = length - self.plan.from.play.length;
            let depth = self.plan.depth + taken.abs_diff(self.plan.script.len());
            let worth = position.legal().map_or(SUGGESTIONS, |legal| legal.len() as u32);
            let distance = bearing.distance;
            result.waypoints.push(Waypoint {
                route,
                distance,
                fingerprint,
                approach,
                depth,
                worth,
            });
        }
        Ok(is_nearest)
    }
}

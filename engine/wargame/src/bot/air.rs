//! Aircraft: they support battles, raid with what is no use for that, fly troops to the front,
//! and follow it themselves.

use super::{Bot, Score};
use crate::air::flight;
use crate::air::mission::{self, Mission, Purpose};
use crate::atlas::{Hex, Kind, UnitId};
use crate::game::{Activity, Choice, Unit, stacking};

/// How far behind the front an aircraft likes to be based.
const STAND_OFF: Score = 2;
/// The airfield that an aircraft left is known to have had room for it.
const HOME_FIELD: Score = 100;

/// Whether a plane is better spent on this mission than kept for ground support.
fn suits(purpose: Purpose, plane: Unit) -> bool {
    purpose.carries_cargo() || purpose.factor(plane) > plane.factors().tactical
}

impl Bot<'_> {
    /// The tactical factors that could fly to a battle in `hex`.
    pub(super) fn air_support(&self, hex: Hex) -> Score {
        if flight::weather_allows(self.game).is_err() {
            return 0;
        }
        let purpose = Purpose::GroundSupport;
        let planes =
            self.support_planes.get_or_init(|| mission::leaders(self.game, purpose, self.power));
        let near = planes.iter().filter(|&&plane| purpose.reaches(self.game, plane, hex));
        near.map(|&plane| Score::from(purpose.factor(plane))).sum()
    }

    pub(super) fn pick_target(&self, purpose: Purpose) -> Option<Choice> {
        let mut planes = mission::leaders(self.game, purpose, self.power);
        planes.retain(|&plane| suits(purpose, plane) && plane.kind() != Kind::Fighter);
        self.best(|choice| {
            let Choice::Target { hex } = choice else { return None };
            planes.iter().find(|&&plane| purpose.reaches(self.game, plane, hex))?;
            match purpose {
                Purpose::CarpetBombing => None,
                Purpose::AirTransport => {
                    let near =
                        planes.iter().filter(|&&plane| purpose.reaches(self.game, plane, hex));
                    let passengers = near.flat_map(|&plane| purpose.passengers(self.game, plane));
                    passengers.filter_map(|unit| self.rate_airlift(unit, hex)).max()
                }
                Purpose::Paradrop => Some(self.rate_descent(hex)),
                Purpose::PortAttack => {
                    Some(self.game.units_in(hex).filter(|unit| unit.is_ship()).count() as Score)
                }
                _ => Some(self.outlook().worth(hex)),
            }
        })
    }

    /// The attacker sends every plane that suits. The defender intercepts, and does not patrol.
    pub(super) fn fly(&self, mission: &Mission) -> Option<Choice> {
        let purpose = mission.purpose;
        let is_wanted = |plane: Unit| match purpose {
            _ if mission.power != self.power => self.question.phase.ends_with("/intercept"),
            Purpose::GroundSupport => true,
            _ => suits(purpose, plane) && plane.kind() != Kind::Fighter,
        };
        self.best(|choice| match choice {
            Choice::Airlift { cargo, .. } if purpose == Purpose::AirTransport => {
                self.rate_airlift(self.game.unit(cargo), mission.target)
            }
            Choice::Fly { unit } | Choice::Airlift { unit, .. } => {
                let plane = self.game.unit(unit);
                Some(if is_wanted(plane) { 1 + Score::from(purpose.factor(plane)) } else { -1 })
            }
            other => self.rate_anywhere(other),
        })
    }

    /// How many hexes nearer the front a flight to `hex` brings a unit than one march would. From
    /// land with no enemy on it, marching brings it no nearer at all.
    fn rate_airlift(&self, unit: Unit, hex: Hex) -> Option<Score> {
        let here = unit.place.hex().filter(|&here| self.is_free_to_leave(unit, here))?;
        if !self.is_contested(hex) || !self.has_room(unit, hex) {
            return None;
        }
        let [from, to] = [here, hex].map(|hex| self.outlook().distance_to_front(hex));
        let march = Score::from(unit.factors().movement);
        Some(if self.is_contested(here) { from - to - march } else { (from - to).max(1) })
    }

    /// Land movement comes first, and a unit that has marched cannot fly.
    pub(super) fn awaits_airlift(&self, unit: Unit) -> bool {
        let (game, purpose) = (self.game, Purpose::AirTransport);
        let may_fly =
            game.can_afford(self.power, Activity::AirMission).and(flight::weather_allows(game));
        if !unit.kind().is_airborne() || may_fly.is_err() {
            return false;
        }
        let mut planes = mission::leaders(game, purpose, self.power);
        planes.retain(|plane| plane.place == unit.place);
        let mut airfields = purpose.targets(game, self.power, &planes).into_iter();
        airfields.any(|hex| self.rate_airlift(unit, hex) > Some(0))
    }

    pub(super) fn rate_airfield(&self, plane: Unit, hex: Hex) -> Score {
        let crowding = if stacking::has_room(self.game, hex, plane) { 0 } else { 2 * HOME_FIELD };
        -(self.outlook().distance_to_front(hex) - STAND_OFF).abs() - crowding
    }

    pub(super) fn rate_landing(&self, plane: Unit, hex: Hex) -> Score {
        let is_home = plane.flew_from.and_then(|place| place.hex()) == Some(hex);
        self.rate_airfield(plane, hex) + HOME_FIELD * Score::from(is_home)
    }

    /// An aircraft that cannot reach the front moves up, if a nearer airfield is in range.
    pub(super) fn rebase(&self, picked: Option<UnitId>) -> Option<Choice> {
        if picked.is_some() {
            return None;
        }
        self.best_unit(|plane| {
            let (here, range) = (plane.place.hex()?, plane.factors().range);
            if self.outlook().distance_to_front(here) <= range.into() {
                return None;
            }
            let fields = flight::airfields(self.game, plane.country(), plane.place, 2 * range);
            let best = fields.map(|hex| self.rate_airfield(plane, hex)).max()?;
            Some(best - self.rate_airfield(plane, here))
        })
    }
}

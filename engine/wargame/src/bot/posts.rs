//! What a hex is worth as a place to stand: for garrisons, new units and cargo coming ashore.

use super::army::PROGRESS;
use super::outlook::strength;
use super::{Bot, Score};
use crate::atlas::{Branch, Hex};
use crate::game::{Choice, Unit, stacking};
use crate::route::Router;

/// An enemy this near could walk into an empty hex in its next impulse.
const STRIKING_DISTANCE: u32 = 3;
// What guarding a threatened hex earns, in per cent of its worth.
const SOLE_GUARD: Score = 30;
const SOLE_GUARD_WHEN_AHEAD: Score = 60;
const REINFORCEMENT_WHEN_AHEAD: Score = 15;

impl Bot<'_> {
    /// New units appear where they are needed, or else as near the front as they can.
    pub(super) fn rate_placement(&self, unit: Unit, hex: Hex) -> Score {
        let outlook = self.outlook();
        match unit.branch() {
            Branch::Land => {
                self.garrison_worth(unit, hex) - PROGRESS * outlook.distance_to_front(hex)
            }
            Branch::Air => self.rate_airfield(unit, hex),
            Branch::Naval | Branch::Stores => {
                self.rate_harbour(unit, hex) - outlook.threat(hex, STRIKING_DISTANCE)
            }
        }
    }

    /// Cargo at sea goes ashore at once, where it would be placed.
    pub(super) fn unload(&self) -> Option<Choice> {
        self.best(|choice| match choice {
            Choice::Pick { .. } => Some(1),
            Choice::Unload { unit, hex } => Some(self.rate_placement(self.game.unit(unit), hex)),
            _ => None,
        })
    }

    /// What `unit` adds to the safety of `hex` by standing in it.
    pub(super) fn garrison_worth(&self, unit: Unit, hex: Hex) -> Score {
        let outlook = self.outlook();
        let (worth, held) = (outlook.worth(hex), strength(outlook.comrades(unit, hex)));
        let threat = outlook.threat(hex, STRIKING_DISTANCE);
        let per_cent = match held {
            _ if threat == 0 => 0,
            0 if outlook.standing.is_gt() => SOLE_GUARD_WHEN_AHEAD,
            0 => SOLE_GUARD,
            _ if outlook.standing.is_gt() && threat >= 2 * held => REINFORCEMENT_WHEN_AHEAD,
            _ => 0,
        };
        worth * per_cent / 100
    }

    /// Whether a land unit has neither standing orders nor a hex to guard.
    pub(super) fn is_free_to_leave(&self, unit: Unit, hex: Hex) -> bool {
        unit.is_land()
            && !self.game.state.orders.governs(unit.id())
            && self.garrison_worth(unit, hex) == 0
    }

    pub(super) fn has_room(&self, unit: Unit, hex: Hex) -> bool {
        let others = self.outlook().comrades(unit, hex).map(|other| stacking::size(other.kind()));
        others.sum::<u32>() + stacking::size(unit.kind())
            <= stacking::limit(&self.game.atlas.map, hex, Branch::Land)
    }

    pub(super) fn is_port(&self, hex: Hex) -> bool {
        self.game.atlas.map.land(hex).is_some_and(|land| land.port.is_some())
    }

    /// Whether an enemy army or objective is on the same landmass as `hex`.
    pub(super) fn is_contested(&self, hex: Hex) -> bool {
        let (router, outlook) = (Router::of(self.game.atlas), self.outlook());
        let mut front = outlook.prizes.iter().chain(outlook.enemies.keys());
        front.any(|&at| router.landmass(at) == router.landmass(hex))
    }
}

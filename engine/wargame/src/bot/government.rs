//! A power's policy: which action to take, whom to fight, and what to build.

use super::outlook::strength;
use super::{Bot, Score};
use crate::atlas::{Colour, CountryId, Kind, Rank, Weather};
use crate::economy::factory::is_captured;
use crate::ferry;
use crate::game::{Action, Activity, Budget, Choice, Place};

/// From this impulse of a turn on, ferries and convoys no longer wait for the army.
const LATE_IMPULSE: u8 = 3;
/// A minor country is attacked only with this many times its whole army in reach of its capital.
const OVERWHELMING: Score = 3;

impl Bot<'_> {
    /// A combined action if it covers all that the power wants to do, or else the one most needed.
    pub(super) fn choose_action(&self) -> Option<Choice> {
        let (staff, combined) = (self.staff(), Budget::of(Action::Combined));
        let covers = |activity, wanted: usize| wanted <= combined.left[&activity] as usize;
        let fresh = || self.forces().filter(|unit| unit.is_fresh());
        let is_under_orders = |unit| self.game.state.orders.tasks.contains_key(&unit);
        let marches = fresh()
            .filter(|&unit| {
                unit.is_land() && (is_under_orders(unit.id()) || staff.gain(unit) > Some(0))
            })
            .count();
        let attacks = self.choose_targets().len();
        let errands = fresh()
            .filter(|&ship| {
                ferry::sailing(self.game, ship).is_some()
                    || (ship.kind() == Kind::Convoy && self.sortie(ship).is_some())
            })
            .count();
        let action = if marches + attacks == 0 && !covers(Activity::NavalMove, errands) {
            Action::Naval
        } else if (covers(Activity::LandMove, marches + attacks)
            && covers(Activity::Attack, attacks))
            || (errands > 0 && self.game.state.impulse >= LATE_IMPULSE)
        {
            Action::Combined
        } else {
            Action::Land
        };
        self.best(|choice| {
            let preference = [Action::Combined, action].map(|action| Choice::Act { action });
            preference.iter().rposition(|&wanted| wanted == choice).map(|rank| rank as Score)
        })
    }

    pub(super) fn rate_policy(&self, choice: Choice) -> Option<Score> {
        match choice {
            Choice::DeclareWar { on } => Some(self.wants_war(on).into()),
            Choice::Conquer { .. } | Choice::Liberate { .. } => Some(1),
            Choice::PlaceFactory { hex } => Some(self.outlook().distance_to_front(hex)),
            Choice::Build { kind, cost } => Some(self.rate_build(kind, cost)),
            Choice::RepairFactory { hex, colour: Colour::Blue } if is_captured(self.game, hex) => {
                None
            }
            Choice::Repair { .. } | Choice::RepairFactory { .. } | Choice::RepairOil { .. } => {
                Some(self.ferry_wanted().is_none().into())
            }
            _ => None,
        }
    }

    /// A ferry that troops are waiting for comes first, and points are saved for it. Then convoys
    /// that would bring resources home, then corps, then aircraft and warships: the dearest of each.
    fn rate_build(&self, kind: Kind, cost: u8) -> Score {
        if let Some(ferry) = self.ferry_wanted() {
            return (kind == ferry).into();
        }
        let priority = match kind {
            Kind::Convoy if self.lacks_convoys() => 4,
            Kind::InfantryCorps | Kind::ArmourCorps | Kind::Headquarters => 3,
            Kind::Fighter | Kind::Bomber => 2,
            Kind::Warship | Kind::Submarine | Kind::SubmarineHunter => 1,
            _ => return 0,
        };
        priority * Score::from(u8::MAX) + Score::from(cost)
    }

    fn wants_war(&self, on: CountryId) -> bool {
        let game = self.game;
        let (country, outlook) = (&game.atlas.map.countries[on], self.outlook());
        let army = |wanted: &dyn Fn(CountryId) -> bool| {
            let troops = game.units().filter(|unit| {
                unit.is_land() && (unit.place.is_on_map() || unit.place == Place::Unplaced)
            });
            strength(&troops.filter(|unit| wanted(unit.country())).collect::<Vec<_>>())
        };
        if country.rank != Rank::Minor {
            let of_side = |side| army(&|country| game.side_of(country) == Some(side));
            return outlook.standing.is_le() || of_side(self.side) > of_side(self.side.enemy());
        }
        // Until it falls, a minor country's objective counts for the enemy. So take one at a time.
        let is_minor_capital = |&hex| {
            let owner = game.atlas.map.land(hex).map(|land| &game.atlas.map.countries[land.owner]);
            owner.is_some_and(|owner| owner.rank == Rank::Minor)
        };
        let has_time = game.state.date < game.atlas.scenario.end || outlook.standing.is_le();
        has_time
            && game.is_at_war(self.power)
            && game.state.weather == Weather::Fine
            && !outlook.prizes.iter().any(is_minor_capital)
            && strength(&self.within_reach(country.capital))
                > OVERWHELMING * army(&|country| country == on)
    }
}

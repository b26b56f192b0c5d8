//! Ships: squadrons go where they are the stronger, and everything but convoys comes home.

use super::outlook::{Stance, might};
use super::{Bot, Score};
use crate::atlas::{Branch, Hex, Kind, SeaId, UnitId};
use crate::ferry::itinerary::reach;
use crate::game::{Choice, Status, Unit, Waypoint, stacking};
use crate::naval::Surprise;
use crate::naval::chart::{Chart, Path};
use crate::naval::situation::Situation;
use crate::naval::voyage::{Stage, Voyage};

/// Outweighs every other reason.
const DECISIVE: Score = 1000;
/// What a convoy's sailing is worth for each point that its sea area lacks: more than any sortie.
const CONVOY_FIRST: Score = 100;
/// What each sea area on the way home counts against a port.
const SEA_AREA: Score = 10;

fn is_warship(ship: Unit) -> bool {
    use Kind::*;
    matches!(ship.kind(), Carrier | Warship | Submarine | SubmarineHunter)
}

impl<'a> Bot<'a> {
    /// How much stronger than its enemies the side is in a sea area, with `arriving` there too.
    pub(super) fn sea_margin(&self, sea: SeaId, arriving: &[Unit]) -> Score {
        let weigh = |unit: Unit| {
            let is_enemy = self.game.are_enemies(unit.country(), self.power);
            might(unit) * (Score::from(self.is_ours(unit)) - Score::from(is_enemy))
        };
        let present = self.game.units_in_sea(sea).filter(|unit| !unit.is(Status::Damaged));
        present.chain(arriving.iter().copied()).map(weigh).sum()
    }

    /// The sea area that a ship in port should sail for, and how much that matters.
    pub(super) fn sortie(&self, ship: Unit<'a>) -> Option<(Score, SeaId)> {
        let sails = is_warship(ship) || ship.kind() == Kind::Convoy;
        sails.then(|| self.station(&self.squadron(ship)))?
    }

    fn station(&self, group: &[Unit]) -> Option<(Score, SeaId)> {
        let &ship = group.first()?;
        let port = ship.place.hex()?;
        let range = group.iter().map(|&ship| reach(ship)).min()?;
        let paths = Chart::new(self.game, ship.country()).paths(Waypoint::Port(port), range);
        let rate = |(end, path): (Waypoint, Path)| {
            let Waypoint::Sea(sea) = end else { return None };
            let is_safe = |&sea: &SeaId| self.sea_margin(sea, group) >= 0;
            let worth = match ship.kind() {
                Kind::Convoy => CONVOY_FIRST * self.convoys_short(sea),
                _ => self.rate_station(sea, group),
            };
            let is_sound = worth > 0 && path.seas.iter().all(is_safe);
            is_sound.then(|| ((worth - path.seas.len() as Score).max(1), sea))
        };
        paths.into_iter().filter_map(rate).max()
    }

    /// A convoy sails alone, and a warship with all those in its port that can.
    fn squadron(&self, ship: Unit<'a>) -> Vec<Unit<'a>> {
        let consorts = self.game.units_at(ship.place).filter(|&other| {
            let is_free = other.is_fresh() && self.game.commands(self.power, other);
            other.id() == ship.id() || (is_warship(ship) && is_warship(other) && is_free)
        });
        consorts.collect()
    }

    /// What there is to sink in a sea area, if the squadron would be strong enough to.
    fn rate_station(&self, sea: SeaId, squadron: &[Unit]) -> Score {
        let ships = self.game.units_in_sea(sea).filter(|unit| unit.is_ship());
        let prey = ships.filter(|ship| self.game.are_enemies(ship.country(), self.power));
        let worth: Score = prey.map(|ship| Score::from(ship.factors().cost)).sum();
        // The more of the enemy's fleet is near enough to join in, the greater the lead it needs.
        let lead = match self.outlook().stance_at_sea(sea) {
            Stance::Attack => 1,
            Stance::Manoeuvre => 2,
            Stance::Defend => 4,
            Stance::Retreat => return 0,
        };
        if self.sea_margin(sea, squadron) >= lead { worth } else { 0 }
    }

    pub(super) fn pick_ship(&self) -> Option<Choice> {
        self.best_unit(|ship| self.sortie(ship).map(|(worth, _)| worth))
    }

    /// A ship stays out rather than run a gauntlet, or overstack a port.
    pub(super) fn pick_ship_to_return(&self) -> Option<Choice> {
        self.best_unit(|ship| {
            let from = ship.place.waypoint().filter(|_| ship.kind() != Kind::Convoy)?;
            let paths = Chart::new(self.game, ship.country()).paths(from, reach(ship));
            let has_haven = paths.iter().any(|(&end, path)| {
                matches!(end, Waypoint::Port(port) if self.has_berths(&[ship], port))
                    && path.seas.iter().all(|&sea| self.sea_margin(sea, &[ship]) >= 0)
            });
            Some(has_haven.into())
        })
    }

    fn has_berths(&self, ships: &[Unit], port: Hex) -> bool {
        let is_coming = |unit: &Unit| ships.iter().any(|ship| ship.id() == unit.id());
        let moored = self.game.units_in(port).filter(|unit| unit.is_ship() && !is_coming(unit));
        let sizes = moored.chain(ships.iter().copied()).map(|ship| stacking::size(ship.kind()));
        let mut cargo = ships.iter().flat_map(|ship| self.game.cargo(ship.id()));
        sizes.sum::<u32>() <= stacking::limit(&self.game.atlas.map, port, Branch::Naval)
            && cargo.all(|unit| !unit.is_land() || self.has_room(unit, port))
    }

    /// Roomy ports are best, and a transport belongs where troops are waiting.
    pub(super) fn rate_harbour(&self, ship: Unit, port: Hex) -> Score {
        let troops = if is_warship(ship) { 0 } else { self.outlook().comrades(ship, port).count() };
        (stacking::limit(&self.game.atlas.map, port, Branch::Naval) as usize + troops) as Score
    }

    pub(super) fn steer(&self, voyage: &Voyage) -> Option<Choice> {
        let ships: Vec<_> = self.game.each(&voyage.ships).collect();
        let margin = match voyage.at {
            Waypoint::Sea(sea) => self.sea_margin(sea, &[]),
            Waypoint::Port(_) => 0,
        };
        let &flagship = ships.first()?;
        let is_sortie = voyage.situation == Situation::FromPort;
        let station =
            is_sortie.then(|| self.station(&ships)).flatten().map(|(_, sea)| Waypoint::Sea(sea));
        let joins =
            |unit: UnitId| is_sortie && is_warship(flagship) && is_warship(self.game.unit(unit));
        self.best(|choice| match choice {
            Choice::Pick { unit } => Some(joins(unit).into()),
            Choice::Sail { to } if Some(to) == station => Some(DECISIVE),
            Choice::Sail { to: Waypoint::Port(port) } => {
                Some(self.rate_haven(voyage, &ships, port))
            }
            Choice::Stop { section } if is_sortie => Some(Score::from(section) + 1),
            Choice::Stop { .. } => Some(-DECISIVE / 2),
            Choice::Continue if voyage.goal.is_some() => Some(DECISIVE),
            Choice::Continue | Choice::Dock => Some(Score::from(choice == Choice::Dock)),
            Choice::Intercept => Some(margin),
            Choice::FightThrough => Some(if margin > 0 { DECISIVE } else { -DECISIVE }),
            _ => None,
        })
    }

    /// Always below zero, so that a squadron at sea on a sortie would rather stay there.
    fn rate_haven(&self, voyage: &Voyage, ships: &[Unit], port: Hex) -> Score {
        let distance = match &voyage.stage {
            Stage::Course(costs) => costs[&Waypoint::Port(port)],
            _ => 0,
        };
        let crowding = if self.has_berths(ships, port) { 0 } else { DECISIVE };
        -1 - SEA_AREA * Score::from(distance) - self.outlook().threat(port, 1) - crowding
    }

    pub(super) fn fight_at_sea(&self, sea: SeaId) -> Option<Choice> {
        let is_stronger = self.sea_margin(sea, &[]) >= 0;
        self.best(|choice| match choice {
            Choice::Spend { on: Surprise::Avoid } => Some(if is_stronger { -1 } else { 2 }),
            Choice::Spend { on: Surprise::RaiseFire } => Some(1),
            Choice::Fly { unit } => {
                // A plane that flies to sea is lost to the army for the turn.
                let factors = self.game.unit(unit).factors();
                Some((factors.air_to_sea >= factors.tactical).into())
            }
            Choice::CommitSubmarines | Choice::Engage { .. } => Some(is_stronger.into()),
            Choice::Quit => Some(if is_stronger { -1 } else { 2 }),
            other => self.rate_anywhere(other),
        })
    }
}

//! All that differs between air missions: who may fly, against what, and to what effect.

use serde::{Deserialize, Serialize};

use super::{flight, port_attack};
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::economy;
use crate::game::{Caller, Game, Place, Play, Unit};
use crate::land::{assault, bombing, support};
use crate::naval::transport;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    PortAttack,
    StrategicBombing,
    CarpetBombing,
    GroundStrike,
    AirTransport,
    Paradrop,
    GroundSupport,
}

impl Purpose {
    pub fn caller(self) -> Caller {
        match self {
            Self::PortAttack => Caller::PortAttack,
            Self::StrategicBombing => Caller::StrategicBombing,
            Self::CarpetBombing => Caller::CarpetBombing,
            Self::GroundStrike => Caller::GroundStrike,
            Self::AirTransport => Caller::AirTransport,
            Self::Paradrop => Caller::Paradrop,
            Self::GroundSupport => Caller::GroundSupport,
        }
    }

    /// What an aircraft adds to the mission's effect. One that adds nothing can only be an escort.
    pub fn factor(self, plane: Unit) -> u8 {
        match self {
            Self::PortAttack => plane.factors().air_to_sea,
            Self::StrategicBombing | Self::CarpetBombing => plane.factors().strategic,
            Self::GroundStrike | Self::GroundSupport => plane.factors().tactical,
            Self::AirTransport | Self::Paradrop => (plane.kind() == Kind::AirTransport).into(),
        }
    }

    pub fn carries_cargo(self) -> bool {
        matches!(self, Self::AirTransport | Self::Paradrop)
    }

    /// The units that could board `plane` for this mission.
    pub fn passengers<'a>(self, game: &'a Game, plane: Unit<'a>) -> impl Iterator<Item = Unit<'a>> {
        let suits = move |kind: Kind| match self {
            Self::AirTransport => kind.is_airborne(),
            Self::Paradrop => kind == Kind::Paratroops,
            _ => false,
        };
        game.units_at(plane.place).filter(move |&unit| {
            suits(unit.kind()) && unit.is_fresh() && game.owner(unit) == game.owner(plane)
        })
    }

    /// Whether an aircraft is able to fly this mission, wherever the target is.
    pub fn can_lead(self, game: &Game, plane: Unit) -> bool {
        let from_deck = || {
            self == Self::PortAttack
                && plane.is_fresh()
                && transport::is_on_carrier(game, plane)
                && game.whereabouts(plane).sea().is_some()
        };
        plane.is_aircraft()
            && self.factor(plane) > 0
            && (flight::is_ready(plane) || from_deck())
            && (!self.carries_cargo() || self.passengers(game, plane).next().is_some())
    }

    /// Planes on carriers reach only the coast of their own sea area.
    pub fn reaches(self, game: &Game, plane: Unit, target: Hex) -> bool {
        match game.whereabouts(plane) {
            Place::Sea(sea, _) => game.atlas.seas_at(target).any(|coast| coast == sea),
            base if self.carries_cargo() && base == Place::Hex(target) => false,
            base => flight::is_within(game, base, target, plane.factors().range),
        }
    }

    /// The hexes that one of `planes` could usefully fly to, in order.
    pub fn targets(self, game: &Game, power: CountryId, planes: &[Unit]) -> Vec<Hex> {
        let is_reached = |&hex: &Hex| planes.iter().any(|&plane| self.reaches(game, plane, hex));
        let map = &game.atlas.map;
        let mut targets = match self {
            _ if planes.is_empty() => Vec::new(),
            Self::PortAttack => port_attack::targets(game, power),
            Self::StrategicBombing => economy::bombing::targets(game, power),
            Self::CarpetBombing | Self::GroundStrike => bombing::targets(game, power),
            Self::AirTransport => map
                .sites
                .iter()
                .copied()
                .filter(|&hex| flight::is_airfield(game, hex, power))
                .collect(),
            Self::Paradrop => {
                map.hexes().filter(is_reached).filter(|&hex| game.is_hostile(hex, power)).collect()
            }
            Self::GroundSupport => game.state.attacks.iter().map(|attack| attack.hex).collect(),
        };
        targets.sort_unstable();
        targets.dedup();
        targets.retain(is_reached);
        targets
    }

    /// Applies the mission's effect, for the bombers that came through.
    pub fn take_effect(self, play: &mut Play, power: CountryId, target: Hex, bombers: &[UnitId]) {
        let strength = play.each(bombers).map(|plane| i32::from(self.factor(plane))).sum();
        match self {
            Self::PortAttack => port_attack::strike(play, power, target, strength),
            Self::StrategicBombing => economy::bombing::bomb(play, target, strength),
            Self::CarpetBombing => bombing::carpet(play, power, target, strength),
            Self::GroundStrike => bombing::strike(play, power, target, strength),
            Self::GroundSupport => support::add_factors(play, target, power, strength),
            Self::AirTransport => {
                bombers.iter().for_each(|&plane| transport::unload_all(play, plane, target))
            }
            Self::Paradrop => {
                let is_aboard =
                    |unit: Unit| bombers.iter().any(|&plane| unit.place == Place::Aboard(plane));
                play.ids(is_aboard)
                    .into_iter()
                    .for_each(|unit| assault::land(play, power, unit, target));
            }
        }
    }
}

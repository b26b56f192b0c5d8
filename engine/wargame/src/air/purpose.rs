//! All that differs between air missions: who may fly, against what, and to what effect.

use serde::{Deserialize, Serialize};

use super::{flight, port_attack};
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::game::{Caller, Game, Place, Play, Status, Unit};
use crate::naval::transport;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    PortAttack,
    AirTransport,
}

impl Purpose {
    pub fn caller(self) -> Caller {
        match self {
            Self::PortAttack => Caller::PortAttack,
            Self::AirTransport => Caller::AirTransport,
        }
    }

    /// What an aircraft adds to the mission's effect. One that adds nothing can only be an escort.
    pub fn factor(self, plane: Unit) -> u8 {
        match self {
            Self::PortAttack => plane.factors().air_to_sea,
            Self::AirTransport => (plane.kind() == Kind::AirTransport).into(),
        }
    }

    pub fn carries_cargo(self) -> bool {
        self == Self::AirTransport
    }

    /// The units that could board `plane` for this mission.
    pub fn passengers<'a>(self, game: &'a Game, plane: Unit<'a>) -> impl Iterator<Item = Unit<'a>> {
        let suits = move |kind: Kind| match self {
            Self::AirTransport => {
                matches!(
                    kind,
                    Kind::Paratroops | Kind::InfantryDivision | Kind::Engineer | Kind::Supply
                )
            }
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

    /// The hexes worth flying to, whatever the range. They may repeat.
    pub fn targets(self, game: &Game, power: CountryId) -> Vec<Hex> {
        match self {
            Self::PortAttack => port_attack::targets(game, power),
            Self::AirTransport => {
                let anywhere = Place::Hex(Hex::new(0, 0));
                flight::airfields(game, power, anywhere, u8::MAX).collect()
            }
        }
    }

    /// Applies the mission's effect, for the bombers that came through.
    pub fn take_effect(self, play: &mut Play, power: CountryId, target: Hex, bombers: &[UnitId]) {
        let strength = play.each(bombers).map(|plane| i32::from(self.factor(plane))).sum();
        match self {
            Self::PortAttack => port_attack::strike(play, power, target, strength),
            Self::AirTransport => {
                for &plane in bombers {
                    transport::unload_all(play, plane, target);
                    play.set(plane, Status::Moved);
                }
            }
        }
    }
}

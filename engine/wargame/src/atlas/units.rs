//! What is printed on a counter.

use serde::{Deserialize, Serialize};

use super::{CountryId, OptionalRule, Start, UnitId};

#[derive(Debug, Clone)]
pub struct UnitDef {
    pub id: UnitId,
    pub country: CountryId,
    pub kind: Kind,
    pub factors: Factors,
    /// The year in which it may first be built.
    pub year: u16,
    /// An aircraft supplied by an ally, which can never be built ahead (PR4).
    pub lend_lease: bool,
    /// The headquarters that it answers to.
    pub commander: Option<UnitId>,
    pub start: Start,
}

/// A counter's numbers. Those that do not apply to its kind are 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Factors {
    /// Land combat; for a ship, surface or torpedo fire.
    pub strength: u8,
    /// Movement points, on land or at sea.
    pub movement: u8,
    /// Sea areas for a ship; hexes for an aircraft or V-weapon.
    pub range: u8,
    /// How hard a ship is to sink: higher is harder.
    pub defence: u8,
    pub anti_air: u8,
    pub anti_submarine: u8,
    /// Shore bombardment.
    pub bombardment: u8,
    pub air_to_air: u8,
    pub air_to_sea: u8,
    /// Against land units.
    pub tactical: u8,
    /// Against factories and oil.
    pub strategic: u8,
    /// The size of a carrier plane, or the room on a carrier.
    pub class: u8,
    /// How many units a headquarters can reorganise.
    pub reorganise: u8,
    /// Convoy points or oil points.
    pub points: u8,
    /// Build points.
    pub cost: u8,
    /// Turns in the production pool.
    pub build_time: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    InfantryCorps,
    ArmourCorps,
    Headquarters,
    Paratroops,
    InfantryDivision,
    MotorisedDivision,
    Engineer,
    Supply,
    VWeapon,
    AtomicBomb,
    Frogmen,
    Oil,
    Fighter,
    Bomber,
    AirTransport,
    CarrierPlane,
    Carrier,
    Warship,
    Transport,
    Liner,
    Amphibious,
    Submarine,
    SubmarineHunter,
    Convoy,
}

/// Which rules move a unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Land,
    Air,
    Naval,
    /// Sits in a hex and has no move of its own: V-weapons, bombs, frogmen and oil.
    Stores,
}

/// The room that a unit takes on a transport.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Load {
    Small,
    Large,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mobility {
    Foot,
    Motorised,
}

impl Kind {
    pub fn branch(self) -> Branch {
        use Kind::*;
        match self {
            InfantryCorps | ArmourCorps | Headquarters | Paratroops | InfantryDivision
            | MotorisedDivision | Engineer | Supply => Branch::Land,
            VWeapon | AtomicBomb | Frogmen | Oil => Branch::Stores,
            Fighter | Bomber | AirTransport | CarrierPlane => Branch::Air,
            Carrier | Warship | Transport | Liner | Amphibious | Submarine | SubmarineHunter
            | Convoy => Branch::Naval,
        }
    }

    pub fn is_corps(self) -> bool {
        use Kind::*;
        matches!(self, InfantryCorps | ArmourCorps | Headquarters | Paratroops)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::InfantryDivision | Self::MotorisedDivision | Self::Engineer)
    }

    /// Whether it can land from the sea on an enemy coast (LD5).
    pub fn can_invade(self) -> bool {
        matches!(self, Self::InfantryCorps | Self::InfantryDivision | Self::Engineer)
    }

    /// Whether an air transport can carry it.
    pub fn is_airborne(self) -> bool {
        matches!(self, Self::Paratroops | Self::InfantryDivision | Self::Engineer | Self::Supply)
    }

    pub fn mobility(self) -> Mobility {
        match self {
            Self::ArmourCorps | Self::MotorisedDivision | Self::Supply => Mobility::Motorised,
            _ => Mobility::Foot,
        }
    }

    /// `None` for what no transport carries.
    pub fn load(self) -> Option<Load> {
        use Kind::*;
        match self {
            CarrierPlane | AtomicBomb | Frogmen => Some(Load::Small),
            VWeapon | Supply | Fighter | Bomber | AirTransport => Some(Load::Large),
            _ if self.is_division() => Some(Load::Small),
            _ if self.is_corps() => Some(Load::Large),
            _ => None,
        }
    }

    /// The optional rule without which units of this kind stay out of the game (SQ6).
    pub fn needs(self) -> Option<OptionalRule> {
        match self {
            Self::InfantryDivision | Self::MotorisedDivision => Some(OptionalRule::Divisions),
            Self::Engineer => Some(OptionalRule::ConstructionEngineers),
            Self::CarrierPlane => Some(OptionalRule::CarrierPlanes),
            Self::Amphibious => Some(OptionalRule::AmphibiousUnits),
            Self::Liner => Some(OptionalRule::FastLiners),
            Self::Frogmen => Some(OptionalRule::Frogmen),
            Self::Supply => Some(OptionalRule::SupplyUnits),
            Self::VWeapon | Self::AtomicBomb => Some(OptionalRule::SpecialWeapons),
            Self::SubmarineHunter => Some(OptionalRule::SubmarineHunters),
            _ => None,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

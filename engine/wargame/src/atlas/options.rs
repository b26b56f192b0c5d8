//! The optional rules (SQ6).

use serde::{Deserialize, Serialize};

use super::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OptionalRule {
    Divisions,
    CarrierPlanes,
    AmphibiousUnits,
    WarshipTransport,
    FastLiners,
    Frogmen,
    SupplyUnits,
    /// V-weapons and atomic bombs.
    SpecialWeapons,
    EnRouteInterception,
    FactoryConstruction,
    ConstructionEngineers,
    SubmarineHunters,
}

impl OptionalRule {
    pub const ALL: [Self; 12] = [
        Self::Divisions,
        Self::CarrierPlanes,
        Self::AmphibiousUnits,
        Self::WarshipTransport,
        Self::FastLiners,
        Self::Frogmen,
        Self::SupplyUnits,
        Self::SpecialWeapons,
        Self::EnRouteInterception,
        Self::FactoryConstruction,
        Self::ConstructionEngineers,
        Self::SubmarineHunters,
    ];

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl std::fmt::Display for OptionalRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A set of optional rules, written as a list of their names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<OptionalRule>", into = "Vec<OptionalRule>")]
pub struct Options(u16);

impl Options {
    pub fn has(self, rule: OptionalRule) -> bool {
        self.0 & rule.bit() != 0
    }

    /// Whether units of this kind are in the game.
    pub fn admits(self, kind: Kind) -> bool {
        kind.needs().is_none_or(|rule| self.has(rule))
    }

    pub fn iter(self) -> impl Iterator<Item = OptionalRule> {
        OptionalRule::ALL.into_iter().filter(move |&rule| self.has(rule))
    }
}

impl FromIterator<OptionalRule> for Options {
    fn from_iter<I: IntoIterator<Item = OptionalRule>>(rules: I) -> Self {
        Self(rules.into_iter().fold(0, |bits, rule| bits | rule.bit()))
    }
}

impl From<Vec<OptionalRule>> for Options {
    fn from(rules: Vec<OptionalRule>) -> Self {
        rules.into_iter().collect()
    }
}

impl From<Options> for Vec<OptionalRule> {
    fn from(options: Options) -> Self {
        options.iter().collect()
    }
}

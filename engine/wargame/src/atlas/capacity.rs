//! What each kind of ship can carry (TR1).

use super::{Kind, Load, OptionalRule, Options, UnitDef};

/// A hold takes two small loads or one large.
const HOLD: u32 = 2;
const PLANES_ON_A_CARRIER: usize = 2;

impl UnitDef {
    /// Whether this ship has room for all of `cargo` at once.
    pub fn can_carry<'a>(
        &self,
        cargo: impl IntoIterator<Item = &'a Self>,
        options: Options,
    ) -> bool {
        let room = match self.kind {
            Kind::Carrier => self.factors.class.into(),
            Kind::Warship if options.has(OptionalRule::WarshipTransport) => 1,
            Kind::Transport | Kind::Liner | Kind::Amphibious => HOLD,
            _ => 0,
        };
        let (mut used, mut count) = (0, 0);
        for unit in cargo {
            let Some(size) = self.room_taken_by(unit) else { return false };
            used += size;
            count += 1;
        }
        used <= room && count <= PLANES_ON_A_CARRIER
    }

    fn room_taken_by(&self, unit: &Self) -> Option<u32> {
        match (self.kind, unit.kind) {
            (Kind::Carrier, Kind::CarrierPlane) => Some(unit.factors.class.into()),
            (Kind::Liner | Kind::Amphibious, Kind::InfantryCorps) => Some(HOLD),
            (Kind::Liner | Kind::Amphibious | Kind::Warship, Kind::InfantryDivision) => Some(1),
            (Kind::Transport, kind) => match kind.load()? {
                Load::Small => Some(1),
                Load::Large => Some(HOLD),
            },
            _ => None,
        }
    }
}

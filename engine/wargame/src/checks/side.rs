//! The checks on one side's forces (VA2). The same code serves both sides.

use super::{Check, Faults};
use crate::atlas::{Atlas, Branch, Hex, Kind, Side, Start, UnitDef};
use crate::game::stacking;

pub fn checks(atlas: &Atlas, side: Side) -> [Check; 4] {
    let forces = Forces::of(atlas, side);
    let check = |name, claim, faults| Check::new(side.name(), name, claim, faults);
    [
        check("units", "it has units", forces.each(|_| Ok(()))),
        check("placement", "all are placed validly", forces.each(|unit| forces.placement(unit))),
        check(
            "commanders",
            "each one's commander is on the map",
            forces.each(|unit| forces.commander(unit)),
        ),
        check("victory", "its victory conditions can be met", forces.victory()),
    ]
}

struct Forces<'a> {
    atlas: &'a Atlas,
    side: Side,
    units: Vec<&'a UnitDef>,
}

impl<'a> Forces<'a> {
    fn of(atlas: &'a Atlas, side: Side) -> Self {
        let units = atlas.units.iter().filter(|unit| atlas.first_side(unit.country) == Some(side));
        Self { atlas, side, units: units.collect() }
    }

    /// An empty side fails: nothing was checked, so nothing earns a tick.
    fn each(&self, check: impl Fn(&UnitDef) -> Result<(), String>) -> Faults {
        if self.units.is_empty() {
            return vec![format!("the {} has no units", self.side)];
        }
        let fault = |unit: &&UnitDef| check(unit).err().map(|why| format!("{} {why}", unit.id));
        self.units.iter().filter_map(fault).collect()
    }

    fn placement(&self, unit: &UnitDef) -> Result<(), String> {
        let scenario = &self.atlas.scenario;
        if scenario.absent.contains(&unit.country) {
            return Err(format!("belongs to {}, which is absent", unit.country));
        }
        match unit.start {
            Start::Hex(hex) => self.placement_on_land(unit, hex),
            Start::Sea(sea, _) if !self.atlas.is_open(sea) => {
                Err(format!("is in {sea}, which is closed"))
            }
            Start::Sea(sea, _) if !stays_at_sea(unit.kind) => {
                Err(format!("is in {sea} without a ship"))
            }
            Start::Aboard(ship) => self.placement_aboard(unit, &self.atlas.units[ship]),
            _ => Ok(()),
        }
    }

    fn placement_on_land(&self, unit: &UnitDef, hex: Hex) -> Result<(), String> {
        let land = self.atlas.map.land(hex).ok_or(format!("is in {hex}, which is not land"))?;
        if self.holder(hex) != Some(self.side) {
            return Err(format!("is in {hex}, which its side does not control"));
        }
        if unit.kind.branch() == Branch::Naval && land.port.is_none() {
            return Err(format!("is in {hex}, which is not a port"));
        }
        if unit.kind.branch() == Branch::Air && !land.is_airfield() {
            return Err(format!("is in {hex}, which has no city or port to fly from"));
        }
        let branch = unit.kind.branch();
        let stack =
            self.units.iter().filter(|it| it.start == unit.start && it.kind.branch() == branch);
        let size: u32 = stack.map(|it| stacking::size(it.kind)).sum();
        if size > stacking::limit(&self.atlas.map, hex, branch) {
            return Err(format!("is in {hex}, which is overstacked"));
        }
        Ok(())
    }

    fn placement_aboard(&self, unit: &UnitDef, ship: &UnitDef) -> Result<(), String> {
        let fault = |why| Err(format!("is aboard {}, which {why}", ship.id));
        if self.atlas.first_side(ship.country) != Some(self.side) {
            return fault("is not on its side");
        }
        if !matches!(ship.start, Start::Hex(_) | Start::Sea(..)) {
            return fault("is not on the map");
        }
        let cargo = self.atlas.units.iter().filter(|other| other.start == unit.start);
        if !ship.can_carry(cargo, self.atlas.scenario.options) {
            return fault("cannot carry all that is aboard");
        }
        Ok(())
    }

    fn commander(&self, unit: &UnitDef) -> Result<(), String> {
        let Some(commander) = unit.commander.map(|id| &self.atlas.units[id]) else { return Ok(()) };
        let fault = |why| Err(format!("answers to {}, which {why}", commander.id));
        if commander.kind != Kind::Headquarters {
            return fault("is not a headquarters");
        }
        if self.atlas.first_side(commander.country) != Some(self.side) {
            return fault("is not on its side");
        }
        match commander.start {
            Start::Hex(_) | Start::Aboard(_) | Start::Setup => Ok(()),
            _ => fault("is not on the map"),
        }
    }

    fn victory(&self) -> Faults {
        let Some(&needed) = self.atlas.scenario.victory.get(&self.side) else {
            return vec![format!("scenario.victory has no entry for the {}", self.side)];
        };
        let objectives: Vec<_> = self.atlas.objectives().collect();
        let held = objectives.iter().filter(|&&hex| self.holder(hex) == Some(self.side)).count();
        let has_army = self.units.iter().any(|unit| unit.kind.branch() == Branch::Land);
        let fault = if usize::from(needed) > objectives.len() {
            format!("it needs {needed} objectives, but only {} are in play", objectives.len())
        } else if usize::from(needed) > held && !has_army {
            format!("it needs {needed} objectives, holds {held}, and has no land unit to take more")
        } else {
            return Vec::new();
        };
        vec![fault]
    }

    fn holder(&self, hex: Hex) -> Option<Side> {
        self.atlas.first_side(self.atlas.first_controller(hex)?)
    }
}

fn stays_at_sea(kind: Kind) -> bool {
    kind != Kind::CarrierPlane && matches!(kind.branch(), Branch::Naval | Branch::Air)
}

//! The checks on one side's forces (VA2). The same code serves both sides.

use super::{Check, Faults, reach};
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
            return self.no_units();
        }
        let fault = |unit: &&UnitDef| check(unit).err().map(|why| format!("{} {why}", unit.id));
        self.units.iter().filter_map(fault).collect()
    }

    fn no_units(&self) -> Faults {
        vec![format!("the {} has no units", self.side)]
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
        if self.atlas.first_holder(hex) != Some(self.side) {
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
        if matches!(ship.start, Start::Hex(_)) && ship.kind != Kind::Carrier {
            return fault("is in port, where only a carrier keeps its cargo");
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

    /// PO5: at best it must meet its target, and be further above it than the enemy is.
    fn victory(&self) -> Faults {
        let (atlas, enemy) = (self.atlas, self.side.enemy());
        let Some(&needed) = atlas.scenario.victory.get(&self.side) else {
            return vec![format!("scenario.victory has no entry for the {}", self.side)];
        };
        if self.units.is_empty() {
            return self.no_units();
        }
        let (needed, in_play) = (usize::from(needed), atlas.objectives().count());
        if needed > in_play {
            return vec![format!("it needs {needed} objectives, but only {in_play} are in play")];
        }
        let in_reach = reach::hexes_in_reach(atlas, self.side, &self.units);
        let is_beyond =
            |hex: &Hex| atlas.first_holder(*hex) != Some(self.side) && !in_reach.contains(hex);
        let beyond: Vec<_> = atlas.objectives().filter(is_beyond).collect();
        let most = in_play - beyond.len();
        let left = beyond.iter().filter(|&&hex| atlas.first_holder(hex) == Some(enemy)).count();
        let enemy_surplus =
            atlas.scenario.victory.get(&enemy).and_then(|&target| left.checked_sub(target.into()));
        let shortfall = match most.checked_sub(needed) {
            None => format!("it needs {needed} objectives, but can hold only {most}"),
            surplus if surplus <= enemy_surplus => format!("it cannot get ahead of the {enemy}"),
            _ => return Vec::new(),
        };
        if beyond.is_empty() {
            return vec![format!("{shortfall}, even with every objective")];
        }
        let beyond: Vec<_> = beyond.iter().map(Hex::to_string).collect();
        vec![format!("{shortfall}: none of its land units can reach {}", beyond.join(", "))]
    }
}

fn stays_at_sea(kind: Kind) -> bool {
    kind != Kind::CarrierPlane && matches!(kind.branch(), Branch::Naval | Branch::Air)
}

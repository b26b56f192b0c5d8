//! Where convoys are needed: along the sea lanes from the power's overseas resources (PR1).

use std::collections::BTreeMap;

use super::{Bot, Score};
use crate::atlas::{Hex, Kind, SeaId};
use crate::game::{Place, Waypoint};
use crate::naval::chart::Chart;
use crate::route::Router;

impl Bot<'_> {
    /// How many more convoy points the power could use in a sea area.
    pub(super) fn convoys_short(&self, sea: SeaId) -> Score {
        let convoys = self.game.units_in_sea(sea).filter(|unit| unit.kind() == Kind::Convoy);
        let present = convoys.filter(|&convoy| self.game.commands(self.power, convoy)).count();
        self.lanes().get(&sea).map_or(0, |needed| needed - present as Score)
    }

    /// Whether the lanes need more convoys than the power has, afloat or building.
    pub(super) fn lacks_convoys(&self) -> bool {
        let convoys = self.game.units().filter(|&unit| {
            unit.kind() == Kind::Convoy
                && (unit.place.is_on_map() || matches!(unit.place, Place::Production(_)))
                && self.game.commands(self.power, unit)
        });
        (convoys.count() as Score) < self.lanes().values().sum()
    }

    /// The convoy points that each sea area needs, to bring every overseas resource home.
    fn lanes(&self) -> &BTreeMap<SeaId, Score> {
        self.lanes.get_or_init(|| {
            let mut lanes = BTreeMap::new();
            for (hex, resources) in self.resources_overseas() {
                for sea in self.lane_home(hex).unwrap_or_default() {
                    *lanes.entry(sea).or_default() += resources;
                }
            }
            lanes
        })
    }

    fn is_homeland(&self, hex: Hex) -> bool {
        let (atlas, router) = (self.game.atlas, Router::of(self.game.atlas));
        router.landmass(hex) == router.landmass(atlas.map.countries[self.power].capital)
    }

    fn resources_overseas(&self) -> impl Iterator<Item = (Hex, Score)> {
        let map = &self.game.atlas.map;
        map.sites.iter().filter_map(|&hex| {
            let resources = map.land(hex).map(|land| land.resources + land.oil)?;
            let is_ours = || self.game.power_holding(hex) == Some(self.power);
            (resources > 0 && !self.is_homeland(hex) && is_ours())
                .then_some((hex, resources.into()))
        })
    }

    /// The sea areas from the friendly port nearest `hex` to the nearest port of the homeland.
    fn lane_home(&self, hex: Hex) -> Option<Vec<SeaId>> {
        let (game, router) = (self.game, Router::of(self.game.atlas));
        let quays = game.atlas.map.sites.iter().copied().filter(|&site| {
            self.is_port(site)
                && router.landmass(site) == router.landmass(hex)
                && game.is_friendly(site, self.power)
        });
        let quay = quays.min_by_key(|quay| quay.distance(hex))?;
        let reach = game.atlas.map.seas.len() as u8;
        let paths = Chart::new(game, self.power).paths(Waypoint::Port(quay), reach).into_iter();
        let home =
            paths.filter(|(end, _)| matches!(*end, Waypoint::Port(port) if self.is_homeland(port)));
        home.map(|(_, path)| path.seas).min_by_key(Vec::len)
    }
}

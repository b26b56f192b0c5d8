//! The checks on a map (VA3).

use std::collections::BTreeSet;

use super::{Check, Faults};
use crate::atlas::{Atlas, Hex, Land, Map};

pub fn checks(atlas: &Atlas) -> [Check; 4] {
    let map = &atlas.map;
    let check = |name, claim, faults| Check::new("map", name, claim, faults);
    [
        check("zones", "every hex and sea area belongs to a theatre", zones(map)),
        check("ports", "every port touches a sea area", ports(map)),
        check("adjacency", "adjacency between sea areas is mutual", adjacency(map)),
        check("cliffs", "no unintended cliffs cut land off", cliffs(atlas)),
    ]
}

/// GE2.
fn zones(map: &Map) -> Faults {
    let zones = &map.zones;
    let regions: BTreeSet<_> = map.lands().map(|(_, land)| land.region).collect();
    let on_land = regions.iter().filter_map(|region| match zones.area_of_region.get(region) {
        None => Some(format!("region {region} is in no area of operations")),
        Some(area) if zones.theatre_of_area.contains_key(area) => None,
        Some(area) => Some(format!("region {region} is in {area}, which is in no theatre")),
    });
    let at_sea = map.seas.iter().filter_map(|sea| match sea.group {
        None => Some(format!("sea area {} is in no group", sea.id)),
        Some(group) if zones.theatre_of_group.contains_key(&group) => None,
        Some(group) => Some(format!("sea area {} is in {group}, which is in no theatre", sea.id)),
    });
    on_land.chain(at_sea).collect()
}

fn ports(map: &Map) -> Faults {
    let inland = map.lands().filter(|(_, land)| land.port.is_some() && land.coasts.is_empty());
    inland.map(|(hex, _)| format!("the port in {hex} touches no sea area")).collect()
}

fn adjacency(map: &Map) -> Faults {
    let pairs = map.seas.iter().flat_map(|sea| sea.adjacent.iter().map(|&next| (sea.id, next)));
    pairs
        .filter(|(sea, next)| !map.seas[*next].adjacent.contains(sea))
        .map(|(sea, next)| format!("{sea} lists {next}, but {next} does not list {sea}"))
        .collect()
}

/// Cliffs split an island into patches. All but its largest are cut off.
fn cliffs(atlas: &Atlas) -> Faults {
    let map = &atlas.map;
    let islands = patches(map, map.lands().map(|(hex, _)| hex).collect(), |_, _| true);
    let cut_off = islands.into_iter().flat_map(|island| {
        let mut parts = patches(map, island, |from, to| !atlas.rates.is_cliff(from, to));
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.into_iter().skip(1)
    });
    cut_off
        .filter(|patch| !map.walled_off.iter().any(|hex| patch.contains(hex)))
        .filter_map(|patch| match (patch.first()?, patch.len()) {
            (hex, 1) => Some(format!("cliffs cut off {hex}")),
            (hex, size) => Some(format!("cliffs cut off {size} hexes around {hex}")),
        })
        .collect()
}

/// Divides `hexes` into the sets that steps allowed by `joins` connect.
pub(super) fn patches(
    map: &Map,
    mut hexes: BTreeSet<Hex>,
    joins: impl Fn(&Land, &Land) -> bool,
) -> Vec<BTreeSet<Hex>> {
    let joined = |from, to| map.land(from).zip(map.land(to)).is_some_and(|(a, b)| joins(a, b));
    let mut patches = Vec::new();
    while let Some(first) = hexes.pop_first() {
        let (mut patch, mut frontier) = (BTreeSet::new(), vec![first]);
        while let Some(hex) = frontier.pop() {
            patch.insert(hex);
            frontier
                .extend(hex.neighbours().filter(|next| joined(hex, *next) && hexes.remove(next)));
        }
        patches.push(patch);
    }
    patches
}

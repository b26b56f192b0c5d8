//! Resource routing, held against a solver that tries everything (PR1, PR2).

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::atlas::{Atlas, Hex, SeaId};
use crate::economy::network::{Network, Plan};

fn narrows() -> &'static Atlas {
    Atlas::bundled("skirmish").unwrap()
}

fn counts<Key: Ord + std::str::FromStr<Err = String>>(pairs: &[(&str, u32)]) -> BTreeMap<Key, u32> {
    pairs.iter().map(|&(key, count)| (key.parse().unwrap(), count)).collect()
}

fn all_rails(atlas: &Atlas) -> Vec<Hex> {
    atlas.map.lands().filter(|(_, land)| land.rail).map(|(hex, _)| hex).collect()
}

fn delivered(plan: &Plan) -> usize {
    plan.values().map(Vec::len).sum()
}

#[test]
fn pr1_one_convoy_point_carries_one_resource_through_one_area() {
    // Holm, at 1109, touches Holm Gulf and East Reach. Inchmere, at 0101, touches only West Reach.
    let with = |convoys: &[(&str, u32)]| {
        let rails = ["1109", "0101"].iter().map(|hex| hex.parse().unwrap()).collect();
        let (resources, factories) = (counts(&[("1109", 3)]), counts(&[("0101", 3)]));
        Network { side: None, rails, resources, factories, convoys: counts(convoys) }
            .best_plan(narrows())
    };
    assert_eq!(delivered(&with(&[("holm-gulf", 3), ("west-reach", 3)])), 0, "a gap in the chain");
    let plan = with(&[("holm-gulf", 3), ("south-sound", 2), ("west-reach", 3)]);
    assert_eq!(delivered(&plan), 2, "the thinnest link");
    let seas: Vec<_> =
        plan.values().flatten().next().unwrap().seas.iter().map(SeaId::as_str).collect();
    assert_eq!(seas, ["holm-gulf", "south-sound", "west-reach"]);
}

#[test]
fn ge3_no_resource_crosses_a_closed_sea() {
    let mut atlas = narrows().clone();
    let network = Network {
        side: None,
        rails: all_rails(&atlas).into_iter().collect(),
        resources: counts(&[("0101", 1)]),
        factories: counts(&[("0404", 1)]),
        convoys: counts(&[("west-reach", 1)]),
    };
    assert_eq!(delivered(&network.best_plan(&atlas)), 1);
    atlas.scenario.closed_seas.push("west-reach".parse().unwrap());
    assert_eq!(delivered(&network.best_plan(&atlas)), 0);
}

/// The hexes that a resource reaches with a convoy point in each of `seas`: grown until it stops.
fn reach(network: &Network, from: Hex, seas: &[SeaId]) -> BTreeSet<Hex> {
    let map = &narrows().map;
    let mut hexes: BTreeSet<_> = network.rails.get(&from).copied().into_iter().collect();
    let mut sailed = BTreeSet::new();
    loop {
        let before = hexes.len() + sailed.len();
        for sea in seas.iter().map(|&sea| &map.seas[sea]) {
            let from_port = sea.ports.iter().any(|port| hexes.contains(port));
            if from_port || sea.adjacent.iter().any(|next| sailed.contains(next)) {
                sailed.insert(sea.id);
                hexes.extend(sea.ports.iter().filter(|port| network.rails.contains(port)));
            }
        }
        for &hex in &network.rails {
            if hex.neighbours().any(|next| hexes.contains(&next)) {
                hexes.insert(hex);
            }
        }
        if hexes.len() + sailed.len() == before {
            return hexes;
        }
    }
}

/// Every factory that a resource could use, with every set of seas that it could use on the way.
fn ways(network: &Network, from: Hex) -> Vec<(Hex, Vec<SeaId>)> {
    let mut sets = vec![Vec::new()];
    for &sea in network.convoys.keys() {
        sets.extend(sets.clone().into_iter().map(|set| [set, vec![sea]].concat()));
    }
    let mut ways = Vec::new();
    for seas in sets {
        let reached = reach(network, from, &seas);
        let factories = network.factories.keys().filter(|hex| reached.contains(hex));
        ways.extend(factories.map(|&factory| (factory, seas.clone())));
    }
    ways
}

fn most_by_trying_everything(network: &Network) -> usize {
    let mut outcomes = BTreeSet::from([(0, network.factories.clone(), network.convoys.clone())]);
    for (&resource, &count) in &network.resources {
        let ways = ways(network, resource);
        for _ in 0..count {
            for (done, factories, convoys) in outcomes.clone() {
                for (factory, seas) in &ways {
                    if factories[factory] > 0 && seas.iter().all(|sea| convoys[sea] > 0) {
                        let (mut factories, mut convoys) = (factories.clone(), convoys.clone());
                        *factories.get_mut(factory).unwrap() -= 1;
                        seas.iter().for_each(|sea| *convoys.get_mut(sea).unwrap() -= 1);
                        outcomes.insert((done + 1, factories, convoys));
                    }
                }
            }
        }
    }
    outcomes.last().unwrap().0
}

fn networks() -> impl Strategy<Value = Network> {
    let map = &narrows().map;
    let rails = all_rails(narrows());
    let sites: Vec<_> = rails.iter().copied().filter(|hex| map.sites.contains(hex)).collect();
    let some_sites = || prop::collection::btree_map(select(sites.clone()), 1..=2u32, 2..=3);
    let convoys = prop::collection::btree_map(select(map.seas.ids()), 1..=2u32, 2..=5);
    let usable = subsequence(rails.clone(), rails.len() / 3..=rails.len());
    (usable, some_sites(), some_sites(), convoys).prop_map(
        |(rails, resources, factories, convoys)| {
            let ends = resources.keys().chain(factories.keys()).copied();
            Network {
                side: None,
                rails: rails.into_iter().chain(ends).collect(),
                resources,
                factories,
                convoys,
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..Default::default() })]

    #[test]
    fn pr2_the_default_plan_is_feasible_and_delivers_the_most_possible(network in networks()) {
        let plan = network.best_plan(narrows());
        prop_assert_eq!(delivered(&plan), most_by_trying_everything(&network));
        for (resource, deliveries) in &plan {
            prop_assert!(deliveries.len() <= network.resources[resource] as usize);
            for delivery in deliveries {
                prop_assert!(reach(&network, *resource, &delivery.seas).contains(&delivery.factory));
            }
        }
        let deliveries = || plan.values().flatten();
        for (hex, &room) in &network.factories {
            prop_assert!(deliveries().filter(|it| it.factory == *hex).count() <= room as usize);
        }
        for (sea, &points) in &network.convoys {
            prop_assert!(deliveries().filter(|it| it.seas.contains(sea)).count() <= points as usize);
        }
    }
}

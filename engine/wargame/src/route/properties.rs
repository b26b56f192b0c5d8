//! The router against slow, plain ways of getting the same answers, on seeded random maps.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::tests::SLOPES;
use super::{Ground, Passage, Router};
use crate::atlas::{Direction, Hex, Terrain};

const SIZE: u8 = 9;

#[derive(Debug)]
struct Country {
    cells: Vec<Option<Ground>>,
    closed: BTreeSet<Hex>,
}

impl Country {
    fn router(&self) -> Router {
        Router::over(SIZE, SIZE, SLOPES, |hex| self.cells[usize::from(hex.row * SIZE + hex.column)])
    }

    fn passage(&self) -> impl Passage + Sync {
        |_, to| !self.closed.contains(&to)
    }
}

fn hex() -> impl Strategy<Value = Hex> {
    (0..SIZE, 0..SIZE).prop_map(|(column, row)| Hex::new(column, row))
}

/// Mostly level and clear, so that many routes tie.
fn country() -> impl Strategy<Value = Country> {
    use Terrain::*;
    let terrain = prop_oneof![4 => Just(Clear), 1 => select(&[Forest, Hills, Mountain, Swamp][..])];
    let elevation = prop_oneof![6 => Just(0), 1 => 0..900_u16];
    let ground = (terrain, elevation, prop::bool::weighted(0.35))
        .prop_map(|(terrain, elevation, road)| Ground { terrain, elevation, road });
    let cells =
        prop::collection::vec(prop::option::weighted(0.85, ground), usize::from(SIZE * SIZE));
    (cells, prop::collection::btree_set(hex(), 0..20))
        .prop_map(|(cells, closed)| Country { cells, closed })
}

/// Dijkstra's algorithm over hex and heading: the least effort, and then the fewest turns.
fn dijkstra(router: &Router, from: Hex, to: Hex, passage: &impl Passage) -> Option<(u32, usize)> {
    router.landmass(from)?;
    let mut settled = BTreeSet::new();
    let mut open = BTreeSet::from([((0, 0), from, None)]);
    while let Some(((effort, turns), here, heading)) = open.pop_first() {
        if here == to {
            return Some((effort, turns));
        }
        if !settled.insert((here, heading)) {
            continue;
        }
        for way in Direction::ALL {
            let Some(next) = here.step(way) else { continue };
            let Some(step) = router.effort(&[here, next], passage) else { continue };
            let turn = usize::from(heading.is_some_and(|heading| heading != way));
            open.insert(((effort + step, turns + turn), next, Some(way)));
        }
    }
    None
}

fn turns(hexes: &[Hex]) -> usize {
    let heading =
        |from: Hex, to| Direction::ALL.into_iter().find(|&way| from.step(way) == Some(to));
    hexes.windows(3).filter(|bend| heading(bend[0], bend[1]) != heading(bend[1], bend[2])).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1931),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_star_agrees_with_dijkstra(country in country(), from in hex(), to in hex()) {
        let (router, passage) = (country.router(), country.passage());
        let found = router.search(from, to, &passage);
        let measured = found.as_ref().map(|route| (route.effort, turns(&route.hexes)));
        prop_assert_eq!(measured, dijkstra(&router, from, to, &passage));
        if let Some(route) = found {
            prop_assert_eq!((route.hexes[0], route.hexes.last()), (from, Some(&to)));
            prop_assert_eq!(router.effort(&route.hexes, &passage), Some(route.effort));
        }
    }

    /// A best route leaves smoothing little to do, so this smooths aimless walks too.
    #[test]
    fn smoothing_never_raises_the_effort_or_crosses_closed_ground(
        country in country(),
        from in hex(),
        ways in prop::collection::vec(select(&Direction::ALL[..]), 0..40),
    ) {
        let (router, passage) = (country.router(), country.passage());
        let (mut walk, mut to) = (vec![from], from);
        for way in ways {
            if let Some(next) = to.step(way)
                && router.effort(&[to, next], &passage).is_some()
            {
                walk.push(next);
                to = next;
            }
        }
        let rough = [router.along(walk, &passage), router.search(from, to, &passage)];
        for route in rough.into_iter().flatten() {
            let smooth = router.smooth(route.clone(), &passage);
            prop_assert!(smooth.effort <= route.effort);
            prop_assert_eq!((smooth.hexes[0], smooth.hexes.last()), (from, Some(&to)));
            prop_assert_eq!(router.effort(&smooth.hexes, &passage), Some(smooth.effort));
        }
    }

    #[test]
    fn threads_find_the_same_routes_as_one_by_one(
        country in country(),
        journeys in prop::collection::vec((hex(), hex()), 0..12),
        threads in 2..5_usize,
    ) {
        let (router, passage) = (country.router(), country.passage());
        let serial: Vec<_> =
            journeys.iter().map(|&(from, to)| router.route(from, to, &passage)).collect();
        let threads = NonZeroUsize::new(threads).unwrap();
        prop_assert_eq!(router.routes(&journeys, &passage, threads), serial);
    }
}

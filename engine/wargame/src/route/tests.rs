//! One test for each rule. Efforts are worked out from `data/routes.toml`: road 8, clear 10,
//! forest 14, mountain 30, 2 for each band of 50 metres, and 1,000 for a cliff.

use std::cell::Cell;
use std::num::NonZeroUsize;

use super::{Ground, Router, Slopes};
use crate::atlas::{Atlas, Hex, Mobility, Terrain, Weather};

pub const SLOPES: Slopes = Slopes { band_height: 50, bands: 10 };
const PLAIN: Ground = Ground { terrain: Terrain::Clear, elevation: 0, road: false };

pub fn anywhere(_: Hex, _: Hex) -> bool {
    true
}

/// `.` clear, `f` forest, `M` mountain, `=` road, `^` clear but 600 metres up, `~` water.
fn drawn(rows: &[&str]) -> Router {
    let cells: Vec<Vec<_>> = rows.iter().map(|row| row.split_whitespace().collect()).collect();
    Router::over(cells[0].len() as u8, cells.len() as u8, SLOPES, |hex| {
        match cells[usize::from(hex.row)][usize::from(hex.column)] {
            "." => Some(PLAIN),
            "f" => Some(Ground { terrain: Terrain::Forest, ..PLAIN }),
            "M" => Some(Ground { terrain: Terrain::Mountain, ..PLAIN }),
            "=" => Some(Ground { road: true, ..PLAIN }),
            "^" => Some(Ground { elevation: 600, ..PLAIN }),
            _ => None,
        }
    })
}

fn hex(text: &str) -> Hex {
    text.parse().unwrap()
}

fn hexes(text: &str) -> Vec<Hex> {
    text.split_whitespace().map(hex).collect()
}

fn step(from: Ground, to: Ground) -> u32 {
    let router = Router::over(2, 1, SLOPES, |hex| Some([from, to][usize::from(hex.column)]));
    router.route(hex("0000"), hex("0100"), &anywhere).unwrap().effort
}

fn at(elevation: u16) -> Ground {
    Ground { elevation, ..PLAIN }
}

#[test]
fn pf1_the_least_effort_route_goes_round_a_mountain() {
    let router = drawn(&[". M .", " . . ~"]);
    let route = router.route(hex("0000"), hex("0200"), &anywhere).unwrap();
    assert_eq!((route.hexes, route.effort), (hexes("0000 0001 0101 0200"), 30));
}

#[test]
fn pf1_climbing_costs_more_in_ten_bands_and_a_descent_half_as_much() {
    for (height, bands) in [(0, 0), (1, 1), (50, 1), (51, 2), (250, 5), (451, 10), (500, 10)] {
        assert_eq!(step(at(0), at(height)), 10 + 2 * bands, "up {height}");
        assert_eq!(step(at(height), at(0)), 10 + bands, "down {height}");
    }
}

#[test]
fn pf1_a_cliff_is_taken_only_when_there_is_no_other_way() {
    assert_eq!((step(at(0), at(501)), step(at(501), at(0))), (1010, 1010));
    let effort = |rows| drawn(rows).route(hex("0000"), hex("0200"), &anywhere).unwrap().effort;
    assert_eq!(effort(&[". ^ .", " M M ~"]), 30 + 30 + 10);
    assert_eq!(effort(&[". ^ .", " ~ ~ ~"]), 1010 + 1010);
}

#[test]
fn pf1_roads_ignore_slope_and_are_always_cheapest() {
    use Terrain::*;
    let road = |ground| Ground { road: true, ..ground };
    for terrain in [Clear, Forest, Hills, Mountain, Swamp, Desert] {
        assert_eq!(step(road(PLAIN), road(Ground { terrain, ..at(900) })), 8);
        assert!(step(PLAIN, Ground { terrain, ..PLAIN }) > 8, "{terrain}");
    }
    assert_eq!(step(PLAIN, road(at(100))), 14, "a road helps only from another road hex");
}

#[test]
fn pf2_among_equal_routes_the_one_that_keeps_its_heading_wins() {
    // Ten routes take three steps east and two south-east. Two turn only once, and the lake
    // blocks the one that goes east first.
    let router = drawn(&[". . . ~ .", " . . . . .", ". . . . ."]);
    let route = router.search(hex("0000"), hex("0402"), &anywhere).unwrap();
    assert_eq!((route.hexes, route.effort), (hexes("0000 0001 0102 0202 0302 0402"), 50));
}

#[test]
fn pf3_a_route_is_pulled_towards_its_target_through_cells_no_dearer() {
    let bent = hexes("0000 0001 0101 0201 0301");
    let pulled = |rows| drawn(rows).pull(bent.clone(), &anywhere);
    // 0100 is nearer 0301 than 0001 is, and 0200 nearer than 0101.
    assert_eq!(pulled(&[". . . ~", " . . . ."]), hexes("0000 0100 0200 0201 0301"));
    assert_eq!(pulled(&[". f . ~", " . . . ."]), bent, "the forest is dearer");
    assert_eq!(pulled(&[". ~ . ~", " . . . ."]), bent, "water is impassable");
    let closed = |_, to| to != hex("0100");
    assert_eq!(drawn(&[". . . ~", " . . . ."]).pull(bent.clone(), &closed), bent);
}

#[test]
fn pf3_a_stretch_is_straightened_only_when_the_straight_line_is_all_road() {
    let detour = hexes("0000 0001 0101 0201 0300");
    let straightened = |rows| drawn(rows).straighten(&detour, &anywhere);
    assert_eq!(straightened(&["= = = =", " . . . ~"]), hexes("0000 0100 0200 0300"));
    assert_eq!(straightened(&["= = . =", " . . . ~"]), detour);
    let closed = |_, to| to != hex("0200");
    assert_eq!(drawn(&["= = = =", " . . . ~"]).straighten(&detour, &closed), detour);
}

#[test]
fn pf3_a_found_route_has_been_through_both_passes() {
    // The search turns once. The straight line steps down in the middle instead.
    let router = drawn(&["= = = = =", " = = = = =", "= = = = ="]);
    let (from, to) = (hex("0000"), hex("0402"));
    let route = router.route(from, to, &anywhere).unwrap();
    assert_ne!(router.search(from, to, &anywhere).unwrap(), route);
    assert_eq!((route.hexes, route.effort), (hexes("0000 0100 0101 0201 0302 0402"), 40));
}

#[test]
fn pf4_the_scenario_s_rates_are_applied_to_the_route_after_it_is_found() {
    let mut atlas = Atlas::bundled("isles").unwrap().clone();
    let route = Router::new(&atlas).route(hex("0502"), hex("0802"), &anywhere).unwrap();
    assert_eq!(route.hexes, hexes("0502 0602 0702 0802"));
    let points = |atlas: &Atlas, mobility, weather| -> Vec<_> {
        route.movement_points(atlas, mobility, weather).map(|(_, spent)| spent).collect()
    };
    // Two steps by road, then one into a forest.
    assert_eq!(points(&atlas, Mobility::Foot, Weather::Fine), [1, 2, 3]);
    assert_eq!(points(&atlas, Mobility::Motorised, Weather::Storm), [1, 2, 6]);

    atlas.rates.road = 9;
    assert_eq!(Router::new(&atlas).route(hex("0502"), hex("0802"), &anywhere).unwrap(), route);
    assert_eq!(points(&atlas, Mobility::Foot, Weather::Fine), [9, 18, 19]);
}

#[test]
fn pf5_an_unreachable_goal_is_answered_without_flooding_the_map() {
    const STRAIT: u8 = 90;
    let router = Router::over(100, 100, SLOPES, |hex| (hex.column != STRAIT).then_some(PLAIN));
    let steps_tried = |goal: Hex, wall: u32| {
        let tried = Cell::new(0);
        let passage = |_, to: Hex| {
            tried.set(tried.get() + 1);
            to.distance(goal) != wall
        };
        assert_eq!(router.route(hex("0505"), goal, &passage), None);
        tried.get()
    };
    assert_eq!(steps_tried(hex("9550"), u32::MAX), 0, "another landmass");
    assert_eq!(steps_tried(hex("9050"), u32::MAX), 0, "water");
    // The wall and what it holds are 19 hexes. Each has six sides, and the search keeps pace.
    assert!(steps_tried(hex("7070"), 2) <= 2 * 19 * 6);
}

#[test]
fn pf6_routes_from_a_headquarters_are_the_same_on_several_threads() {
    let router = drawn(&[". . f . ~ ."]);
    let journeys: Vec<_> =
        hexes("0300 0000 0500 0100 0200").into_iter().map(|to| (hex("0000"), to)).collect();
    for threads in (1..=6).filter_map(NonZeroUsize::new) {
        let routes = router.routes(&journeys, &anywhere, threads);
        let efforts: Vec<_> = routes.iter().map(|route| Some(route.as_ref()?.effort)).collect();
        assert_eq!(efforts, [Some(34), Some(0), None, Some(10), Some(24)]);
        assert_eq!(router.routes(&[], &anywhere, threads), []);
    }
}

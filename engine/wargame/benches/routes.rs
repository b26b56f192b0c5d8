//! Times route finding on a generated map of over 20,000 land hexes, and fails on a missed target.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use quiver_wargame::atlas::{Hex, Terrain};
use quiver_wargame::route::{Ground, Router, Slopes};

const COLUMNS: u8 = 170;
const ROWS: u8 = 130;
/// A column of water, with an island beyond it.
const STRAIT: u8 = 165;
const ROAD_SPACING: u8 = 16;
const RUNS: usize = 101;

/// Rolling country with mixed terrain, a lake in every 25 hexes and a grid of roads.
fn ground(hex: Hex) -> Option<Ground> {
    use Terrain::*;
    let terrains = [Clear, Clear, Clear, Clear, Forest, Forest, Hills, Mountain, Swamp, Desert];
    let mixed =
        (u64::from(hex.column) << 8 | u64::from(hex.row)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let noise = ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as usize;
    let road = hex.column.is_multiple_of(ROAD_SPACING) || hex.row.is_multiple_of(ROAD_SPACING);
    let swell = u16::from((hex.column % 40).abs_diff(20) + (hex.row % 30).abs_diff(15));
    let water = hex.column == STRAIT || (!road && noise.is_multiple_of(25));
    (!water).then(|| Ground {
        terrain: terrains[noise / 25 % terrains.len()],
        elevation: swell * 30 + (noise / 250 % 200) as u16,
        road,
    })
}

fn meets(what: &str, target: Duration, work: impl Fn() -> bool) -> bool {
    let time = |_| {
        let started = Instant::now();
        assert!(black_box(work()), "{what}: wrong answer");
        started.elapsed()
    };
    let mut times: Vec<_> = (0..RUNS).map(time).collect();
    times.sort();
    let median = times[RUNS / 2];
    println!("{what:<32}{median:>10.1?}   target {target:?}");
    median < target
}

fn main() -> ExitCode {
    let slopes = Slopes { band_height: 50, bands: 10 };
    let roads = Router::over(COLUMNS, ROWS, slopes, ground);
    let wilds =
        Router::over(COLUMNS, ROWS, slopes, |hex| Some(Ground { road: false, ..ground(hex)? }));
    let (start, goal, island) = (Hex::new(0, 0), Hex::new(160, 128), Hex::new(168, 128));
    let hexes = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| Hex::new(column, row)));
    let mainland = hexes.filter(|&hex| roads.landmass(hex) == roads.landmass(start)).count();
    assert!(mainland >= 20_000 && roads.landmass(island).is_some());
    println!("{mainland} hexes on the mainland; the median of {RUNS} runs");

    let (open, walled) = (|_, _| true, |_, to: Hex| to.distance(goal) != 5);
    let (across, unreachable) = (Duration::from_millis(10), Duration::from_millis(1));
    let met = [
        meets("across, with roads", across, || roads.route(start, goal, &open).is_some()),
        meets("across, without roads", across, || wilds.route(start, goal, &open).is_some()),
        meets("to an island", unreachable, || roads.route(start, island, &open).is_none()),
        meets("to a walled-in goal", unreachable, || roads.route(start, goal, &walled).is_none()),
    ];
    if met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

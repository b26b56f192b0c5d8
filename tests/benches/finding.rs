//! Sets `explore` beside uniform random play, and times `shrink`, with the real binary.
//!
//! `cargo bench -p quiver-tests --bench finding [-- SEEDS]`

#[path = "../e2e/connecting/journals.rs"]
mod journals;
#[path = "../e2e/support/mod.rs"]
#[allow(dead_code)]
mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use support::Project;

const DECISIONS: u64 = 30_000;
const SEEDS: u64 = 20;
/// A sound search misses a seed now and then, and a broken one misses nearly all.
const SHARE_TO_OPEN: f64 = 0.8;
const TIME_TO_SHRINK: Duration = Duration::from_secs(10);

fn main() -> ExitCode {
    let seeds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(SEEDS);
    println!("Opening a lock that takes ten right choices of eight, in {DECISIONS} decisions");
    let mut is_met = true;
    for engine in ["lock", "lock no-save", "lock row-of-flags"] {
        let mut taken: Vec<_> = (1..=seeds).filter_map(|seed| explore(engine, seed)).collect();
        taken.sort_unstable();
        let (median, most) = (taken.get(taken.len() / 2).unwrap_or(&0), taken.last().unwrap_or(&0));
        println!(
            "  explore, {engine}: {} of {seeds} seeds; median {median}, most {most}",
            taken.len()
        );
        is_met &= taken.len() as f64 >= SHARE_TO_OPEN * seeds as f64;
    }
    let lucky = (1..=seeds).filter(|&seed| opens_at_random(seed)).count();
    println!("  uniform random play: {lucky} of {seeds} seeds");

    let time = shrink();
    println!("Shrinking 2,000 decisions to their minimum: {time:.2?} (target {TIME_TO_SHRINK:?})");
    if is_met && time <= TIME_TO_SHRINK { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The decisions that it took to open the lock.
fn explore(engine: &str, seed: u64) -> Option<u64> {
    let line = format!("explore --decisions {DECISIONS} --seed {seed} --target opened --json");
    let report = Project::faulty(engine).quiver(&line).json();
    report["added"].get(0).and(report["engines"][0]["decisions"].as_u64())
}

/// With no bot to ask, `record` picks uniformly from `legal`.
fn opens_at_random(seed: u64) -> bool {
    let project = Project::faulty("lock");
    project.quiver(&format!("record --games 1 --steps {DECISIONS} --seed {seed}")).exits(0);
    project.json("coverage", 0)["marks"][0]["cases"] == 1
}

fn shrink() -> Duration {
    let project = Project::faulty("depot");
    project.write("long.jsonl", journals::long_journal());
    let began = Instant::now();
    project.quiver("shrink long.jsonl --out short.jsonl").exits(0);
    let time = began.elapsed();
    journals::assert_minimal(&project.read("short.jsonl"));
    time
}

//! What quiver costs beside the engine, as rows of a Markdown table.
//!
//! Each figure has a limit that a healthy build clears even on a shared host. It fails past one.
//!
//! `cargo bench -p quiver-tests --bench speed [-- PART…]`

#[path = "../../faulty/horde.rs"]
mod horde;
mod lab;
mod peer;
mod saves;

use std::fs;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use lab::{Cost, FAULTY, Lab, bytes_under, measure, quiver_in, repository, side_by_side};

const PARTS: [(&str, fn()); 10] = [
    ("corpus", corpus),
    ("floor", floor),
    ("peer", against_the_peer),
    ("workers", workers),
    ("failing", failing),
    ("scale", scale),
    ("adding", adding),
    ("saves", reading_saves),
    ("shards", shards),
    ("latency", latency),
];

/// Units in a state of 130 KB.
const UNITS: usize = 600;

static IS_SLOW: AtomicBool = AtomicBool::new(false);

fn main() -> ExitCode {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if wanted == [peer::ARGUMENT] {
        peer::main();
        return ExitCode::SUCCESS;
    }
    println!("| Work | Limit | Measured | From |\n| --- | --- | --- | --- |");
    for (_, part) in
        PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|part| part == name))
    {
        part();
    }
    ExitCode::from(u8::from(IS_SLOW.load(Ordering::Relaxed)))
}

#[derive(Clone, Copy)]
enum Limit {
    AtMost(f64, &'static str),
    AtLeast(f64, &'static str),
}

fn row(work: &str, limit: Limit, figure: f64, from: &str) {
    let (sign, bound, unit, is_met) = match limit {
        Limit::AtMost(bound, unit) => ('≤', bound, unit, figure <= bound),
        Limit::AtLeast(bound, unit) => ('≥', bound, unit, figure >= bound),
    };
    let decimals = if figure < 20.0 { 2 } else { 0 };
    IS_SLOW.fetch_or(!is_met, Ordering::Relaxed);
    let miss = if is_met { "" } else { " **past the limit**" };
    println!("| {work} | {sign} {bound}{unit} | {figure:.decimals$}{unit}{miss} | {from} |");
}

fn ratio(work: &str, limit: Limit, [a, b]: [Cost; 2]) {
    row(work, limit, a.wall / b.wall, &format!("{:.2} s / {:.2} s", a.wall, b.wall));
}

fn times_at_most(bound: f64) -> Limit {
    Limit::AtMost(bound, "×")
}

fn python() -> Lab {
    let path = format!("PYTHONPATH={}", repository().join("harness/adapters/python").display());
    let script = repository().join("tests/benches/speed/horde.py");
    Lab::new(&["env", &path, "python3", "-B", script.to_str().unwrap()], "").recorded(10, 100)
}

fn corpus() {
    let run = |line| measure(&mut quiver_in(&repository(), line), 0);
    let boards = "run amazons/ draughts/ fanorona/ hanga-roa/ quantum-morris/";
    let [boards, all] = side_by_side([&|| run(boards), &|| run("run")]);
    row("The board games' corpus", Limit::AtMost(2.0, " s"), boards.wall, "");
    let size = format!("{:.1} MB", bytes_under(&repository().join("saved-games")) as f64 / 1e6);
    row("The whole corpus", Limit::AtMost(10.0, " s"), all.wall, &size);
}

fn floor() {
    for (name, lab) in [("wargame", Lab::wargame()), ("Python, 100 KB state", python())] {
        let stamped = lab.variant("timestamp", "compare.ignore = ['/state/stamp']");
        for (work, bound, lab) in [("Green run", 1.6, &lab), ("Ignored timestamp", 2.0, &stamped)] {
            let costs = side_by_side([&|| lab.quiver("run -j 1", 0), &|| lab.floor()]);
            ratio(&format!("{work} against the floor: {name}"), times_at_most(bound), costs);
        }
    }
}

fn against_the_peer() {
    const CASES: usize = 10;
    const DECISIONS: usize = 200;
    let lab = Lab::horde(UNITS, CASES, DECISIONS);
    peer::run(lab.root(), "always");
    let [theirs, ours] =
        side_by_side([&|| peer::run(lab.root(), "no"), &|| lab.quiver("run -j 1", 0)]);
    let steps = (CASES * (DECISIONS + 1)) as f64;
    let each = format!("{:.0} µs / {:.0} µs", theirs.cpu / steps * 1e6, ours.cpu / steps * 1e6);
    row(
        "Less CPU a step than insta, 130 KB state",
        Limit::AtLeast(10.0, "×"),
        theirs.cpu / ours.cpu,
        &each,
    );
    let [theirs, ours] =
        [peer::SNAPSHOTS, "saved-games"].map(|folder| bytes_under(&lab.root().join(folder)) as f64);
    let sizes = format!("{:.0} MB / {:.2} MB", theirs / 1e6, ours / 1e6);
    row("Fewer bytes on disk than insta", Limit::AtLeast(300.0, "×"), theirs / ours, &sizes);
}

fn workers() {
    for (name, lab) in [("wargame", Lab::wargame()), ("Python", python())] {
        let costs = side_by_side([&|| lab.quiver("run -j 1", 0), &|| lab.quiver("run -j 2", 0)]);
        ratio(&format!("Two workers against one: {name}"), Limit::AtLeast(1.4, "×"), costs);
    }
}

fn failing() {
    for (name, lab, change) in [
        ("wargame", Lab::wargame(), "constant"),
        ("on each of 600 units", Lab::horde(UNITS, 20, 100), "new-field"),
    ] {
        let changed = lab.variant(change, "");
        let accept = || {
            let copy = lab.variant(change, "");
            copy.quiver("run", 1);
            let results = fs::read(copy.root().join(".quiver/last-run.json")).unwrap();
            let results: serde_json::Value = serde_json::from_slice(&results).unwrap();
            copy.quiver(
                &format!("accept --cause {}", results["causes"][0]["id"].as_str().unwrap()),
                0,
            )
        };
        let [green, red, accept] =
            side_by_side([&|| lab.quiver("run", 0), &|| changed.quiver("run", 1), &accept]);
        ratio(
            &format!("An added field fails every case: {name}"),
            times_at_most(3.0),
            [red, green],
        );
        ratio(&format!("Accepting it: {name}"), times_at_most(16.0), [accept, green]);
    }
}

fn scale() {
    for (name, small, large) in [
        ("6,000 cases", (UNITS, 600, 10), (UNITS, 6000, 10)),
        ("20,000 decisions", (UNITS, 2, 2000), (UNITS, 2, 20_000)),
        ("6,000 units", (UNITS, 20, 100), (6000, 20, 100)),
    ] {
        let [small, large] =
            [small, large].map(|(units, cases, steps)| Lab::horde(units, cases, steps));
        let costs = side_by_side([&|| large.quiver("run", 0), &|| small.quiver("run", 0)]);
        ratio(&format!("Ten times the size: {name}"), times_at_most(14.0), costs);
        let (green, red) =
            (large.peak_memory("run"), large.variant("new-field", "").peak_memory("run"));
        let each = format!("{green:.0} MB green, {red:.0} MB all failing");
        row(
            &format!("Quiver's memory: {name}"),
            Limit::AtMost(120.0, " MB"),
            green.max(red),
            &each,
        );
    }
}

fn adding() {
    let add = |count: usize| {
        let lab = Lab::new(&[FAULTY, "skirmish"], "");
        let files = (0..count).map(|seed| {
            let name = format!("{seed}.jsonl");
            fs::write(lab.root().join(&name), format!("{{\"quiver\":1,\"seed\":{seed}}}\n"))
                .unwrap();
            name
        });
        lab.quiver(&format!("add {}", files.collect::<Vec<_>>().join(" ")), 0)
    };
    ratio(
        "Adding 10,000 files against 1,000",
        times_at_most(12.0),
        side_by_side([&|| add(10_000), &|| add(1_000)]),
    );
}

fn reading_saves() {
    for format in saves::FORMATS {
        let lab = saves::lab(format);
        let [ours, floor] =
            side_by_side([&|| lab.quiver("run -j 1", 0), &|| saves::floor(&lab, format)]);
        let [ours, floor] = [ours, floor].map(|cost| cost.cpu / saves::STEPS as f64 * 1e3);
        let work = format!("CPU for a step with a 1 MB save, against parsing it: {format}");
        row(&work, times_at_most(2.0), ours / floor, &format!("{ours:.1} ms / {floor:.1} ms"));
    }
    let peak = |count: usize| {
        let lab = Lab::new(&[FAULTY, "realm"], "state = 'ini'\ndecisions = ['tax']");
        fs::create_dir(lab.root().join("saves")).unwrap();
        for gold in 0..count {
            let save = format!("turn=0\ngold={gold}\nforts=0\n{}", saves::save("ini"));
            fs::write(lab.root().join(format!("saves/{gold}.sav")), save).unwrap();
        }
        lab.peak_memory("add saves --play 2 -j 2")
    };
    let (few, many) = (peak(20), peak(200));
    let from = format!("{many:.0} MB / {few:.0} MB");
    row("Memory to add 200 saves of 1 MB, against 20", times_at_most(1.5), many / few, &from);
}

/// Eight cases are a hundred times as long as the other two hundred.
fn shards() {
    let lab = Lab::horde(UNITS, 8, 1000).recorded(200, 10);
    for (work, flag, bound) in [("by name", "", 4.0), ("with --balance", "--balance", 1.3)] {
        let shard = |index| lab.quiver(&format!("run -j 1 --shard {index}/4 {flag}"), 0);
        let times = side_by_side([&|| shard(1), &|| shard(2), &|| shard(3), &|| shard(4)])
            .map(|cost| cost.wall);
        let (slowest, mean) =
            (times.into_iter().fold(0.0, f64::max), times.iter().sum::<f64>() / 4.0);
        let from = format!("{slowest:.2} s / {mean:.2} s");
        row(
            &format!("The slowest of four shards against their mean: {work}"),
            times_at_most(bound),
            slowest / mean,
            &from,
        );
    }
}

fn latency() {
    for engine in ["draughts", "wargame"] {
        let listed =
            quiver_in(&repository(), &format!("run --json --engine {engine}")).output().unwrap();
        let mut cases =
            serde_json::from_slice::<serde_json::Value>(&listed.stdout).unwrap()["cases"].take();
        let cases = cases.as_array_mut().unwrap();
        cases.sort_by_key(|case| case["decisions"].as_u64());
        let case = &cases[cases.len() / 2];
        let line = format!("run {}", case["name"].as_str().unwrap());
        let [cost] = side_by_side([&|| measure(&mut quiver_in(&repository(), &line), 0)]);
        let from = format!("the median case, {} decisions", case["decisions"]);
        row(
            &format!("One case, command to verdict: {engine}"),
            Limit::AtMost(50.0, " ms"),
            cost.wall * 1e3,
            &from,
        );
    }
}

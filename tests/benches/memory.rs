//! Quiver's peak memory on a corpus of large states, as rows of a Markdown table. It fails if a
//! command takes more than the limit.
//!
//! `cargo bench -p quiver-tests --bench memory [-- CASES]`

#[allow(dead_code)]
#[path = "speed/lab.rs"]
mod lab;

use std::fs;
use std::process::ExitCode;

use lab::Lab;

/// Units in a state of 5 MB.
const UNITS: usize = 23_000;
const LIMIT_IN_MB: f64 = 500.0;

fn main() -> ExitCode {
    let cases = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(300);
    let green = Lab::horde(UNITS, 1, 2);
    let folder = green.root().join("saved-games/game/play");
    for file in fs::read_dir(&folder).unwrap().flatten().collect::<Vec<_>>() {
        for copy in 1..cases {
            let name = format!("{copy}-{}", file.file_name().to_string_lossy());
            fs::copy(file.path(), folder.join(name)).unwrap();
        }
    }
    let red = green.variant("new-field", "");
    let commands = [
        (&green, "run"),
        (&green, "find .state.turn>1"),
        (&green, "migrate --rename /state/units/*/supply=stores"),
        (&green, "restore"),
        (&red, "run"),
        (&red, "accept --all"),
    ];
    println!("| {cases} cases of a 5 MB state | Peak memory |\n| --- | --- |");
    let peaks = commands.map(|(lab, line)| {
        let peak = lab.peak_memory(line);
        println!(
            "| `{line}`{} | {peak:.0} MB |",
            if std::ptr::eq(lab, &red) { ", with a member added" } else { "" }
        );
        peak
    });
    // A command that gave up early would have taken little memory.
    green.quiver("run", 0);
    red.quiver("run", 0);
    ExitCode::from(u8::from(peaks.iter().any(|&peak| peak > LIMIT_IN_MB)))
}

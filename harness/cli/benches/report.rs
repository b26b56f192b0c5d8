//! Times the status report on 50,000 invented bugs: `cargo bench -p quiver-harness --bench report`.
//!
//! The same bugs are stored in two ways: by one import, and with a file for each event, as if each
//! had been opened and closed by a command of its own.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use quiver_tracker::{Date, LEDGER_FOLDER, Ledger, export};

const BUGS: i64 = 50_000;
const DAYS: i64 = 3_650;
const PHASES: i64 = 100;
const DAYS_BETWEEN_RELEASES: usize = 5;
const TARGET: Duration = Duration::from_secs(3);
const RUNS: usize = 5;

fn main() -> Result<ExitCode> {
    let (imported, by_hand) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (imported, by_hand) = (imported.path(), by_hand.path());
    for project in [imported, by_hand] {
        fs::write(project.join("quiver.toml"), "")?;
        fs::write(project.join("releases.csv"), releases())?;
        quiver(project, "release import releases.csv")?;
    }
    fs::write(imported.join("bugs.csv"), bugs())?;
    println!("import of {BUGS} bugs: {:.2?}", quiver(imported, "bug import bugs.csv")?);
    let files = store_one_by_one(&Ledger::read(imported)?, by_hand)?;
    ensure!(Ledger::read(imported)? == Ledger::read(by_hand)?, "the two ledgers differ");

    let mut slowest = Duration::ZERO;
    for (project, layout) in
        [(imported, "one file".to_owned()), (by_hand, format!("{files} files"))]
    {
        for format in ["text", "html"] {
            let line = format!("report --month 2019-12 --format {format}");
            let mut times =
                (0..RUNS).map(|_| quiver(project, &line)).collect::<Result<Vec<_>>>()?;
            times.sort();
            let median = times[RUNS / 2];
            println!(
                "{format} report, {layout}: {median:.2?} (median of {RUNS}; target {TARGET:?})"
            );
            slowest = slowest.max(median);
        }
    }
    Ok(if slowest < TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn day(number: i64) -> Date {
    Date::new(2010, 1, 1).expect("a real day").plus_days(number)
}

fn releases() -> String {
    let rows = (0..DAYS)
        .step_by(DAYS_BETWEEN_RELEASES)
        .map(|number| format!("8.{number},{}\n", day(number)));
    format!("version,date\n{}", rows.collect::<String>())
}

/// Four in five are fixed, within two months.
fn bugs() -> String {
    let rows = (0..BUGS).map(|id| {
        let reported = id * DAYS / BUGS;
        let closed = if id % 5 == 0 { String::new() } else { day(reported + id % 60).to_string() };
        let phase = id * 7 % PHASES;
        format!(
            "{id},Invented bug {id}: cargo stays aboard,stage-{}/phase-{phase},{},{closed},tester{},\
             Load the save and move the fleet twice. The cargo should be ashore by then.\n",
            phase / 10,
            day(reported),
            id % 20
        )
    });
    format!("id,title,phase,reported,closed,reporter,description\n{}", rows.collect::<String>())
}

/// Writes the files directly, since that many commands would take hours. Gives their number.
fn store_one_by_one(ledger: &Ledger, project: &Path) -> Result<usize> {
    let mut files = 0;
    for bug in ledger.bugs() {
        let folder = project.join(LEDGER_FOLDER).join(&bug.id.as_str()[..1]);
        fs::create_dir_all(&folder)?;
        for event in &bug.events {
            let text = format!("{{\"quiver\":1,\"entries\":1}}\n{}\n", export::json(event));
            fs::write(folder.join(format!("{}-{}.jsonl", bug.id, event.number)), text)?;
            files += 1;
        }
    }
    Ok(files)
}

fn quiver(project: &Path, line: &str) -> Result<Duration> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quiver"));
    command.args(line.split(' ')).current_dir(project).stdout(Stdio::null());
    let started = Instant::now();
    ensure!(command.status()?.success(), "quiver {line} failed");
    Ok(started.elapsed())
}

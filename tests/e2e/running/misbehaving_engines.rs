//! Engines and files that go far beyond real use: one verdict, bounded memory, no process left.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::bugs::repro_zips::zip;
use crate::support::{EXPECTED_FILE, Project, QUIVER, Ran, skirmish};

const MEMORY_CAP_KIB: u32 = 600 * 1024;

fn capped(project: &Project, line: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -d {MEMORY_CAP_KIB} && exec \"$0\" {line}"), QUIVER]);
    shell.current_dir(project.root()).env_remove("GITHUB_ACTIONS");
    Ran::of(shell, "")
}

/// A killed process may take a moment to go, and stays a zombie until something adopts it.
fn ends(id: &str) -> bool {
    (0..500).any(|_| {
        let is_running = std::fs::read_to_string(format!("/proc/{id}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z"));
        std::thread::sleep(std::time::Duration::from_millis(if is_running { 10 } else { 0 }));
        !is_running
    })
}

#[track_caller]
fn check(project: &Project, fault: &str, verdict: &str, message: &str) {
    let timeout = if verdict == "timed-out" { 1 } else { 60 };
    project.set_engine(&format!("unruly {fault}"), &format!("start_timeout = {timeout}"));
    let case = capped(project, "run --json").exits(1).json()["cases"][0].take();
    assert_eq!(case["verdict"], verdict, "{case}");
    assert!(case["message"].as_str().unwrap().contains(message), "{case}");
    assert!(project.read("processes").lines().all(ends));
}

#[test]
fn floods() {
    for fault in ["flood-stdout", "flood-stderr", "endless-chatter"] {
        check(&skirmish(), fault, "timed-out", "no reply");
    }
}

#[test]
fn replies_past_the_limits() {
    check(&skirmish(), "endless-reply", "crashed", "longer than the limit of 64 MiB");
    check(&skirmish(), "deep", "crashed", "nested more than 120 levels");
    check(&skirmish(), "wide", "crashed", "more than 2000000 values");
    check(&skirmish(), "not-utf8", "crashed", "not UTF-8");
}

#[test]
fn an_engine_that_stops_reading_cannot_block_a_large_request() {
    let project = Project::faulty("skirmish");
    project.write(
        "large.sav",
        format!("{{\"step\":0,\"generator\":1,\"units\":{{}}}}{}", " ".repeat(2 << 20)),
    );
    project.quiver("add large.sav").exits(0);
    check(&project, "deaf", "timed-out", "no reply");
}

#[test]
fn an_engine_cannot_drive_the_terminal_or_ci() {
    let project = skirmish();
    project.set_engine("unruly escapes", "");
    for command in ["run", "run --json", "review --full", "doctor", "add duel.jsonl"] {
        let ran = project.quiver(command).says("red");
        for line in ran.stdout.split('\n').chain(ran.stderr.split('\n')) {
            let acts = line.contains(char::is_control)
                || line.contains("##[")
                || line.trim_start().starts_with("::");
            assert!(!acts, "{command}: {line:?}");
        }
    }
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    let project = skirmish();
    let bomb = zstd::encode_all(&vec![b' '; 16 << 20][..], 1).unwrap().repeat(512);
    project.write("bomb.save.zst", &bomb);
    capped(&project, "add bomb.save.zst").exits(2).says("more than the limit of 45 MiB");
    project.write(EXPECTED_FILE, &bomb);
    capped(&project, "run").exits(1).says("more than the limit of 256 MiB");
}

#[test]
fn a_zip_whose_files_are_too_large_together_is_refused() {
    let project = skirmish();
    let save = zstd::encode_all(&vec![b' '; 20 << 20][..], 1).unwrap();
    let names: Vec<_> = (0..100).map(|number| format!("{number}.save.zst")).collect();
    let saves: Vec<_> = names.iter().map(|name| (name.as_str(), &save[..])).collect();
    project.write("saves.zip", zip(&saves));
    capped(&project, "repro saves.zip").exits(2).says("past the limit of 256 MiB");
}
